package prove

import (
	"hash/fnv"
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
	old, new    run
	differences []Difference
}

func (s segment) through(last segment) segment {
	s.old.to, s.new.to = last.old.to, last.new.to
	return s
}

// list compares the statements of two blocks, cases or lone statements.
func (p *prover) list(a, b *node) []Difference {
	old, new := p.wholeRun(p.old, a), p.wholeRun(p.new, b)
	var segments []segment
	from := [2]int{}
	add := func(oldEnd, newEnd int) {
		s := segment{old: run{a, old.all, from[0], oldEnd}, new: run{b, new.all, from[1], newEnd}}
		if from != [2]int{oldEnd, newEnd} {
			s.differences = p.segment(s)
			segments = append(segments, s)
		}
		from = [2]int{oldEnd, newEnd}
	}
	for _, anchor := range append(align(sketches(old.all), sketches(new.all)), [2]int{old.to, new.to}) {
		for anchor[0]-from[0] == anchor[1]-from[1] && from[0] < anchor[0] {
			add(from[0]+1, from[1]+1)
		}
		add(anchor[0], anchor[1])
		if anchor[0] < old.to {
			add(anchor[0]+1, anchor[1]+1)
		}
	}
	var differences []Difference
	for _, s := range p.widen(segments) {
		differences = append(differences, s.differences...)
	}
	return differences
}

func (p *prover) wholeRun(in *version, holder *node) run {
	all := slices.DeleteFunc(statementsOf(holder), func(n *node) bool { return p.floating(in, n) || in.linksOnly(n) })
	return run{holder, all, 0, len(all)}
}

func (p *prover) segment(s segment) []Difference {
	old, new := s.old.statements(), s.new.statements()
	var differences []Difference
	if len(old) == 1 && len(new) == 1 {
		if differences = p.statement(old[0], new[0]); !open(differences) {
			return differences
		}
	}
	inner, reason := p.statements(s.old, s.new)
	switch {
	case reason == "":
		return inner
	case differences == nil || len(differences) == 1 && differences[0].Before == old[0].Span:
		return []Difference{{Before: s.old.span(), After: s.new.span(), Reason: reason}}
	}
	return differences
}

func (p *prover) statement(a, b *node) []Difference {
	old, oldReturns := returned(a)
	new, newReturns := returned(b)
	switch {
	case oldReturns && newReturns && old != nil && new != nil:
		return p.compare(old, new)
	case oldReturns != newReturns, oldReturns && (old != nil || new != nil), (a.Kind == syntax.FunctionDecl) != (b.Kind == syntax.FunctionDecl):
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
		inner, reason := p.statements(whole.old, whole.new)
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

// maxTable bounds the table of align, in cells.
const maxTable = 4 << 20

// align returns the pairs of indexes of a longest common subsequence. In very long lists it only matches the two ends.
func align[T comparable](a, b []T) [][2]int {
	pairs := make([][2]int, 0, min(len(a), len(b))+1)
	start, tail := 0, 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		pairs = append(pairs, [2]int{start, start})
	}
	for start+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	x, y := a[start:len(a)-tail], b[start:len(b)-tail]
	if cells := len(x) * len(y); cells > 0 && cells <= maxTable {
		width := len(y) + 1
		longest := make([]uint16, (len(x)+1)*width)
		for i := len(x) - 1; i >= 0; i-- {
			for j := len(y) - 1; j >= 0; j-- {
				longest[i*width+j] = max(longest[(i+1)*width+j], longest[i*width+j+1])
				if x[i] == y[j] {
					longest[i*width+j] = longest[(i+1)*width+j+1] + 1
				}
			}
		}
		for i, j := 0, 0; i < len(x) && j < len(y); {
			switch {
			case x[i] == y[j]:
				pairs = append(pairs, [2]int{start + i, start + j})
				i, j = i+1, j+1
			case longest[(i+1)*width+j] >= longest[i*width+j+1]:
				i++
			default:
				j++
			}
		}
	}
	for ; tail > 0; tail-- {
		pairs = append(pairs, [2]int{len(a) - tail, len(b) - tail})
	}
	return pairs
}

// sketch hashes a statement without its inner statements, functions and variables' names. It only guides guesses.
func sketch(n *node) uint64 {
	n = n.Unwrap()
	if n.IsFunction() {
		return 1
	}
	sum := uint64(n.Kind)
	if n.Kind != syntax.VarDecl && (n.Kind != syntax.Identifier || n.Binding == nil) && n.Kind != syntax.JSXText {
		text := fnv.New64a()
		text.Write([]byte(n.Text))
		sum += text.Sum64()
	}
	for _, child := range n.Children {
		if !erased(child) && !holdsStatements(child) && !child.Is(syntax.Case, syntax.Catch) {
			sum = sum*31 + sketch(child)
		}
	}
	return sum
}

func sketches(statements []*node) []uint64 {
	all := make([]uint64, len(statements))
	for i, n := range statements {
		if _, returns := returned(n); !returns {
			all[i] = sketch(n)
		}
	}
	return all
}

func sketchAll(statements []*node) (sum uint64) {
	for _, n := range statements {
		sum = sum*31 + sketch(n)
	}
	return sum
}
