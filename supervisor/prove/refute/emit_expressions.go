package refute

import (
	"html"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// expression writes n so that it can stand as an operand. Whatever can make a value grow passes
// through __r.small, and whatever sets a length through __r.count, which bounds a run's memory.
func (e *emitter) expression(n *syntax.Node) {
	switch n.Kind {
	case syntax.Identifier, syntax.Word, syntax.Boolean:
		e.put(n.Text)
	case syntax.This, syntax.Super, syntax.Null, syntax.Number, syntax.BigInt, syntax.String:
		e.put(e.file.Source(n))
	case syntax.Regex:
		e.put("(", n.Text, ")")
	case syntax.Meta:
		e.put(map[string]string{"new.target": "new.target", "import": "__r.load", "import.defer": "__r.load", "import.meta": `__r.global("import.meta")`}[n.Text])
	case syntax.Template:
		e.put("__r.small(")
		e.template(n)
		e.put(")")
	case syntax.TaggedTemplate:
		e.put(n.Callee())
		e.template(n.Value())
	case syntax.Function, syntax.Arrow, syntax.FunctionDecl:
		e.put("(")
		e.function(n)
		e.put(")")
	case syntax.Class, syntax.ClassDecl:
		e.put("(")
		e.class(n)
		e.put(")")
	case syntax.Member, syntax.Index, syntax.Call, syntax.New:
		isStack := n.Is(syntax.Member) && n.Key().Text == "stack" && !n.Has(syntax.Writes) && n.Role != syntax.AsCallee && !n.Parent.Has(syntax.Chained) && !n.Parent.Is(syntax.Unary)
		e.put(when(isStack, "__r.portable("))
		e.access(n)
		e.put(when(isStack, ")"))
	case syntax.As, syntax.NonNull, syntax.Satisfies, syntax.Instantiation:
		e.assertion(n)
	case syntax.JSXElement:
		e.element(n)
	case syntax.Unary, syntax.Update, syntax.Binary, syntax.Logical, syntax.Assign, syntax.Sequence, syntax.Conditional, syntax.Await, syntax.Yield:
		e.put("(")
		e.operation(n)
		e.put(")")
	default:
		e.part(n)
	}
}

// part writes literals of arrays and objects, patterns, and what they are made of.
func (e *emitter) part(n *syntax.Node) {
	switch n.Kind {
	case syntax.Array:
		e.enclose("__r.small([", n.Items(), "])")
	case syntax.ArrayPattern:
		e.enclose("[", n.Items(), "]")
	case syntax.Object:
		e.enclose("({", n.Items(), "})")
	case syntax.ObjectPattern:
		e.enclose("{", n.Items(), "}")
	case syntax.VarDecl:
		e.enclose(strings.NewReplacer("await using", "const", "using", "const").Replace(n.Text)+" ", n.Items(), "")
	case syntax.Declarator, syntax.Param, syntax.PatternElement:
		e.put(when(n.Has(syntax.Rest), "..."), n.Key(), when(n.Key() != nil, ":"), n.Name(), when(n.Init() != nil, " = "), n.Init())
	case syntax.Property:
		e.put(n.Key(), ":", when(n.Key().Text == "length", "__r.count"), "(", n.Value(), ")")
	case syntax.Method, syntax.Getter, syntax.Setter:
		e.function(n)
	case syntax.Computed:
		e.put("[", n.Value(), "]")
	case syntax.Spread:
		e.put("...", n.Value())
	case syntax.Hole:
	default:
		e.put("__r.stop()")
	}
}

func (e *emitter) enclose(open string, nodes []*syntax.Node, end string) {
	e.put(open)
	e.list(nodes)
	e.put(end)
}

func (e *emitter) template(n *syntax.Node) {
	for _, item := range n.Items() {
		if item.Is(syntax.TemplateText) {
			e.put(e.file.Source(item))
		} else {
			e.put(item)
		}
	}
}

func (e *emitter) access(n *syntax.Node) {
	head := n.Object()
	if head == nil {
		head = n.Callee()
	}
	if n.Is(syntax.Member) && head.Is(syntax.Super) && e.before != "" && !strings.Contains(e.before, "super."+n.Key().Text) {
		e.put("__r.stop().inherited") // what a base class has is known only from the old version's use of it
		return
	}
	measured := n.Is(syntax.Call, syntax.New) && !n.Has(syntax.Chained)
	e.put(when(measured, "__r.small("), when(n.Is(syntax.New), "new "))
	if n.Is(syntax.New) || head.Is(syntax.Number) || head.Unwrap().Has(syntax.Chained) && !n.Has(syntax.Chained) {
		e.put("(", head, ")")
	} else {
		e.put(head)
	}
	e.put(when(n.Has(syntax.Optional), "?."))
	switch {
	case n.Is(syntax.Member):
		e.put(when(!n.Has(syntax.Optional), "."), n.Key())
	case n.Is(syntax.Index):
		e.put("[", when(n.Has(syntax.Writes), "__r.count"), "(", n.Key(), ")]")
	case head.Is(syntax.Identifier) && head.Binding == nil && strings.Contains(head.Text, "Array"):
		e.enclose("(...[", n.Args(), "].map(__r.count))")
	default:
		e.enclose("(", n.Args(), ")")
	}
	e.put(when(measured, ")"))
}

// assertion keeps what `x!` and `x as T` claim, since an input that breaks the claim is not ordinary.
func (e *emitter) assertion(n *syntax.Node) {
	outer := n
	for outer.Parent.Is(syntax.As, syntax.NonNull, syntax.Satisfies, syntax.Instantiation) {
		outer = outer.Parent
	}
	inner := n.Unwrap()
	isReference := outer.Role == syntax.AsCallee || inner.Has(syntax.Writes) || outer.Parent.Is(syntax.Unary) && outer.Parent.Text == "delete" ||
		inner.Has(syntax.Chained) && outer.Parent.Has(syntax.Chained)
	switch {
	case isReference || n.Is(syntax.Satisfies, syntax.Instantiation) || inner.Is(syntax.Array, syntax.Object, syntax.Null) || inner.IsGlobal("undefined"):
		e.put(n.Value())
	case n.Is(syntax.NonNull):
		e.put("__r.present(", n.Value(), ")")
	default:
		e.put("__r.cast(", n.Value(), ")")
	}
}

var equalities = []string{"==", "!=", "===", "!=="}

func (e *emitter) operation(n *syntax.Node) {
	left, right := n.Left(), n.Right()
	switch {
	case n.Is(syntax.Conditional):
		e.put(n.Test(), "?", n.Then(), ":", n.Else())
	case n.Is(syntax.Await):
		e.put("await ", n.Value())
	case n.Is(syntax.Yield):
		e.put("yield", when(n.Has(syntax.Generator), "*"), " ", n.Value())
	case n.Is(syntax.Sequence):
		e.put(left, ",", right)
	case n.Is(syntax.Update) && !n.Has(syntax.Prefix):
		e.put(n.Value(), n.Text)
	case n.Text == "typeof" && (!n.Value().Is(syntax.Identifier) || n.Value().Binding != nil):
		e.put("typeof __r.examined(", n.Value(), ")")
	case n.Is(syntax.Unary, syntax.Update):
		e.put(n.Text, " ", n.Value())
	case n.Text == "instanceof" && e.watched(n):
		e.put("__r.examined(", left, ") instanceof ", right)
	case slices.Contains(equalities, n.Text) && e.watched(n):
		e.put("__r.compare(", left, ",", right, ", (a, b) => a ", n.Text, " b)")
	case strings.HasPrefix(n.Text, "**"), strings.HasPrefix(n.Text, "<<"), n.Is(syntax.Assign) && left.Is(syntax.Member) && left.Key().Text == "length":
		e.put("__r.small((", when(left.Is(syntax.Number), " "), left, " ", n.Text, " __r.count(", right, ")))")
	case n.Text[0] == '+' || n.Text[0] == '*':
		e.put("__r.small(", left, " ", n.Text, " ", right, ")")
	default:
		e.put(left, " ", n.Text, " ", right)
	}
}

func (e *emitter) element(n *syntax.Node) {
	e.put("__r.element(")
	switch tag := n.Callee(); {
	case tag == nil:
		e.put(`""`)
	case tag.Is(syntax.Word):
		e.put(quote(tag.Text))
	default:
		e.put(tag)
	}
	e.put(", {")
	for _, attribute := range n.Args() {
		switch value := attribute.Value(); {
		case attribute.Is(syntax.Spread):
			e.put(attribute)
		case value == nil:
			e.put(quote(attribute.Key().Text), ": true")
		case value.Is(syntax.JSXText):
			e.put(quote(attribute.Key().Text), ":", quote(html.UnescapeString(value.Text)))
		case value.Is(syntax.JSXExpression):
			e.put(quote(attribute.Key().Text), ":", value.Value())
		default:
			e.put(quote(attribute.Key().Text), ":", value)
		}
		e.put(",")
	}
	e.put("}, [")
	for _, child := range n.Items() {
		switch child.Kind {
		case syntax.JSXText:
			e.put(quote(renderedText(child.Text)))
		case syntax.JSXExpression:
			e.put(child.Value())
		default:
			e.put(child)
		}
		e.put(",")
	}
	e.put("])")
}

// renderedText is what JSX makes of text between tags: white space around a line break goes.
func renderedText(text string) string {
	lines := strings.Split(text, "\n")
	var kept []string
	for i, line := range lines {
		if i > 0 {
			line = strings.TrimLeft(line, " \t")
		}
		if i < len(lines)-1 {
			line = strings.TrimRight(line, " \t\r")
		}
		if line != "" {
			kept = append(kept, line)
		}
	}
	return html.UnescapeString(strings.Join(kept, " "))
}
