package changes

import (
	"cmp"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/syntax"
)

// Place is one stretch of a change that stays: its bytes in Before, and in the text of the Result.
type Place struct {
	Old, New syntax.Span
	Text     string // what stands in New
}

// places returns the places of the changes that stay, by change.
func (s *selection) places() [][]Place {
	type owned struct {
		syntax.Part
		change int
	}
	var parts []owned
	for _, i := range s.staying() {
		for _, part := range s.edit.Changes[i].Parts {
			parts = append(parts, owned{part, i})
		}
	}
	slices.SortFunc(parts, func(a, b owned) int { return cmp.Or(a.Old.Start-b.Old.Start, a.New.Start-b.New.Start) })
	places, shift := make([][]Place, len(s.evidence)), 0
	for _, p := range parts {
		start, size := p.Old.Start+shift, p.New.End-p.New.Start
		places[p.change] = append(places[p.change], Place{p.Old, syntax.Span{Start: start, End: start + size}, s.edit.After[p.New.Start:p.New.End]})
		shift += size - (p.Old.End - p.Old.Start)
	}
	return places
}

// changedLines returns the places of a change that takes in a whole edit.
func changedLines(before, after []byte) (places []Place) {
	for _, h := range diff.LineHunks(before, after) {
		places = append(places, Place{syntax.Span{Start: h.Old, End: h.OldEnd}, syntax.Span{Start: h.New, End: h.NewEnd}, string(after[h.New:h.NewEnd])})
	}
	return places
}
