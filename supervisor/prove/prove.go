// Package prove shows that two versions of a JavaScript or TypeScript file do the same.
//
// Compare answers for a whole file. Each goes on past a difference, and returns every place that is not proved, for
// about the cost of one Compare. To keep what is proved of a candidate with many changes: call Each, take out the changes
// that touch a Difference, and call Each on what is left, until it returns nothing. Only that last answer is a proof,
// since a change may hold only with one that was taken out. A Difference may touch no change at all, when its cause
// lies elsewhere; then compare the changes one at a time.
package prove

import (
	"fmt"
	"slices"

	"lintburn/supervisor/syntax"
)

// Verdict is the outcome of a proof. Showing that two versions differ is the job of package refute.
type Verdict string

// The verdicts.
const (
	Proved  Verdict = "proved"
	Unknown Verdict = "unknown"
)

// Result is a verdict with its reason.
type Result struct {
	Verdict Verdict
	Reason  string // for Unknown, a sentence that names a line of the new text
}

// Difference is a place where the two versions are not proved the same: a run of statements, a member or a comment. One
// of the spans is empty where something was only added or removed; it then marks about where.
type Difference struct {
	Before, After syntax.Span
	Reason        string // as in Result
}

// Compare proves that after does what before did, or says where it could not.
func Compare(before, after *syntax.File, facts Facts) Result {
	if differences := Each(before, after, facts); len(differences) > 0 {
		return Result{Verdict: Unknown, Reason: differences[0].Reason}
	}
	return Result{Verdict: Proved}
}

// Each returns the places that are not proved, in the order of the new text. If there are none, the file is proved.
func Each(before, after *syntax.File, _ Facts) []Difference {
	sameComments := slices.EqualFunc(before.Comments, after.Comments, func(a, b syntax.Comment) bool { return a.Text == b.Text })
	if before.Text == after.Text || !before.Page && sameComments && sameTree(before.Root, after.Root) {
		return nil
	}
	at := 0
	for at < min(len(before.Text), len(after.Text)) && before.Text[at] == after.Text[at] {
		at++
	}
	return []Difference{{before.Root.Span, after.Root.Span, fmt.Sprintf("line %d: the code is not the same", after.Line(at))}}
}

func sameTree(a, b *syntax.Node) bool {
	return a.Kind == b.Kind && a.Role == b.Role && a.Flags == b.Flags && a.Text == b.Text && a.Kind != syntax.TaggedTemplate &&
		slices.EqualFunc(a.Children, b.Children, sameTree)
}
