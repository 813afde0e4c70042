package rewrite

import "lintburn/supervisor/syntax"

// dropResult stops the executor of a promise from returning what nothing reads.
//
//	(done) => wait(done)  →  (done) => { wait(done) }
//	return done(x)  →  done(x); return    without the return, what follows would run
func dropResult(p *pass, at site) []edit {
	n := at.node
	for n != nil && !n.IsStatement() && (n.Role != syntax.AsBody || !n.Parent.Is(syntax.Arrow) || !n.Parent.Parent.Callee().IsGlobal("Promise")) {
		n = n.Parent
	}
	if n.Is(syntax.Return) {
		return p.returnNothing(n)
	}
	if !n.Unwrap().Is(syntax.Call, syntax.Assign) {
		return nil
	}
	arrow, outer := p.backSpace(n.Outer.Start), p.indent(n.Parent.Start)
	if p.commented(n.Parent.Start, n.Start) || p.commented(n.End, n.Outer.End) {
		return nil
	}
	edits := []edit{replace(arrow, n.Start, " {\n"+outer+p.step), replace(n.End, n.Outer.End, p.semicolon+"\n"+outer+"}")}
	return append(edits, p.reindent(n.Span, p.indent(n.Start), outer+p.step)...)
}

func (p *pass) returnNothing(statement *node) []edit {
	value := statement.Value()
	if !inList(statement) || !value.Is(syntax.Call) || value.Parenthesized() || p.commented(statement.Start, value.Start) {
		return nil
	}
	edits := []edit{remove(statement.Start, value.Start)}
	if endsFunction(statement) {
		return edits
	}
	if end := p.ownEnd(statement); p.endsLine(end) {
		return append(edits, insert(end, "\n"+p.indent(statement.Start)+"return"+p.semicolon))
	}
	return nil
}

// endsFunction reports whether nothing of its function runs after a statement.
func endsFunction(n *node) bool {
	switch {
	case n.Parent.Is(syntax.Block):
		return indexIn(n) == len(n.Parent.Items())-1 && endsFunction(n.Parent)
	case n.Parent.Is(syntax.If):
		return endsFunction(n.Parent)
	}
	return n.Parent.IsFunction()
}
