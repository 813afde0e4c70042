package supervisor

import (
	"bytes"
	"context"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/output"
	"lintburn/supervisor/source"
)

// shrink lowers the baseline to what is left in the files that the run has changed. It writes
// through the journal, so that undo takes it back with them.
func (r *run) shrink(ctx context.Context) error {
	if r.debt == nil {
		return nil
	}
	committing := r.commitsBaseline(ctx)
	before, after := map[string][]byte{}, map[string]findings.Version{}
	for _, f := range r.chosen {
		// A commit that lowered the baseline without holding the fix would fail `check`.
		staysBehind := committing && (r.committer.dirty[f.path] || f.meddled)
		if f.changed() && !staysBehind && source.Holds(r.Project.Abs(f.path), f.landed.Text) {
			before[f.path], after[f.path] = f.original, f.landed
		}
	}
	if len(after) == 0 {
		return nil
	}
	next := r.debt.Shrink(ctx, baseline.Look{Linted: r.survey.Result, Options: r.Options}, before, after)
	if bytes.Equal(next.Text(), r.debt.Text()) {
		return nil
	}
	if _, err := source.Open(r.Project.Abs(baseline.Name)); err != nil {
		r.leaveBaseline(err.Error())
		return nil
	}
	lost, err := r.gate.journal.Put([]journal.Edit{{Path: baseline.Name, Old: r.debt.Text(), New: next.Text()}})
	if err == nil && !lost[baseline.Name] {
		lost, err = r.gate.journal.Keep(baseline.Name)
	}
	switch {
	case err != nil:
		return err
	case lost[baseline.Name]:
		r.leaveBaseline("it was changed during the run")
		return nil
	}
	had, _ := r.debt.Size()
	has, _ := next.Size()
	if has < had {
		r.view.Say(r.view.Colors.Bold("baseline:"), "down from "+output.Number(had)+" to "+output.Count(has, "finding"))
	}
	r.debt, r.shrunk = next, r.shrunk || committing
	return nil
}

func (r *run) leaveBaseline(why string) {
	r.debt = nil
	r.note("%s was not shrunk, since %s; run `lintburn baseline`", baseline.Name, why)
}

// commitsBaseline reports whether the run commits, and the baseline is tracked and holds no work of the user's.
func (r *run) commitsBaseline(ctx context.Context) bool {
	if r.committer == nil || r.committer.dirty[baseline.Name] {
		return false
	}
	_, err := r.Project.Git(context.WithoutCancel(ctx), nil, "ls-files", "--error-unmatch", "--", baseline.Name)
	return err == nil
}

// withBaseline adds the baseline to the paths of a commit, if it has shrunk for them.
func (r *run) withBaseline(paths []string) []string {
	if r.shrunk && source.Holds(r.Project.Abs(baseline.Name), r.debt.Text()) {
		return append(paths, baseline.Name)
	}
	return paths
}
