package syntax

import (
	"fmt"
	"strings"

	ts "github.com/microsoft/typescript-go/lintburn"
)

// converter turns the parser's tree of one script into ours.
type converter struct {
	file   *File
	text   string // the script
	base   int    // where it starts in the file
	depth  int
	inType bool

	nodes    arena[Node]
	lists    arena[*Node]
	pending  []*Node // the children of the nodes that are being built
	literals []Span  // the strings, patterns and texts so far
	// A statement and its first operand start at the same token, so the comments above them are skipped once.
	skipped Span
}

// parseScript parses the text that into spans, and gives it the statements. The name tells the language.
func (f *File) parseScript(into *Node, name string) (err error) {
	if err := f.checkLimits(into.Span); err != nil {
		return err
	}
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *Error:
			err = problem
		default:
			err = f.errorAt(into.Start, fmt.Sprint("the parser failed: ", problem))
		}
	}()
	language := ts.JSX
	switch {
	case strings.HasSuffix(name, "tsx"):
		language = ts.TSX
	case strings.HasSuffix(name, "ts"):
		language = ts.TS
	}
	f.TypeScript = f.TypeScript || language != ts.JSX

	// The parser takes a #! line only at the very start, where a BOM may stand.
	text := strings.TrimPrefix(f.Text[into.Start:into.End], bom)
	c := &converter{file: f, text: text, base: into.End - len(text), skipped: Span{0, ts.SkipTrivia(text, 0)}}
	parsed := ts.Parse("/"+name, c.text, language, f.Module)
	if problems := append(parsed.Diagnostics(), parsed.JSDiagnostics()...); len(problems) > 0 {
		return f.errorAt(c.base+max(problems[0].Pos(), 0), problems[0].String())
	}
	f.Module = f.Module || parsed.ExternalModuleIndicator != nil
	c.list(AsItem, parsed.Statements)
	c.adopt(into, 0)
	c.markDirectives(into)
	f.findComments(into.Span, c.literals)
	return nil
}

func (c *converter) span(from *ts.Node) Span {
	if from.Pos() != c.skipped.Start {
		c.skipped = Span{from.Pos(), ts.SkipTrivia(c.text, from.Pos())}
	}
	return Span{c.base + min(c.skipped.End, from.End()), c.base + from.End()}
}

func (c *converter) source(from *ts.Node) string {
	span := c.span(from)
	return c.file.Text[span.Start:span.End]
}

// build makes a node in a role of the one being built. What fill adds becomes its children.
func (c *converter) build(role Role, from *ts.Node, fill func(n *Node)) *Node {
	n := &c.nodes.take(1)[0]
	n.Role, n.Span = role, c.span(from)
	c.depth++
	if c.depth > maxDepth {
		panic(c.file.errorAt(n.Start, tooDeep))
	}
	wasInType, first := c.inType, len(c.pending)
	c.inType = c.inType || role == AsType || role == AsTypeArg || role == AsTypeParam || role == AsImplement
	fill(n)
	n.set(InType, c.inType)
	n.Outer = n.Span
	if n.Is(String, Regex, TemplateText, JSXText) {
		c.literals = append(c.literals, n.Span)
	}
	c.adopt(n, first)
	c.inType = wasInType
	c.depth--
	c.pending = append(c.pending, n)
	return n
}

// adopt gives n the pending nodes from first on.
func (c *converter) adopt(n *Node, first int) {
	count := len(c.pending) - first
	if count == 0 {
		return
	}
	n.Children = c.lists.take(count)
	copy(n.Children, c.pending[first:])
	c.pending = c.pending[:first]
	for _, child := range n.Children {
		child.Parent = n
	}
}

func (n *Node) set(flag Flags, on bool) {
	if on {
		n.Flags |= flag
	}
}

// written reports whether a node is in the text. In JavaScript the parser also makes nodes out of JSDoc comments.
func written(from *ts.Node) bool { return from != nil && from.Flags&ts.FlagReparsed == 0 }

// bare returns the node within parentheses and the casts that JSDoc stands for.
func bare(from *ts.Node) *ts.Node {
	for from != nil {
		switch {
		case from.Kind == ts.KindParenthesizedExpression,
			(from.Kind == ts.KindAsExpression || from.Kind == ts.KindSatisfiesExpression) && !written(from.Type()):
			from = from.Expression()
		case from.Kind == ts.KindParenthesizedType:
			from = from.Type()
		case from.Kind == ts.KindExpressionWithTypeArguments && from.TypeArgumentList() == nil && from.Parent.Kind != ts.KindHeritageClause:
			from = from.Expression()
		default:
			return from
		}
	}
	return nil
}

// add converts a node, if there is one.
func (c *converter) add(role Role, outer *ts.Node) *Node {
	from := bare(outer)
	if !written(from) || from.Kind == ts.KindSemicolonClassElement {
		return nil
	}
	n := c.build(role, from, func(n *Node) {
		c.modifiers(n, from)
		known := c.leaf(n, from) || c.expression(n, from) || c.operator(n, from) || c.statement(n, from) || c.declaration(n, from) ||
			c.member(n, from) || c.module(n, from) || c.jsx(n, from) || c.typeNode(n, from)
		if !known {
			panic(c.file.errorAt(n.Start, "unexpected "+strings.TrimPrefix(from.Kind.String(), "Kind")))
		}
	})
	if outer != from {
		n.Outer = c.span(outer)
	}
	return n
}

func (c *converter) list(role Role, list *ts.NodeList) {
	if list != nil {
		for _, each := range list.Nodes {
			c.add(role, each)
		}
	}
}

// key converts a name that is no variable.
func (c *converter) key(role Role, from *ts.Node) {
	switch {
	case from == nil:
	case from.Kind == ts.KindIdentifier:
		c.build(role, from, func(n *Node) { n.Kind, n.Text = Word, from.Text() })
	case from.Kind == ts.KindQualifiedName || from.Kind == ts.KindJsxNamespacedName:
		c.build(role, from, func(n *Node) { n.Kind, n.Text = Word, c.source(from) })
	default:
		c.add(role, from)
	}
}

var modifierFlags = map[ts.Kind]Flags{
	ts.KindExportKeyword: Exported, ts.KindDefaultKeyword: Default, ts.KindDeclareKeyword: Declare, ts.KindAsyncKeyword: Async,
	ts.KindStaticKeyword: Static, ts.KindAbstractKeyword: Abstract, ts.KindOverrideKeyword: Override,
	ts.KindReadonlyKeyword: Readonly, ts.KindPublicKeyword: Public, ts.KindProtectedKeyword: Protected,
	ts.KindPrivateKeyword: Private, ts.KindAccessorKeyword: Accessor, ts.KindConstKeyword: Const, ts.KindInKeyword: In,
	ts.KindOutKeyword: Out,
}

func (c *converter) modifiers(n *Node, from *ts.Node) {
	for _, modifier := range from.ModifierNodes() {
		switch {
		case modifier.Kind == ts.KindDecorator:
			c.add(AsDecorator, modifier)
		case written(modifier):
			n.Flags |= modifierFlags[modifier.Kind]
		}
	}
}

// markDirectives finds the strings that open a script or a function's body.
func (c *converter) markDirectives(body *Node) {
	for _, n := range body.Children {
		value := n.Value()
		if n.Kind != ExprStmt || !value.Is(String) || value.Parenthesized() {
			return
		}
		n.Kind, n.Text, n.Children = Directive, c.file.Text[value.Start+1:value.End-1], nil
	}
}
