package prove

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/syntax"
)

func (m *machine) truthy(n *node) bool { return m.is(m.eval(n), isTruthy) }

func (m *machine) eval(n *node) *term {
	m.step()
	n = n.Unwrap()
	if twin := m.twins[n]; twin != nil && !n.IsFunction() {
		return m.opaque(n, twin).result
	}
	switch n.Kind {
	case syntax.Identifier:
		return m.read(n)
	case syntax.Member, syntax.Index, syntax.Call:
		return m.link(n).value
	case syntax.New:
		return m.construct(n, m.eval(n.Callee()), m.arguments(n.Args()))
	case syntax.Function, syntax.Arrow:
		return m.closure(n)
	case syntax.Array:
		return m.allocate(isArray, m.tuple("array", m.arguments(n.Children)...))
	case syntax.Object:
		return m.object(n)
	case syntax.Template:
		return m.template(n)
	case syntax.JSXElement:
		return m.element(n)
	case syntax.Class, syntax.TaggedTemplate:
		return m.opaque(n, m.shapeOf(m.in, n)).result
	case syntax.Await:
		return m.effect(n, "await", anything, m.eval(n.Value()))
	case syntax.Yield:
		return m.yield(n)
	case syntax.Unary, syntax.Update, syntax.Binary, syntax.Logical, syntax.Assign, syntax.Sequence, syntax.Conditional:
		return m.operation(n)
	default:
		return m.atom(n)
	}
}

func (m *machine) atom(n *node) *term {
	switch n.Kind {
	case syntax.String:
		return m.text(n.Text)
	case syntax.Number:
		return m.number(n.Text)
	case syntax.BigInt:
		return m.bigInt(strings.TrimSuffix(n.Text, "n"), n)
	case syntax.Boolean:
		return m.boolean(n.Text == "true")
	case syntax.Null:
		return m.literal("null", isNull)
	case syntax.Regex:
		return m.regex(n)
	case syntax.This:
		return m.this(n)
	case syntax.Meta:
		return m.term(form{op: n.Text}, anything)
	default:
		m.cannotRun(n)
		return nil
	}
}

func (m *machine) bigInt(digits string, at *node) *term {
	value, ok := new(big.Int).SetString(digits, 0)
	switch {
	case !ok:
		m.cannotRun(at)
	case value.Sign() == 0:
		return m.literal("0", isZeroBigInt)
	}
	return m.literal(value.String(), isTruthyBigInt)
}

// this throws in a derived class's constructor until super() has returned.
func (m *machine) this(n *node) *term {
	owner := ownerOfThis(n)
	t := m.term(form{op: "this"}, anything)
	if owner.Kind == syntax.Constructor && owner.Parent.Extends() != nil && !afterSuper(n, owner) {
		m.mayThrow(m.record(n, "check this", anything))
	}
	if m.side == oldSide {
		t.declared = m.old.declaredThis(n)
	}
	return t
}

func afterSuper(n, constructor *node) bool {
	for _, statement := range constructor.Body().Items() {
		if statement.Kind == syntax.ExprStmt && statement.Value().Callee().Is(syntax.Super) {
			return statement.End <= n.Start && n.Enclosing(func(outer *node) bool { return outer.Kind == syntax.FunctionDecl || outer == constructor }) == constructor &&
				holderOf(n, constructor) == nil
		}
	}
	return false
}

func (m *machine) yield(n *node) *term {
	// A generator can be told to return where it waits, which runs finally blocks and no catch block.
	if m.throws {
		m.cannotRun(n)
	}
	value := m.undefined()
	if n.Value() != nil {
		value = m.eval(n.Value())
	}
	return m.effect(n, "yield", anything, value, m.boolean(n.Has(syntax.Generator)))
}

// arguments evaluates the arguments of a call or the elements of an array.
func (m *machine) arguments(list []*node) []*term {
	values := make([]*term, len(list))
	for i, n := range list {
		switch n.Kind {
		case syntax.Spread:
			values[i] = m.spread(n, m.eval(n.Value()))
		case syntax.Hole:
			values[i] = m.tuple("hole")
		default:
			values[i] = m.eval(n)
		}
	}
	return values
}

func (m *machine) spread(at *node, list *term) *term {
	return m.term(form{op: "spread", left: m.effect(at, "spread", anything, list)}, anything)
}

func (m *machine) object(n *node) *term {
	var members []*term
	for _, member := range n.Children {
		switch {
		case member.Kind == syntax.Spread:
			members = append(members, m.tuple("copied", m.effect(member, "copy properties", anything, m.eval(member.Value()))))
		case setsPrototype(member):
			members = append(members, m.tuple("prototype", m.eval(member.Value())))
		case member.Kind == syntax.Property:
			members = append(members, m.tuple("Method", m.key(member.Key()), m.eval(member.Value())))
		default:
			members = append(members, m.tuple(member.Kind.String(), m.key(member.Key()), m.closure(member)))
		}
	}
	return m.allocate(isOtherObject, m.tuple("object", members...))
}

// key evaluates the key of a member in an object or a pattern.
func (m *machine) key(n *node) *term {
	if key, fixed := keyOf(n); fixed {
		return m.text(key)
	}
	if n.Kind != syntax.Computed {
		m.cannotRun(n)
	}
	key := m.eval(n.Value())
	if m.kindsOf(key).only(isPlain | isSymbol) {
		return m.propertyKey(key)
	}
	return m.effect(n, "to key", isString|isSymbol, key)
}

// propertyKey makes xs[0] and xs["0"] the same.
func (m *machine) propertyKey(key *term) *term {
	if key.op == "literal" {
		return m.text(key.text)
	}
	return key
}

func (m *machine) index(i int) *term { return m.text(strconv.Itoa(i)) }

// get reads a property. Each read is an event, since any property may be a getter.
//
//	o.a && o.a.b  →  o.a?.b    not proved: the first reads o.a twice
func (m *machine) get(at *node, object, key *term) *term {
	if member := m.builtinMember(object, key); member != nil {
		return member
	}
	value := m.quietGet(at, object, key)
	if value == nil {
		value = m.effect(at, "get", anything, object, key)
	}
	if m.side == oldSide {
		value.declared = m.old.declaredMember(object.declared, m.kindsOf(object), key)
	}
	return value
}

var standardMethods = strings.Fields(`at charAt concat endsWith every filter find findIndex flatMap forEach includes indexOf join
	lastIndexOf map padEnd padStart pop push reduce replace replaceAll shift slice some sort splice split startsWith substring
	toLowerCase toUpperCase trim unshift`)

// quietGet returns a property whose reading runs no code and cannot throw, or nil.
//
//	xs.push(f())  →  const x = f(); xs.push(x)    proved only if xs is known to be an array
func (m *machine) quietGet(at *node, object, key *term) *term {
	standard := object.known[m.side].only(isArray|isString) ||
		object.declared.present && object.declared.kinds.only(isArray|isString|isUndefined)
	switch {
	case key.op != "literal":
	case object.op == "namespace" && isCallee(at), standard && slices.Contains(standardMethods, key.text):
		return m.term(form{op: "method", left: object, right: key}, anything)
	case object.op == "namespace", standard && key.text == "length":
		return m.term(form{op: "property", number: m.world, left: object, right: key}, anything)
	}
	return nil
}

// reference is the value of a link in a chain such as a?.b.c().
type reference struct {
	value   *term
	this    *term // what a call of it gets
	skipped bool  // a ?. has met a nullish value
}

func (m *machine) link(n *node) reference {
	n = n.Unwrap()
	if !n.Is(syntax.Member, syntax.Index, syntax.Call) {
		return reference{value: m.eval(n), this: m.undefined()}
	}
	m.step()
	first := n.Children[0]
	if first.Kind == syntax.Super {
		return m.superLink(n)
	}
	if helper := m.helper(n); helper != nil {
		return reference{value: m.inline(n, helper), this: m.undefined()}
	}
	base := m.link(first)
	if base.skipped && n.Has(syntax.Chained) || n.Has(syntax.Optional) && m.is(base.value, isNullish) {
		return reference{value: m.undefined(), this: m.undefined(), skipped: true}
	}
	if n.Kind == syntax.Call {
		return reference{value: m.call(n, base, m.arguments(n.Args())), this: m.undefined()}
	}
	if inlinedSetting(n) {
		return reference{value: m.effect(n, "get setting", anything, base.value, m.accessKey(n)), this: base.value}
	}
	return reference{value: m.get(n, base.value, m.accessKey(n)), this: base.value}
}

func (m *machine) superLink(n *node) reference {
	if n.Kind == syntax.Call {
		return reference{value: m.effect(n, "super", anything, m.arguments(n.Args())...), this: m.undefined()}
	}
	this := m.this(n)
	return reference{value: m.effect(n, "get super", anything, m.accessKey(n)), this: this}
}

// accessKey evaluates the b of a.b or a[b].
func (m *machine) accessKey(access *node) *term {
	key := access.Key()
	switch {
	case access.Kind == syntax.Index:
		return m.propertyKey(m.eval(key))
	case strings.HasPrefix(key.Text, "#"):
		return m.privateName(key)
	}
	return m.text(key.Text)
}

// privateName stands for a #name. A function that is run in place might lie in another class, and mean another.
func (m *machine) privateName(name *node) *term {
	if len(m.inlined) > 0 {
		m.cannotRun(name.Parent)
	}
	return m.term(form{op: "private", text: name.Text}, isSymbol)
}

// place is something that can be assigned to, with its object and key evaluated.
type place struct {
	get func() *term
	set func(*term)
}

func (m *machine) target(n *node) place {
	n = n.Unwrap()
	if !n.Is(syntax.Member, syntax.Index) {
		return place{func() *term { return m.read(n) }, func(value *term) { m.bind(n, value) }}
	}
	op := "set"
	if root := rootOf(n); m.in.Page && root.Binding != nil && root.Binding.Scope.Node.Kind == syntax.Program {
		op += " through " + root.Text // Svelte updates the page for a.b = 1, and not for const c = a; c.b = 1
	}
	object, key := m.eval(n.Object()), m.accessKey(n)
	return place{
		get: func() *term { return m.get(n, object, key) },
		set: func(value *term) { m.effect(n.Parent, op, anything, object, key, value) },
	}
}
