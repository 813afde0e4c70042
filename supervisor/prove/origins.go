package prove

import "lintburn/supervisor/syntax"

// This file follows an import to its declaration in another file of the project.

// maxExports bounds the files that are looked into for one name.
const maxExports = 200

// origin returns the binding that a name or the ns.name of a namespace import stands for, in whichever file declares it.
// It is nil if that cannot be told. The name may itself lie in another file.
func (v *version) origin(name *node) *syntax.Binding {
	b, exported := name.Binding, ""
	if name.Is(syntax.Member) {
		b, exported = name.Object().Binding, name.Key().Text
	}
	switch {
	case b == nil:
		return nil
	case b.Decl().Parent.Kind != syntax.ImportSpecifier && exported == "":
		return b
	case b.Decl().Parent.Kind != syntax.ImportSpecifier, len(b.Decls) > 1:
		return nil
	}
	specifier := b.Decl().Parent
	switch {
	case (specifier.Text == "*") != (exported != ""):
		return nil
	case specifier.Text == "":
		exported = specifier.Key().Text
	case specifier.Text == "default":
		exported = "default"
	}
	key := importOf{specifier, exported}
	if _, done := v.origins[key]; !done {
		v.origins[key] = nil // for a circle of exports
		left := maxExports
		v.origins[key] = v.exportOf(specifier.Parent, exported, &left)
	}
	return v.origins[key]
}

type importOf struct {
	specifier *node
	name      string
}

// exportOf finds what the module that a statement loads exports under a name.
func (v *version) exportOf(statement *node, name string, left *int) *syntax.Binding {
	*left--
	if *left < 0 || v.facts.Source == nil || statement.Attributes() != nil {
		return nil
	}
	file := v.facts.Source(v.fileOf(statement), statement.Source().Text)
	if file == nil || !file.Module || file.Page || file.Dynamic {
		return nil
	}
	v.files[file.Root] = file
	return v.exportIn(file, name, left)
}

func (v *version) exportIn(file *syntax.File, name string, left *int) *syntax.Binding {
	var stars []*node
	for _, n := range file.Statements() {
		switch {
		case n.Kind == syntax.ExportAll && n.Key() == nil:
			stars = append(stars, n)
		case n.Kind == syntax.ExportAll && n.Key().Text == name:
			return nil
		case n.Kind == syntax.Export:
			for _, specifier := range n.Items() {
				if specifier.Key().Text == name && n.Source() != nil {
					return v.exportOf(n, specifier.Value().Text, left)
				} else if specifier.Key().Text == name {
					return v.origin(specifier.Value())
				}
			}
		case n.Has(syntax.Exported):
			for _, declared := range n.DeclaredNames() {
				if n.Has(syntax.Default) && name == "default" || !n.Has(syntax.Default) && declared.Text == name {
					return declared.Binding
				}
			}
		}
	}
	for _, star := range stars {
		if b := v.exportOf(star, name, left); b != nil && name != "default" {
			return b
		}
	}
	return nil
}

// fileOf returns the file of a node of this version, or of one that origin has led to.
func (v *version) fileOf(n *node) *syntax.File {
	for n.Parent != nil {
		n = n.Parent
	}
	return v.files[n]
}

// constantValue returns the function, the class or the initializer that a binding holds for good once it is declared, or nil.
func constantValue(b *syntax.Binding) *node {
	if b == nil || b.Reassigned() {
		return nil
	}
	switch decls := valueDecls(b); {
	case len(decls) != 1:
	case decls[0].Parent.Is(syntax.FunctionDecl, syntax.ClassDecl):
		return decls[0].Parent
	case decls[0].Parent.Is(syntax.Declarator) && b.Keyword == "const":
		return decls[0].Parent.Init().Unwrap()
	}
	return nil
}
