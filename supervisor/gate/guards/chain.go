package guards

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// A chain is a run of members and calls. That of `expect(a).not.toBe(b)` has the names expect, not and toBe, and the
// arguments a and b.
type chain struct {
	names  []string
	args   []*syntax.Node
	called bool
	typed  bool // it has type arguments
}

// chainAt returns the chain that ends at a node. It is empty if the node is only a link of a longer one.
func chainAt(n *syntax.Node) (ch chain) {
	if n.Role == syntax.AsCallee || n.Role == syntax.AsObject || n.Parent.Is(syntax.NonNull) {
		return chain{}
	}
	return chainOf(n)
}

func chainOf(n *syntax.Node) (ch chain) {
	n = n.Unwrap()
	switch {
	case n.Is(syntax.Identifier):
		ch.names = []string{n.Text}
	case n.Is(syntax.This):
		ch.names = []string{"this"}
	case n.Is(syntax.Member), n.Is(syntax.Index) && n.Key().Is(syntax.String):
		ch = chainOf(n.Object())
		if len(ch.names) == 0 {
			ch.names = []string{""}
		}
		ch.names = append(ch.names, n.Key().Text)
	case n.Is(syntax.Call, syntax.New, syntax.TaggedTemplate):
		ch = chainOf(n.Callee())
		ch.args, ch.called, ch.typed = append(ch.args, n.Args()...), true, ch.typed || len(n.TypeArgs()) > 0
	}
	return ch
}

// name returns the name at an index, counted from the end if it is negative, or "".
func (ch chain) name(i int) string {
	if i < 0 {
		i += len(ch.names)
	}
	if i < 0 || i >= len(ch.names) {
		return ""
	}
	return ch.names[i]
}

func (ch chain) has(names set) bool {
	return slices.ContainsFunc(ch.names, func(name string) bool { return names[name] })
}

func (ch chain) String() string { return strings.Join(ch.names, ".") }

// nameOf returns the name that a declaration or a member gives, or "".
func nameOf(n *syntax.Node) string {
	if n.Is(syntax.Assign) && n.Left().Is(syntax.Identifier) {
		return n.Left().Text
	}
	for _, name := range []*syntax.Node{n.Name(), n.Key()} {
		if name.Is(syntax.Identifier, syntax.Word, syntax.String, syntax.Number) {
			return name.Text
		}
	}
	return ""
}

// builtins give the same for the same arguments, and a rule may ask to replace them with a literal.
var builtins = setOf(`Promise.resolve Map Set Array Object RegExp BigInt Number String Boolean Math.pow parseInt Number.parseInt dict list tuple set str int`)

// isConstant reports whether an expression is the same whatever the program does.
func isConstant(n *syntax.Node) bool {
	varies := func(each *syntax.Node) bool { return !isConstant(each) }
	n = n.Unwrap()
	switch {
	case n.Is(syntax.Identifier):
		return n.IsGlobal("undefined") || n.IsGlobal("NaN")
	case n.Is(syntax.Call, syntax.New):
		return builtins[chainOf(n).String()] && !slices.ContainsFunc(n.Args(), varies)
	case n.Is(syntax.Conditional) && n.Then().Is(syntax.String, syntax.Number, syntax.Boolean) && n.Then().Kind == n.Else().Kind && n.Then().Text == n.Else().Text:
		return true
	case n.Is(syntax.This, syntax.Meta, syntax.Yield, syntax.Class), n.IsFunction():
		return false
	}
	return n == nil || !slices.ContainsFunc(n.Children, varies)
}

// truthOf returns what a condition always is, if that is plain from its text.
func truthOf(n *syntax.Node) (truth, known bool) {
	n = n.Unwrap()
	switch {
	case n.Is(syntax.Boolean, syntax.Number, syntax.String):
		return n.Text != "" && (n.Is(syntax.String) || n.Text != "false" && n.Text != "0"), true
	case n.Is(syntax.Null), n.IsGlobal("undefined"):
		return false, true
	case n.Is(syntax.Unary) && n.Text == "!":
		truth, known = truthOf(n.Value())
		return !truth, known
	case n.Is(syntax.Logical) && n.Text != "??":
		for _, side := range n.Children {
			truth, known = truthOf(side)
			if known && truth == (n.Text == "||") {
				return truth, true
			}
		}
	}
	return false, false
}
