package record

import (
	"fmt"
	"slices"
)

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

// ByEvidence counts cleared findings, or changed lines, by the evidence of their changes.
type ByEvidence struct {
	Proved int `json:"proved"`
	Tested int `json:"tested"`
	Review int `json:"review"`
}

// Of returns the count of a level. No evidence counts as review.
func (c *ByEvidence) Of(level Evidence) *int {
	switch level {
	case Proved:
		return &c.Proved
	case Tested:
		return &c.Tested
	default:
		return &c.Review
	}
}

// Add adds more.
func (c *ByEvidence) Add(more ByEvidence) {
	*c = ByEvidence{c.Proved + more.Proved, c.Tested + more.Tested, c.Review + more.Review}
}

// Change is a part of an edit that stands alone.
type Change struct {
	Line   int      `json:"line"`            // where it starts, in the text that it was made from
	Rules  []string `json:"rules,omitempty"` // of the findings that call for it
	Reason string   `json:"reason"`          // why it is not proved, or was dropped

	// The rest is set only if it has landed.
	Evidence      Evidence `json:"evidence,omitempty"`
	Places        []Lines  `json:"places,omitempty"`         // in the text that has landed
	PublishedType bool     `json:"published_type,omitempty"` // it changes a type that other packages can see
	Said          string   `json:"said,omitempty"`           // by the agent that made it
}

// Lines is a run of lines, counted from 1 and inclusive. Where lines were only removed, Last is First-1.
type Lines struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// WhyDropped is the reason as a sentence.
func (c Change) WhyDropped() string {
	return fmt.Sprintf("The change at line %d was dropped, as %s.", c.Line, c.Reason)
}
