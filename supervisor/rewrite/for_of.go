package rewrite

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// forEachAsLoop writes a forEach that takes only the element as a loop.
//
//	xs.forEach((x) => { if (!x) return; f(x) })  →  for (const x of xs) { if (!x) continue; f(x) }    wrong for holes, and if f adds to xs
func forEachAsLoop(p *pass, at site) []edit {
	call := at.node
	for call != nil && !call.IsStatement() && (methodOf(call) != "forEach" || !call.Parent.Is(syntax.ExprStmt)) {
		call = call.Parent
	}
	if methodOf(call) != "forEach" || len(call.Args()) != 1 || call.Has(syntax.Chained) || !inList(call.Parent) {
		return nil
	}
	statement, list, fn := call.Parent, call.Callee().Object(), call.Args()[0]
	if !fn.Is(syntax.Arrow, syntax.Function) || fn.Has(syntax.Async|syntax.Generator) || len(fn.Params()) != 1 || fn.Name() != nil ||
		fn.Is(syntax.Function) && usesReceiver(fn) {
		return nil
	}
	param, body, indent := fn.Params()[0], fn.Body(), p.indent(statement.Start)
	if param.Init() != nil || param.Has(syntax.Rest) || param.Type() != nil || p.commented(list.Outer.End, body.Start) || p.commented(body.End, statement.End) {
		return nil
	}
	keyword := "const "
	if slices.ContainsFunc(declaredBy(param), (*syntax.Binding).Reassigned) {
		keyword = "let "
	}
	edits := []edit{insert(statement.Start, "for ("+keyword+p.Source(param)+" of ")}
	if !body.Is(syntax.Block) {
		text, ok := p.statements(body, indent+p.step)
		if !ok {
			return nil
		}
		return append(edits, replace(list.Outer.End, p.ownEnd(statement), ") {\n"+indent+p.step+text+"\n"+indent+"}"))
	}
	returns, ok := returnsAsContinue(body)
	if !ok {
		return nil
	}
	edits = append(edits, replace(list.Outer.End, body.Start, ") "), remove(body.End, p.ownEnd(statement)))
	return slices.Concat(edits, returns, p.reindent(body.Span, p.indent(body.End-1), indent))
}

// returnsAsContinue fails for a return that has a value, or that stands in a loop of its own.
func returnsAsContinue(body *node) (edits []edit, ok bool) {
	ok = true
	body.Walk(func(n *node) bool {
		if n.Is(syntax.Return) {
			ok = ok && n.Value() == nil && n.Enclosing(func(outer *node) bool { return outer == body || outer.IsLoop() }) == body
			edits = append(edits, replace(n.Start, n.Start+len("return"), "continue"))
		}
		return !n.IsFunction()
	})
	return edits, ok
}

// indexedAsForOf rewrites a loop that starts by naming its element. Without that it would need a new name.
//
//	for (let i = 0; i < xs.length; i++) { const x = xs[i]; … }  →  for (const x of xs) { … }    wrong for a string with "😀"
func indexedAsForOf(p *pass, at site) []edit {
	loop := at.node
	if !loop.Is(syntax.For) {
		loop = at.node.Enclosing(func(n *node) bool { return n.Is(syntax.For) })
	}
	items := loop.Body().Items()
	if !loop.Body().Is(syntax.Block) || len(items) < 2 || !items[0].Is(syntax.VarDecl) || len(items[0].Items()) != 1 || items[0].Text == "var" {
		return nil
	}
	element := items[0].Items()[0]
	read := element.Init().Unwrap()
	if element.Init().Is(syntax.As) || element.Type() != nil || !read.Is(syntax.Index) || read.Key().Binding == nil ||
		!loop.Init().Is(syntax.VarDecl) || !loop.Init().Contains(read.Key().Binding.Decl().Span) {
		return nil
	}
	lines, ok := p.linesOf(items[0])
	usedInBody := func(ref *node) bool { return ref != read.Key() && ref.Start > loop.Body().Start }
	if !ok || p.commented(loop.Start, lines.End) || slices.ContainsFunc(read.Key().Binding.Refs, usedInBody) {
		return nil
	}
	open := loop.Start + strings.IndexByte(p.Text[loop.Start:], '(')
	head := "(" + items[0].Text + " " + p.Source(element.Name()) + " of " + p.Source(read.Object()) + ") "
	return []edit{replace(open, loop.Body().Start, head), p.removeLines(lines)}
}
