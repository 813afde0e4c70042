package rewrite

import "lintburn/supervisor/syntax"

// spellUndefined leaves the places where unicorn/no-useless-undefined would report the result.
//
//	void 0  →  undefined    wrong where a variable has that name
func spellUndefined(_ *pass, at site) []edit {
	n := at.closest(syntax.Unary)
	if n == nil || n.Text != "void" || !n.Value().Is(syntax.Number) || n.Scope().Lookup("undefined", syntax.MeansValue) != nil {
		return nil
	}
	last := n.Role == syntax.AsArg && indexIn(n) == len(n.Parent.Args())-1
	if last || n.Role == syntax.AsBody || n.Role == syntax.AsInit || n.Parent.Is(syntax.Return, syntax.Yield, syntax.ExprStmt) {
		return nil
	}
	return []edit{replace(n.Start, n.End, "undefined")}
}
