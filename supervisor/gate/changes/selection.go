package changes

import (
	"slices"
	"sort"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// selection is the search for those changes of a tool's edit that can stay.
type selection struct {
	edit     *syntax.Edit
	evidence []record.Evidence // by change; empty unless it stays
	reasons  []string          // why it is not proved, or does not stay
	vouched  []bool
}

// A search tests at most this many texts of a file's size, or for a small file this many bytes. What is open then is held.
const (
	maxTexts = 40
	minWork  = 1 << 20
)

const notProved = "it is not proved to keep behaviour"

func newSelection(edit *syntax.Edit) *selection {
	n := len(edit.Changes)
	return &selection{edit: edit, evidence: make([]record.Evidence, n), vouched: make([]bool, n), reasons: slices.Repeat([]string{notProved}, n)}
}

// Objection is what a test has against a text. Its spans, in Before and in that text, are nil if it cannot say where.
type Objection struct {
	Old, New *syntax.Span
	Reason   string
}

func objectionTo(err error) []Objection {
	if err == nil {
		return nil
	}
	return []Objection{{Reason: err.Error()}}
}

// admit gives the evidence to as many of the wanted changes as pass a test together with those that stay already. What they
// need comes with them, unless it is barred.
//
// The changes that an objection touches are taken out, and the rest are tested again. If it touches several, they are
// tried again by halves. Halves from different places share a test, so the number of tests does not grow with the file.
func (s *selection) admit(wanted, barred []int, evidence record.Evidence, test func(text []byte) []Objection) {
	r := &search{selection: s, test: test, grants: evidence, barred: slices.Clone(barred), alone: [][]int{wanted},
		work: max(maxTexts*len(s.edit.After), minWork)}
	open, unproved := s.open(), slices.Clone(s.reasons)
	for r.work > 0 && len(r.places)+len(r.alone) > 0 {
		for trying := r.possible(r.next()); len(trying) > 0 && r.work > 0; {
			trying = r.possible(r.try(trying))
		}
	}
	// A change that stays may have been blamed along with another.
	for _, i := range open {
		switch s.evidence[i] {
		case record.Proved:
			s.reasons[i] = ""
		case evidence:
			s.reasons[i] = unproved[i]
		default:
		}
	}
}

// Subset returns an edit's Before with as many of its changes as pass a test together. It makes none that is barred, or
// that needs one which is.
func Subset(edit *syntax.Edit, barred []int, test func(text []byte) []Objection) []byte {
	s := newSelection(edit)
	s.admit(s.open(), barred, record.Proved, test)
	return edit.Apply(setOf(s.staying(), len(s.evidence)))
}

// search is one call of admit.
type search struct {
	*selection
	test   func(text []byte) []Objection
	grants record.Evidence
	barred []int
	work   int // bytes that may still be tested

	// The groups of changes that wait for a test.
	places [][][]int // by the place that was objected to
	alone  [][]int   // after an objection that names no place, so that they cannot share a test; the last goes first
}

func (r *search) next() (trying []int) {
	if last := len(r.alone) - 1; len(r.places) == 0 {
		trying, r.alone = r.alone[last], r.alone[:last]
		return trying
	}
	for i, groups := range r.places {
		trying, r.places[i] = append(trying, groups[0]...), groups[1:]
	}
	r.places = slices.DeleteFunc(r.places, func(groups [][]int) bool { return len(groups) == 0 })
	return trying
}

// possible leaves out the changes that are decided or need a barred one. A helper comes only with a change that needs it.
func (r *search) possible(changes []int) []int {
	allowed := r.edit.Without(r.barred...)
	return slices.DeleteFunc(slices.Clone(changes), func(i int) bool {
		return !allowed[i] || r.evidence[i] != "" || r.edit.Changes[i].Purpose == syntax.Helper
	})
}

// try tests some changes, and returns those that are to be tested again at once.
func (r *search) try(trying []int) []int {
	keep := r.edit.With(slices.Concat(r.staying(), trying)...)
	text := r.edit.Apply(keep)
	r.work -= len(text) + 1<<10
	objections := r.test(text)
	if len(objections) == 0 {
		r.accept(keep, r.grants)
		return nil
	}
	groups := r.blame(objections, keep)
	if groups == nil {
		for _, i := range trying {
			r.reasons[i] = objections[0].Reason
		}
		if half := len(trying) / 2; half > 0 {
			r.alone = append(r.alone, trying[half:], trying[:half])
		} else {
			r.barred = append(r.barred, trying...)
		}
		return nil
	}
	isTried := setOf(trying, len(keep))
	for _, suspects := range groups {
		tried := lists.Filter(suspects, func(i int) bool { return isTried[i] })
		switch {
		case len(tried) > 1:
			r.places = append(r.places, [][]int{tried[:len(tried)/2], tried[len(tried)/2:]})
		case len(tried) == 1:
			r.barred = append(r.barred, tried...)
		default: // They are only here because other changes need them.
			r.barred = append(r.barred, suspects...)
		}
		for _, i := range tried {
			isTried[i] = false
		}
	}
	return slices.DeleteFunc(trying, func(i int) bool { return !isTried[i] })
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
	}
}

// blame returns the open changes that each objection touches, each change once.
func (s *selection) blame(objections []Objection, keep []bool) [][]int {
	all := lists.Filter(s.stretches(keep), func(each stretch) bool { return s.evidence[each.change] == "" })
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
					blamed[each.change], s.reasons[each.change], suspects = true, o.Reason, append(suspects, each.change)
				}
			}
		}
		touch(o.Old, func(each stretch) syntax.Span { return each.Old })
		touch(o.New, func(each stretch) syntax.Span { return each.New })
		if suspects != nil {
			groups = append(groups, suspects)
		}
	}
	return groups
}
