package syntax

import "slices"

// A splitter cuts the difference into atoms, links them, and groups them into changes. Between two atoms both versions
// have the same bytes, which is why any choice of them can be applied.
type splitter struct {
	before, after string
	older, newer  *File
	atoms         []*atom         // in order
	twins         map[*Node]*Node // for a new node that holds atoms, the old one
	fine          bool            // see SplitFinely
}

// An atom says that one unit became another. Either may be empty.
type atom struct {
	from, to *unit
	within   *Node // the old node that holds it
	needs    []*atom
	leader   *atom // of its group; nil if it leads
	shared   bool  // unchanged code uses what it declares
}

func (s *splitter) add(from, to *unit, within *Node) *atom {
	a := &atom{from: from, to: to, within: within}
	s.atoms = append(s.atoms, a)
	return a
}

// addText adds an atom that has no node, if the texts differ.
func (s *splitter) addText(from, to Span) {
	if from.of(s.before) != to.of(s.after) {
		s.add(&unit{Span: from, text: s.before}, &unit{Span: to, text: s.after}, nil)
	}
}

func (a *atom) need(other *atom) {
	if a != nil && other != nil && a != other {
		a.needs = append(a.needs, other)
	}
}

// join makes two atoms parts of one change.
func join(a, b *atom) {
	a.need(b)
	b.need(a)
}

func (a *atom) group() *atom {
	for a.leader != nil {
		if a.leader.leader != nil {
			a.leader = a.leader.leader
		}
		a = a.leader
	}
	return a
}

// cycles groups the atoms that need each other, by Tarjan's algorithm. It returns the leaders, each after its needs.
func cycles(atoms []*atom) (leaders []*atom) {
	var stack []*atom
	low := make(map[*atom]int, len(atoms))
	var visit func(a *atom)
	visit = func(a *atom) {
		depth := len(stack)
		stack, low[a] = append(stack, a), depth
		for _, need := range a.needs {
			if _, seen := low[need]; !seen {
				visit(need)
			}
			low[a] = min(low[a], low[need])
		}
		if low[a] < depth {
			return
		}
		for _, member := range stack[depth+1:] {
			member.leader, low[member] = a, len(atoms)
		}
		stack, low[a], leaders = stack[:depth], len(atoms), append(leaders, a)
	}
	for _, a := range atoms {
		if _, seen := low[a]; !seen {
			visit(a)
		}
	}
	return leaders
}

// purposes finds the helpers and leftovers. One that serves a single change becomes a part of it.
func purposes(atoms, leaders []*atom) map[*atom]Purpose {
	needs, users := map[*atom][]*atom{}, map[*atom][]*atom{}
	notHelper, notLeftover := map[*atom]bool{}, map[*atom]bool{}
	for _, a := range atoms {
		g := a.group()
		for _, need := range a.needs {
			if need.group() != g {
				needs[g], users[need.group()] = append(needs[g], need), append(users[need.group()], g)
			}
		}
		if !a.from.blank() || !a.to.blank() {
			notHelper[g] = notHelper[g] || a.shared || !a.from.empty() || !a.to.declares
			notLeftover[g] = notLeftover[g] || a.shared || !a.to.empty() || !a.from.declares
		}
	}
	all := map[*atom]Purpose{}
	serve := func(g *atom, served []*atom, purpose Purpose) {
		switch {
		case len(served) == 0:
		case slices.ContainsFunc(served, func(a *atom) bool { return a.group() != served[0].group() }):
			all[g] = purpose
		case served[0].group() != g:
			g.leader = served[0].group()
		}
	}
	for _, g := range slices.Backward(leaders) {
		if !notHelper[g] {
			serve(g, users[g], Helper)
		}
	}
	for _, g := range leaders {
		if !notLeftover[g] && notHelper[g] {
			serve(g, needs[g], Leftover)
		}
	}
	return all
}

func (s *splitter) edit() *Edit {
	s.linkNames()
	s.linkOverloads()
	s.linkMoves()
	purpose := purposes(s.atoms, cycles(s.atoms))

	e := &Edit{Before: s.before, After: s.after, Old: s.older, New: s.newer}
	index := map[*atom]int{}
	for _, a := range s.atoms {
		if _, known := index[a.group()]; !known {
			index[a.group()] = len(e.Changes)
			e.Changes = append(e.Changes, Change{Purpose: purpose[a.group()]})
		}
	}
	for _, a := range s.atoms {
		change := &e.Changes[index[a.group()]]
		change.extend(a)
		for _, need := range a.needs {
			if need.group() != a.group() {
				change.Needs = append(change.Needs, index[need.group()])
			}
		}
	}
	oldStarts, newStarts := lineStarts(s.before), lineStarts(s.after)
	for i := range e.Changes {
		change := &e.Changes[i]
		slices.Sort(change.Needs)
		change.Needs = slices.Compact(change.Needs)
		for j := range change.Parts {
			part := &change.Parts[j]
			part.OldLines, part.NewLines = linesOf(part.Old, s.before, oldStarts), linesOf(part.New, s.after, newStarts)
		}
	}
	return e
}

// extend adds an atom to the change's last part if the two touch, and otherwise as a part of its own.
func (c *Change) extend(a *atom) {
	if n := len(c.Parts); n == 0 || c.Parts[n-1].Old.End != a.from.Start || c.Parts[n-1].New.End != a.to.Start {
		c.Parts = append(c.Parts, Part{Old: a.from.Span, New: a.to.Span})
	}
	part := &c.Parts[len(c.Parts)-1]
	part.Old.End, part.New.End = a.from.End, a.to.End
	if a.from.node != nil {
		part.OldNodes = append(part.OldNodes, a.from.node)
	}
	if a.to.node != nil {
		part.NewNodes = append(part.NewNodes, a.to.node)
	}
}
