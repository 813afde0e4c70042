package gate

import (
	"bytes"
	"context"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// maxTrims is how often changes are taken out of one edit: for new findings, for type errors, for a command.
const maxTrims = 3

// JudgeInParts is Judge, and then lands what it can of each agent's edit that has brought in a finding
// or broken a check: it takes out the changes to blame, and judges the rest anew.
func (g *Gate) JudgeInParts(ctx context.Context, candidates []Candidate) ([]Verdict, error) {
	verdicts, err := g.Judge(ctx, candidates)
	var open []*remainder
	for i, c := range candidates {
		if c.ByAgent {
			open = append(open, &remainder{index: i, candidate: c, verdict: verdicts[i]})
		}
	}
	for trims := 0; trims < maxTrims && err == nil && !g.outOfTime(); trims++ {
		var trimmed []*remainder
		var batch []Candidate
		for _, r := range open {
			isLeft, err := g.trim(ctx, r)
			if err != nil {
				return verdicts, err
			} else if isLeft {
				trimmed, batch = append(trimmed, r), append(batch, r.candidate)
			}
		}
		open = trimmed
		if len(open) == 0 {
			break
		}
		var again []Verdict
		again, err = g.Judge(ctx, batch)
		for i, r := range open {
			r.verdict = again[i]
			if r.verdict.Outcome == record.Landed {
				whole := verdicts[r.index]
				verdicts[r.index] = r.verdict
				verdicts[r.index].Whole, verdicts[r.index].Dropped = &whole, slices.Concat(r.dropped, r.verdict.Dropped)
			}
		}
	}
	g.status("", 0)
	return verdicts, err
}

// remainder is what is left of an edit, with the last verdict on it.
type remainder struct {
	index     int
	candidate Candidate
	verdict   Verdict
	dropped   []record.Change
}

// trim takes the changes to blame out of a failed edit, and reports whether any others are left.
func (g *Gate) trim(ctx context.Context, r *remainder) (bool, error) {
	v, c := r.verdict, r.candidate
	errors, reason := v.Introduced, "it brings in a new finding"
	if v.Outcome == record.CheckFailed {
		errors, reason = v.Failure.Errors, "it breaks "+v.Failure.Check
	} else if v.Outcome != record.Introduced {
		return false, nil
	}
	edit := syntax.Split(c.Path, c.Base.Text, v.Text)
	groups := changes.Groups(c.Path, edit)
	blamed := blame(edit, groups, lists.Filter(errors, func(f findings.Finding) bool { return f.File == c.Path }), v.Unproved)
	if blamed == nil {
		var err error
		if blamed, err = g.search(ctx, r, edit, groups); err != nil {
			return false, err
		}
	}
	keep := edit.Without(blamed...)
	rest := edit.Apply(keep)
	if blamed == nil || bytes.Equal(rest, c.Base.Text) {
		return false, nil
	}
	if v.Withheld.Text != nil { // they are withheld anew, from what lands
		rest = changes.Rebase(c.Path, v.Text, v.Withheld.Text, rest)
	}
	r.candidate.Edited, r.dropped = rest, append(r.dropped, v.Dropped...)
	for i, change := range edit.Changes {
		if keep[i] {
			continue
		}
		dropped := record.Change{Line: max(change.Parts[0].OldLines.First, 1), Reason: reason}
		if !slices.Contains(blamed, i) {
			dropped.Reason = "it goes with a change that is dropped"
		}
		r.dropped = append(r.dropped, dropped)
	}
	return true, nil
}

// blame returns the changes at some errors, or else at the declarations that an error's line names, and
// the others in their functions that are not proved.
func blame(edit *syntax.Edit, groups [][]int, errors []findings.Finding, unproved []record.Change) (blamed []int) {
	culprits, _ := culpritsOf(errors, edit, anyChange)
	hasError := func(i int) bool { return slices.Contains(culprits, i) }
	isUnproved := func(i int) bool {
		return slices.ContainsFunc(edit.Changes[i].Parts, func(p syntax.Part) bool {
			return slices.ContainsFunc(unproved, func(c record.Change) bool {
				return c.Line == p.OldLines.First || slices.ContainsFunc(c.Places, func(at record.Lines) bool {
					return at.First <= p.NewLines.Last && p.NewLines.First <= at.Last
				})
			})
		})
	}
	for _, group := range groups {
		if slices.ContainsFunc(group, hasError) {
			blamed = append(blamed, lists.Filter(group, func(i int) bool { return hasError(i) || isUnproved(i) })...)
		}
	}
	return blamed
}

// How many tries one search may take. A command may run for minutes.
const (
	maxQuickTries   = 12
	maxCommandTries = 6
)

// search finds by halving the changes that an edit fails for. What is in doubt when the tries are used up is blamed too.
func (g *Gate) search(ctx context.Context, r *remainder, edit *syntax.Edit, groups [][]int) (blamed []int, err error) {
	tries := maxQuickTries
	if failure := r.verdict.Failure; failure != nil && failure.TimedOut {
		return nil, nil
	} else if failure != nil && failure.Errors == nil {
		tries = maxCommandTries
	}
	// A helper is not tried alone: it comes with the first change that needs it.
	groups = lists.Filter(groups, func(group []int) bool { return edit.Changes[group[0]].Purpose != syntax.Helper })
	var sound []int
	// halve takes groups that fail on top of the sound ones.
	var halve func(groups [][]int)
	admit := func(groups [][]int) (passes bool) {
		if tries--; tries >= 0 && err == nil && !g.outOfTime() {
			passes, err = g.passes(ctx, r, edit.Apply(edit.With(slices.Concat(sound, slices.Concat(groups...))...)))
		}
		if passes {
			sound = append(sound, slices.Concat(groups...)...)
		}
		return passes
	}
	halve = func(groups [][]int) {
		if len(groups) <= 1 {
			blamed = append(blamed, slices.Concat(groups...)...)
			return
		}
		first, second := groups[:len(groups)/2], groups[len(groups)/2:]
		switch {
		case admit(first):
			halve(second)
		case admit(second):
			halve(first)
		default:
			halve(first)
			halve(second)
		}
	}
	halve(groups)
	return blamed, err
}

// passes puts a text through the one test that an edit has failed.
func (g *Gate) passes(ctx context.Context, r *remainder, text []byte) (bool, error) {
	path := r.candidate.Path
	g.status("looking for the change at fault in", 1)
	if err := g.Mirror.Stage(ctx, map[string][]byte{path: text}); err != nil {
		return false, err
	}
	if r.verdict.Outcome == record.CheckFailed {
		failure, err := g.Checks.Try(ctx, []string{path})
		return failure == nil && err == nil, err
	}
	result, err := g.Mirror.Lint(ctx, []string{path})
	failedFor := findings.ByRule(r.verdict.Introduced)
	introduced := findings.Compare(r.candidate.Base, findings.Version{Text: text, Findings: result[path]}).Introduced
	return err == nil && !slices.ContainsFunc(introduced, func(f findings.Finding) bool { return failedFor[f.Rule] > 0 || f.IsLintFailure() }), err
}
