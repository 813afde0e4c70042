package runreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// topic is one kind of change that a person should read.
type topic struct {
	Name, Title, Why string
	Changes          int
	Passages         []passage
}

// passage is some changes of one file that share their lines.
type passage struct {
	Path    string
	Changes []change
	lines   diff.Patch
}

// change is an unproved change, as it is printed.
type change struct {
	record.Change
	Position string
	Quote    string // the agent's words, unless the change before has the same
}

// toRead sorts the unproved changes into topics, the most pressing first, and leaves out empty ones.
func toRead(run *record.Run) []topic {
	topics := []topic{
		{Name: "published", Title: "Changed published types", Why: "Other packages can see these types, and their code may stop compiling."},
		{Name: "review", Title: "To review", Why: "Not proved, and no check is known to have run them."},
		{Name: "tested", Title: "Tested", Why: "Not proved, but a passing check ran them."},
	}
	for _, f := range byInterest(run.Files) {
		var published, review, tested []record.Change
		for _, c := range f.Unproved {
			switch {
			case c.PublishedType:
				published = append(published, c)
			case c.Evidence == record.Tested:
				tested = append(tested, c)
			default:
				review = append(review, c)
			}
		}
		for i, changes := range [][]record.Change{published, review, tested} {
			if len(changes) > 0 {
				topics[i].Changes += len(changes)
				topics[i].Passages = append(topics[i].Passages, passagesOf(f, changes)...)
			}
		}
	}
	return slices.DeleteFunc(topics, func(t topic) bool { return t.Changes == 0 })
}

func firstLine(c record.Change) int {
	if len(c.Places) == 0 {
		return c.Line
	}
	return max(c.Places[0].First, 1)
}

// passagesOf gives each change its lines. Changes that touch one run of lines share a passage.
func passagesOf(f record.File, changes []record.Change) []passage {
	slices.SortStableFunc(changes, func(a, b record.Change) int { return firstLine(a) - firstLine(b) })
	patch := diff.Parse(f.Diff)
	runs := changedRuns(patch)
	var passages []passage
	var taken [][]span // by each passage
	said := ""
	for _, c := range changes {
		own := runsAt(patch, runs, c)
		at := len(passages) - 1
		if at < 0 || !slices.ContainsFunc(own, func(s span) bool { return slices.Contains(taken[at], s) }) {
			passages, taken, at = append(passages, passage{Path: f.Path}), append(taken, nil), at+1
		}
		shown := change{Change: c, Position: fmt.Sprintf("%s:%d", f.Path, firstLine(c))}
		if c.Said != said {
			shown.Quote, said = strings.TrimSpace(c.Said), c.Said
		}
		passages[at].Changes, taken[at] = append(passages[at].Changes, shown), append(taken[at], own...)
	}
	for i := range passages {
		passages[i].lines = excerpt(patch, taken[i])
	}
	return passages
}

// span is some lines of a patch, by index.
type span struct{ start, end int }

func changedRuns(patch diff.Patch) (runs []span) {
	for i, line := range patch {
		if last := len(runs) - 1; line.Changed() && last >= 0 && runs[last].end == i {
			runs[last].end++
		} else if line.Changed() {
			runs = append(runs, span{i, i + 1})
		}
	}
	return runs
}

// runsAt returns the runs of changed lines that touch a change's places. A run is shown whole, since
// nothing says which of its removed lines were whose.
func runsAt(patch diff.Patch, runs []span, c record.Change) (touched []span) {
	for _, run := range runs {
		first, last := patch[run.start].New, patch[run.end-1].New
		removal := patch[run.end-1].Mark == '-'
		if slices.ContainsFunc(c.Places, func(p record.Lines) bool {
			switch {
			case removal: // they stood before the line first
				return p.First <= first && first <= p.Last+1
			case p.Last < p.First:
				return first <= p.First && p.Last <= last
			}
			return first <= p.Last && p.First <= last
		}) {
			touched = append(touched, run)
		}
	}
	return touched
}

// excerpt is some runs of a patch with the unchanged lines around them, and a hunk's mark at each gap.
func excerpt(patch diff.Patch, runs []span) (lines diff.Patch) {
	slices.SortFunc(runs, func(a, b span) int { return a.start - b.start })
	done := 0
	for _, run := range slices.Compact(runs) {
		for run.start > done && patch[run.start-1].Mark == ' ' {
			run.start--
		}
		for run.end < len(patch) && patch[run.end].Mark == ' ' {
			run.end++
		}
		if run.start > done || lines == nil {
			lines = append(lines, diff.PatchLine{Mark: '@', New: patch[run.start].New})
		}
		lines, done = append(lines, patch[run.start:run.end]...), run.end
	}
	return lines
}

// Cause names the first of the rules that called for the change.
func (c change) Cause() string {
	if more := len(c.Rules) - listedInEntry; more > 1 {
		return strings.Join(c.Rules[:listedInEntry], ", ") + " and " + output.Number(more) + " more"
	}
	return cmp.Or(strings.Join(c.Rules, ", "), "no rule")
}

// provedByRule lists the rules that have proved fixes, those with most first.
func provedByRule(run *record.Run) []record.Rule {
	rules := lists.Filter(run.Rules, func(r record.Rule) bool { return r.Proved > 0 })
	slices.SortFunc(rules, func(a, b record.Rule) int { return cmp.Or(b.Proved-a.Proved, cmp.Compare(a.Rule, b.Rule)) })
	return rules
}

const provedWhy = "Old and new code do the same. Nobody needs to read these."

// level is the changed lines that have one evidence.
type level struct {
	Evidence record.Evidence
	Label    string
	Lines    int
	Share    string
}

// levels shares out the changed lines, or is nil if the record does not count them.
func levels(s record.Summary) []level {
	all := s.Lines.Proved + s.Lines.Tested + s.Lines.Review
	if all <= 0 {
		return nil
	}
	return []level{
		{record.Proved, "proved", s.Lines.Proved, share(s.Lines.Proved, all)},
		{record.Tested, "tested", s.Lines.Tested, share(s.Lines.Tested, all)},
		{record.Review, "to review", s.Lines.Review, share(s.Lines.Review, all)},
	}
}

// share rounds neither to none nor to all.
func share(part, whole int) string {
	switch rounded := (200*part + whole) / (2 * whole); {
	case rounded == 0 && part > 0:
		return "under 1%"
	case rounded == 100 && part < whole:
		return "over 99%"
	default:
		return fmt.Sprintf("%d%%", rounded)
	}
}

// linesByLevel is the levels in a sentence, or "".
func linesByLevel(s record.Summary) string {
	var parts []string
	all := 0
	for _, l := range levels(s) {
		parts, all = append(parts, fmt.Sprintf("%s %s (%s)", output.Number(l.Lines), l.Label, l.Share)), all+l.Lines
	}
	if all == 0 {
		return ""
	}
	return "Of " + output.Count(all, "changed line") + ": " + joined(parts...)
}

// withoutEvidence warns of changed files that have no evidence, as in a record of 0.1.0, or is "".
func withoutEvidence(run *record.Run) string {
	files := 0
	for _, f := range run.Files {
		if f.Diff != "" && f.Evidence == "" {
			files++
		}
	}
	if files == 0 {
		return ""
	}
	return "The record has no evidence for " + output.Count(files, "changed file") + ": read every change there"
}
