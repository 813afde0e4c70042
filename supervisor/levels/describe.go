package levels

import (
	"cmp"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// notAlone is the reason for a change that the gate has proved step by step, and that cannot be proved in one.
const notAlone = "it is not proved apart from the other changes"

// describe lists the changes between the proved text and the last. Those that were one change in the gate are one again.
func (s *Split) describe(proved, tested *move) (list []record.Change) {
	if proved.atEnd() {
		return nil
	}
	edit := syntax.Split(s.Path, proved.now.Text, s.Last.Text)
	var differences []prove.Difference
	if edit.Old != nil {
		differences = prove.Each(edit.Old, edit.New, proved.facts(edit.Old, edit.New))
	}
	changed, forReview := hunks(proved.now.Text, s.Last.Text), hunks(tested.now.Text, s.Last.Text)
	back := diff.MapLines(proved.now.Text, s.First.Text)
	fixed, byMark := findings.Compare(proved.now, s.Last).Fixed, map[int]int{}
	for _, change := range edit.Changes {
		c := record.Change{Evidence: record.Tested, Places: placesOf(change, changed)}
		c.Line, _ = back.Follow(max(change.Parts[0].OldLines.First, 1))
		if !s.Has(record.Tested) || slices.ContainsFunc(forReview, func(h diff.Hunk) bool {
			return slices.ContainsFunc(c.Places, func(place record.Lines) bool { return touches(place, newLines(h)) })
		}) {
			c.Evidence = record.Review
		}
		for _, d := range differences {
			if slices.ContainsFunc(change.Parts, func(p syntax.Part) bool { return p.Old.Overlaps(d.Before) || p.New.Overlaps(d.After) }) {
				c.Reason, c.PublishedType = cmp.Or(c.Reason, d.Reason), c.PublishedType || d.PublishedType
			}
		}
		marks := s.marksOn(change)
		if len(marks) == 0 {
			if i := slices.IndexFunc(proved.bars, func(b bar) bool { return changeTouches(change, b.Lines) }); i >= 0 {
				c.Reason = proved.bars[i].reason
			}
			c.Reason = cmp.Or(c.Reason, proved.why, notAlone)
			c.Rules = fixedAt(fixed, change)
			list = append(list, c)
			continue
		}
		for _, i := range marks {
			mark := s.Marks[i]
			c = merge(c, record.Change{Rules: mark.Rules, Reason: mark.Reason, Said: mark.Said, PublishedType: edit.Old == nil && mark.PublishedType})
		}
		// The gate names each finding that could call for a change, and some of them may be left, or fixed by a proved part.
		answered := fixedAt(fixed, change)
		if own := lists.Filter(c.Rules, func(rule string) bool { return slices.Contains(answered, rule) }); len(own) > 0 {
			c.Rules = own
		}
		if at, known := byMark[marks[0]]; known && list[at].Evidence == c.Evidence {
			list[at] = merge(list[at], c)
		} else {
			byMark[marks[0]], list = len(list), append(list, c)
		}
	}
	return list
}

func merge(a, b record.Change) record.Change {
	a.Rules = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Rules, b.Rules))))
	a.Places = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(a.Places, b.Places)), func(x, y record.Lines) int { return x.First - y.First }))
	a.Reason, a.Said, a.PublishedType = cmp.Or(a.Reason, b.Reason), cmp.Or(a.Said, b.Said), a.PublishedType || b.PublishedType
	return a
}

// placesOf narrows the parts of a change, which may be whole functions, to the lines that differ.
func placesOf(change syntax.Change, changed []diff.Hunk) (places []record.Lines) {
	for _, part := range change.Parts {
		whole, known := record.Lines(part.NewLines), len(places)
		for _, h := range changed {
			lines := newLines(h)
			if !isEmpty(lines) {
				lines = record.Lines{First: max(lines.First, whole.First), Last: min(lines.Last, whole.Last)}
			}
			if !isEmpty(whole) && touches(whole, newLines(h)) {
				places = append(places, lines)
			}
		}
		if len(places) == known {
			places = append(places, whole)
		}
	}
	return slices.Compact(places)
}

// fixedAt returns the rules of the fixed findings that start in the old lines of a change, or else of those that span them.
func fixedAt(fixed []findings.Finding, change syntax.Change) (rules []string) {
	for _, spanning := range []bool{false, true} {
		for _, f := range fixed {
			at := record.Lines{First: f.Line, Last: f.Line}
			if spanning {
				at.Last = max(f.Line, f.EndLine)
			}
			if slices.ContainsFunc(change.Parts, func(p syntax.Part) bool {
				return (spanning || !isEmpty(record.Lines(p.OldLines))) && touches(record.Lines(p.OldLines), at)
			}) {
				rules = append(rules, f.Rule)
			}
		}
		if rules != nil {
			break
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(rules)))
}
