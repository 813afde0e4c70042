package findings

import "slices"

// Hold says why the linter's own fix of a finding was not applied.
type Hold struct {
	Reason     string
	Suggestion string // what the fix would make of the code, if that is known
}

// IsHeld reports whether the finding's autofix is held.
func (f Finding) IsHeld() bool { return f.Hold != nil }

// KeepHolds returns a later version's findings with the holds that they had in an earlier one.
func KeepHolds(earlier, later Version) []Finding {
	if !slices.ContainsFunc(earlier.Findings, Finding.IsHeld) {
		return later.Findings
	}
	list := slices.Clone(later.Findings)
	for i, origin := range Compare(earlier, later).Origin {
		if origin >= 0 {
			list[i].Hold = earlier.Findings[origin].Hold
		}
	}
	return list
}
