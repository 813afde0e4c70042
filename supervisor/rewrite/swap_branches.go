package rewrite

import "lintburn/supervisor/syntax"

// swapBranches puts the positive case first.
//
//	if (!a) { f() } else { g() }  →  if (a) { g() } else { f() }    wrong if the else is another if
func swapBranches(p *pass, at site) []edit {
	n := at.node
	// Some linters point at the test, whose start may be that of other tests inside it.
	for n != nil && (!n.Is(syntax.If, syntax.Conditional) || !isNegation(n.Test())) && !n.IsStatement() {
		n = n.Parent
	}
	if !n.Is(syntax.If, syntax.Conditional) || !isNegation(n.Test()) || n.Else() == nil {
		return nil
	}
	test, then, otherwise := n.Test(), n.Then().Outer, n.Else().Outer
	if n.Is(syntax.If) && (!n.Then().Is(syntax.Block) || !n.Else().Is(syntax.Block)) || n.Else().Is(syntax.Conditional) || n.Then().Is(syntax.Conditional) ||
		p.commented(test.Start, then.Start) || p.commented(then.End, otherwise.Start) || p.commented(n.End, p.lineEnd(n.End-1)) {
		return nil
	}
	positive := p.negated(test)
	if n.Is(syntax.Conditional) && test.Is(syntax.Unary) && test.Value().Is(syntax.Conditional, syntax.Assign, syntax.Sequence, syntax.Arrow, syntax.Yield) {
		positive = p.slice(test.Value().Outer)
	}
	return []edit{replace(test.Start, test.End, positive), {then, p.slice(otherwise)}, {otherwise, p.slice(then)}}
}

func isNegation(n *node) bool {
	return n.Is(syntax.Unary) && n.Text == "!" || n.Is(syntax.Binary) && (n.Text == "!=" || n.Text == "!==")
}
