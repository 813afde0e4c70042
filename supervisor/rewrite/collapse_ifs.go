package rewrite

import "lintburn/supervisor/syntax"

// collapseIfs joins an if to the if or the else whose whole body it is.
//
//	if (a) { if (b) { f() } }  →  if (a && b) { f() }    wrong if either has an else
//	else { if (b) { f() } }  →  else if (b) { f() }
func collapseIfs(p *pass, at site) []edit {
	inner := at.closest(syntax.If)
	if at.node.Is(syntax.Block) && len(at.node.Items()) == 1 { // Biome points at a comment above it.
		inner = at.node.Items()[0]
	}
	if !inner.Is(syntax.If) || !inner.Parent.Is(syntax.Block) || len(inner.Parent.Items()) != 1 || !inner.Parent.Parent.Is(syntax.If) {
		return nil
	}
	block, outer := inner.Parent, inner.Parent.Parent
	if p.commented(inner.End, block.End) || !inner.Then().Is(syntax.Block) || p.commented(inner.Start, inner.Then().Start) {
		return nil
	}
	from, to := p.indent(inner.Start), p.indent(block.End-1)
	edits := []edit{remove(inner.End, block.End)}
	// What was said above the inner if is said at the top of its body.
	if comments := p.CommentsIn(span{Start: block.Start, End: inner.Start}); len(comments) > 0 {
		if !p.endsLine(inner.Then().Start+len("{")) || aboutNextLine.MatchString(comments[len(comments)-1].Text) {
			return nil
		}
		text := p.copyTo(span{Start: comments[0].Start, End: comments[len(comments)-1].End}, to+p.step)
		edits = append(edits, insert(inner.Then().Start+len("{"), "\n"+to+p.step+text))
	}
	edits = append(edits, p.reindent(inner.Span, from, to)...)
	if block.Role == syntax.AsElse {
		return append(edits, remove(block.Start, inner.Start))
	}
	first, second := outer.Test(), inner.Test()
	if outer.Else() != nil || inner.Else() != nil || p.commented(first.Outer.End, block.Start) {
		return nil
	}
	joiner := " && "
	if !p.oneLine(first.Start, first.End) || !p.oneLine(second.Start, second.End) {
		joiner = " &&\n" + to + p.step
	}
	if !bindsTighterThanAnd(first) {
		edits, joiner = append(edits, insert(first.Start, "(")), ")"+joiner
	}
	if !bindsTighterThanAnd(second) {
		edits, joiner = append(edits, insert(second.End, ")")), joiner+"("
	}
	return append(edits, replace(first.Outer.End, second.Outer.Start, joiner))
}

func bindsTighterThanAnd(n *node) bool { return isOperand(n) || n.Is(syntax.Binary) || n.Text == "&&" }
