package rewrite

import (
	"strings"

	"lintburn/supervisor/syntax"
)

// unnamedFunction makes an arrow of a function that has no name, or else spells out the name that its variable gives it.
// Any other name would be a new one.
//
//	const f = function () {}  →  const f = () => {}    wrong for `new f()`, and if f uses this or arguments
func unnamedFunction(p *pass, at site) []edit {
	fn := at.closest(syntax.Function, syntax.Property)
	if fn.Is(syntax.Property) {
		fn = fn.Value()
	}
	if !fn.Is(syntax.Function) || fn.Name() != nil || p.commented(fn.Start, fn.Body().Start) {
		return nil
	}
	if holder := fn.Parent; holder.Is(syntax.Declarator) && holder.Name().Is(syntax.Identifier) && !mayBeArrow(fn, holder.Name().Binding) {
		if len(holder.Name().Binding.Decls) > 1 { // The function's own name would hide a type, for no-shadow.
			return nil
		}
		signature := fn.Start + strings.IndexAny(p.Text[fn.Start:], "(<")
		return []edit{replace(p.backSpace(signature), signature, " "+holder.Name().Text)}
	}
	standsAlone := fn.Parenthesized() || fn.Role == syntax.AsArg || fn.Parent.Is(syntax.Declarator, syntax.Assign, syntax.Return, syntax.Property, syntax.Array)
	if !standsAlone || fn.Has(syntax.Generator) || usesReceiver(fn) {
		return nil
	}
	return p.asArrow(fn, fn.Start, "", "")
}
