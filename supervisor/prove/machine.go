package prove

import (
	"fmt"
	"slices"
	"strings"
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
	present map[*term]bool      // the values that have been required not to be nullish

	count   int // of events
	world   int // of the events that may have run other code
	loops   int // entered so far
	objects map[*term]int
	// fresh has the properties of the objects that were made since other code last ran, by object and key.
	fresh    map[[2]*term]*term
	made     []closure
	elements []*term // of JSX
	fields   []*term // that were read of this
	inlined  []*node // the functions that are being run in place
}

func newMachine(p *path, side int) *machine {
	return &machine{path: p, piece: p.pieces[side], side: side, values: map[*variable]*term{}, memory: map[*variable]*term{},
		ready: map[*variable]bool{}, present: map[*term]bool{}, objects: map[*term]int{}, fresh: map[[2]*term]*term{}}
}

// diverge gives up because the two sides were seen to do different things.
func (m *machine) diverge(reason string) { panic(failure{reason: reason, definite: true}) }

// unsupported gives up because of something that this way of running does not model.
func (m *machine) unsupported(reason string) { panic(failure{reason: reason}) }

func (m *machine) cannotRun(n *node) {
	m.unsupported("the change takes in " + quote(m.in, n) + ", which the proof cannot run")
}

func (m *machine) step() {
	m.steps--
	if m.steps < 0 {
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

// quote returns a node's text on one line. Of a long one it keeps both ends, since a chain of calls differs at its end.
func quote(in *version, n *node) string {
	const kept, looked = 28, 400 // letters, and bytes, at each end
	text := in.Source(n)
	if len(text) > 2*looked {
		text = strings.ToValidUTF8(text[:looked]+text[len(text)-looked:], "")
	}
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > 2*kept {
		letters = slices.Concat(letters[:kept], []rune("…"), letters[len(letters)-kept:])
	}
	return "`" + string(letters) + "`"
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
		m.diverge("the new code adds " + quote(m.in, at))
	}
	e := m.events[m.count-1]
	if e.op != op || !slices.EqualFunc(e.operands, operands, m.equal) {
		// Functions are told apart by the order in which they are made, unless they are twins.
		panic(failure{reason: m.mismatch(e, &event{op: op, operands: operands, at: at}), definite: len(m.made) == 0})
	}
	return e
}

// mismatch says how an event of the new side differs from the one that the old side made in its place.
func (m *machine) mismatch(old, now *event) string {
	const asText = "%s may be an object, which + turns into text by its valueOf, and a template by its toString"
	switch sameValue := slices.Equal(old.operands, now.operands); {
	case sameValue && old.op == toPrimitive && now.op == toString:
		return fmt.Sprintf(asText, quote(m.in, now.at))
	case sameValue && old.op == toString && now.op == toPrimitive:
		return fmt.Sprintf(asText, quote(m.old, old.at))
	}
	return fmt.Sprintf("%s may not do what %s did", now.describe(m.in), old.describe(m.old))
}

// effect is an event that may run any code, and may throw.
func (m *machine) effect(at *node, op string, result kinds, operands ...*term) *term {
	e := m.record(at, op, result, operands...)
	m.forgetSharedState()
	m.mayThrow(e)
	return e.result
}

// forgetSharedState forgets what other code could have changed.
func (m *machine) forgetSharedState() {
	m.world++
	clear(m.memory)
	clear(m.fresh)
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
