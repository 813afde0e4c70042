package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// run is a part of a list of statements.
type run struct {
	holder   *node // the block, case or lone statement that the list is of
	all      []*node
	from, to int
}

func (r run) statements() []*node { return r.all[r.from:r.to] }

func (r run) span() syntax.Span {
	at := r.holder.Start
	switch {
	case r.from < r.to:
		return syntax.Span{Start: withKeyword(r.all[r.from]).Start, End: withKeyword(r.all[r.to-1]).End}
	case r.from > 0:
		at = withKeyword(r.all[r.from-1]).End
	case len(r.all) > 0:
		at = withKeyword(r.all[0]).Start
	}
	return syntax.Span{Start: at, End: at}
}

// withKeyword returns the span of a statement; for a Declarator that is alone, that of its whole declaration.
func withKeyword(n *node) syntax.Span {
	if n.Kind == syntax.Declarator && len(n.Parent.Children) == 1 {
		return n.Parent.Span
	}
	return n.Span
}

// segment is a pair of runs, with what is not proved about it.
type segment struct {
	old, now    run
	differences []Difference
}

func (s segment) through(last segment) segment {
	s.old.to, s.now.to = last.old.to, last.now.to
	return s
}

// list compares the statements of two blocks, cases or lone statements.
func (p *prover) list(a, b *node) []Difference {
	old, now := p.wholeRun(p.old, a), p.wholeRun(p.now, b)
	var segments []segment
	from := [2]int{}
	add := func(oldEnd, newEnd int) {
		s := segment{old: run{a, old.all, from[0], oldEnd}, now: run{b, now.all, from[1], newEnd}}
		if from != [2]int{oldEnd, newEnd} {
			s.differences = p.segment(s)
			segments = append(segments, s)
		}
		from = [2]int{oldEnd, newEnd}
	}
	for _, anchor := range append(align(sketches(old.all), sketches(now.all)), [2]int{old.to, now.to}) {
		for anchor[0]-from[0] == anchor[1]-from[1] && from[0] < anchor[0] {
			add(from[0]+1, from[1]+1)
		}
		add(anchor[0], anchor[1])
		if anchor[0] < old.to {
			add(anchor[0]+1, anchor[1]+1)
		}
	}
	var differences []Difference
	segments = p.widen(segments)
	for _, s := range segments {
		differences = append(differences, s.differences...)
	}
	if a.Kind == syntax.Program {
		differences = append(differences, p.movedOverUse(segments)...)
	}
	return differences
}

func (p *prover) wholeRun(in *version, holder *node) run {
	all := slices.DeleteFunc(statementsOf(holder), func(n *node) bool { return p.floating(in, n) || in.linksOnly(n) || p.implied[n] })
	return run{holder, all, 0, len(all)}
}

func (p *prover) segment(s segment) []Difference {
	old, now := s.old.statements(), s.now.statements()
	var differences []Difference
	if len(old) == 1 && len(now) == 1 {
		differences = p.statement(old[0], now[0])
		if !open(differences) {
			return differences
		}
	}
	inner, reason := p.statements(s.old, s.now)
	switch {
	case reason == "":
		return inner
	case differences == nil || len(differences) == 1 && differences[0].Before == old[0].Span:
		return []Difference{{Before: s.old.span(), After: s.now.span(), Reason: reason}}
	}
	return differences
}

func (p *prover) statement(a, b *node) []Difference {
	old, oldReturns := returned(a)
	now, newReturns := returned(b)
	switch {
	case oldReturns && newReturns && old != nil && now != nil:
		return p.compare(old, now)
	case oldReturns != newReturns, oldReturns && (old != nil || now != nil), (a.Kind == syntax.FunctionDecl) != (b.Kind == syntax.FunctionDecl):
		return differ(a, b, notTheSame)
	case a.Kind == syntax.FunctionDecl:
		// This one does not float, so its name has to be compared here.
		names, alike := p.optional(a.Name(), b.Name())
		if !alike || names != nil {
			return differ(a, b, notTheSame)
		}
	}
	return p.compare(a, b)
}

// How far widen looks from a difference: a temporary is seldom used further off.
const (
	nearSegments = 40
	nearFailures = 3
)

// widen joins the segments that are not proved with those around them, where the whole is.
func (p *prover) widen(segments []segment) []segment {
	failed := func(s segment) bool { return open(s.differences) }
	join := func(from, to int) bool {
		if from < 0 || to >= len(segments) || from == to {
			return false
		}
		whole := segments[from].through(segments[to])
		inner, reason := p.statements(whole.old, whole.now)
		if reason == "" {
			whole.differences = inner
			segments = slices.Replace(segments, from, to+1, whole)
		}
		return reason == ""
	}
	for i := 0; i < len(segments); i++ {
		if !failed(segments[i]) {
			continue
		}
		joined := false
		for j, tried := i+1, 0; j < min(len(segments), i+nearSegments) && tried < nearFailures && !joined; j++ {
			if failed(segments[j]) {
				joined = join(i, j)
				tried++
			}
		}
		if !joined && !join(i, i+1) && join(i-1, i) {
			i--
		}
	}
	if first := slices.IndexFunc(segments, failed); first >= 0 && !join(first, len(segments)-1) && first > 0 {
		join(0, len(segments)-1)
	}
	return segments
}
