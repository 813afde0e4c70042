package rewrite

import (
	"strings"

	"lintburn/supervisor/syntax"
)

// braceCase gives a case that declares something a block of its own.
//
//	case 1: const a = f(); break  →  case 1: { const a = f(); break }    wrong if a later case uses a
func braceCase(p *pass, at site) []edit {
	statement := at.closest(syntax.VarDecl, syntax.FunctionDecl, syntax.ClassDecl)
	if statement == nil || !statement.Parent.Is(syntax.Case) || !p.firstVisit(statement.Parent) {
		return nil
	}
	clause := statement.Parent
	colon := clause.Start + len("default")
	if clause.Test() != nil {
		colon = clause.Test().Outer.End
	}
	colon = p.skipSpace(colon) + len(":")
	rest := p.Text[clause.End:p.lineEnd(clause.End-1)]
	if p.Text[colon-1] != ':' || !p.startsLine(clause.Items()[0].Start) || strings.TrimSpace(rest) != "" && !strings.HasPrefix(strings.TrimSpace(rest), "//") {
		return nil
	}
	return []edit{insert(colon, " {"), insert(clause.End+len(rest), "\n"+p.indent(clause.Start)+"}")}
}
