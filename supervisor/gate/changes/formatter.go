package changes

import (
	"bytes"
	"path"
	"slices"

	"lintburn/supervisor/prove/order"
	"lintburn/supervisor/prove/sametree"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// FromFormatter keeps all of a formatter's work but a reordering that can matter. As a rule that is one change. If any is
// dropped, the text that stays is not formatted.
func FromFormatter(c Candidate) Result {
	if bytes.Equal(c.Before, c.After) {
		return Result{Text: c.Before}
	}
	// Nearly every file passes whole, which saves splitting it.
	t := &toolEdit{Candidate: c, selection: newSelection(&syntax.Edit{})}
	t.before, _ = syntax.Parse(c.Path, c.Before)
	whole := Change{Old: []Lines{{1, countLines(c.Before)}}, New: []Lines{{1, countLines(c.After)}}, Evidence: record.Proved}
	var objections []Objection
	if t.before != nil {
		objections = t.proves(c.After)
	} else {
		objections = objectionTo(sametree.Compare(c.Path, c.Before, c.After))
	}
	if objections != nil {
		whole.Evidence, whole.Reason, whole.Places = record.Review, objections[0].Reason, changedLines(c.Before, c.After)
	}
	if objections == nil || !c.isStrict() && t.keepsOrder(c.After) == nil {
		return Result{Text: c.After, Kept: []Change{whole}}
	}
	if c.mayVouch() && t.loads(c.After) == nil {
		whole.Vouched, _ = c.Vouch(whole.Places)
		if whole.Vouched {
			return Result{Text: c.After, Kept: []Change{whole}}
		}
	}

	c.Findings = nil
	t = toolEditOf(c, t.before)
	t.admitProved()
	if !c.isStrict() {
		t.admit(t.open(), nil, record.Review, t.keepsOrder)
	}
	return t.result()
}

func countLines(text []byte) (count int) {
	for range bytes.Lines(text) {
		count++
	}
	return count
}

// In these, order means nothing to a program: Go's imports, and the classes and attributes of markup.
var unordered = []string{".go", ".md", ".mdx", ".html", ".htm"}

func (t *toolEdit) keepsOrder(text []byte) []Objection {
	objections := t.loads(text)
	switch {
	case objections != nil || t.Unproved == Release || slices.Contains(unordered, path.Ext(t.Path)):
		return objections
	case t.before != nil:
		after, _ := t.parse(text) // It loads, so it parses.
		return objectionTo(order.Script(t.before, after, t.facts(after)))
	case t.isPython():
		return objectionTo(t.pythonOrder(text))
	}
	return objectionTo(order.Data(t.Path, t.Before, text))
}
