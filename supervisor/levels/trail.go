package levels

import (
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/packed"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// Trail is what the steps that have landed in a file leave to be known. The zero value has had none.
type Trail struct {
	WasFormatted bool
	// Marks are the changes that the gate did not prove, at their places in the last text.
	Marks []record.Change

	started bool
	first   packed.Version
	proved  packed.Version // the last to which only proved steps led
	lost    bool           // the code of a mark for review has moved out of sight
}

// Add takes in a step. The places of its unproved changes are in after.
func (t *Trail) Add(before packed.Version, wasFormatted bool, after packed.Version, unproved []record.Change) {
	if !t.started {
		t.started, t.first, t.WasFormatted, t.proved = true, before, wasFormatted, before
	}
	t.Follow(before, after)
	for _, mark := range unproved {
		if mark.Evidence == "" {
			mark.Evidence = record.Review
		}
		if len(mark.Places) == 0 {
			mark.Places = []record.Lines{follow(diff.MapLines(before.Text(), after.Text()), record.Lines{First: mark.Line, Last: mark.Line})}
		}
		t.Marks = append(slices.Clip(t.Marks), mark)
	}
	if len(t.Marks) == 0 {
		t.proved = after
	}
}

// File returns the file that the trail has led to a last version.
func (t *Trail) File(path string, last findings.Version, formatted bool) File {
	return File{Path: path, Trail: *t, First: t.first.Unpack(), Last: last, Formatted: formatted}
}

// Follow moves the marks through an edit.
func (t *Trail) Follow(before, after packed.Version) {
	if len(t.Marks) == 0 {
		return
	}
	lines := diff.MapLines(before.Text(), after.Text())
	t.Marks = slices.Clone(t.Marks) // the record may hold them
	for i, mark := range t.Marks {
		t.Marks[i].Places = make([]record.Lines, len(mark.Places))
		for j, place := range mark.Places {
			moved := follow(lines, place)
			t.Marks[i].Places[j] = moved
			t.lost = t.lost || mark.Evidence == record.Review && isEmpty(moved) && !isEmpty(place)
		}
	}
}

// marksOn returns the marks that a change of an edit touches, if that ends in the last text.
func (t *Trail) marksOn(change syntax.Change) (indices []int) {
	for i, mark := range t.Marks {
		if slices.ContainsFunc(mark.Places, func(place record.Lines) bool { return changeTouches(change, place) }) {
			indices = append(indices, i)
		}
	}
	return indices
}

// isTested reports whether a change holds nothing that the gate left for review. One that no mark touches was proved
// by the gate, and could not go with the proved ones. It counts as tested only if all that it can be waiting for is.
func (t *Trail) isTested(change syntax.Change) bool {
	forReview := func(mark record.Change) bool { return mark.Evidence != record.Tested }
	if marks := t.marksOn(change); len(marks) > 0 {
		return !t.lost && !slices.ContainsFunc(marks, func(i int) bool { return forReview(t.Marks[i]) })
	}
	return len(t.Marks) > 0 && !slices.ContainsFunc(t.Marks, forReview)
}
