package changes

import (
	"cmp"
	"slices"
	"sort"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/syntax"
)

// Rebase makes the changes from base to edited in another version, onto. It leaves out each change
// that touches words which onto has changed in another way, and those that need it.
func Rebase(path string, base, edited, onto []byte) []byte {
	edit, made := syntax.Split(path, base, edited), replacements(base, onto, 0)
	wanted := make([][]replacement, len(edit.Changes))
	var clashing []int
	for i, change := range edit.Changes {
		for _, part := range change.Parts {
			for _, r := range replacements(base[part.Old.Start:part.Old.End], edited[part.New.Start:part.New.End], part.Old.Start) {
				near := made[sort.Search(len(made), func(i int) bool { return made[i].End >= r.Start }):]
				near = near[:sort.Search(len(near), func(i int) bool { return near[i].Start > r.End })]
				switch {
				case slices.Contains(near, r):
				case slices.ContainsFunc(near, r.clashes):
					clashing = append(clashing, i)
				default:
					wanted[i] = append(wanted[i], r)
				}
			}
		}
	}
	all := made
	for i, stays := range edit.Without(clashing...) {
		if stays {
			all = append(all, wanted[i]...)
		}
	}
	slices.SortStableFunc(all, func(a, b replacement) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	text, at := []byte{}, 0
	for _, r := range all {
		text, at = append(append(text, base[at:r.Start]...), r.text...), r.End
	}
	return append(text, base[at:]...)
}

// replacement puts a text in the place of some bytes of the base.
type replacement struct {
	syntax.Span
	text string
}

func replacements(before, after []byte, offset int) (all []replacement) {
	for _, h := range diff.WordHunks(before, after) {
		all = append(all, replacement{syntax.Span{Start: offset + h.Old, End: offset + h.OldEnd}, string(after[h.New:h.NewEnd])})
	}
	return all
}

// clashes reports whether either stands within the other. Two that only meet can both be made.
func (r replacement) clashes(other replacement) bool {
	return r.Start < other.End && other.Start < r.End
}
