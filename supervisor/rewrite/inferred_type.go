package rewrite

import "lintburn/supervisor/syntax"

// dropInferredType removes an annotation that says what its value does.
//
//	let n: number = 0  →  let n = 0    a const then has the type 0, which the compiler may object to
func dropInferredType(p *pass, at site) []edit {
	n := at.closest(syntax.Declarator, syntax.Param, syntax.Field)
	if n.Type() == nil || n.Init() == nil || n.Has(syntax.Optional|syntax.Definite) || n.Is(syntax.Field) && n.Has(syntax.Readonly) {
		return nil
	}
	if colon := p.colonBefore(n.Type()); colon >= 0 && !p.commented(colon, n.Type().Outer.End) {
		return []edit{remove(p.backSpace(colon), n.Type().Outer.End)}
	}
	return nil
}
