package rewrite

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// liftFunction moves a function that uses nothing around it to the top level, above the statement that held it.
//
//	function f() { const g = () => 1; return g() }  →  const g = () => 1; function f() { return g() }    wrong for `return g`: each call made another
func liftFunction(p *pass, at site) []edit {
	if at.OtherLine > at.Line { // Oxlint points first at the function around it.
		start := p.skipSpace(p.LineSpan(at.OtherLine).Start)
		at.node = p.NodeAt(span{Start: start, End: start + 1})
	}
	statement := at.closest(syntax.FunctionDecl, syntax.VarDecl)
	names := declaredBy(statement)
	if !inList(statement) || len(names) != 1 || !strings.Contains(at.Message, names[0].Name) || len(names[0].Decls) != 1 || names[0].Reassigned() || frameOf(statement) == nil ||
		statement.Is(syntax.VarDecl) && !statement.Items()[0].Init().IsFunction() {
		return nil
	}
	for n := range statement.All() {
		if b := n.Binding; b != nil && b.Scope.Parent != nil && !statement.Contains(b.Decl().Span) {
			return nil
		}
	}
	top := statement.Enclosing(func(n *node) bool { return n.Parent.Is(syntax.Program, syntax.Script) })
	own, ok := p.linesOf(statement)
	place := p.commentsStart(top)
	if !ok || !p.isOnlyName(names[0]) || !p.startsLine(place) || len(statement.Parent.Items()) == 1 {
		return nil
	}
	indent := p.indent(place)
	text := p.copyTo(span{Start: p.skipSpace(own.Start), End: p.backSpace(own.End)}, indent)
	return []edit{p.removeLines(own), insert(p.lineStart(place), indent+text+"\n\n")}
}

// isOnlyName reports whether nothing else in the file has the name of b, so that b can hide nothing and is not hidden.
func (p *pass) isOnlyName(b *syntax.Binding) bool {
	if p.named == nil {
		p.named = map[string][]*syntax.Binding{}
		for n := range p.Root.All() {
			if known := p.named[n.Text]; n.Is(syntax.Identifier) && len(known) < 2 && !slices.Contains(known, n.Binding) {
				p.named[n.Text] = append(known, n.Binding)
			}
		}
	}
	return len(p.named[b.Name]) == 1
}
