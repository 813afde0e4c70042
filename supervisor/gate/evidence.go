package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/gate/guards"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// Facts is what a proof may know about the project. It is used from many goroutines.
type Facts interface {
	changes.PythonFacts
	// Of returns what holds for each of some versions of a script.
	Of(file string, versions ...*syntax.File) prove.Facts
	Exists(file, specifier string) bool
	// Changed says that files have new bytes.
	Changed(files ...string)
}

// step describes one step of a trial, from one text to the next. A tool that the user has declared was asked for.
func (g *Gate) step(t *trial, before findings.Version, after []byte, tool string) changes.Candidate {
	c := changes.Candidate{Path: t.path, Before: before.Text, After: after, Findings: before.Findings, Python: g.Facts,
		Facts:    func(before, after *syntax.File) prove.Facts { return g.Facts.Of(t.path, before, after) },
		Resolves: func(specifier string) bool { return g.Facts.Exists(t.path, specifier) }}
	switch {
	case g.Require == record.Proved, g.Require == record.Tested:
		c.Unproved, c.Vouch = changes.OnlyVouched, t.vouch(before.Text)
	case g.Require == record.Review, g.Unsafe, slices.Contains(g.Declared, tool):
		c.Unproved = changes.Release
	case g.Checked:
		c.Vouch = t.vouch(before.Text)
	}
	return c
}

// filterEdit drops those of an agent's changes that something speaks against. If it drops all, the trial is refused.
func (g *Gate) filterEdit(t *trial) {
	if !t.candidate.ByAgent || t.Outcome != record.Undecided {
		return
	}
	c := g.step(t, t.base, t.Text, "")
	c.Findings = lists.Filter(c.Findings, func(f findings.Finding) bool { return !f.Undone }) // they call for nothing
	c.MayReformat, c.MayLose = slices.Contains(g.GuardsOff, guards.Reformat), slices.Contains(g.GuardsOff, guards.Gutting)
	result := changes.FromAgent(c)
	for _, change := range result.Dropped {
		t.Dropped = append(t.Dropped, describe(change))
	}
	if len(result.Kept) == 0 && len(result.Dropped) > 0 {
		t.decide(record.Refused, t.Dropped[0].WhyDropped())
		return
	}
	t.Text = append([]byte{}, result.Text...)
	t.keep(t.base.Text, result)
}

// filterFixes takes in what a pass of the linter has made of a file, without the fixes that are held.
func (g *Gate) filterFixes(t *trial, fixed []byte) []byte {
	c := g.step(t, t.Version, fixed, t.last.linter)
	if t.last.fixer == findings.Suggestions {
		c.Findings, c.Unproved = t.wanted, changes.Hold
	} else {
		c.Findings = lists.Filter(c.Findings, func(f findings.Finding) bool { return f.Fix != findings.NoFix })
	}
	result := changes.FromAutofix(c)
	t.keep(t.Text, result)
	t.endLinterPass(result)
	return result.Text
}

// filterLayout takes in what the formatter has made of a file, without a reordering that can matter.
func (g *Gate) filterLayout(t *trial, formatted []byte) []byte {
	result := changes.FromFormatter(g.step(t, findings.Version{Text: t.Text}, formatted, g.Mirror.Formatter(t.path)))
	t.keep(t.Text, result)
	if len(result.Dropped) > 0 {
		t.HeldLayout = result.Dropped[0].Reason
	}
	return result.Text
}

// keep adds the evidence of changes that stay.
func (t *trial) keep(before []byte, result changes.Result) {
	made := &step{before, result.Text, identifier(before, t.base.Text)}
	for _, change := range result.Kept {
		t.Evidence = record.Weakest(t.Evidence, change.Evidence)
		if change.Evidence != record.Proved {
			t.Unproved, t.unproved = append(t.Unproved, describe(change)), append(t.unproved, unprovedChange{Change: change, step: made})
		}
		for _, f := range change.ProvedFixes {
			t.provedFixes[f.Rule]++
		}
	}
}

// cleared shares out the findings that a trial has cleared by their evidence. One counts as proved
// only if a proved change or part of one answers it, or all changes are proved.
func (t *trial) cleared(fixed []findings.Finding, gain int) record.ByEvidence {
	if len(t.Unproved) == 0 {
		return record.ByEvidence{Proved: gain}
	}
	proved := 0
	for rule, count := range findings.ByRule(fixed) {
		proved += min(count, t.provedFixes[rule])
	}
	proved = min(proved, gain)
	return record.ByEvidence{Proved: proved, Review: gain - proved}
}

func describe(change changes.Change) record.Change {
	return record.Change{Line: max(change.Old[0].First, 1), Rules: slices.Sorted(maps.Keys(findings.ByRule(change.Findings))), Reason: change.Reason,
		Evidence: change.Evidence, PublishedType: change.PublishedType}
}

// undoneByAutofix says which of the linter's own fixes have brought back findings that an agent had cleared, or "".
func (t *trial) undoneByAutofix() string {
	var back []string
	base := findings.ByRule(t.base.Findings)
	for rule, count := range findings.ByRule(t.Findings) {
		if t.asEdited != nil && t.asEdited[rule] < min(count, base[rule]) {
			back = append(back, rule)
		}
	}
	if len(back) == 0 || len(t.autofixed) == 0 {
		return ""
	}
	slices.Sort(back)
	fixers := strings.Join(slices.Sorted(maps.Keys(t.autofixed)), ", ")
	return fmt.Sprintf("The linter's own fix of %s undid the edit for %s; write it in a way that both rules accept.", fixers, strings.Join(back, ", "))
}
