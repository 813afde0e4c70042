package prove

import (
	"maps"
	"slices"

	"lintburn/supervisor/syntax"
)

// export is what a module gives under a name: a variable of its own, or else what text says.
type export struct {
	variable *variable
	text     string
	at       *node
}

// exports requires each exported name to stand for the same. The variables must have been paired.
//
//	import { a } from "m"; export { a }  →  export { a } from "m"
func (p *prover) exports() []Difference {
	old, now := p.exportsOf(p.old), p.exportsOf(p.now)
	var differences []Difference
	for _, name := range slices.Sorted(maps.Keys(old)) {
		a := old[name]
		if b, kept := now[name]; !kept {
			differences = append(differences, p.removed(a.at.Span, name+" is no longer exported"))
		} else if a.variable != b.variable || a.text != b.text {
			differences = append(differences, differ(a.at, b.at, "the export "+name+" may not be what it was")...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if _, was := old[name]; !was {
			differences = append(differences, p.added(now[name].at.Span, name+" is a new export"))
		}
	}
	return differences
}

func (p *prover) exportsOf(in *version) map[string]export {
	all := map[string]export{}
	local := func(as string, name, at *node) {
		switch b := name.Binding; {
		case b != nil && b.Decl().Parent.Kind == syntax.ImportSpecifier:
			if !typeOnly(b.Decl().Parent) {
				all[as] = export{text: importedName(b.Decl().Parent), at: at}
			}
		case b == nil:
			all[as] = export{text: name.Text, at: at}
		case len(valueDecls(b)) > 0:
			all[as] = export{variable: p.variable(in, name), at: at}
		}
	}
	for _, n := range in.Statements() {
		switch {
		case n.Has(syntax.TypeOnly) || erased(n):
		case n.Kind == syntax.ExportAll && n.Key() == nil:
			all["* from "+moduleOf(n)] = export{at: n}
		case n.Kind == syntax.ExportAll:
			all[n.Key().Text] = export{text: "* from " + moduleOf(n), at: n}
		case n.Kind == syntax.Export:
			for _, specifier := range n.Items() {
				if specifier.Has(syntax.TypeOnly) {
					continue
				}
				if n.Source() == nil {
					local(specifier.Key().Text, specifier.Value(), specifier)
				} else {
					all[specifier.Key().Text] = export{text: specifier.Value().Text + " from " + moduleOf(n), at: specifier}
				}
			}
		case n.Has(syntax.Default) && n.Name() != nil:
			local("default", n.Name(), n.Name())
		case n.Has(syntax.Exported):
			for _, name := range n.DeclaredNames() {
				local(name.Text, name, name)
			}
		}
	}
	return all
}
