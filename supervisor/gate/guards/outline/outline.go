// Package outline reads Go and Python into the tree of package syntax, so that each guard is written once. The tree is
// rough: it has declarations, statements, calls, comparisons and literals, and no scopes. `raise` and `panic` are a Throw,
// `None` and `nil` a Null, and what does nothing, such as `pass` or a docstring, is Empty. Any other construct is a
// Sequence of what it holds.
package outline

import "lintburn/supervisor/syntax"

// add appends a child, if there is one.
func add(parent *syntax.Node, role syntax.Role, child *syntax.Node) *syntax.Node {
	if child != nil {
		child.Parent, child.Role = parent, role
		parent.Children = append(parent.Children, child)
	}
	return parent
}

var literals = map[string]syntax.Node{
	"true": {Kind: syntax.Boolean, Text: "true"}, "false": {Kind: syntax.Boolean, Text: "false"}, "nil": {Kind: syntax.Null},
	"True": {Kind: syntax.Boolean, Text: "true"}, "False": {Kind: syntax.Boolean, Text: "false"}, "None": {Kind: syntax.Null},
}

// name makes the node for a word.
func name(word string, span syntax.Span) *syntax.Node {
	n, ok := literals[word]
	if !ok {
		n = syntax.Node{Kind: syntax.Identifier, Text: word}
	}
	n.Span = span
	return &n
}
