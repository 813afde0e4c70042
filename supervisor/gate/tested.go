package gate

import (
	"context"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/probe"
	"lintburn/supervisor/record"
)

// testAndLand finds out which unproved changes the user's commands run, takes out those whose evidence
// is then too weak, and lands the rest. As a rule that is one run with probes and one without. Only the
// second decides.
func (g *Gate) testAndLand(ctx context.Context, batch []*trial) error {
	probed := g.pending(batch)
	failure, err := g.test(ctx, probed)
	// A culprit fails the probed run too, and must not cost the others their place or their label.
	if failure != nil && slices.ContainsFunc(probed, (*trial).hasVouched) {
		failure, err = nil, g.rehearseAndTest(ctx, probed, failure)
	}
	if err != nil {
		return err
	}
	if err := g.withholdWeak(ctx, batch); err != nil {
		return err
	}
	if err := (&bisection{Gate: g}).land(ctx, batch); err != nil || failure == nil {
		return err
	}
	return g.testWithoutCulprits(ctx, probed, failure)
}

// testAndWithhold is the first half of testAndLand, for trials that are to land later.
func (g *Gate) testAndWithhold(ctx context.Context, batch []*trial) error {
	probed := g.pending(batch)
	failure, err := g.test(ctx, probed)
	if failure != nil {
		err = g.rehearseAndTest(ctx, probed, failure)
	}
	if err != nil {
		return err
	}
	return g.withholdWeak(ctx, batch)
}

// rehearseAndTest turns down the culprits of a group whose probed run has failed, and tests the others.
func (g *Gate) rehearseAndTest(ctx context.Context, group []*trial, failure *checks.Failure) error {
	if err := g.rehearse(ctx, group); err != nil {
		return err
	}
	return g.testWithoutCulprits(ctx, group, failure)
}

// testWithoutCulprits tests what is left of a group whose probed run has failed. If all is left, the probes
// were at fault, and the files that the failure names go without.
func (g *Gate) testWithoutCulprits(ctx context.Context, group []*trial, failure *checks.Failure) error {
	rest := lists.Filter(group, func(t *trial) bool { return t.Outcome == record.Undecided || t.Outcome == record.Landed })
	isWorthARun := len(rest) < len(group)
	if !isWorthARun {
		g.noteFailedProbes(failure)
		for _, t := range rest {
			t.unprobed = t.probes.HasSites() && failure.Names(t.path)
			isWorthARun = isWorthARun || t.unprobed
		}
	}
	if !isWorthARun || len(rest) == 0 || g.outOfTime() {
		return nil
	}
	failure, err := g.test(ctx, rest)
	g.noteFailedProbes(failure)
	return err
}

func (g *Gate) noteFailedProbes(failure *checks.Failure) {
	if failure != nil && g.Note != nil {
		g.Note("the check " + failure.Check + " fails with probes in the code and passes without, so some changes could not be labelled tested")
	}
}

// test runs the commands with a probe at each unproved change of a group, and labels those that a passing run executes.
func (g *Gate) test(ctx context.Context, group []*trial) (*checks.Failure, error) {
	if !g.Checked || g.Require == record.Proved {
		return nil, nil
	}
	lists.EachParallel(group, (*trial).planProbes)
	var files []*probe.File
	for _, t := range group {
		files = append(files, t.probes)
	}
	if !slices.ContainsFunc(files, (*probe.File).HasSites) {
		return nil, nil
	}
	g.status("probing", len(group))
	failure, err := g.Checks.Probe(ctx, files)
	for _, t := range group {
		t.probesFailed = failure != nil
		if failure == nil && err == nil {
			t.label(t.probes.Ran)
		}
	}
	return failure, err
}

func (t *trial) planProbes() {
	all := make([]probe.Change, len(t.unproved))
	for i, change := range t.unproved {
		if t.unprobed {
			break
		}
		all[i] = probe.Change{Before: change.step.before, After: change.step.after}
		for n, place := range change.Places {
			all[i].Places = append(all[i].Places, probe.Place{Old: place.Old, New: place.New, Now: change.now[n]})
		}
	}
	t.probes = probe.Plan(t.path, t.Text, all)
	t.probes.Formatted = t.Formatted
}

// reached reports whether the last probed run got to any of the trial's unproved code.
func (t *trial) reached() bool { return t.probes != nil && t.probes.Reached() }

// label marks as tested the unproved changes that have run, by index.
func (t *trial) label(ran func(change int) bool) {
	if len(t.Unproved) == 0 {
		return
	}
	t.Evidence = record.Tested
	for i := range t.Unproved {
		t.Unproved[i].Evidence = record.Review
		if ran(i) {
			t.Unproved[i].Evidence = record.Tested
		}
		t.Evidence = record.Weakest(t.Evidence, t.Unproved[i].Evidence)
	}
	unproved := t.Cleared.Tested + t.Cleared.Review
	t.Cleared.Tested = unproved
	if t.Evidence != record.Tested {
		t.Cleared.Tested = min(unproved, t.testedFixes())
	}
	t.Cleared.Review = unproved - t.Cleared.Tested
}

// testedFixes counts the cleared findings that a tested change answers, and no proved part nor a change for review.
func (t *trial) testedFixes() (count int) {
	type answered struct {
		*step
		findings.Site
	}
	untested, tested := map[answered]bool{}, map[answered]bool{}
	mark := func(set map[answered]bool, s *step, list []findings.Finding) {
		for _, f := range list {
			set[answered{s, f.Site()}] = true
		}
	}
	for i, change := range t.unproved {
		if mark(untested, change.step, change.ProvedFixes); t.Unproved[i].Evidence == record.Tested {
			mark(tested, change.step, change.Findings)
		} else {
			mark(untested, change.step, change.Findings)
		}
	}
	fixed := findings.ByRule(t.Comparison.Fixed)
	for f := range tested {
		if !untested[f] && fixed[f.Rule] > t.provedFixes[f.Rule] {
			fixed[f.Rule]--
			count++
		}
	}
	return count
}
