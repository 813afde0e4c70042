package plan

import (
	"cmp"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/rules"
)

// Worth says what fixing a rule's findings gains, and at what price.
type Worth string

// The kinds of worth.
const (
	Mistake  Worth = "mistake"  // the code is likely wrong
	Free     Worth = "free"     // autofix or a rewrite may clear most
	Provable Worth = "provable" // an agent is paid, and its edit must keep behaviour, so it may need no reading
	Reading  Worth = "reading"  // an agent is paid, and a person reads its edit
	Parked   Worth = "parked"   // most are for the configuration, for tests or for a person
)

// worths lists them from the best.
var worths = []Worth{Mistake, Free, Provable, Reading, Parked}

// mistakes are the licences of the rules that find faults, and not style.
const mistakes = rules.Correct | rules.Handle

// worthOf goes by the rule's licence, and by what clears most of its findings.
func worthOf(r Rule, row rules.Rule) Worth {
	e := r.Effort
	free, paid := e.Autofix+e.Rewrite, e.Agent+e.Maybe // Oxlint says "maybe" even of no-explicit-any
	switch {
	case r.Rule == findings.ParseError, row.Licence.Has(mistakes) && 2*(e.Convention+e.Declined) <= r.Found:
		return Mistake
	case 2*(free+paid) < r.Found:
		return Parked
	case free >= paid:
		return Free
	case row.Known() && row.Licence == 0:
		return Provable
	}
	return Reading
}

// rank puts first the rules that are best worth fixing, and among equals those with most to clear.
func rank(list []Rule) {
	open := func(r Rule) int { return r.Found - r.Effort.Convention - r.Effort.Declined }
	slices.SortFunc(list, func(a, b Rule) int {
		return cmp.Or(slices.Index(worths, a.Worth)-slices.Index(worths, b.Worth), open(b)-open(a), b.Found-a.Found, cmp.Compare(a.Rule, b.Rule))
	})
}

// leading returns so many of the ranked rules, in their order. The kinds of worth take turns, so
// that a long tail of one does not hide the others.
func leading(ranked []Rule, most int) []Rule {
	turn, seen := make([]int, len(ranked)), map[Worth]int{}
	order := make([]int, len(ranked))
	for i, r := range ranked {
		order[i], turn[i] = i, seen[r.Worth]
		seen[r.Worth]++
		if r.Worth == Parked {
			turn[i] = len(ranked)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return turn[a] - turn[b] })
	var list []Rule
	for _, i := range slices.Sorted(slices.Values(order[:min(most, len(order))])) {
		list = append(list, ranked[i])
	}
	return list
}
