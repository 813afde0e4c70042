package findings

import (
	"slices"

	"lintburn/supervisor/lists"
)

// Hold says why a fix of a finding, as a rule the linter's own, was not applied.
type Hold struct {
	Reason     string
	Suggestion string // what the fix would make of the code, if that is known
	InPatch    bool   // the fix is an agent's, and waits in a patch
}

// IsInPatch reports whether an agent has fixed the finding already, with too weak evidence to land.
func (f Finding) IsInPatch() bool { return f.IsHeld() && f.Hold.InPatch }

// IsHeld reports whether the finding's autofix is held.
func (f Finding) IsHeld() bool { return f.Hold != nil }

// Fixer is a source of fixes that need no model, or a set of them.
type Fixer uint8

// The fixers.
const (
	Rewrites    Fixer = 1 << iota // our own
	Autofixes                     // the linter's
	Suggestions                   // those that the linter offers, and does not apply by default
)

// CarryOver returns a later version's findings with what an earlier one knew of them: their holds,
// the fixers that have tried them, and whether a fix was taken back.
func CarryOver(earlier, later Version) []Finding {
	known := ByRule(lists.Filter(earlier.Findings, func(f Finding) bool { return f.IsHeld() || f.Tried != 0 || f.Undone }))
	if len(known) == 0 {
		return later.Findings
	}
	// Only those rules are compared, which often saves the search for code that has moved.
	earlier.Findings = lists.Filter(earlier.Findings, func(f Finding) bool { return known[f.Rule] > 0 })
	list := slices.Clone(later.Findings)
	for i, origin := range Compare(earlier, later).Origin {
		if origin >= 0 {
			list[i].Hold, list[i].Tried = earlier.Findings[origin].Hold, earlier.Findings[origin].Tried
			list[i].Undone = earlier.Findings[origin].Undone
		}
	}
	return list
}
