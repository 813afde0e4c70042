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
		return declared{kinds: v.evidentKinds(t.Value(), nil, 0)}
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
		d.kinds |= isUndefined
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
		d.kinds |= isUndefined
	}
	return d
}

func (v *version) declaredBinding(b *syntax.Binding, depth int) declared {
	if !v.typed() || len(b.Decls) != 1 || depth > maxAliases {
		return undeclared
	}
	return v.declaredTarget(b.Decls[0], depth)
}

// declaredTarget gives the type of a name or a pattern in a declaration.
func (v *version) declaredTarget(target *node, depth int) declared {
	switch slot := target.Parent; {
	case slot.Kind == syntax.FunctionDecl:
		return declared{kinds: isFunction, members: slot}
	case slot.Kind == syntax.PatternElement && slot.Key().Is(syntax.Word) && slot.Init() == nil:
		whole := v.declaredTarget(slot.Parent, depth)
		return v.declaredProperty(whole, whole.kinds, slot.Key().Text)
	case !slot.Is(syntax.Param, syntax.Declarator):
		return undeclared
	case slot.Parent.Role == syntax.AsLeft && slot.Parent.Parent.Kind == syntax.ForOf:
		return v.declaredElement(v.declaredValue(slot.Parent.Parent.Right(), depth+1))
	case slot.Kind == syntax.Declarator && slot.Type() == nil && slot.Init() != nil && !isConstant(slot.Init()):
		// What the start narrows a let to need not last, so only a number is believed of one.
		d := v.declaredValue(slot.Init(), depth+1)
		if slot.Parent.Text == "const" || d.kinds.only(isNumber|isNullish) {
			return d
		}
		return undeclared
	default:
		return v.declaredSlot(slot, depth)
	}
}

// declaredValue gives the type of a simple expression.
func (v *version) declaredValue(n *node, depth int) declared {
	switch {
	case n.Kind == syntax.Identifier && n.Binding != nil:
		return v.declaredBinding(n.Binding, depth)
	case n.Kind == syntax.Member && !n.Has(syntax.Chained):
		object := v.declaredValue(n.Object(), depth)
		return v.declaredProperty(object, object.kinds, n.Key().Text)
	case n.Kind == syntax.Call && !n.Has(syntax.Chained):
		return v.declaredResult(v.declaredValue(n.Callee(), depth))
	case n.Kind == syntax.Binary && n.Text == "-":
		return declared{kinds: arithmeticKinds("-", v.declaredValue(n.Left(), depth).kinds, v.declaredValue(n.Right(), depth).kinds)}
	}
	return declared{kinds: v.evidentKinds(n, nil, 0)}
}

func (v *version) declaredElement(list declared) declared { return v.declaredType(list.element, 0) }

func (v *version) declaredMember(object declared, can kinds, key *term) declared {
	switch {
	case key.op == "private", key.op == "literal" && strings.Trim(key.text, "0123456789") != "":
		return v.declaredProperty(object, can, key.text)
	case key.op == "literal" || (key.sure & key.declared.kinds).only(isNumber|isUndefined):
		d := v.declaredElement(object)
		d.kinds |= isUndefined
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
	if !callee.members.Is(syntax.FunctionType, syntax.FunctionDecl, syntax.Method) {
		return undeclared
	}
	return v.declaredType(callee.members.Type(), 0)
}

// inferred returns what a variable can hold by all that is ever assigned to it. It needs no types.
//
//	for (let i = 0; …; i++)  →  i += 1
func (p *prover) inferred(v *variable) kinds {
	if v.imported {
		return anything
	}
	if v.holds == 0 {
		for _, u := range v.usages() {
			v.holds |= p.versionOf(u).assignedKinds(u, 0)
		}
	}
	return v.holds
}

func (v *version) assignedKinds(u *usage, depth int) kinds {
	if u.exposed || u.decl.Kind != syntax.Declarator || u.decl.Init() == nil || u.early && u.hoisted() || depth > 2 {
		return anything
	}
	if u.assigned[depth] != 0 {
		return u.assigned[depth]
	}
	first := v.evidentKinds(u.decl.Init(), nil, depth+1)
	self := map[*syntax.Binding]kinds{u.binding: first}
	for _, write := range u.writes {
		source := write.Parent
		if source.Kind == syntax.Declarator {
			source = source.Init()
		}
		if !write.Parent.Is(syntax.Declarator, syntax.Assign, syntax.Update) || source == nil || !v.evidentKinds(source, self, depth+1).only(first) {
			first = anything
			break
		}
	}
	u.assigned[depth] = first
	return first
}

// evidentKinds returns what an expression can give, going by its operators and literals.
func (v *version) evidentKinds(n *node, assumed map[*syntax.Binding]kinds, depth int) kinds {
	of := func(operand *node) kinds { return v.evidentKinds(operand, assumed, depth) }
	switch n = n.Unwrap(); n.Kind {
	case syntax.Number:
		return isNumber
	case syntax.String, syntax.Template:
		return isString
	case syntax.Boolean:
		return isBoolean
	case syntax.Array:
		return isArray
	case syntax.Identifier:
		if k, is := assumed[n.Binding]; is {
			return k
		}
		if n.Binding != nil && n.Binding.Keyword != "import" && len(valueDecls(n.Binding)) > 0 {
			return v.assignedKinds(v.usage(n.Binding), depth)
		}
	case syntax.Conditional:
		return of(n.Then()) | of(n.Else())
	case syntax.Update, syntax.Unary:
		if n.Text == "!" {
			return isBoolean
		}
		if strings.ContainsAny(n.Text, "+-~") {
			return arithmeticKinds("-", of(n.Value()), isBigInt)
		}
	case syntax.Binary, syntax.Assign:
		operator := n.Text
		if n.Kind == syntax.Assign {
			operator = strings.TrimSuffix(operator, "=")
		}
		if operator == "" {
			return of(n.Right())
		}
		if slices.Contains([]string{"+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>", ">>>"}, operator) {
			return arithmeticKinds(operator, of(n.Left()), of(n.Right()))
		}
	default:
	}
	return anything
}
