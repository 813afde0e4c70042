package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// jsxChild is a run of text as it is shown, or anything else between two tags.
type jsxChild struct {
	text string
	node *node
}

// jsxChildren joins the text that stands side by side, so that a formatter may trade a space for {" "}.
func jsxChildren(element *node) []jsxChild {
	var children []jsxChild
	for _, n := range element.Items() {
		child := jsxChild{node: n}
		switch value := n.Value(); {
		case n.Kind == syntax.JSXText:
			child = jsxChild{text: shownText(n.Text)}
		case n.Kind != syntax.JSXExpression || n.Has(syntax.Rest):
		case value == nil:
			continue
		// An entity is decoded in text, and not in a string.
		case value.Kind == syntax.String && value.Text != "" && !strings.ContainsAny(value.Text, "&;"):
			child = jsxChild{text: value.Text}
		}
		last := len(children) - 1
		followsText := child.node == nil && last >= 0 && children[last].node == nil
		if followsText && (strings.HasPrefix(child.text, " ") || !strings.Contains(lastWord(children[last].text), "&")) {
			children[last].text += child.text
		} else if child != (jsxChild{}) {
			children = append(children, child)
		}
	}
	return children
}

// lastWord returns what may be the start of an entity at the end of text.
func lastWord(text string) string { return text[strings.LastIndexAny(text, " ;")+1:] }

// shownText drops the white space that has a line break in it, and joins the lines with one space.
func shownText(raw string) string {
	lines := strings.Split(strings.ReplaceAll(raw, "\r\n", "\n"), "\n")
	for i := range lines {
		if i > 0 {
			lines[i] = strings.TrimLeft(lines[i], " \t")
		}
		if i < len(lines)-1 {
			lines[i] = strings.TrimRight(lines[i], " \t")
		}
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), " ")
}

func (p *prover) jsx(a, b *node) ([]Difference, bool) {
	tags, sameTags := p.optional(a.Callee(), b.Callee())
	differences, sameAttributes := p.pairwise(a.Args(), b.Args())
	old, now := jsxChildren(a), jsxChildren(b)
	if !sameTags || !sameAttributes || !slices.EqualFunc(old, now, func(x, y jsxChild) bool { return x.text == y.text }) {
		return nil, false
	}
	for i := range old {
		if old[i].node != nil {
			differences = append(differences, p.compare(old[i].node, now[i].node)...)
		}
	}
	return append(tags, differences...), true
}

// element makes a JSX element, which in React and its like is making an object.
func (m *machine) element(n *node) *term {
	if m.in.lazyJSX {
		return m.opaque(n, m.shapeOf(m.in, n)).result
	}
	var values []*term
	switch tag := n.Callee(); {
	case tag == nil:
		values = append(values, m.tuple("fragment"))
	case tag.Kind == syntax.Word:
		values = append(values, m.text(tag.Text))
	case tag.Kind == syntax.Identifier && tag.Binding != nil && tag.Binding.Keyword == "import":
		values = append(values, m.term(form{op: "imported function", variable: m.variable(m.in, tag)}, anything))
	default:
		values = append(values, m.eval(tag))
	}
	for _, attribute := range n.Args() {
		if attribute.Kind == syntax.Spread {
			values = append(values, m.tuple("copied", m.effect(attribute, "copy properties", anything, m.eval(attribute.Value()))))
		} else {
			values = append(values, m.tuple("attribute "+attribute.Key().Text, m.jsxValue(attribute.Value())))
		}
	}
	for _, child := range jsxChildren(n) {
		if child.node == nil {
			values = append(values, m.tuple("text "+child.text))
		} else {
			values = append(values, m.tuple("child", m.jsxValue(child.node)))
		}
	}
	element := m.allocate(anything, m.tuple("element", values...))
	m.elements = append(m.elements, element)
	return element
}

func (m *machine) jsxValue(n *node) *term {
	switch {
	case n == nil:
		return m.boolean(true)
	case n.Kind == syntax.JSXText && strings.ContainsAny(n.Text, "&\r\n"):
		return m.tuple("text " + n.Text)
	case n.Kind == syntax.JSXText:
		return m.text(n.Text)
	case n.Has(syntax.Rest), n.Kind == syntax.JSXExpression && n.Value() == nil:
		m.cannotRun(n)
	case n.Kind == syntax.JSXExpression:
		n = n.Value()
	}
	return m.eval(n)
}

// findJSXNames returns the variables that JSX may compile to uses of, and notes whose JSX it is.
func (v *version) findJSXNames() []string {
	v.lazyJSX = v.Page || slices.ContainsFunc([]string{"solid-js", "@solidjs/", "@builder.io/", "@qwik.dev/", `"vue"`, `'vue'`},
		func(library string) bool { return strings.Contains(v.Text, library) })
	names := []string{"React", "h", "Fragment"}
	if v.facts.Emit != nil {
		names = append(names, v.facts.Emit.JSXNames...)
	}
	for _, comment := range v.Comments {
		words := strings.FieldsFunc(comment.Text, func(r rune) bool { return r <= ' ' || r == '*' || r == '.' || r == '/' })
		for i := 1; i < len(words); i++ {
			if words[i-1] == "@jsx" || words[i-1] == "@jsxFrag" {
				names = append(names, words[i])
			}
		}
	}
	return names
}
