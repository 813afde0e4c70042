package findings

import (
	"math"

	"lintburn/supervisor/diff"
)

// Version is a file's text with its findings, sorted.
type Version struct {
	Text     []byte
	Findings []Finding
}

// Comparison is how the findings of one file differ between two versions.
type Comparison struct {
	Fixed      []Finding // at their old positions
	Introduced []Finding // at their new positions
	// Origin holds, for each finding of the later version, the index of the same finding in the
	// earlier one, or -1.
	Origin []int
}

// Compare matches findings by rule and by position through the diff, never by message alone:
// "complexity of 14" becoming "12" is the same finding. Findings of a rule that are left over on
// both sides were moved, so a rule is either fixed or introduced, by the difference in its count.
func Compare(before, after Version) Comparison {
	lines := diff.MapLines(before.Text, after.Text)
	m := matcher{before: before.Findings, after: after.Findings,
		origin: make([]int, len(after.Findings)), taken: make([]bool, len(before.Findings))}
	for j := range m.origin {
		m.origin[j] = -1
	}
	samePlace := func(f Finding) (int, int) { return lines.Follow(f.Line) }
	anywhere := func(Finding) (int, int) { return 0, math.MaxInt }
	m.pair(ruleAndMessage, samePlace)
	m.pair(ruleAlone, samePlace)
	m.pair(ruleAndMessage, anywhere)
	m.pair(ruleAlone, anywhere)

	change := Comparison{Origin: m.origin}
	for i, f := range before.Findings {
		if !m.taken[i] {
			change.Fixed = append(change.Fixed, f)
		}
	}
	for j, f := range after.Findings {
		if m.origin[j] < 0 {
			change.Introduced = append(change.Introduced, f)
		}
	}
	return change
}

type kind struct{ rule, message string }

func ruleAndMessage(f Finding) kind { return kind{f.Rule, f.Message} }
func ruleAlone(f Finding) kind      { return kind{rule: f.Rule} }

type matcher struct {
	before, after []Finding
	origin        []int
	taken         []bool
}

// pair gives each unmatched old finding the first unmatched new one of its kind within its lines.
// Both lists run down the file, so each is read once.
func (m matcher) pair(kindOf func(Finding) kind, within func(Finding) (first, last int)) {
	open := map[kind][]int{}
	for j, f := range m.after {
		if m.origin[j] < 0 {
			open[kindOf(f)] = append(open[kindOf(f)], j)
		}
	}
	for i, f := range m.before {
		if m.taken[i] {
			continue
		}
		first, last := within(f)
		queue := open[kindOf(f)]
		for len(queue) > 0 && m.after[queue[0]].Line < first {
			queue = queue[1:]
		}
		if len(queue) > 0 && m.after[queue[0]].Line <= last {
			m.origin[queue[0]], m.taken[i] = i, true
			queue = queue[1:]
		}
		open[kindOf(f)] = queue
	}
}
