package rewrite

import "lintburn/supervisor/syntax"

// assignLogically uses ||=, &&= and ??=.
//
//	a = a || b  →  a ||= b    wrong for o.a, whose setter then no longer runs each time
//	o.a || (o.a = b)  →  o.a ||= b
func assignLogically(p *pass, at site) []edit {
	for n := at.node; n != nil && n.Start == at.offset; n = n.Parent {
		outer, inner := n, n.Right()
		if n.Is(syntax.Logical) && inner.Is(syntax.Assign) {
			outer, inner = inner, outer
		}
		if !outer.Is(syntax.Assign) || outer.Text != "=" || !inner.Is(syntax.Logical) || p.Source(outer.Left()) != p.Source(inner.Left()) ||
			n.Is(syntax.Assign) && !n.Left().Is(syntax.Identifier) {
			continue
		}
		value := n.Right().Right().Outer
		if p.commented(n.Left().End, value.Start) || p.commented(value.End, n.End) {
			return nil
		}
		edits := []edit{replace(n.Left().Outer.End, value.Start, " "+inner.Text+"= "), remove(value.End, n.End)}
		if n.Is(syntax.Logical) && !n.Parenthesized() && !discarded(n) {
			edits = append(edits, insert(n.Start, "("), insert(n.End, ")"))
		}
		return edits
	}
	return nil
}
