package changes

import (
	"slices"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// changingPublishedTypes marks the changes that stay unproved in text, and may change a type that other packages can see.
func (t *toolEdit) changingPublishedTypes(text []byte) []bool {
	marked := make([]bool, len(t.evidence))
	if t.before == nil || !t.before.TypeScript || !slices.Contains(t.evidence, record.Review) {
		return marked
	}
	after, _ := t.parse(text)
	if after == nil {
		return marked
	}
	facts := t.facts(after)
	if facts.Unpublished {
		return marked
	}
	var objections []Objection
	for _, d := range prove.Each(t.before, after, facts) {
		if d.PublishedType {
			objections = append(objections, Objection{Old: nonEmpty(d.Before), New: nonEmpty(d.After)})
		}
	}
	// Only an open change can be blamed, so these are opened again in a copy.
	reopened := newSelection(t.edit)
	for _, i := range t.where(func(i int) bool { return t.evidence[i] == record.Proved }) {
		reopened.evidence[i] = record.Proved
	}
	return setOf(slices.Concat(reopened.blame(objections, setOf(t.staying(), len(marked)))...), len(marked))
}

// nonEmpty returns nil for an empty span, which says only about where something was added or removed.
func nonEmpty(span syntax.Span) *syntax.Span {
	if span.Start == span.End {
		return nil
	}
	return &span
}
