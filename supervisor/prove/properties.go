package prove

import (
	"strconv"
	"strings"

	"lintburn/supervisor/syntax"
)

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
	if value := m.fresh[[2]*term{object, key}]; value != nil {
		return value
	}
	value := m.quietGet(at, object, key)
	if value == nil {
		value = m.effect(at, "get", anything, object, key)
	}
	if m.side == oldSide || value.op != "result" {
		value.declared = m.old.declaredMember(object.declared, m.kindsOf(object), key)
	}
	return value
}

// quietGet returns a property whose reading runs no code, or nil.
func (m *machine) quietGet(at *node, object, key *term) *term {
	switch {
	// this.a && this.a.b()  →  const { a } = this; a && a.b()
	case object.op == "this" && (key.op == "literal" || key.op == "private") && holdsField(object.declared.members, key.text):
		m.requirePresent(at, object)
		value := m.term(form{op: "property", number: m.world, left: object, right: key}, anything)
		m.fields = append(m.fields, value)
		return value
	case key.op != "literal":
		return nil
	case object.op == "namespace" && isCallee(at):
		return m.term(form{op: "function of a module", left: object, right: key}, anything)
	case object.op == "namespace":
		return m.term(form{op: "property", number: m.world, left: object, right: key}, anything)
	}
	return m.standardGet(at, object, key.text)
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
	if m.walks && m.in.forEachCallback(n) != nil {
		return m.forEach(n)
	}
	return m.nextLink(n, m.link(first))
}

// forEach is link for a call of forEach, which may be a walk.
func (m *machine) forEach(call *node) reference {
	method := call.Callee()
	base := m.link(method.Object())
	if !m.skips(method, base) && m.forEachWalk(call, base.value) {
		return reference{value: m.undefined(), this: m.undefined()}
	}
	return m.nextLink(call, m.nextLink(method, base))
}

func (m *machine) skips(n *node, base reference) bool {
	return base.skipped && n.Has(syntax.Chained) || n.Has(syntax.Optional) && m.is(base.value, isNullish)
}

func (m *machine) nextLink(n *node, base reference) reference {
	if m.skips(n, base) {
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

// assignable is something that can be assigned to, with its object and key evaluated.
type assignable struct {
	get func() *term
	set func(*term)
}

func (m *machine) target(n *node) assignable {
	n = n.Unwrap()
	if !n.Is(syntax.Member, syntax.Index) {
		return assignable{func() *term { return m.read(n) }, func(value *term) { m.bind(n, value) }}
	}
	op := "set"
	if root := rootOf(n); m.in.Page && root.Binding != nil && root.Binding.Scope.Node.Kind == syntax.Program {
		op += " through " + root.Text // Svelte updates the page for a.b = 1, and not for const c = a; c.b = 1
	}
	object, key := m.eval(n.Object()), m.accessKey(n)
	return assignable{
		get: func() *term { return m.get(n, object, key) },
		set: func(value *term) { m.effect(n.Parent, op, anything, object, key, value) },
	}
}
