package review

import (
	"cmp"
	"context"
	"slices"

	"lintburn/supervisor/facts"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
)

// autofix takes the linter's safe fixes and the formatter's layout through the gate, as `fix` does,
// but with no checks. Its policy is the default one, whatever lintburn.toml allows `fix`.
func (r *review) autofix(ctx context.Context, files []*file) error {
	if r.event.Moment != hooks.After {
		return nil
	}
	files = lists.Filter(files, func(f *file) bool {
		return f.mayRewrite() && !slices.ContainsFunc(f.Findings, findings.Finding.IsLintFailure) && (f.needsFormat || slices.ContainsFunc(f.Findings, r.wants(f)))
	})
	if len(files) == 0 || r.runAtWork() {
		return nil
	}
	if err := r.rate(ctx, files); err != nil {
		return err
	}
	g := &gate.Gate{Policy: gate.Policy{Declared: r.options.DeclaredNames()}, Checks: &checks.Suite{}, Publish: r.publish}
	files = lists.Filter(files, func(f *file) bool { return g.HasWork(r.candidate(f)) })
	if len(files) == 0 {
		return nil
	}
	all, err := r.project.Files(ctx)
	if err != nil {
		return err
	}
	m, err := r.openMirror(ctx, paths(files))
	if err != nil {
		return err
	}
	g.Mirror, g.Facts = m, facts.New(r.project.Root, all, facts.Options{Hook: true})
	results, err := g.Autofix(ctx, lists.Map(files, r.candidate))
	_ = m.Close() // the next hook clears it

	for i, f := range files {
		if last := results[i].Rounds[len(results[i].Rounds)-1]; last.Outcome == record.Landed {
			f.Version, f.rewritten = last.Version, true
		}
	}
	return cmp.Or(err, r.findNew(ctx, lists.Filter(files, func(f *file) bool { return f.rewritten })))
}

// rate finds out which findings the linter can fix, in the files where that matters.
func (r *review) rate(ctx context.Context, files []*file) error {
	unrated := linters.Result{}
	for _, f := range files {
		if slices.ContainsFunc(f.Findings, r.wants(f)) {
			unrated[f.path] = f.Findings
		}
	}
	if len(unrated) == 0 {
		return nil
	}
	return r.tools.Rate(ctx, unrated)
}

func (r *review) candidate(f *file) gate.Candidate {
	c := gate.Candidate{Path: f.path, Base: f.Version, Wants: r.wants(f), OnlyAutofixes: true, Layout: gate.KeepFormatted}
	switch {
	case f.keepLayout, r.failure != nil: // With a formatter that has just failed, the fixes are still worth having.
		c.Layout = gate.LeaveLayout
	case f.needsFormat:
		c.Layout = gate.Reformat
	}
	return c
}

// wants picks the rules that have new findings in the file, and those that its fixes bring up. No
// type check runs here, so a rule with old findings alone is left for `fix`. So is one with any old
// finding in a file that keeps its layout, since a linter fixes a rule all through the file.
func (r *review) wants(f *file) func(findings.Finding) bool {
	added, present := findings.ByRule(f.newFindings), findings.ByRule(f.Findings)
	return func(x findings.Finding) bool {
		return r.counts(x) && (added[x.Rule] == present[x.Rule] || added[x.Rule] > 0 && !f.keepLayout)
	}
}

// publish changes nothing if a run has started meanwhile.
func (r *review) publish(edits []source.Edit) (map[string]bool, error) {
	unlock, free := journal.Share(r.project.Root)
	defer unlock()
	if !free {
		return nil, nil
	}
	return mirror.NewPublisher(r.project.Root, r.store.RunsDir()).Publish(edits)
}
