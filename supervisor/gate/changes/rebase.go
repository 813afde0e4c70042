package changes

import (
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/syntax"
)

// Rebase makes the changes from base to edited in another version, onto, but for those that conflict with that.
func Rebase(path string, base, edited, onto []byte) []byte {
	merged, conflicts := diff.Merge(base, onto, edited)
	if conflicts == nil {
		return merged
	}
	rest, _ := WithoutConflicts(path, base, edited, conflicts)
	merged, conflicts = diff.Merge(base, onto, rest)
	if conflicts != nil {
		return onto
	}
	return merged
}

// WithoutConflicts takes out of an edit the functions that have a conflict. It returns the rest, and the
// line in base of each change that is lost.
func WithoutConflicts(path string, base, edited []byte, conflicts []diff.Conflict) (rest []byte, lines []int) {
	edit := syntax.Split(path, base, edited)
	conflicting := func(i int) bool {
		return slices.ContainsFunc(edit.Changes[i].Parts, func(p syntax.Part) bool {
			return slices.ContainsFunc(conflicts, func(c diff.Conflict) bool {
				return p.Old.Overlaps(syntax.Span(c)) || syntax.Span(c).Contains(p.Old)
			})
		})
	}
	var lost []int
	for _, group := range Groups(path, edit) {
		if slices.ContainsFunc(group, conflicting) {
			lost = append(lost, group...)
		}
	}
	for _, i := range lost {
		lines = append(lines, max(edit.Changes[i].Parts[0].OldLines.First, 1))
	}
	return edit.Apply(edit.Without(lost...)), lines
}
