package rewrite

import (
	"slices"

	"lintburn/supervisor/syntax"
)

const unusedVars = "no-unused-vars"

// unusedName takes out an import or a declaration that nothing uses. One with a comment is left, as it may be kept on purpose.
//
//	import { a, b } from "m"  →  import { a } from "m"    without both, m would no longer run
//	const unused = 1  →                                   wrong for `const unused = start()`
func unusedName(p *pass, at site) []edit {
	isUnused := func(specifier *node) bool {
		return len(specifier.Name().Binding.Refs) == 0 && p.isReportedIn(unusedVars, span{Start: specifier.Parent.Start, End: specifier.End}) &&
			!p.MarkupMentions(specifier.Name().Text)
	}
	if statement := at.closest(syntax.Import); statement != nil {
		if !slices.ContainsFunc(statement.Items(), isUnused) || !p.firstVisit(statement) {
			return nil
		}
		if edits, ok := p.removeSpecifiers(statement, isUnused); ok {
			return edits
		}
		return nil
	}
	if !p.isUnused(at.node) {
		return nil
	}
	holder := at.node.Binding.Declaration()
	if holder.Is(syntax.Param, syntax.Catch) {
		return p.unusedParameter(at)
	}
	statement := at.closest(syntax.VarDecl)
	if !inList(statement) || len(statement.Items()) != 1 || len(statement.Parent.Items()) == 1 || holder.Name() != at.node || holder.Type() != nil ||
		holder.Init() != nil && (!p.movable(statement) || contains(holder.Init(), syntax.Identifier, syntax.Block)) {
		return nil
	}
	if lines, ok := p.linesOf(statement); ok && !p.commented(lines.Start, lines.End) {
		return []edit{p.removeLines(lines)}
	}
	return nil
}

func (p *pass) isUnused(name *node) bool {
	return name.Has(syntax.Declares) && name.Binding != nil && p.isReportedIn(unusedVars, name.Span) && len(name.Binding.Refs) == 0 && len(name.Binding.Decls) == 1
}
