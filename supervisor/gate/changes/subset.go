package changes

import (
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// Objection is what a test has against a text. Its spans, in the edit's Before and in that text, are nil if it cannot say where.
type Objection struct{ Old, New *syntax.Span }

// Subset returns an edit's Before with as many of its changes as pass a test together. It makes none that is barred, or
// that needs one which is.
func Subset(edit *syntax.Edit, barred []int, test func(text []byte) []Objection) []byte {
	s := newSelection(edit)
	s.admit(s.open(), barred, record.Proved, func(text []byte) (objections []objection) {
		for _, o := range test(text) {
			objections = append(objections, objection{old: o.Old, now: o.New})
		}
		return objections
	})
	return edit.Apply(setOf(s.staying(), len(s.evidence)))
}
