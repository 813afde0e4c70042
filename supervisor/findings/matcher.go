package findings

import (
	"cmp"
	"slices"
)

// matcher pairs old findings with new ones, in steps that go from the surest kind of match to the
// most doubtful. Here i is the index of an old finding, and j that of a new one.
type matcher struct {
	old, now []Finding
	origin   []int // for each j, its i or -1
	taken    []bool
	// contested has the rules that have unpaired findings on both sides. A step looks at no other.
	contested map[string]bool
	// candidates has, for each i, some of the j that any step would have given it.
	candidates [][][]int
	// kinds say what two findings must share: first their rule and message, then their rule.
	kinds []func(Finding) kind
}

type kind struct{ rule, message string }

// maxCandidates is how many of one step's candidates are kept for a finding, so that the work stays linear.
const maxCandidates = 16

func newMatcher(before, after Version) *matcher {
	m := &matcher{old: before.Findings, now: after.Findings, origin: unpaired(len(after.Findings)),
		taken: make([]bool, len(before.Findings)), candidates: make([][][]int, len(before.Findings))}
	if before.Marks == nil {
		m.kinds = append(m.kinds, func(f Finding) kind { return kind{f.Rule, f.Message} })
	}
	m.kinds = append(m.kinds, func(f Finding) kind { return kind{rule: f.Rule} })
	m.recount()
	return m
}

func (m *matcher) recount() {
	open := map[string]bool{}
	for i, f := range m.old {
		if !m.taken[i] {
			open[f.Rule] = true
		}
	}
	m.contested = map[string]bool{}
	for j, f := range m.now {
		if m.origin[j] < 0 && open[f.Rule] {
			m.contested[f.Rule] = true
		}
	}
}

func (m *matcher) done() bool { return len(m.contested) == 0 }

// queue holds new findings in order, and finds the first unpaired one from any position on.
type queue struct {
	list []int
	skip []int // how many from each position on are known to be paired
}

func (q *queue) add(j int) { q.list, q.skip = append(q.list, j), append(q.skip, 0) }

// offer gives an old finding the first unpaired one among q.list[first:end].
func (m *matcher) offer(i int, q *queue, first, end int) {
	at := first
	for at < end && m.origin[q.list[at]] >= 0 {
		at += max(q.skip[at], 1)
	}
	q.skip[first] = max(q.skip[first], at-first)
	if at < end && !m.taken[i] {
		m.origin[q.list[at]], m.taken[i] = i, true
	}
	from := max(first, min(at, end)-maxCandidates/2)
	m.candidates[i] = append(m.candidates[i], q.list[from:min(end, from+maxCandidates)])
}

// pairEqual pairs the findings that have the same key, top to bottom. One that has no key is left out.
func pairEqual[K comparable](m *matcher, oldKey, newKey func(int) (K, bool)) {
	type group struct {
		kind
		key K
	}
	for _, kindOf := range m.kinds {
		if m.done() {
			return
		}
		queues := map[group]*queue{}
		for j, f := range m.now {
			if !m.contested[f.Rule] {
				continue
			}
			if key, ok := newKey(j); ok {
				g := group{kindOf(f), key}
				queues[g] = cmp.Or(queues[g], &queue{})
				queues[g].add(j)
			}
		}
		for i, f := range m.old {
			if !m.contested[f.Rule] {
				continue
			}
			key, ok := oldKey(i)
			if q := queues[group{kindOf(f), key}]; ok && q != nil {
				m.offer(i, q, 0, len(q.list))
			}
		}
		m.recount()
	}
}

// pairWithin gives each old finding the first new one that has a line within its span.
func (m *matcher) pairWithin(spanOf func(i int) span, linesOf func(j int) []int) {
	if m.done() {
		return
	}
	type entry struct{ line, j int }
	var entries []entry
	for j, f := range m.now {
		if m.contested[f.Rule] {
			for _, line := range linesOf(j) {
				entries = append(entries, entry{line, j})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.line - b.line })
	for _, kindOf := range m.kinds {
		queues, lines := map[kind]*queue{}, map[kind][]int{}
		for _, e := range entries {
			k := kindOf(m.now[e.j])
			queues[k], lines[k] = cmp.Or(queues[k], &queue{}), append(lines[k], e.line)
			queues[k].add(e.j)
		}
		for i, f := range m.old {
			if k := kindOf(f); queues[k] != nil {
				within := spanOf(i)
				first, _ := slices.BinarySearch(lines[k], within.first)
				if end, _ := slices.BinarySearch(lines[k], within.last+1); first < end {
					m.offer(i, queues[k], first, end)
				}
			}
		}
	}
	m.recount()
}

func (m *matcher) pairMarks(old, now []Mark, ways []parts, among func(i int) bool) {
	for _, way := range ways {
		pairEqual(m, func(i int) (Mark, bool) { return old[i].only(way), among(i) }, func(j int) (Mark, bool) { return now[j].only(way), true })
	}
}

// augment undoes the harm where a finding took the partner of its look-alike, by passing partners
// along a chain of candidates. These are the augmenting paths of a bipartite matching.
func (m *matcher) augment() {
	for progress := true; progress && !m.done(); m.recount() {
		progress = false
		seen := make([]bool, len(m.now))
		var find func(i int) bool
		find = func(i int) bool {
			for _, list := range m.candidates[i] {
				for _, j := range list {
					if seen[j] {
						continue
					}
					seen[j] = true
					if m.origin[j] < 0 || find(m.origin[j]) {
						m.origin[j] = i
						return true
					}
				}
			}
			return false
		}
		for i, f := range m.old {
			if !m.taken[i] && m.contested[f.Rule] && find(i) {
				m.taken[i], progress = true, true
			}
		}
	}
}
