package changes

import (
	"slices"

	"lintburn/supervisor/record"
)

// Vouch decides on a change that may stay only if a check has run it. If the change must go, why may
// say more than that it is not proved.
type Vouch func(places []Place) (stays bool, why string)

// isStrict reports whether no unproved change stays of itself.
func (c Candidate) isStrict() bool { return c.Unproved == Hold || c.Unproved == OnlyVouched }

func (c Candidate) mayVouch() bool { return c.Vouch != nil && c.Unproved != Hold }

// unvouched returns the open changes that must go, and adds to their reasons.
func (t *toolEdit) unvouched() []int {
	return slices.DeleteFunc(t.open(), func(i int) bool {
		if !t.mayVouch() {
			return false
		}
		var places []Place
		for _, part := range t.edit.Changes[i].Parts {
			places = append(places, Place{Old: part.Old, Text: t.edit.After[part.New.Start:part.New.End]})
		}
		stays, why := t.Vouch(places)
		if why != "" {
			t.reasons[i] += ", and " + why
		}
		t.vouched[i] = stays
		return stays
	})
}

// admitVouched lets those changes of a tool stay that are vouched for, as far as the file then loads.
func (t *toolEdit) admitVouched() {
	if t.mayVouch() {
		t.admit(t.open(), t.unvouched(), record.Review, t.loads)
	}
}
