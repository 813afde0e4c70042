package record

import "slices"

// Evidence says what speaks for a change. It is empty where nothing changed.
type Evidence string

// The levels of evidence, from the strongest.
const (
	Proved Evidence = "proved" // old and new code do the same
	Tested Evidence = "tested" // a passing check ran the changed code
	Review Evidence = "review" // it passed the gate, and a person should read it
)

// EvidenceLevels lists them from the strongest.
var EvidenceLevels = []Evidence{Proved, Tested, Review}

// AtLeast reports whether e is as strong as floor.
func (e Evidence) AtLeast(floor Evidence) bool {
	return slices.Index(EvidenceLevels, e) <= slices.Index(EvidenceLevels, floor)
}

// Weakest returns the evidence of a whole that is made of parts with these levels.
func Weakest(levels ...Evidence) (weakest Evidence) {
	for _, e := range levels {
		if weakest.AtLeast(e) {
			weakest = e
		}
	}
	return weakest
}
