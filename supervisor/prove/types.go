package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// This file reads the types that are written for the old version. It is no checker: whatever it cannot follow is anything.

// declared is what types say of a value, or the way in which it was made.
type declared struct {
	kinds      kinds
	members    *node     // the interface, object type, class, object or function that describes it, or a union or intersection of those
	element    *node     // the type of the values in an array, a Set or a Map
	collection string    // "Map", "Set" or ""
	result     *declared // what a standard method gives
	iterable   bool
	present    bool // it is not null or undefined: it was made so, or its type rules them out and the compiler holds to that
	position   bool // it is an index or -1, as indexOf gives
}

var undeclared = declared{kinds: anything}

// made describes a value that is plainly of the kinds.
func made(k kinds) declared { return declared{kinds: k, present: k&isNullish == 0} }

// or describes a value that is one of two.
func (d declared) or(other declared) declared {
	both := declared{kinds: d.kinds | other.kinds}
	switch {
	case d.kinds.only(isNullish):
		both = other
	case other.kinds.only(isNullish):
		both = d
	default:
		both.iterable, both.position = d.iterable && other.iterable, d.position && other.position
		if d.members == other.members {
			both.members = d.members
		}
		if d.collection == other.collection {
			both.collection = d.collection
		}
		if d.collection == other.collection && d.element == other.element {
			both.element = d.element
		}
	}
	both.kinds, both.present = d.kinds|other.kinds, d.present && other.present
	both.position = both.position && both.kinds.only(isNumber)
	return both
}

func (d declared) orUndefined() declared { return d.or(made(isUndefined)) }

// maxAliases bounds how far a type is followed.
const maxAliases = 8

// typed reports whether the compiler holds the file to its types.
func (v *version) typed() bool { return v.facts.Checked && v.TypeScript && !v.unchecked }

// holdsToTypes reports whether the file that declares b is one that a compiler checks.
func (v *version) holdsToTypes(b *syntax.Binding) bool {
	file := v.fileOf(b.Decl())
	return file == v.File || file.TypeScript && !strings.Contains(file.Text, "@ts-nocheck")
}

func (v *version) declaredType(t *node) declared {
	if !v.typed() {
		return undeclared
	}
	return v.asChecked(v.readType(t, 0))
}

// asChecked adds what the compiler lets into any type: xs[i] may be undefined, and without strictNullChecks all may.
func (v *version) asChecked(d declared) declared {
	d.present, d.position = v.facts.StrictNullChecks && d.kinds&isNullish == 0, false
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
	v.steps--
	if t == nil || depth > maxAliases || v.steps < 0 {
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
	case syntax.ObjectType, syntax.FunctionType, syntax.IntersectionType: // a string is a { length: number }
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
	var all declared
	for _, each := range t.Children {
		all = all.or(v.readType(each, depth+len(t.Children)/maxAliases+1))
	}
	if all.members == nil && all.kinds == anything {
		all.members = t
	}
	return all
}

func (v *version) readReference(t *node, depth int) declared {
	name, args := t.Name(), t.TypeArgs()
	isAny := func(names ...string) bool { return slices.ContainsFunc(names, name.IsGlobal) }
	switch {
	case isAny("Array", "ReadonlyArray") && len(args) == 1:
		return declared{kinds: isArray, element: args[0]}
	case isAny("Set", "ReadonlySet"):
		return collectionOf("Set", args)
	case isAny("Map", "ReadonlyMap"):
		return collectionOf("Map", args)
	case isAny("Iterable", "IterableIterator"):
		return declared{kinds: anything, iterable: true}
	case isAny("Readonly", "NonNullable") && len(args) == 1:
		return v.readType(args[0], depth+1)
	}
	return v.readNamed(name, depth)
}

func collectionOf(class string, typeArgs []*node) declared {
	d := declared{kinds: isOtherObject, collection: class, iterable: true}
	if len(typeArgs) > 0 {
		d.element = typeArgs[len(typeArgs)-1]
	}
	return d
}

func (v *version) readNamed(name *node, depth int) declared {
	b := v.origin(name)
	if b == nil || len(b.Decls) != 1 || !v.holdsToTypes(b) {
		return undeclared
	}
	switch decl := b.Decls[0].Parent; decl.Kind {
	case syntax.TypeAlias:
		return v.readType(decl.Type(), depth+1)
	case syntax.TypeParam:
		return v.readType(decl.Extends(), depth+1)
	case syntax.Interface, syntax.ClassDecl:
		return declared{kinds: anything, members: decl}
	default:
		return undeclared
	}
}

// declaredParam gives the type of a parameter: inside the function, or of the argument, which a default lets be undefined.
func (v *version) declaredParam(param *node, argument bool) declared {
	d := v.declaredSlot(param)
	if argument && param.Init() != nil {
		d = d.orUndefined()
	}
	return d
}

// declaredSlot gives the type of a parameter or a field: as written, or as the compiler takes it from a literal.
func (v *version) declaredSlot(slot *node) declared {
	d, value := undeclared, slot.Init()
	if slot.Kind == syntax.Property {
		value = slot.Value()
	}
	switch {
	case !v.typed():
	case slot.Type() != nil:
		d = v.declaredType(slot.Type())
	// A parameter of a callback takes its type from elsewhere, and `x = null` may come to hold anything.
	case slot.Kind == syntax.Param && !slot.Parent.Is(syntax.FunctionDecl, syntax.Constructor):
	case value.Is(syntax.Number, syntax.String, syntax.Boolean, syntax.Array), value.Is(syntax.New) && standardNew(value).collection != "":
		d = v.asChecked(v.declaredValue(value, typing{}, maxHops))
	}
	if slot.Has(syntax.Optional|syntax.Definite) || slot.Kind != syntax.Param && value == nil && !slot.Has(syntax.InType) {
		d = d.orUndefined()
	}
	return d
}

func (v *version) declaredThis(n *node) declared {
	owner := ownerOfThis(n)
	if owner == nil {
		return undeclared
	}
	instance := owner.Parent.Is(syntax.Class, syntax.ClassDecl) && !owner.Has(syntax.Static) && owner.Kind != syntax.StaticBlock
	if v.typed() && instance && len(owner.ValueParams()) == len(owner.Params()) {
		return declared{kinds: anything, members: owner.Parent}
	}
	return undeclared
}

// declaredElement gives the type of what for…of takes from a value.
func (v *version) declaredElement(list declared) declared {
	if list.collection == "Map" {
		return made(isArray)
	}
	return v.declaredType(list.element)
}

// declaredIndexed gives the type of xs[i].
func (v *version) declaredIndexed(list declared) declared {
	if list.collection != "" {
		return undeclared
	}
	return v.declaredElement(list).orUndefined()
}
