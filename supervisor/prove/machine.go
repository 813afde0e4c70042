package prove

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

const (
	oldSide = iota
	newSide
)

// machine runs one side of a fragment along one path.
type machine struct {
	*path
	piece
	side int

	values  map[*variable]*term // of the variables that are not shared
	written []*variable         // the keys of values, in order
	memory  map[*variable]*term // what was stored in shared variables since other code last ran
	ready   map[*variable]bool  // the checked variables that are known to be past their declaration

	count    int // of events
	world    int // of the events that may have run other code
	loops    int // entered so far
	objects  map[*term]int
	made     []closure
	elements []*term // of JSX
	inlined  []*node // the functions that are being run in place
}

func newMachine(p *path, side int) *machine {
	return &machine{path: p, piece: p.pieces[side], side: side, values: map[*variable]*term{}, memory: map[*variable]*term{},
		ready: map[*variable]bool{}, objects: map[*term]int{}}
}

// part gives up because the two sides were seen to do different things.
func (m *machine) part(reason string) { panic(failure{reason: reason, definite: true}) }

// unsupported gives up because of something that this way of running does not model.
func (m *machine) unsupported(reason string) { panic(failure{reason: reason}) }

func (m *machine) cannotRun(n *node) {
	m.unsupported("the change takes in " + quote(m.in, n) + ", which the proof cannot run")
}

func (m *machine) step() {
	if m.steps--; m.steps < 0 {
		m.unsupported(tooMuch)
	}
}

// event is something that other code could notice.
type event struct {
	op       string
	operands []*term
	at       *node
	result   *term
	loop     *loopEntry
}

func (e *event) describe(in *version) string { return quote(in, e.at) }

func quote(in *version, n *node) string {
	const longest = 40
	text, _, cut := strings.Cut(in.Source(n), "\n")
	if letters := []rune(strings.TrimSpace(text)); cut || len(letters) > longest {
		text = string(letters[:min(len(letters), longest)]) + "…"
	}
	return "`" + text + "`"
}

// record adds an event to the old side's list, or checks it against the next one there.
func (m *machine) record(at *node, op string, result kinds, operands ...*term) *event {
	m.count++
	if m.side == oldSide {
		e := &event{op: op, operands: operands, at: at, result: m.term(form{op: "result", number: m.count}, result)}
		m.events = append(m.events, e)
		return e
	}
	if m.count > len(m.events) {
		m.part("the new code adds " + quote(m.in, at))
	}
	e := m.events[m.count-1]
	if e.op != op || !slices.EqualFunc(e.operands, operands, m.equal) {
		reason := fmt.Sprintf("%s may not do what %s did", quote(m.in, at), e.describe(m.old))
		// Functions are told apart by the order in which they are made, unless they are twins.
		panic(failure{reason: reason, definite: len(m.made) == 0})
	}
	return e
}

// effect is an event that may run any code, and may throw.
func (m *machine) effect(at *node, op string, result kinds, operands ...*term) *term {
	e := m.record(at, op, result, operands...)
	m.disturb()
	m.mayThrow(e)
	return e.result
}

// disturb forgets what other code could have changed.
func (m *machine) disturb() {
	m.world++
	clear(m.memory)
}

func (m *machine) mayThrow(e *event) {
	if m.throws && m.is(m.outcome(e, "throws", 0, isBoolean), isTrue) {
		panic(completion{kind: throws, value: m.outcome(e, "thrown", 0, anything)})
	}
}

// outcome is a further unknown value that comes of an event.
func (m *machine) outcome(e *event, what string, number int, sure kinds) *term {
	return m.term(form{op: "outcome", text: what, number: number, left: e.result}, sure)
}

// allocate makes an object. That is no event, since nothing can tell when it was made. Two with the same contents are told
// apart by their order, and one made in a loop from one made before it.
func (m *machine) allocate(kind kinds, contents *term) *term {
	contents = m.term(form{op: "after loops", number: m.loops, left: contents}, anything)
	m.objects[contents]++
	return m.term(form{op: "object", number: m.objects[contents], left: contents}, kind)
}

// identity stands for a variable itself, in an event.
func (m *machine) identity(v *variable) *term {
	return m.term(form{op: "variable", variable: v}, anything)
}

// unknown returns a value of v about which only its type is known.
func (m *machine) unknown(v *variable, f form) *term {
	f.variable = v
	if t := m.terms[f]; t != nil {
		return t
	}
	t := m.term(f, m.inferred(v))
	if v.old != nil {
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
	return v.new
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
	if !v.paired() || v.shared || v.announced || v.checked {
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
