package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// This file says what of a tree is left at run time, once types and spelling are set aside.

// erased reports whether the compiler leaves nothing of n.
func erased(n *node) bool {
	switch {
	case n.Has(syntax.InType):
		return true
	case n.Kind == syntax.Enum && n.Has(syntax.Const): // its values are written into their uses
		return false
	case n.Has(syntax.Declare), n.Kind == syntax.Field && n.Has(syntax.Abstract):
		return len(n.Decorators()) == 0
	case n.Kind == syntax.Namespace:
		return n.HoldsOnlyTypes()
	case n.Kind == syntax.Param:
		return n.Name().Is(syntax.This)
	}
	return n.Kind == syntax.ExportAsNamespace || n.IsFunction() && n.Body() == nil
}

// valueDecls returns the names that declare b at run time. With none, b is a type, or describes a global.
func valueDecls(b *syntax.Binding) []*node {
	gone := func(name *node) bool { return name.Has(syntax.InType) || name.Enclosing(erased) != nil }
	if !slices.ContainsFunc(b.Decls, gone) {
		return b.Decls
	}
	return slices.DeleteFunc(slices.Clone(b.Decls), gone)
}

// parts returns the children of n that count at run time.
func parts(n *node) []*node {
	if _, fixed := keyOf(n); fixed {
		return nil
	}
	gone := func(child *node) bool {
		return erased(child) || child.Role == syntax.AsClosing || isDefaultConstructor(child)
	}
	if !slices.ContainsFunc(n.Children, gone) {
		return n.Children
	}
	return slices.DeleteFunc(slices.Clone(n.Children), gone)
}

// class A { constructor() {} }  →  class A {}    wrong in a derived class, and where a decorator is told the parameters
func isDefaultConstructor(n *node) bool {
	return n.Kind == syntax.Constructor && len(n.Params()) == 0 && len(n.Body().Items()) == 0 && n.Parent.Extends() == nil && !decorated(n.Parent)
}

// label is all that counts of a node but its parts and, for an Identifier, its variable.
type label struct {
	kind  syntax.Kind
	flags syntax.Flags
	text  string
}

const propertyModifiers = syntax.Public | syntax.Protected | syntax.Private | syntax.Readonly | syntax.Override

func (v *version) label(n *node) label {
	if key, fixed := keyOf(n); fixed {
		return label{kind: syntax.String, text: key}
	}
	const counted = syntax.Async | syntax.Static | syntax.Generator | syntax.Chained | syntax.Rest | syntax.Prefix |
		syntax.Accessor | syntax.Const | syntax.Declare | syntax.Abstract | syntax.TypeOnly
	l := label{n.Kind, n.Flags & counted, n.Text}
	switch n.Kind {
	case syntax.Identifier:
		l.text = ""
	case syntax.Member, syntax.Index, syntax.Call:
		l.flags |= n.Flags & syntax.Optional
	case syntax.VarDecl:
		l.text = ""
	case syntax.Declarator:
		// let x; sets x to undefined each time round a loop, and var x; does not.
		if keyword := n.Parent.Text; strings.HasSuffix(keyword, "using") || keyword == "var" && n.Init() == nil && n.Parent.Role != syntax.AsLeft {
			l.text = keyword
		}
	case syntax.Param:
		if n.Has(propertyModifiers) {
			l.text = "this." + n.Name().Text
		}
	case syntax.Property:
		if setsPrototype(n) {
			l.text = "prototype"
		}
	case syntax.Class, syntax.ClassDecl:
		l.text = nameOf(n)
		l.flags &^= syntax.Abstract
	case syntax.TemplateText:
		if n.Parent.Parent.Kind == syntax.TaggedTemplate && n.Parent.Role == syntax.AsValue { // a tag sees the escapes
			l.text = strings.ReplaceAll(v.Source(n), "\r\n", "\n")
		}
	default:
	}
	return l
}

// keyOf returns the property that n names, if n is the key of a member and is fixed: a, "a" and ["a"] are one key.
// Not so ["constructor"], which is an ordinary method, or "#a", which is not private.
func keyOf(n *node) (key string, fixed bool) {
	if n == nil || n.Role != syntax.AsKey || n.Parent.Is(syntax.Index) {
		return "", false
	}
	if n.Kind == syntax.Computed {
		n = n.Value()
		return n.Text, n.Is(syntax.String, syntax.Number) && n.Text != "constructor" && n.Text != "prototype"
	}
	return n.Text, n.Is(syntax.String, syntax.Number) || n.Kind == syntax.Word && !strings.HasPrefix(n.Text, "#")
}

// setsPrototype tells {__proto__: p} from {__proto__} and {["__proto__"]: p}, which make a property.
func setsPrototype(member *node) bool {
	return member.Is(syntax.Property) && !member.Has(syntax.Shorthand) && member.Key().Text == "__proto__"
}

// statementsOf returns what runs in n, which is a block, a case, a lone statement, an arrow's expression or nil. Inner
// blocks are opened, and each Declarator stands alone.
func statementsOf(n *node) []*node {
	switch {
	case n == nil:
		return nil
	case n.Is(syntax.Program, syntax.Script, syntax.Block, syntax.Case):
		return flatten(make([]*node, 0, len(n.Children)), n.Items())
	}
	return flatten(nil, []*node{n})
}

func flatten(into, statements []*node) []*node {
	for _, n := range statements {
		switch {
		case erased(n), n.Kind == syntax.Empty, n.Kind == syntax.Directive && !n.Parent.Is(syntax.Script):
		case n.Kind == syntax.VarDecl:
			into = append(into, n.Children...)
		case n.Kind == syntax.Block && !slices.ContainsFunc(n.Children, disposes):
			into = flatten(into, n.Children)
		default:
			into = append(into, n)
		}
	}
	return into
}

// disposes reports whether n is a using declaration, for which it matters where its block ends.
func disposes(n *node) bool { return n.Kind == syntax.VarDecl && strings.HasSuffix(n.Text, "using") }

// returned reports whether a statement is a return or an arrow's expression, and gives its value, if any.
func returned(statement *node) (value *node, returns bool) {
	if statement.Role == syntax.AsBody && !statement.IsStatement() {
		return statement, true
	}
	return statement.Value(), statement.Kind == syntax.Return
}

// holdsStatements reports whether n stands where a block may.
func holdsStatements(n *node) bool {
	return n.Role == syntax.AsBody && n.Kind != syntax.Namespace || n.Role == syntax.AsFinally || n.Parent.Is(syntax.If) && n.Role != syntax.AsTest
}

// nameOf returns the name property of a function or a class. One that has none takes it from where it is put.
func nameOf(n *node) string {
	if name := n.Name(); name != nil {
		return name.Text
	}
	if n.Has(syntax.Default) {
		return "default"
	}
	holder := n
	if n.Key() == nil {
		n = n.Wrapped()
		holder = n.Parent
	}
	switch {
	case holder.Is(syntax.Declarator, syntax.Param, syntax.PatternElement) && n.Role == syntax.AsInit && holder.Name().Is(syntax.Identifier):
		return holder.Name().Text
	case holder.Is(syntax.Assign) && holder.Left().Unwrap().Is(syntax.Identifier) && slices.Contains([]string{"=", "&&=", "||=", "??="}, holder.Text):
		if left := holder.Left(); left.Kind != syntax.Identifier || left.Parenthesized() { // engines and compilers disagree
			return "(" + left.Unwrap().Text + ")"
		}
		return holder.Left().Text
	case holder.Is(syntax.ExportDefault):
		return "default"
	case holder.Is(syntax.Property, syntax.Field, syntax.Method, syntax.Getter, syntax.Setter) && !setsPrototype(holder):
		if key, fixed := keyOf(holder.Key()); fixed || holder.Key().Kind == syntax.Word {
			return key
		}
		return "[computed]"
	}
	return ""
}
