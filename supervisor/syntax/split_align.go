package syntax

import (
	"iter"
	"strings"

	"lintburn/supervisor/diff"
)

// A unit is an entry of a list, such as a statement, with its comments and its line end. The units of a list leave no gaps.
type unit struct {
	Span
	text     string // of the whole file
	code     Span   // without the comments and the space around it
	node     *Node
	key      string   // what it is known by from one version to the next, such as its name; may be empty
	declares bool     // it is a declaration or an import
	names    []string // what it declares, where only the word tells a use: members, and names in Go and Python
	inner    []*unit  // in Go and Python: the head, the entries and the end of a class or a group of imports

	counts map[string]int
}

func (u *unit) blank() bool { return strings.Trim(u.of(u.text), blanks) == "" }

func (u *unit) words() map[string]int {
	if u.counts == nil {
		u.counts = map[string]int{}
		for word := range wordsOf(u.of(u.text)) {
			u.counts[word]++
		}
	}
	return u.counts
}

func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\uFEFF' || r < 0x80 && r != '#' && !IsWordByte(byte(r)) })
}

// surplus yields the words that u has more often than other.
func (u *unit) surplus(other *unit) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word, count := range u.words() {
			if count > other.words()[word] && !yield(word) {
				return
			}
		}
	}
}

// likeness is the share of their words that two units have in common, from 0 to 1.
func likeness(a, b *unit) float64 {
	few, many := a.words(), b.words()
	if len(few) > len(many) {
		few, many = many, few
	}
	common := 0
	for word := range few {
		common += min(many[word], 1)
	}
	return float64(2*common) / float64(max(len(few)+len(many), 1))
}

// A match is an old unit and the new one that it became. One is nil for a removal or an addition.
type match struct{ from, to *unit }

// align matches two lists in order: by their code, then what is left by key, then by likeness.
func align(from, to []*unit) []match {
	code := func(u *unit) any {
		if u.code.empty() {
			return strings.Trim(u.of(u.text), blanks)
		}
		return u.code.of(u.text)
	}
	key := func(u *unit) any {
		if u.key == "" {
			return u
		}
		return u.key
	}
	return alignBy(from, to, code, func(from, to []*unit) []match { return alignBy(from, to, key, alignAlike) })
}

func alignBy(from, to []*unit, key func(*unit) any, rest func(from, to []*unit) []match) (all []match) {
	keys := func(units []*unit) []any {
		list := make([]any, len(units))
		for i, u := range units {
			list[i] = key(u)
		}
		return list
	}
	i, j := 0, 0
	for _, h := range append(diff.Hunks(keys(from), keys(to)), diff.Hunk{Old: len(from), OldEnd: len(from), New: len(to), NewEnd: len(to)}) {
		for ; i < h.Old; i, j = i+1, j+1 {
			all = append(all, match{from[i], to[j]})
		}
		if h.Old < h.OldEnd || h.New < h.NewEnd {
			all = append(all, rest(from[h.Old:h.OldEnd], to[h.New:h.NewEnd])...)
		}
		i, j = h.OldEnd, h.NewEnd
	}
	return all
}

// alignAlike looks only a few units ahead, which keeps it linear. A poor match makes a change larger, and never wrong.
func alignAlike(from, to []*unit) (all []match) {
	const lookahead, alike, skipCost = 8, 0.4, 0.02
	skip := func(removed, added int) {
		for _, u := range from[:removed] {
			all = append(all, match{from: u})
		}
		for _, u := range to[:added] {
			all = append(all, match{to: u})
		}
		from, to = from[removed:], to[added:]
	}
	for len(from) > 0 && len(to) > 0 {
		best, removed, added := likeness(from[0], to[0]), 0, 0
		for n := 1; n <= lookahead; n++ {
			if n < len(from) && likeness(from[n], to[0])-skipCost*float64(n) > max(best, alike) {
				best, removed, added = likeness(from[n], to[0]), n, 0
			}
			if n < len(to) && likeness(from[0], to[n])-skipCost*float64(n) > max(best, alike) {
				best, removed, added = likeness(from[0], to[n]), 0, n
			}
		}
		switch {
		case best < alike && to[0].declares && len(to) > len(from):
			skip(0, 1)
		case best < alike && from[0].declares && len(from) > len(to):
			skip(1, 0)
		default:
			skip(removed, added)
			all, from, to = append(all, match{from[0], to[0]}), from[1:], to[1:]
		}
	}
	skip(len(from), len(to))
	return all
}

// A step is a match with its empty side filled in, and the atom that takes in its ends, if there is one.
type step struct {
	match
	atom *atom
}

// list adds the atoms for two lists of units, neither of them empty. It reports the steps, for joinSeams.
func (s *splitter) list(from, to []*unit, within *Node) []step {
	var steps []step
	oldAt, newAt, first := from[0].Start, to[0].Start, len(s.atoms)
	var last *atom // the addition or removal just before
	aligned := align
	if s.fine {
		aligned = alignFinely
	}
	for _, m := range aligned(from, to) {
		var a *atom
		switch {
		case m.from == nil:
			m.from = &unit{Span: Span{oldAt, oldAt}, text: s.before}
			a = s.add(m.from, m.to, within)
			last = a
		case m.to == nil:
			m.to = &unit{Span: Span{newAt, newAt}, text: s.after}
			a = s.add(m.from, m.to, within)
			last = a
		default:
			s.blankLines(m, last)
			a, last = s.pair(m, within), nil
		}
		steps, oldAt, newAt = append(steps, step{m, a}), m.from.End, m.to.End
	}
	if len(s.atoms) > first+1 {
		joinNeighbours(steps)
	}
	return steps
}

// blankLines takes the blank lines off the start of a pair. If they differ, that is the doing of what came or went above.
func (s *splitter) blankLines(m match, above *atom) {
	cut := func(u *unit) Span {
		text := u.of(u.text)
		space := text[:len(text)-len(strings.TrimLeft(text, blanks))]
		return Span{u.Start, u.Start + strings.LastIndexByte(space, '\n') + 1}
	}
	from, to := cut(m.from), cut(m.to)
	if from.of(s.before) != to.of(s.after) {
		if above == nil || from.End == m.from.End || to.End == m.to.End {
			return
		}
		s.addText(from, to)
		join(above, s.atoms[len(s.atoms)-1])
		m.from.Start, m.to.Start = from.End, to.End
	}
}

// pair adds the atoms for a unit that became another. It returns the atom if the whole is one.
func (s *splitter) pair(m match, within *Node) *atom {
	from, to := m.from, m.to
	if from.of(s.before) == to.of(s.after) {
		return nil
	}
	if len(from.inner) > 0 && len(to.inner) > 0 && s.innerList(from, to) {
		return nil
	}
	if from.node != nil && to.node != nil && s.before[from.code.End:from.End] == s.after[to.code.End:to.End] {
		// A comment goes with its statement, but that of a class would tie all its members together.
		oldLead, newLead, mark := Span{from.Start, from.code.Start}, Span{to.Start, to.code.Start}, len(s.atoms)
		sameWords := strings.Trim(oldLead.of(s.before), blanks) == strings.Trim(newLead.of(s.after), blanks)
		ownLines := startsLine(s.before, from.Start) && startsLine(s.after, to.Start)
		if oldLead.of(s.before) == newLead.of(s.after) ||
			ownLines && from.code.of(s.before) != to.code.of(s.after) && (sameWords || from.node.Is(ClassDecl, Namespace)) {
			s.addText(oldLead, newLead)
			if s.descend(from.node, to.node) {
				return nil
			}
			s.atoms = s.atoms[:mark]
		}
	}
	if s.open(from, to) {
		return nil
	}
	return s.add(from, to, within)
}

func startsLine(text string, at int) bool { return at == 0 || text[at-1] == '\n' || text[:at] == bom }
