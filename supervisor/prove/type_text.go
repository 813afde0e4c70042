package prove

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// typeText spells a type so that two ways of writing it are alike.
//
//	Array<T>  →  T[]    but { [key: string]: T } is not Record<string, T>, whose keyof has no number
func (r *typeReader) typeText(n *node) string {
	if n == nil {
		return ""
	}
	if key, fixed := keyOf(n); fixed && n.Kind != syntax.Number {
		return fmt.Sprintf("%q", key)
	}
	oneArgument := n.Kind == syntax.TypeReference && len(n.TypeArgs()) == 1
	switch {
	case n.Kind == syntax.Identifier:
		return r.reference(n)
	case n.Kind == syntax.ArrayType:
		return "(array " + r.typeText(n.Type()) + ")"
	case oneArgument && n.Name().IsGlobal("Array"):
		return "(array " + r.typeText(n.TypeArgs()[0]) + ")"
	case n.Kind == syntax.OperatorType && n.Text == "readonly":
		return "readonly " + r.typeText(n.Type())
	case oneArgument && n.Name().IsGlobal("ReadonlyArray"):
		return "readonly (array " + r.typeText(n.TypeArgs()[0]) + ")"
	case n.Kind == syntax.UnionType && len(n.Children) == 1, n.Kind == syntax.IntersectionType && len(n.Children) == 1:
		return r.typeText(n.Children[0])
	}
	var children []string
	for _, child := range n.Children {
		if !child.Has(syntax.Declares) {
			children = append(children, fmt.Sprint(child.Role, " ", r.typeText(child)))
		}
	}
	if n.Kind == syntax.UnionType {
		slices.Sort(children)
	}
	return fmt.Sprintf("(%s %d %q %s)", n.Kind, n.Flags&typeFlags, n.Text, strings.Join(children, " "))
}

// reference returns what a name stands for. A top-level declaration that it names can be seen too.
func (r *typeReader) reference(name *node) string {
	b := name.Binding
	switch {
	case b == nil:
		return "global " + name.Text
	case b.Decl().Parent.Kind == syntax.ImportSpecifier:
		return importedName(b.Decl().Parent)
	case b.Scope.Parent == nil || name.Has(syntax.InType) && slices.Contains([]string{"type", "interface", "enum"}, b.Keyword):
		if !r.seen[b] {
			r.seen[b] = true
			r.waiting = append(r.waiting, b)
		}
		return name.Text
	case b.Keyword != "typeparam" && b.Keyword != "param":
		return "local " + name.Text
	}
	// A parameter goes by its place, so that it can be renamed.
	depth := 0
	for s := b.Scope; s != nil; s = s.Parent {
		if len(s.Bindings) > 0 && (s.Bindings[0].Keyword == "typeparam" || s.Bindings[0].Keyword == "param") {
			depth++
		}
	}
	return fmt.Sprint("parameter ", depth, slices.Index(b.Scope.Bindings, b))
}
