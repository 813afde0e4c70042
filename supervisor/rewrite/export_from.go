package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

const exportFromRule = "prefer-export-from"

// exportFrom hands on imported names without importing them. All of a file's are one fix, as they share statements. The new
// statement takes the place of the import if no import is left below it, and otherwise that of the export.
//
//	import { a } from "m"; export { a }  →  export { a } from "m"    wrong if m must run before an import below it
func exportFrom(p *pass, _ site) (edits []edit) {
	if !p.firstVisit(p.Root) || p.Page {
		return nil
	}
	onlyHandedOn := func(specifier *node) bool {
		refs := specifier.Name().Binding.Refs
		return len(refs) == 1 && p.mayHandOn(refs[0].Parent)
	}
	placed := map[*node]bool{} // the exported names that have their new statement
	importBelow := false
	for _, statement := range slices.Backward(p.Statements()) {
		if !statement.Is(syntax.Import) {
			continue
		}
		var exported []*node
		for _, each := range statement.Items() {
			if onlyHandedOn(each) {
				exported = append(exported, each.Name().Binding.Refs[0].Parent)
			}
		}
		importBelow = importBelow || len(exported) < max(len(statement.Items()), 1) || p.commented(statement.Start, statement.End)
		if !importBelow {
			for _, each := range exported {
				placed[each] = true
			}
			edits = append(edits, replace(statement.Start, p.ownEnd(statement), p.reexports(exported)))
		} else if exported != nil {
			removal, ok := p.removeSpecifiers(statement, onlyHandedOn)
			if !ok {
				return nil
			}
			edits = append(edits, removal...)
		}
	}
	for _, statement := range p.Statements() {
		if !statement.Is(syntax.Export) || !slices.ContainsFunc(statement.Items(), p.mayHandOn) {
			continue
		}
		waiting := slices.DeleteFunc(slices.Clone(statement.Items()), func(each *node) bool { return placed[each] || !p.mayHandOn(each) })
		emptied := !slices.ContainsFunc(statement.Items(), func(each *node) bool { return !p.mayHandOn(each) })
		if emptied && len(waiting) > 0 {
			edits = append(edits, replace(statement.Start, p.ownEnd(statement), p.reexports(waiting)))
			continue
		}
		removal, ok := p.removeSpecifiers(statement, p.mayHandOn)
		if !ok {
			return nil
		}
		edits = append(edits, removal...)
		if len(waiting) > 0 {
			edits = append(edits, insert(p.commentsStart(statement), p.reexports(waiting)+"\n"))
		}
	}
	return edits
}

// mayHandOn reports whether an exported name is a reported import.
func (p *pass) mayHandOn(specifier *node) bool {
	if !specifier.Is(syntax.ExportSpecifier) || p.commented(specifier.Parent.Start, specifier.Parent.End) {
		return false
	}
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
