package rewrite

import (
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
		if b := n.Binding; b != nil && b.Scope.Parent != nil && !statement.Contains(b.Decl().Span) || isThisType(n) {
			return nil
		}
	}
	top := statement.Enclosing(func(n *node) bool { return n.Parent.Is(syntax.Program, syntax.Script) })
	own, ok := p.linesOf(statement)
	place := p.commentsStart(top)
	// It must hide nothing, and nothing may hide it.
	alone := len(p.names()[names[0].Name]) == 1 && p.Globals[names[0].Name] == nil
	if !ok || !alone || !p.startsLine(place) || len(statement.Parent.Items()) == 1 {
		return nil
	}
	indent := p.indent(place)
	text := p.copyTo(span{Start: p.skipSpace(own.Start), End: p.backSpace(own.End)}, indent)
	return []edit{p.removeLines(own), insert(p.lineStart(place), indent+text+"\n\n")}
}
