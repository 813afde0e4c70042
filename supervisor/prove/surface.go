package prove

import (
	"fmt"
	"maps"
	"slices"

	"lintburn/supervisor/syntax"
)

// surface requires the types that others can see to be as they were: those of a published file, and those that become
// code, in a page's macros or in a decorator's metadata.
//
// There is no checker here. A declaration's type is taken to be the same if all that is written of types in it is the
// same, and in the declarations that it names. A body counts only where no annotation stands in front of it.
func (p *prover) surface() []Difference {
	published := !p.facts.Unpublished && p.old.TypeScript
	if !published && !p.old.metadata && !p.now.metadata && (!p.old.Page || !p.old.TypeScript) {
		return nil
	}
	old, now := p.old.visibleTypes(published), p.now.visibleTypes(published)
	const reason = "a type that other code can see may have changed"
	var differences []Difference
	for _, name := range slices.Sorted(maps.Keys(old)) {
		gone, come := unmatched(textsOf(old[name]), textsOf(now[name]))
		for len(gone) > 0 && len(come) > 0 {
			differences = append(differences, differ(old[name][gone[0]].at, now[name][come[0]].at, reason)...)
			gone, come = gone[1:], come[1:]
		}
		for _, i := range gone {
			differences = append(differences, p.removed(old[name][i].at.Span, reason))
		}
		for _, i := range come {
			differences = append(differences, p.added(now[name][i].at.Span, reason))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if old[name] == nil {
			differences = append(differences, p.added(now[name][0].at.Span, reason))
		}
	}
	for i := range differences {
		differences[i].PublishedType = published
	}
	return differences
}

// typeFact is one thing that is written about a declaration's type.
type typeFact struct {
	text string
	at   *node
}

func textsOf(facts []typeFact) []string {
	texts := make([]string, len(facts))
	for i, fact := range facts {
		texts[i] = fact.text
	}
	return texts
}

// typeReader collects the facts of the top-level declarations that can be seen, by name.
type typeReader struct {
	facts   map[string][]typeFact
	seen    map[*syntax.Binding]bool
	waiting []*syntax.Binding
	name    string // of the declaration being read
}

func (v *version) visibleTypes(published bool) map[string][]typeFact {
	r := &typeReader{facts: map[string][]typeFact{}, seen: map[*syntax.Binding]bool{}}
	for _, n := range v.Statements() {
		if published || v.Page {
			r.statement(n, !v.Module || v.declarationsOnly || v.Page)
		}
	}
	if v.metadata {
		r.name = "the metadata"
		v.Root.Walk(func(n *node) bool {
			if n.Role == syntax.AsType && inMetadata(n) {
				r.add(n, n.Parent.Kind.String()+" "+r.typeText(n))
			} else if n.Parent.Is(syntax.Class, syntax.ClassDecl) && (decorated(n) || n.Kind == syntax.Constructor) {
				for _, param := range n.Params() {
					r.add(param, fmt.Sprint("parameter ", param.Type() != nil))
				}
			}
			return !n.Has(syntax.InType)
		})
	}
	for len(r.waiting) > 0 {
		b := r.waiting[0]
		r.waiting, r.name = r.waiting[1:], b.Name
		for _, name := range b.Decls {
			r.code(name.Declaration())
		}
	}
	return r.facts
}

// statement reads what a top-level statement makes visible.
func (r *typeReader) statement(n *node, all bool) {
	switch {
	case n.Kind == syntax.Import:
	case n.Kind == syntax.Export:
		for _, specifier := range n.Items() {
			r.name = "export " + specifier.Key().Text
			if n.Source() != nil {
				r.add(specifier, specifier.Value().Text+" from "+moduleOf(n))
			} else {
				r.add(specifier, r.reference(specifier.Value()))
			}
		}
	case n.Kind == syntax.ExportAll:
		r.name = "export * from " + moduleOf(n)
		r.add(n, r.typeText(n.Key()))
	case n.Kind == syntax.Namespace && !n.Name().Is(syntax.Identifier), n.Is(syntax.ExportDefault, syntax.ExportEquals, syntax.ExportAsNamespace),
		n.Has(syntax.Default) && n.Name() == nil:
		r.name = "unnamed " + n.Kind.String()
		r.code(n)
	case n.Has(syntax.Exported) || all && n.Name() != nil || all && n.Kind == syntax.VarDecl:
		for _, name := range n.DeclaredNames() {
			r.name = "export " + name.Text
			if n.Has(syntax.Default) {
				r.name = "export default"
			}
			if text := r.reference(name); n.Has(syntax.Exported) && r.facts[r.name] == nil {
				r.add(name, text)
			}
		}
	// This may be a macro of a page, or give a function a property, which becomes part of its type.
	case n.Kind == syntax.ExprStmt && (n.Parent.Kind == syntax.Script || n.Value().Is(syntax.Assign)):
		r.name = "statements"
		r.code(n)
	}
}

func (r *typeReader) add(at *node, text string) {
	r.facts[r.name] = append(r.facts[r.name], typeFact{text, at})
}

const typeFlags = syntax.Optional | syntax.Rest | syntax.Readonly | syntax.Static | syntax.Abstract | syntax.Protected | syntax.Private |
	syntax.Const | syntax.In | syntax.Out | syntax.Accessor

// code reads a declaration, or code from which a type is inferred.
func (r *typeReader) code(n *node) {
	switch {
	case n.Is(syntax.Interface, syntax.TypeAlias):
		r.add(n.Name(), fmt.Sprint(n.Kind, n.Name().Text, n.Has(syntax.Exported) && n.Parent.Parent != nil))
		for _, part := range n.Children[1:] {
			r.add(part, r.typeText(part))
		}
		return
	case n.Has(syntax.InType):
		r.add(n, fmt.Sprint(n.Parent.Kind == syntax.As, n.Role, r.typeText(n)))
		return
	case n.Kind == syntax.Identifier && !n.Has(syntax.Declares):
		r.reference(n)
	case n.Kind == syntax.NonNull:
		r.add(n, "!")
	case n.IsFunction():
		r.function(n)
		return
	case n.Is(syntax.Field, syntax.Param, syntax.Declarator):
		if !r.slot(n) {
			return
		}
	case n.Is(syntax.Enum, syntax.EnumMember, syntax.Namespace, syntax.ExportAsNamespace, syntax.ClassDecl):
		r.add(firstOf(n.Name(), n.Key(), n), fmt.Sprint(n.Kind, n.Flags&typeFlags, firstOf(n.Name(), n.Key(), n).Text))
		r.parameterProperties(n)
	case n.Kind == syntax.StaticBlock:
		return
	}
	for _, child := range n.Children {
		r.code(child)
	}
}

// parameterProperties reads them as the fields that they are.
func (r *typeReader) parameterProperties(class *node) {
	for _, param := range constructorOf(class).Params() {
		if readAsField(param) {
			r.add(param, fmt.Sprint(param.Flags&typeFlags, fmt.Sprintf("%q", param.Name().Text)))
			if !param.Has(syntax.Private) {
				r.code(param.Type())
			}
		}
	}
}

func readAsField(param *node) bool {
	return isProperty(param) && param.Type() != nil && !param.Has(syntax.Optional) && param.Parent.Parent.Kind == syntax.ClassDecl
}

func firstOf(nodes ...*node) *node {
	return nodes[slices.IndexFunc(nodes, func(n *node) bool { return n != nil })]
}

// slot reads a field, a parameter or a variable, and reports whether its type is inferred.
func (r *typeReader) slot(n *node) bool {
	switch {
	case n.Kind == syntax.Field:
		r.add(n.Key(), fmt.Sprint(n.Flags&typeFlags, r.typeText(n.Key())))
	case n.Kind == syntax.Param && (n.Type() != nil || n.Flags&typeFlags != 0):
		flags := n.Flags & typeFlags
		if readAsField(n) {
			flags &^= propertyModifiers
		}
		r.add(n, fmt.Sprint(flags, n.Init() != nil, n.Name().Is(syntax.This), slices.Index(n.Parent.Params(), n)))
	case n.Kind == syntax.Declarator && n.Parent.Has(syntax.Declare|syntax.Exported) && !n.Init().IsFunction():
		r.add(n.Name(), n.Parent.Text+" "+n.Name().Text)
	}
	switch {
	case n.Kind == syntax.Field && n.Has(syntax.Private):
	case n.Type() != nil:
		r.code(n.Type())
	default:
		// let widens "a" to string, where const keeps it.
		if n.Kind == syntax.Declarator && n.Parent.Text != "const" && n.Init().Is(syntax.String, syntax.Number, syntax.Boolean) {
			r.add(n, "widened "+n.Init().Kind.String())
		}
		return true
	}
	return false
}

func (r *typeReader) function(fn *node) {
	if fn.Key() != nil && (fn.Parent.Kind != syntax.Object || fn.Kind != syntax.Method) || fn.Kind == syntax.Constructor {
		r.add(fn, fmt.Sprint(fn.Kind, fn.Flags&typeFlags, r.typeText(fn.Key())))
	}
	if fn.Has(syntax.Private) && fn.Kind != syntax.Constructor {
		return
	}
	for _, part := range slices.Concat(fn.TypeParams(), fn.Params()) {
		r.code(part)
	}
	switch {
	case fn.Type() != nil:
		r.add(fn.Type(), "returns "+r.typeText(fn.Type()))
	case fn.Body() != nil && !fn.Is(syntax.Setter, syntax.Constructor) && (givesValue(fn) || fn.Has(syntax.Generator)):
		r.add(fn, "returns what is inferred")
		r.code(fn.Body())
	}
}

// givesValue tells a function whose type is inferred from its body from one that is void.
func givesValue(fn *node) bool {
	found := !fn.Body().Is(syntax.Block)
	fn.Body().Walk(func(n *node) bool {
		found = found || n.Kind == syntax.Return && n.Value() != nil
		return !found && !isFrame(n)
	})
	return found
}
