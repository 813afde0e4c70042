package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// Loops are matched in step, by induction. Entering one is an event. The variables that it assigns are then given unknown
// values, the same for two that are taken to be equal, and one round is run. A path that leaves the loop goes on after
// it. A path that comes round to the head ends there, and those variables must be equal again.

// loopEntry is how the old side entered a loop.
type loopEntry struct {
	carried []held
	equal   [][2]*variable // set by the new side
}

// held is a variable with its value at some moment.
type held struct {
	variable *variable
	value    *term
}

func (m *machine) loop(n *node) completion {
	if n.Is(syntax.ForIn, syntax.ForOf) {
		return m.iterate(n)
	}
	if end, walked := m.indexedWalk(n); walked {
		return end
	}
	if init := n.Init(); init.Is(syntax.VarDecl) {
		m.list(init.Children)
	} else if init != nil {
		m.eval(init)
	}
	m.copyHead(n)
	entry := m.enter(n)
	passes := func() bool { return n.Test() == nil || m.truthy(n.Test()) }
	if n.Kind != syntax.DoWhile && !passes() {
		return completion{}
	}
	if end, again := afterRound(n, m.block(n.Body())); !again {
		return end
	}
	m.copyHead(n)
	if n.Step() != nil {
		m.eval(n.Step())
	}
	if n.Kind == syntax.DoWhile && !passes() {
		return completion{}
	}
	panic(completion{kind: repeats, loop: entry})
}

// copyHead marks where for (let …) makes its variables anew, which a closure that keeps one can tell.
func (m *machine) copyHead(loop *node) {
	if loop.Kind != syntax.For {
		return
	}
	for _, b := range loop.Scope().Bindings {
		if v := m.variable(m.in, b.Decl()); v != nil && v.shared {
			m.record(loop, "copy", anything, m.identity(v))
		}
	}
}

func (m *machine) iterate(n *node) completion {
	op := n.Kind.String()
	if n.Has(syntax.Async) {
		op += " await"
	}
	var source *term
	var end completion
	if n.Kind == syntax.ForIn {
		source = m.eval(n.Right())
	} else if end, source = m.forOfWalk(n); source == nil {
		return end
	}
	return m.iterateWith(n, op, source, func(entry *event) completion {
		item := m.outcome(entry, "item", 0, anything)
		if n.Kind == syntax.ForIn {
			item = m.outcome(entry, "key", 0, isString)
		} else if m.side == oldSide && !n.Has(syntax.Async) {
			item.declared = m.old.declaredElement(source.declared)
		}
		m.bind(targetOf(n), item)
		return m.block(n.Body())
	})
}

// targetOf returns what for…of or for…in assigns to.
func targetOf(loop *node) *node {
	target := loop.Left()
	if target.Kind == syntax.VarDecl && !disposes(target) && target.Children[0].Init() == nil {
		return target.Children[0].Name()
	}
	return target
}

// iterateWith takes an iterator from a source, and runs one round if it has a value left.
func (m *machine) iterateWith(n *node, op string, source *term, round func(entry *event) completion) completion {
	iterator := m.effect(n, op, anything, source)
	entry := m.enter(n)
	if m.is(m.effect(n, "next", isBoolean, iterator), isFalse) {
		return completion{}
	}
	end, again := afterRound(n, catching(func() completion { return round(entry) }, throws))
	switch {
	case again:
		panic(completion{kind: repeats, loop: entry})
	case end.kind == throws: // an error in closing is dropped for the first one
		m.record(n, "close after an error", anything, iterator)
		m.forgetSharedState()
	default:
		m.effect(n, "close", anything, iterator)
	}
	return rethrow(end)
}

// afterRound says whether a loop goes round again after its body has ended so, and if not, how the loop ends.
func afterRound(loop *node, end completion) (completion, bool) {
	switch {
	case end.kind == normal, end.kind == continues && (end.label == "" || hasLabel(loop, end.label)):
		return completion{}, true
	case end.kind == breaks && end.label == "":
		return completion{}, false
	}
	return end, false
}

func hasLabel(n *node, label string) bool {
	return n.Parent.Kind == syntax.Labeled && (n.Parent.Text == label || hasLabel(n.Parent, label))
}

// enter moves to the head of some round of a loop.
func (m *machine) enter(loop *node) *event {
	carried := m.carried(loop)
	e := m.record(loop, "loop", anything)
	m.forgetSharedState()
	m.loops++
	if m.side == oldSide {
		e.loop = &loopEntry{carried: carried}
	}
	for _, each := range carried {
		m.set(each.variable, m.unknown(each.variable, form{op: "in a round", number: m.side, left: e.result}))
	}
	if m.side == newSide {
		e.loop.equal = m.invariant(e, loop, carried)
		for _, pair := range e.loop.equal {
			if !m.equal(valueIn(e.loop.carried, pair[0]), valueIn(carried, pair[1])) {
				m.unsupported(pair[1].now.binding.Name + " may enter the loop with another value")
			}
			m.set(pair[1], m.unknown(pair[0], form{op: "in a round", number: oldSide, left: e.result}))
		}
	}
	return e
}

func valueIn(all []held, v *variable) *term {
	return all[slices.IndexFunc(all, func(each held) bool { return each.variable == v })].value
}

// carried returns the variables that one round of a loop may pass to the next. Shared ones need no care: they are read anew.
func (m *machine) carried(loop *node) []held {
	var all []held
	loop.Walk(func(n *node) bool {
		m.step()
		if n.Kind == syntax.Identifier && n.Binding != nil && (n.Has(syntax.Writes) || n.Has(syntax.Declares) && n.Binding.Keyword == "var") {
			v := m.variable(m.in, n)
			if v != nil && !v.shared && !v.imported && !within(n.Binding.Scope.Node, loop.Body()) &&
				!slices.ContainsFunc(all, func(each held) bool { return each.variable == v }) {
				all = append(all, held{v, m.current(v)})
			}
		}
		return !isFrame(n) && !erased(n)
	})
	return all
}

// invariant guesses which variables of two loops stay equal. The first guess holds for all paths, as induction needs.
func (m *machine) invariant(e *event, loop *node, carried []held) [][2]*variable {
	key := [2]*node{e.at, loop}
	pairs, guessed := m.invariants[key]
	if guessed {
		return pairs
	}
	for _, alike := range []func(old, now *variable) bool{
		func(old, now *variable) bool { return old == now },
		func(old, now *variable) bool { return old.old.binding.Name == now.now.binding.Name },
		func(_, _ *variable) bool { return true },
	} {
		for _, old := range e.loop.carried {
			for _, now := range carried {
				taken := slices.ContainsFunc(pairs, func(pair [2]*variable) bool { return pair[0] == old.variable || pair[1] == now.variable })
				if !taken && old.value == now.value && alike(old.variable, now.variable) {
					pairs = append(pairs, [2]*variable{old.variable, now.variable})
				}
			}
		}
	}
	m.invariants[key] = pairs
	return pairs
}

func (m *machine) checkInvariant(old *machine, entry *event) {
	for _, pair := range entry.loop.equal {
		if !m.equal(old.current(pair[0]), m.current(pair[1])) {
			m.unsupported(pair[1].now.binding.Name + " may have another value after a round of the loop")
		}
	}
}
