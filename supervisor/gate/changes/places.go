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

// stretch is a Place with the index of its change.
type stretch struct {
	Place
	change int
}

// stretches returns, in order, the parts of some changes, as they lie in the text that has just those.
func (s *selection) stretches(keep []bool) (all []stretch) {
	for i, change := range s.edit.Changes {
		for _, part := range change.Parts {
			if keep[i] {
				all = append(all, stretch{Place{part.Old, part.New, s.edit.After[part.New.Start:part.New.End]}, i})
			}
		}
	}
	slices.SortFunc(all, func(a, b stretch) int { return cmp.Or(a.Old.Start-b.Old.Start, a.New.Start-b.New.Start) })
	shift := 0
	for i, each := range all {
		start := each.Old.Start + shift
		all[i].New = syntax.Span{Start: start, End: start + len(each.Text)}
		shift += len(each.Text) - (each.Old.End - each.Old.Start)
	}
	return all
}

// places returns the places of the changes that stay, by change.
func (s *selection) places() [][]Place {
	places := make([][]Place, len(s.evidence))
	for _, each := range s.stretches(setOf(s.staying(), len(s.evidence))) {
		places[each.change] = append(places[each.change], each.Place)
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
