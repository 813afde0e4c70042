package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// This file works out the types of variables and expressions: from the written ones, and with no compiler from how values are made.

// maxHops bounds how many variables a type is followed through.
const maxHops = 5

// declaredBinding gives the type of all that a variable is given. Its annotation is not enough, since `const n: number = x`
// passes when x is any.
func (v *version) declaredBinding(b *syntax.Binding, depth int) declared {
	if len(b.Decls) != 1 || depth >= maxHops || len(valueDecls(b)) == 0 {
		return undeclared
	}
	u := v.usage(b)
	if u.declared[depth] == nil {
		d := undeclared
		if (!u.early || !u.hoisted()) && (!u.exposed || !u.changesUnderClosure) && !v.aliasedByArguments(u) {
			d = v.withWrites(u, v.declaredTarget(b.Decls[0], depth+1), depth+1)
		}
		u.declared[depth] = &d
	}
	return *u.declared[depth]
}

// withWrites widens the type that a variable starts with, until no assignment widens it further.
func (v *version) withWrites(u *usage, d declared, depth int) declared {
	for range maxHops {
		before := d
		for _, write := range u.writes[1:] {
			if !write.Parent.Is(syntax.Assign, syntax.Update) {
				return undeclared
			}
			d = d.or(v.declaredValue(write.Parent, typing{u.binding, d}, depth))
		}
		if d == before {
			return d
		}
	}
	return undeclared
}

// declaredTarget gives the type of a name or a pattern in a declaration.
func (v *version) declaredTarget(target *node, depth int) declared {
	switch slot := target.Parent; {
	case slot.Kind == syntax.FunctionDecl:
		return declared{kinds: isFunction, members: slot}
	case isRest(slot) && (slot.Kind == syntax.Param || slot.Parent.Kind == syntax.ArrayPattern):
		return declared{kinds: isArray, present: true, element: v.declaredType(slot.Type()).element}
	case slot.Kind == syntax.PatternElement && slot.Key().Is(syntax.Word):
		whole := v.declaredTarget(slot.Parent, depth)
		return v.withDefault(slot, v.declaredProperty(whole, whole.kinds, slot.Key().Text), depth)
	case slot.Kind == syntax.PatternElement && slot.Parent.Kind == syntax.ArrayPattern:
		return v.withDefault(slot, v.declaredIndexed(v.declaredTarget(slot.Parent, depth)), depth)
	case slot.Kind == syntax.Param && slot.Type() == nil && slot.Parent.Wrapped().Role == syntax.AsArg:
		return v.withDefault(slot, v.declaredInCallback(slot, depth), depth)
	case slot.Kind == syntax.Param:
		return v.withDefault(slot, v.declaredSlot(slot), depth)
	case slot.Kind != syntax.Declarator:
		return undeclared
	case slot.Parent.Role == syntax.AsLeft && slot.Parent.Parent.Kind == syntax.ForOf && !slot.Parent.Parent.Has(syntax.Async):
		return v.declaredElement(v.declaredValue(slot.Parent.Parent.Right(), typing{}, depth))
	case slot.Parent.Role == syntax.AsLeft:
		return undeclared
	case slot.Init() == nil:
		return made(isUndefined)
	default:
		return v.declaredStart(slot, depth)
	}
}

// declaredStart gives the type of an initializer. The annotation says what an array, a collection or an object that is made
// there will hold.
func (v *version) declaredStart(declarator *node, depth int) declared {
	d, written := v.declaredValue(declarator.Init(), typing{}, depth), v.declaredType(declarator.Type())
	switch value := declarator.Init(); {
	case value.Is(syntax.Object) && declarator.Type() != nil:
		d.members = written.members
	case value.Is(syntax.Object):
		d.members = value
	case value.Is(syntax.Array, syntax.New) && d.collection == written.collection && d.kinds.only(written.kinds) && written.element != nil:
		d.element = written.element
	}
	return d
}

var elementMethods = strings.Fields("every filter find findIndex findLast findLastIndex flatMap forEach map some")

// declaredInCallback gives the types of the x and the i of xs.map((x, i) => …).
func (v *version) declaredInCallback(param *node, depth int) declared {
	fn := param.Parent.Wrapped()
	callee := fn.Parent.Callee()
	if !isPlainCallback(fn) || !callee.Is(syntax.Member) || !slices.Contains(elementMethods, callee.Key().Text) || param.Parent.Name() != nil {
		return undeclared
	}
	list := v.declaredValue(callee.Object(), typing{}, depth)
	switch place := slices.Index(param.Parent.ValueParams(), param); {
	case !list.kinds.only(isArray|isNullish) || v.changesStandard(callee.Key().Text):
	case place == 0:
		return v.declaredElement(list)
	case place == 1:
		return made(isNumber)
	}
	return undeclared
}

func (v *version) withDefault(slot *node, d declared, depth int) declared {
	if slot.Init() == nil {
		return d
	}
	other := v.declaredValue(slot.Init(), typing{}, depth)
	if slot.Init().Is(syntax.Array, syntax.Object) { // The compiler holds it to the type.
		other.element, other.members = d.element, d.members
	}
	return d.or(other)
}

// typing is the type that a variable is taken to have while what is assigned to it is read.
type typing struct {
	binding *syntax.Binding
	declared
}

// declaredValue gives the type of an expression. A cast tells nothing.
func (v *version) declaredValue(n *node, assumed typing, depth int) declared {
	of := func(operand *node) declared { return v.declaredValue(operand, assumed, depth) }
	n = n.Unwrap()
	switch {
	case n.Kind == syntax.Identifier && n.Binding != nil && n.Binding == assumed.binding:
		return assumed.declared
	case rootOf(n).Binding != nil && rootOf(n).Binding.Keyword == "import" && v.typed() && v.origin(n) != nil:
		return v.declaredImport(v.origin(n))
	case n.Kind == syntax.Identifier && n.Binding != nil:
		return v.declaredBinding(n.Binding, depth)
	case n.Kind == syntax.This:
		return v.declaredThis(n)
	case n.Is(syntax.Member, syntax.Index, syntax.Call) && n.Has(syntax.Chained):
		return v.declaredLink(n, of).orUndefined()
	case n.Is(syntax.Member, syntax.Index, syntax.Call):
		return v.declaredLink(n, of)
	case n.IsFunction():
		return declared{kinds: isFunction, members: n, present: true}
	case n.Kind == syntax.Object:
		return made(isOtherObject)
	case n.Kind == syntax.New:
		return v.declaredNew(n)
	case n.Kind == syntax.Null:
		return made(isNull)
	case n.IsGlobal("undefined"):
		return made(isUndefined)
	case n.Kind == syntax.Conditional:
		return of(n.Then()).or(of(n.Else()))
	case n.Kind == syntax.Logical, n.Kind == syntax.Assign && stopsAt(strings.TrimSuffix(n.Text, "=")) != 0:
		return of(n.Left()).or(of(n.Right()))
	case n.Kind == syntax.Assign && n.Text == "=":
		return of(n.Right())
	}
	return made(evidentKinds(n, func(operand *node) kinds { return of(operand).kinds }))
}

func (v *version) declaredLink(n *node, of func(*node) declared) declared {
	if n.Kind == syntax.Call {
		if name := v.builtinName(n.Callee()); name != "" {
			return made(builtinResult(name))
		}
		return v.declaredResult(of(n.Callee()))
	}
	switch object := of(n.Object()); {
	case n.Kind == syntax.Member:
		return v.declaredProperty(object, object.kinds, n.Key().Text)
	case object.element != nil && of(n.Key()).kinds.only(isNumber|isUndefined):
		return v.declaredIndexed(object)
	}
	return undeclared
}

// builtinName spells a global or a property of one, as "Math.max", unless the file may change it. It is "" for any other node.
func (v *version) builtinName(n *node) string {
	root := rootOf(n)
	switch {
	case root.Kind != syntax.Identifier || root.Binding != nil || v.patched[root.Text]:
	case n == root:
		return n.Text
	case n.Kind == syntax.Member && n.Object() == root:
		return root.Text + "." + n.Key().Text
	}
	return ""
}

func (v *version) declaredNew(n *node) declared {
	switch {
	case v.builtinName(n.Callee()) != "":
		return standardNew(n)
	case v.typed():
		return v.readNamed(n.Callee().Unwrap(), 0)
	}
	return undeclared
}

// standardNew describes a new Map(), a new Set() or a new Array().
func standardNew(n *node) declared {
	d := undeclared
	switch class := n.Callee(); {
	case class.IsGlobal("Map"), class.IsGlobal("Set"):
		d = collectionOf(class.Text, n.TypeArgs())
		d.present = true
	case class.IsGlobal("Array"):
		d = made(isArray)
	}
	return d
}

// declaredImport gives the type of a function or a number that another file declares.
func (v *version) declaredImport(b *syntax.Binding) declared {
	switch value := constantValue(b); {
	case len(b.Decls) != 1 || !v.holdsToTypes(b):
	case value.IsFunction():
		return declared{kinds: anything, members: value}
	case value.Is(syntax.Number, syntax.String):
		return v.asChecked(v.declaredValue(value, typing{}, maxHops))
	}
	return undeclared
}
