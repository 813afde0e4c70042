package prove

import "lintburn/supervisor/syntax"

// This file reads and writes variables in a run. pairing.go says what sorts there are.

// identity stands for a variable itself, in an event.
func (m *machine) identity(v *variable) *term {
	return m.term(form{op: "variable", variable: v}, anything)
}

// unknown returns a value of v about which only its type is known.
func (m *machine) unknown(v *variable, f form) *term {
	f.variable = v
	known := len(m.terms.all)
	t := m.term(f, m.inferred(v))
	if t.serial == known && v.old != nil && (v.now == nil || !v.now.early || !v.now.hoisted()) {
		t.declared = m.old.declaredBinding(v.old.binding, 0)
	}
	return t
}

// current returns the value of a variable that is not shared.
func (m *machine) current(v *variable) *term {
	if t := m.values[v]; t != nil {
		return t
	}
	return m.unknown(v, form{op: "at the start"})
}

func (m *machine) set(v *variable, value *term) {
	if m.values[v] == nil {
		m.written = append(m.written, v)
	}
	m.values[v] = value
}

func (m *machine) usageOf(v *variable) *usage {
	if m.side == oldSide {
		return v.old
	}
	return v.now
}

// read returns the value of an Identifier.
func (m *machine) read(name *node) *term {
	v := m.variable(m.in, name)
	switch {
	case v == nil:
		return m.global(name)
	case v.imported && name.Binding.Decl().Parent.Text == "*" && name.Binding.Decl().Parent.Parent.Text != "defer":
		return m.term(form{op: "namespace", variable: v}, anything)
	case v.imported && isCallee(name):
		return m.term(form{op: "imported function", variable: v}, anything)
	case v.imported: // the other module may assign to it
		return m.term(form{op: "loaded", number: m.world, variable: v}, anything)
	case v.floats:
		return m.floatingValue(v, name)
	case m.usageOf(v).exposed && m.in.Page, m.usageOf(v).unusual(), m.usageOf(v).exposed && m.usageOf(v).exported:
		// A page's compiler may turn the name into a call, and the member of a namespace is a property.
		m.requirePair(v, name)
		return m.effect(name, "read", anything, m.identity(v))
	}
	m.checkReady(v, name)
	if !v.shared {
		return m.current(v)
	}
	m.requirePair(v, name)
	if stored := m.memory[v]; stored != nil {
		return stored
	}
	return m.unknown(v, form{op: "loaded", number: m.world})
}

func (m *machine) floatingValue(v *variable, name *node) *term {
	m.requireInReach(v, name)
	value := m.usageOf(v).value()
	if isConstant(value) || value.Kind == syntax.Regex && m.in.stateless(value) {
		return m.eval(value)
	}
	m.requirePair(v, name)
	return m.current(v)
}

func (m *machine) requirePair(v *variable, name *node) {
	if !v.paired() {
		m.unsupported(name.Text + " has no counterpart that is declared and used in the same way")
	}
}

func (m *machine) checkReady(v *variable, name *node) {
	if v.checked && !m.ready[v] {
		if !v.paired() {
			m.unsupported(name.Text + " may be used before its declaration has run")
		}
		m.mayThrow(m.record(name, "check", anything, m.identity(v)))
		m.ready[v] = true
	}
}

// write gives an Identifier a value, in its declaration or later.
func (m *machine) write(name *node, value *term) {
	v := m.variable(m.in, name)
	if v == nil {
		m.effect(name.Parent, "set global "+name.Text, anything, value)
		return
	}
	if v.imported || m.usageOf(v).unusual() {
		m.cannotRun(name.Parent)
	}
	op := "store"
	if name.Has(syntax.Declares) && v.checked {
		op, m.ready[v] = "initialize", true
	}
	m.checkReady(v, name)
	if v.shared || v.checked || m.usageOf(v).exposed {
		m.requirePair(v, name)
	}
	if m.watched(v) {
		m.record(name.Parent, op, anything, m.identity(v), value)
	}
	if v.shared {
		m.memory[v] = value
	} else {
		m.set(v, value)
	}
}

// watched reports whether code outside the fragment may read v before the fragment has ended, or after it has thrown.
func (m *machine) watched(v *variable) bool {
	if !v.paired() || v.shared || v.checked || m.usageOf(v).exposed {
		return v.paired()
	}
	scope := m.usageOf(v).binding.Scope.Node
	if !within(m.place, scope) {
		return false
	}
	for n := m.place; n != scope; n = n.Parent {
		if n.Parent.Kind == syntax.Try {
			return true
		}
	}
	return false
}
