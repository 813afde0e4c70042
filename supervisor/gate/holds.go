package gate

import (
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/lists"
)

// endPass marks those of a pass's findings that its fixer need not try again, and gives others their holds.
func (t *trial) endPass(done func(findings.Finding) bool, holds map[findings.Site]*findings.Hold) {
	tried := findings.Sites(lists.Filter(t.wanted, done))
	t.Findings, t.wanted = slices.Clone(t.Findings), nil // they may be the base's
	for i, f := range t.Findings {
		if hold := holds[f.Site()]; hold != nil && t.last.fixer == findings.Autofixes {
			t.Findings[i].Hold = hold
		} else if hold != nil || tried[f.Site()] {
			t.Findings[i].Tried |= t.last.fixer
		}
	}
}

// endLinterPass ends a pass in which the linter has made these changes.
func (t *trial) endLinterPass(result changes.Result) {
	touched := map[findings.Site]bool{}
	for _, change := range slices.Concat(result.Kept, result.Dropped) {
		for _, f := range change.Findings {
			touched[f.Site()] = true
			if change.Evidence != "" {
				t.autofixed[f.Rule] = true
			}
		}
	}
	holds := t.blameFixes(result.Dropped)
	t.endPass(func(f findings.Finding) bool {
		// A fix that overlaps another waits for the next pass, and may be far from its finding.
		mayWait := len(result.Kept) > 0 && f.Fix == findings.SafeFix
		return !touched[f.Site()] && !mayWait && !t.held[f.Rule]
	}, holds)
}

// blameFixes returns a hold for each finding whose fix was dropped. Where one change has the fixes of several
// rules, it blames those that are least likely to be sound, and the others get the next pass to themselves.
func (t *trial) blameFixes(dropped []changes.Change) map[findings.Site]*findings.Hold {
	tried, heldAlone := findings.ByRule(t.wanted), map[string]bool{}
	causes := make([][]findings.Finding, len(dropped))
	for i, change := range dropped {
		causes[i] = lists.Filter(change.Findings, func(f findings.Finding) bool { return tried[f.Rule] > 0 })
		if len(findings.ByRule(causes[i])) == 1 {
			heldAlone[causes[i][0].Rule] = true
		}
	}
	doubt := func(f findings.Finding) int {
		return slices.Index([]bool{t.autofixed[f.Rule] && !heldAlone[f.Rule], !heldAlone[f.Rule] && f.Fix == findings.SafeFix, !heldAlone[f.Rule], true}, true)
	}
	holds := map[findings.Site]*findings.Hold{}
	for i, change := range dropped {
		if len(causes[i]) == 0 {
			continue
		}
		hold := &findings.Hold{Reason: change.Reason, Suggestion: strings.Join(change.Suggestion, "\n…\n")}
		rule := slices.MaxFunc(causes[i], func(a, b findings.Finding) int { return doubt(a) - doubt(b) }).Rule
		for _, f := range causes[i] {
			if f.Rule != rule && !heldAlone[f.Rule] {
				continue
			}
			t.held[f.Rule] = true
			// A rule that fixes only some of its findings may just have one on the same line.
			if heldAlone[f.Rule] || f.Fix == findings.SafeFix || t.autofixed[f.Rule] || t.last.fixer == findings.Suggestions {
				holds[f.Site()] = hold
			}
		}
	}
	return holds
}
