package prove

import "slices"

// path is one run of both sides.
type path struct {
	*fragment
	answers []bool
	asked   int
	events  []*event // of the old side
}

func (p *path) choose() bool {
	if p.asked == len(p.answers) {
		p.answers = append(p.answers, false)
	}
	p.asked++
	return p.answers[p.asked-1]
}

// attempt returns the failure with which a run gives up, or nil.
func attempt(run func()) (failed *failure) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case failure:
			failed = &problem
		default:
			panic(problem)
		}
	}()
	run()
	return nil
}

func (p *path) check() {
	old, now := newMachine(p, oldSide), newMachine(p, newSide)
	oldEnd, newEnd := old.finish(), now.finish()
	if now.count < len(p.events) {
		now.diverge("the new code leaves out " + p.events[now.count].describe(p.old))
	}
	if oldEnd.kind != newEnd.kind || oldEnd.label != newEnd.label || oldEnd.loop != newEnd.loop {
		now.diverge("the new code does not always go on where the old did")
	}
	if (oldEnd.value == nil) != (newEnd.value == nil) || oldEnd.value != nil && !now.equal(oldEnd.value, newEnd.value) {
		now.diverge("the result may not be the same")
	}
	if oldEnd.kind == repeats {
		now.checkInvariant(old, oldEnd.loop)
	}
	now.checkVariables(old, oldEnd.kind == normal || oldEnd.kind == breaks || oldEnd.kind == continues)
	if len(old.elements) != len(now.elements) || slices.ContainsFunc(old.elements, func(t *term) bool { return !slices.Contains(now.elements, t) }) {
		now.unsupported("the two versions do not make the same JSX elements")
	}
	// A library such as MobX notes which fields are read, so none may be left out.
	if slices.ContainsFunc(old.fields, func(t *term) bool { return !slices.Contains(now.fields, t) }) {
		now.unsupported("the new code may not read every field that the old did")
	}
	now.checkClosures(old)
}

// checkVariables requires the paired variables that are read later to be equal again.
func (m *machine) checkVariables(old *machine, goesOn bool) {
	for _, v := range slices.Concat(old.written, m.written) {
		if !v.paired() || v.shared || old.current(v) == m.current(v) {
			continue
		}
		needed := v.lasting || goesOn && (m.pieces[oldSide].readLater(v.old) || m.pieces[newSide].readLater(v.now))
		if needed && !m.equal(old.current(v), m.current(v)) {
			m.diverge(v.now.binding.Name + " may be left with another value")
		}
	}
}

func (p piece) readLater(u *usage) bool {
	scope := u.binding.Scope.Node
	if within(p.place, scope) && p.place != scope && outermostLoop(p.place.Parent, scope) != nil && len(u.reads) > 0 {
		return true
	}
	return slices.ContainsFunc(u.reads, func(read *node) bool {
		return read.Start >= p.span.End || !p.ordered && read.Start < p.span.Start
	})
}

// checkClosures pairs the functions that the two sides made, in order. What they keep of the variables must be equal.
func (m *machine) checkClosures(old *machine) {
	if len(old.made) != len(m.made) {
		m.unsupported("the two versions do not make the same functions")
	}
	for i, a := range old.made {
		b := m.made[i]
		for _, kept := range a.kept {
			if at := slices.IndexFunc(b.kept, func(other held) bool { return other.variable == kept.variable }); at >= 0 && !m.equal(kept.value, b.kept[at].value) {
				m.unsupported("a function may see another value of " + kept.variable.now.binding.Name)
			}
		}
		if pair := [2]*node{a.function, b.function}; !slices.Contains(m.closures, pair) {
			m.closures = append(m.closures, pair)
		}
	}
}
