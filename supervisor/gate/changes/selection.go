package changes

import (
	"cmp"
	"slices"
	"sort"

	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// selection is the search for those changes of a tool's edit that can stay.
type selection struct {
	edit     *syntax.Edit
	evidence []record.Evidence // by change; empty unless it stays
	reasons  []string          // why it is not proved, or does not stay
	work     int               // bytes that may still be tested
}

// A search tests at most this many texts of a file's size, or for a small file this many bytes. What is open then is held.
const (
	maxTexts = 30
	minWork  = 1 << 20
)

const notProved = "it is not proved to keep behaviour"

func newSelection(edit *syntax.Edit) *selection {
	n := len(edit.Changes)
	return &selection{edit: edit, evidence: make([]record.Evidence, n), reasons: slices.Repeat([]string{notProved}, n)}
}

// objection is what a test has against a text. Its spans, in Before and in that text, are nil if it cannot say where.
type objection struct {
	old, now *syntax.Span
	reason   string
}

func objectionTo(err error) []objection {
	if err == nil {
		return nil
	}
	return []objection{{reason: err.Error()}}
}

// admit gives the evidence to as many of the wanted changes as pass a test together with those that stay already. What they
// need comes with them, unless it is barred.
//
// The changes that an objection touches are taken out, and the rest are tested again. If it touches several, they are
// tried again by halves. Halves from different places share a test, so the number of tests does not grow with the file.
func (s *selection) admit(wanted, barred []int, evidence record.Evidence, test func(text []byte) []objection) {
	s.work = max(maxTexts*len(s.edit.After), minWork)
	barred = slices.Clone(barred)
	for places := [][][]int{{wanted}}; len(places) > 0 && s.work > 0; {
		var trying []int
		for i, groups := range places {
			trying, places[i] = append(trying, groups[0]...), groups[1:]
		}
		places = slices.DeleteFunc(places, func(groups [][]int) bool { return len(groups) == 0 })
		for s.work > 0 {
			possible := s.edit.Without(barred...)
			trying = slices.DeleteFunc(trying, func(i int) bool {
				return !possible[i] || s.evidence[i] != "" || s.edit.Changes[i].Purpose == syntax.Helper
			})
			if len(trying) == 0 {
				break
			}
			keep := s.edit.With(slices.Concat(s.staying(), trying)...)
			text := s.edit.Apply(keep)
			s.work -= len(text) + 1<<10
			objections := test(text)
			if len(objections) == 0 {
				s.accept(keep, evidence)
				break
			}
			isTried := setOf(trying, len(keep))
			for _, suspects := range s.blame(objections, keep, trying) {
				tried := slices.DeleteFunc(slices.Clone(suspects), func(i int) bool { return !isTried[i] })
				switch {
				case len(tried) > 1:
					places = append(places, [][]int{tried[:len(tried)/2], tried[len(tried)/2:]})
				case len(tried) == 1:
					barred = append(barred, tried...)
				default: // It is only here because another change needs it.
					barred = append(barred, suspects...)
				}
				for _, i := range tried {
					isTried[i] = false
				}
			}
			trying = slices.DeleteFunc(trying, func(i int) bool { return !isTried[i] })
		}
	}
}

func setOf(indices []int, size int) []bool {
	set := make([]bool, size)
	for _, i := range indices {
		set[i] = true
	}
	return set
}

func (s *selection) where(test func(i int) bool) []int {
	var indices []int
	for i := range s.evidence {
		if test(i) {
			indices = append(indices, i)
		}
	}
	return indices
}

func (s *selection) staying() []int { return s.where(func(i int) bool { return s.evidence[i] != "" }) }
func (s *selection) open() []int    { return s.where(func(i int) bool { return s.evidence[i] == "" }) }

func (s *selection) accept(keep []bool, evidence record.Evidence) {
	for _, i := range s.open() {
		if keep[i] {
			s.evidence[i] = evidence
		}
		if keep[i] && evidence == record.Proved {
			s.reasons[i] = ""
		}
	}
}

// stretch is a part of a change, with its place in Before and in a text under test.
type stretch struct {
	old, now syntax.Span
	change   int
}

// stretches returns, in order, the parts in a text that belong to changes which do not stay yet.
func (s *selection) stretches(keep []bool) []stretch {
	var all []stretch
	for i, change := range s.edit.Changes {
		for _, part := range change.Parts {
			if keep[i] {
				all = append(all, stretch{part.Old, part.New, i})
			}
		}
	}
	slices.SortFunc(all, func(a, b stretch) int { return cmp.Or(a.old.Start-b.old.Start, a.now.Start-b.now.Start) })
	shift := 0
	for i, each := range all {
		size := each.now.End - each.now.Start
		all[i].now = syntax.Span{Start: each.old.Start + shift, End: each.old.Start + shift + size}
		shift += size - (each.old.End - each.old.Start)
	}
	return slices.DeleteFunc(all, func(each stretch) bool { return s.evidence[each.change] != "" })
}

// blame returns the changes that each objection touches, each change once. If none touches any, all are suspects.
func (s *selection) blame(objections []objection, keep []bool, trying []int) [][]int {
	all := s.stretches(keep)
	blamed := make([]bool, len(keep))
	var groups [][]int
	for _, o := range objections {
		var suspects []int
		touch := func(span *syntax.Span, side func(stretch) syntax.Span) {
			if span == nil {
				return
			}
			for _, each := range all[sort.Search(len(all), func(i int) bool { return side(all[i]).End > span.Start }):] {
				if side(each).Start >= span.End {
					break
				}
				if !blamed[each.change] {
					blamed[each.change], s.reasons[each.change], suspects = true, o.reason, append(suspects, each.change)
				}
			}
		}
		touch(o.old, func(each stretch) syntax.Span { return each.old })
		touch(o.now, func(each stretch) syntax.Span { return each.now })
		if suspects != nil {
			groups = append(groups, suspects)
		}
	}
	if groups != nil {
		return groups
	}
	for _, i := range trying {
		s.reasons[i] = objections[0].reason
	}
	return [][]int{trying}
}
