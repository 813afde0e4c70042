package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

const exportFromRule = "prefer-export-from"

// exportFrom hands on imported names without importing them. All of a file's are one fix, as they share statements.
//
//	import { a } from "m"; export { a }  →  export { a } from "m"    wrong if m must run before an import below it
func exportFrom(p *pass, _ site) (edits []edit) {
	if !p.settle(p.Root) || p.Page {
		return nil
	}
	var imports []*node
	handedOn := map[*node]bool{} // specifiers, of both kinds
	for _, statement := range p.Statements() {
		if !statement.Is(syntax.Export) || statement.Source() != nil || !p.startsLine(statement.Start) {
			continue
		}
		specifiers := slices.DeleteFunc(slices.Clone(statement.Items()), func(each *node) bool { return !p.mayHandOn(each) })
		for _, each := range specifiers {
			handedOn[each] = true
		}
		removal, ok := p.removeSpecifiers(statement, func(each *node) bool { return handedOn[each] })
		text := p.reexports(specifiers)
		switch {
		case len(specifiers) == len(statement.Items()) && !p.commented(statement.Start, statement.End) && text != "":
			edits = append(edits, replace(statement.Start, statement.End, text))
		case ok && text != "":
			edits = append(append(edits, insert(p.lineStart(p.commentsStart(statement)), text+"\n")), removal...)
		default:
			continue
		}
		for _, each := range specifiers {
			if b := each.Value().Binding; len(b.Refs) == 1 {
				handedOn[b.Declaration()], imports = true, append(imports, b.Declaration().Parent)
			}
		}
	}
	slices.SortFunc(imports, func(a, b *node) int { return a.Start - b.Start })
	for _, statement := range slices.Compact(imports) {
		removal, ok := p.removeSpecifiers(statement, func(each *node) bool { return handedOn[each] })
		if !ok {
			return nil
		}
		edits = append(edits, removal...)
	}
	return edits
}

// mayHandOn reports whether an exported name is a reported import.
func (p *pass) mayHandOn(specifier *node) bool {
	b := specifier.Value().Binding
	if b == nil || len(b.Decls) != 1 || !b.Declaration().Is(syntax.ImportSpecifier) {
		return false
	}
	statement := b.Declaration().Parent
	return statement.Attributes() == nil && (p.isReportedIn(exportFromRule, statement.Span) || p.isReportedIn(exportFromRule, specifier.Span))
}

// reexports writes a statement for each import that some exported names come from, in the order of the imports.
func (p *pass) reexports(specifiers []*node) string {
	imported := func(specifier *node) *node { return specifier.Value().Binding.Declaration() }
	slices.SortStableFunc(specifiers, func(a, b *node) int { return imported(a).Start - imported(b).Start })
	var lines, names []string
	for i, each := range specifiers {
		from, name := imported(each), p.Source(each.Key())
		keyword, end := "export ", " from "+p.Source(from.Parent.Source())+p.semicolon
		if from.Parent.Has(syntax.TypeOnly) || each.Parent.Has(syntax.TypeOnly) {
			keyword += "type "
		}
		if original := cmp.Or(from.Text, p.Source(from.Key())); original != name {
			name = original + " as " + name
		}
		switch {
		case from.Text == "*":
			lines = append(lines, keyword+name+end)
		case keyword == "export " && (from.Has(syntax.TypeOnly) || each.Has(syntax.TypeOnly)):
			names = append(names, "type "+name)
		default:
			names = append(names, name)
		}
		if len(names) > 0 && (i == len(specifiers)-1 || imported(specifiers[i+1]).Parent != from.Parent) {
			line := keyword + "{ " + strings.Join(names, ", ") + " }" + end
			if len(line) > width && len(names) > 1 {
				line = keyword + "{\n" + p.step + strings.Join(names, ",\n"+p.step) + ",\n}" + end
			}
			lines, names = append(lines, line), nil
		}
	}
	return strings.Join(lines, "\n")
}
