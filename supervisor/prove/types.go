package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// This file reads the types that are written in the old version. It is no checker: whatever it cannot follow is anything.

// declared is what types say of a value.
type declared struct {
	kinds    kinds
	members  *node // the interface, object type, class or function type that describes it
	element  *node // the type of an array's elements
	iterable bool
	present  bool // the type as written rules out null and undefined, and the compiler holds to that
}

var undeclared = declared{kinds: anything}

// maxAliases bounds how far a type is followed.
const maxAliases = 8

// typed reports whether the compiler holds the file to its types.
func (v *version) typed() bool { return v.facts.Checked && v.TypeScript && !v.unchecked }

// declaredType adds what the compiler lets into any type: xs[i] may be undefined, and without strictNullChecks all may.
func (v *version) declaredType(t *node, depth int) declared {
	if !v.typed() {
		return undeclared
	}
	d := v.readType(t, depth)
	d.present = v.facts.StrictNullChecks && d.kinds&isNullish == 0
	if !v.facts.StrictNullChecks {
		d.kinds |= isNullish
	}
	if !v.facts.NoUncheckedIndexedAccess {
		d.kinds |= isUndefined
	}
	return d
}

var keywordKinds = map[string]kinds{
	"undefined": isUndefined, "null": isNull, "boolean": isBoolean, "number": isNumber, "string": isString, "bigint": isBigInt,
	"symbol": isSymbol, "object": isObject | isFunction,
}

func (v *version) readType(t *node, depth int) declared {
	if t == nil || depth > maxAliases {
		return undeclared
	}
	switch t.Kind {
	case syntax.KeywordType:
		if k, known := keywordKinds[t.Text]; known {
			return declared{kinds: k}
		}
	case syntax.LiteralType:
		return declared{kinds: v.assignedValue(t.Value(), nil, 0)}
	case syntax.Template:
		return declared{kinds: isString}
	case syntax.ArrayType:
		return declared{kinds: isArray, element: t.Type()}
	case syntax.TupleType:
		return declared{kinds: isArray}
	case syntax.OperatorType:
		if t.Text == "readonly" {
			return v.readType(t.Type(), depth)
		}
	case syntax.ObjectType, syntax.FunctionType: // a string is a { length: number }
		return declared{kinds: anything, members: t}
	case syntax.UnionType:
		return v.readUnion(t, depth)
	case syntax.TypeReference:
		return v.readReference(t, depth)
	default:
	}
	return undeclared
}

func (v *version) readUnion(t *node, depth int) declared {
	var all kinds
	var present []declared
	for _, each := range t.Children {
		d := v.readType(each, depth+len(t.Children)/maxAliases+1)
		if all |= d.kinds; !d.kinds.only(isNullish) {
			present = append(present, d)
		}
	}
	if len(present) != 1 {
		return declared{kinds: all}
	}
	present[0].kinds = all
	return present[0]
}

func (v *version) readReference(t *node, depth int) declared {
	name := t.Name()
	switch {
	case (name.IsGlobal("Array") || name.IsGlobal("ReadonlyArray")) && len(t.TypeArgs()) == 1:
		return declared{kinds: isArray, element: t.TypeArgs()[0]}
	case slices.ContainsFunc([]string{"Iterable", "IterableIterator", "Set", "ReadonlySet", "Map", "ReadonlyMap"}, name.IsGlobal):
		return declared{kinds: anything, iterable: true}
	case name.Binding == nil || len(name.Binding.Decls) != 1:
		return undeclared
	}
	switch decl := name.Binding.Decls[0].Parent; decl.Kind {
	case syntax.TypeAlias:
		return v.readType(decl.Type(), depth+1)
	case syntax.Interface, syntax.ClassDecl:
		return declared{kinds: anything, members: decl}
	default:
		return undeclared
	}
}

// declaredParam gives the type of a parameter: inside the function, or of the argument, which a default lets be undefined.
func (v *version) declaredParam(param *node, argument bool) declared {
	d := v.declaredSlot(param, 0)
	if argument && param.Init() != nil {
		d.kinds, d.present = d.kinds|isUndefined, false
	}
	return d
}

// declaredSlot gives the type of a parameter, a variable or a field: as written, or as a literal starts it.
func (v *version) declaredSlot(slot *node, depth int) declared {
	d := undeclared
	switch {
	case !v.typed():
	case slot.Type() != nil:
		d = v.declaredType(slot.Type(), depth)
	// A parameter of a callback takes its type from elsewhere, and `let x = null` may come to hold anything.
	case slot.Init().Is(syntax.Number, syntax.String, syntax.Boolean) && (slot.Kind != syntax.Param || slot.Parent.Kind == syntax.FunctionDecl):
		d = v.declaredType(&node{Kind: syntax.LiteralType, Children: []*node{{Kind: slot.Init().Kind, Role: syntax.AsValue}}}, depth)
	}
	if slot.Has(syntax.Optional|syntax.Definite) || slot.Kind != syntax.Param && slot.Init() == nil && !slot.Has(syntax.InType) {
		d.kinds, d.present = d.kinds|isUndefined, false
	}
	return d
}

// maxHops bounds how many variables a type is followed through.
const maxHops = 4

// declaredBinding gives the type that a variable starts with, if all that is assigned to it is of that type too. The
// annotation of a variable is not enough, since `const n: number = x` passes when x is any.
func (v *version) declaredBinding(b *syntax.Binding, depth int) declared {
	if !v.typed() || len(b.Decls) != 1 || depth >= maxHops || len(valueDecls(b)) == 0 {
		return undeclared
	}
	u := v.usage(b)
	if u.declared[depth] == nil {
		d := v.declaredTarget(b.Decls[0], depth+1)
		if u.reassigned {
			d = declared{kinds: d.kinds}
		}
		for _, write := range u.writes[1:] {
			if !write.Parent.Is(syntax.Assign, syntax.Update) || !v.declaredValue(write.Parent, typing{b, d}, depth+1).kinds.only(d.kinds) {
				d = undeclared
			}
		}
		if u.early && u.hoisted() || u.exposed && u.changesUnderClosure {
			d = undeclared
		}
		u.declared[depth] = &d
	}
	return *u.declared[depth]
}

// declaredTarget gives the type of a name or a pattern in a declaration.
func (v *version) declaredTarget(target *node, depth int) declared {
	switch slot := target.Parent; {
	case slot.Kind == syntax.FunctionDecl:
		return declared{kinds: isFunction, members: slot}
	case slot.Kind == syntax.PatternElement && slot.Key().Is(syntax.Word):
		whole := v.declaredTarget(slot.Parent, depth)
		return v.withDefault(slot, v.declaredProperty(whole, whole.kinds, slot.Key().Text), depth)
	case slot.Kind == syntax.Param:
		return v.withDefault(slot, v.declaredSlot(slot, 0), depth)
	case slot.Kind != syntax.Declarator:
		return undeclared
	case slot.Parent.Role == syntax.AsLeft && slot.Parent.Parent.Kind == syntax.ForOf:
		return v.declaredElement(v.declaredValue(slot.Parent.Parent.Right(), typing{}, depth))
	case slot.Init() == nil:
		return undeclared
	default:
		return v.declaredValue(slot.Init(), typing{}, depth)
	}
}

func (v *version) withDefault(slot *node, d declared, depth int) declared {
	if slot.Init() != nil {
		if other := v.declaredValue(slot.Init(), typing{}, depth).kinds; !other.only(d.kinds) {
			return declared{kinds: d.kinds | other}
		}
	}
	return d
}

// typing is the type that a variable is taken to have while what is assigned to it is read.
type typing struct {
	binding *syntax.Binding
	declared
}

// declaredValue gives the type of a simple expression. A cast tells nothing.
func (v *version) declaredValue(n *node, assumed typing, depth int) declared {
	of := func(operand *node) declared { return v.declaredValue(operand, assumed, depth) }
	switch n = n.Unwrap(); {
	case n.Kind == syntax.Identifier && n.Binding != nil && n.Binding == assumed.binding:
		return assumed.declared
	case n.Kind == syntax.Identifier && n.Binding != nil:
		return v.declaredBinding(n.Binding, depth)
	case n.Kind == syntax.This:
		return v.declaredThis(n)
	case n.Kind == syntax.Member && !n.Has(syntax.Chained):
		object := of(n.Object())
		return v.declaredProperty(object, object.kinds, n.Key().Text)
	case n.Kind == syntax.Call && !n.Has(syntax.Chained):
		return v.declaredResult(of(n.Callee()))
	case n.IsFunction():
		return declared{kinds: isFunction, members: n}
	}
	return declared{kinds: evidentKinds(n, func(operand *node) kinds { return of(operand).kinds })}
}

func (v *version) declaredThis(n *node) declared {
	owner := ownerOfThis(n)
	instance := owner.Parent.Is(syntax.Class, syntax.ClassDecl) && !owner.Has(syntax.Static) && owner.Kind != syntax.StaticBlock
	if v.typed() && instance && len(paramsOf(owner)) == len(owner.Params()) {
		return declared{kinds: anything, members: owner.Parent}
	}
	return undeclared
}

func (v *version) declaredElement(list declared) declared { return v.declaredType(list.element, 0) }

func (v *version) declaredMember(object declared, can kinds, key *term) declared {
	switch {
	case key.op == "private", key.op == "literal" && strings.Trim(key.text, "0123456789") != "":
		return v.declaredProperty(object, can, key.text)
	case key.op == "literal" || (key.sure & key.declared.kinds).only(isNumber|isUndefined):
		d := v.declaredElement(object)
		d.kinds, d.present = d.kinds|isUndefined, false
		return d
	}
	return undeclared
}

// returning is the type of a method that gives a value of a keyword type.
func returning(keyword string) declared {
	return declared{kinds: anything, members: &node{Kind: syntax.FunctionType, Children: []*node{{Kind: syntax.KeywordType, Role: syntax.AsType, Text: keyword}}}}
}

func (v *version) declaredProperty(object declared, can kinds, name string) declared {
	if can.only(isString | isArray | isNullish) {
		switch name {
		case "length":
			return declared{kinds: isNumber}
		case "indexOf", "lastIndexOf":
			return returning("number")
		}
	}
	if can.only(isString|isNullish) && slices.Contains([]string{"charAt", "padEnd", "padStart", "repeat", "slice", "substring", "toLowerCase",
		"toUpperCase", "trim", "trimEnd", "trimStart"}, name) || can.only(isArray|isNullish) && name == "join" {
		return returning("string")
	}
	var found []*node
	for _, member := range object.members.Items() {
		if member.Key().Is(syntax.Word, syntax.String) && member.Key().Text == name && !member.Has(syntax.Static) {
			found = append(found, member)
		}
	}
	switch {
	case len(found) != 1:
	case found[0].Kind == syntax.Field:
		return v.declaredSlot(found[0], 0)
	case found[0].Kind == syntax.Method:
		return declared{kinds: anything, members: found[0]}
	}
	return undeclared
}

func (v *version) declaredResult(callee declared) declared {
	if !callee.members.Is(syntax.FunctionType, syntax.FunctionDecl, syntax.Function, syntax.Arrow, syntax.Method) {
		return undeclared
	}
	return v.declaredType(callee.members.Type(), 0)
}
