package rewrite

import "lintburn/supervisor/syntax"

// destructure declares a variable by a pattern. It leaves an element past the second, whose commas would have to be counted.
//
//	const a = o.a  →  const { a } = o
//	const a = xs[0]  →  const [a] = xs    wrong for an object with the key 0, which is not iterable
func destructure(p *pass, at site) []edit {
	n := at.closest(syntax.Declarator)
	name, read := n.Name(), n.Init()
	if !name.Is(syntax.Identifier) || n.Type() != nil || !read.Is(syntax.Member, syntax.Index) || read.Has(syntax.Chained) ||
		read.Parenthesized() || read.Object().Is(syntax.Super) || p.commented(read.Object().Outer.End, read.End) {
		return nil
	}
	var pattern string
	switch key := read.Key(); {
	case read.Is(syntax.Member) && key.Text == name.Text:
		pattern = "{ " + name.Text + " }"
	case key.Is(syntax.Number) && key.Text == "0":
		pattern = "[" + name.Text + "]"
	case key.Is(syntax.Number) && key.Text == "1":
		pattern = "[, " + name.Text + "]"
	default:
		return nil
	}
	return []edit{replace(name.Start, name.End, pattern), remove(read.Object().Outer.End, read.End)}
}
