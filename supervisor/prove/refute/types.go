package refute

import (
	"slices"

	"lintburn/supervisor/syntax"
)

const maxAliases = 8

// ofType lists the values of a declared type. Of a type that the file does not spell out, it guesses.
func (u *usage) ofType(t *syntax.Node, depth int) []alternative {
	if t == nil || depth > maxAliases {
		return u.guess()
	}
	switch t.Kind {
	case syntax.KeywordType:
		if t.Text == "undefined" || t.Text == "void" {
			return []alternative{{Kind: "undefined"}}
		} else if t.Text == "null" {
			return []alternative{{Kind: "literal", JSON: "null"}}
		} else if k := typeNames[t.Text]; k != 0 {
			return u.withNamedValues(k)
		}
	case syntax.LiteralType:
		if t.Value().Is(syntax.String, syntax.Number, syntax.Boolean, syntax.Null) {
			return []alternative{literal(t.Value())}
		}
	case syntax.UnionType:
		var list []alternative
		for _, item := range t.Items() {
			list = append(list, u.ofType(item, depth+1)...)
		}
		return list
	case syntax.ArrayType:
		return []alternative{u.ofKind(anArray, []*syntax.Node{t.Type()})}
	case syntax.FunctionType, syntax.Method:
		return []alternative{u.ofKind(aFunction, []*syntax.Node{t.Type()})}
	case syntax.PredicateType:
		return u.withNamedValues(aBoolean)
	case syntax.OperatorType:
		if t.Text == "readonly" {
			return u.ofType(t.Type(), depth)
		}
	case syntax.TupleType:
		return u.ofTuple(t)
	case syntax.ObjectType, syntax.Interface:
		return u.ofMembers(t)
	case syntax.TypeReference:
		return u.ofReference(t, depth)
	default:
	}
	return u.guess()
}

// withNamedValues adds to a primitive the values of its kind that the code compares it with.
func (u *usage) withNamedValues(k kinds) []alternative {
	list := []alternative{u.ofKind(k, nil)}
	for _, a := range u.equals {
		if a.Kind == "literal" && (k == aString && a.JSON[0] == '"' || k == aNumber && a.JSON[0] >= '0' && a.JSON[0] <= '9') {
			list = append(list, a, list[0])
		}
	}
	return list
}

func (u *usage) ofTuple(t *syntax.Node) []alternative {
	a := alternative{Kind: "tuple"}
	for i, item := range t.Items() {
		if item.Has(syntax.Rest) {
			return u.guess()
		}
		slot := origin{declared: item, holders: u.elements}
		if item.Is(syntax.TupleElement) {
			slot.declared, slot.optional = item.Type(), item.Has(syntax.Optional)
		}
		if i < len(u.slots) {
			slot.holders = u.slots[i]
		}
		a.Slots = append(a.Slots, u.id(slot))
	}
	return []alternative{a}
}

// ofMembers describes an object type. What the code reads beyond its members is guessed if the type
// extends another, and is otherwise left to the other members of a union.
func (u *usage) ofMembers(t *syntax.Node) []alternative {
	a := u.ofKind(anObject, nil)
	inherited := a.Props
	a.Props, a.Keyed = nil, false
	for _, member := range t.Items() {
		switch key := member.Key(); {
		case member.Is(syntax.Signature) && member.Text == "index":
			a.Keyed, a.Inner = true, u.id(origin{holders: u.elements, declared: member.Type()})
		case member.Is(syntax.Signature):
			return u.guess()
		case key.Is(syntax.Word, syntax.String) && !member.Is(syntax.Setter):
			o := origin{holders: u.props[key.Text], declared: member.Type(), optional: member.Has(syntax.Optional)}
			if member.Is(syntax.Method) {
				o.declared = member
			}
			a.Props = append(a.Props, property{key.Text, u.id(o)})
		}
	}
	for _, p := range inherited {
		if len(t.Implements()) > 0 && !slices.ContainsFunc(a.Props, func(own property) bool { return own.Key == p.Key }) {
			a.Props = append(a.Props, p)
		}
	}
	return []alternative{a}
}

func (u *usage) ofReference(t *syntax.Node, depth int) []alternative {
	name, args := t.Name(), t.TypeArgs()
	switch {
	case !name.Is(syntax.Identifier):
	case name.Binding != nil:
		return u.ofDeclared(name.Binding, depth)
	case classes()[name.Text] != 0:
		return []alternative{u.ofKind(classes()[name.Text], args)}
	case name.Text == "Readonly" && len(args) == 1:
		return u.ofType(args[0], depth+1)
	case name.Text == "Record" && len(args) == 2 && args[0].Is(syntax.KeywordType):
		a := u.ofKind(anObject, args)
		a.Keyed = true
		for i, p := range a.Props {
			a.Props[i].Shape = u.id(origin{holders: u.props[p.Key], declared: args[1]})
		}
		return []alternative{a}
	}
	return u.guess()
}

func (u *usage) ofDeclared(b *syntax.Binding, depth int) []alternative {
	declared := b.Decls[len(b.Decls)-1].Parent
	switch {
	case declared.Is(syntax.TypeAlias):
		return u.ofType(declared.Type(), depth+1)
	case declared.Is(syntax.Interface) && len(b.Decls) == 1:
		return u.ofMembers(declared)
	case declared.Is(syntax.TypeParam):
		return u.ofType(declared.Extends(), depth+1)
	case declared.Is(syntax.Enum) && b.Scope == u.file.Scope && len(declared.Items()) > 0:
		var list []alternative
		for _, member := range declared.Items() {
			list = append(list, alternative{Kind: "constant", Path: []string{b.Name, member.Key().Text}})
		}
		return list
	}
	return u.guess()
}
