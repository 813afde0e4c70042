package rewrite

import "lintburn/supervisor/syntax"

// compareStrictly spells out a loose comparison with null or undefined, but not that of a property, which would be
// read twice. Any other comparison holds if the types are known.
//
//	x == null  →  x === null || x === undefined    x === null alone is wrong for undefined
//	a == b  →  a === b    wrong for 1 and "1"
func compareStrictly(p *pass, at site) []edit {
	n := at.closest(syntax.Binary)
	for n.Is(syntax.Binary) && n.Text != "==" && n.Text != "!=" {
		n = n.Parent
	}
	if !n.Is(syntax.Binary) || p.commented(n.Start, n.End) {
		return nil
	}
	nullish := func(side *node) bool { return side.Is(syntax.Null) || side.IsGlobal("undefined") }
	value, other := n.Left(), n.Right()
	if nullish(value) {
		value, other = other, value
	}
	if !nullish(other) {
		return []edit{insert(p.skipSpace(n.Left().Outer.End)+len(n.Text), "=")}
	}
	if !value.Is(syntax.Identifier, syntax.This) || n.Scope().Lookup("undefined", syntax.MeansValue) != nil {
		return nil
	}
	test, joiner := p.Source(value)+" "+n.Text+"= ", "||"
	if n.Text == "!=" {
		joiner = "&&"
	}
	text := test + "null " + joiner + " " + test + "undefined"
	if !n.Parenthesized() && n.Parent.Is(syntax.Logical, syntax.Binary) && n.Parent.Text != joiner {
		text = "(" + text + ")"
	}
	return []edit{replace(n.Start, n.End, text)}
}
