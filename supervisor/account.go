package supervisor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/source"
)

// lastLook gives the linter the last word. Each file's findings are those of its landed text, so
// only files that may differ from that are linted again: those that someone else has changed, and
// those whose findings can depend on other files.
func (r *run) lastLook(ctx context.Context) error {
	r.view.Doing("linting what is left")
	if err := r.configs.Verify(r.survey.Files); err != nil {
		return err
	}
	dependent := map[string]bool{}
	if slices.ContainsFunc(r.chosen, (*file).changed) {
		for _, batch := range linters.Batches(r.survey.Files, r.tools.LintersOf) {
			if batch.CrossFile(ctx) {
				for _, path := range batch.Files {
					dependent[path] = true
				}
			}
		}
		for _, f := range r.files {
			dependent[f.path] = dependent[f.path] || slices.ContainsFunc(f.landed.Findings, rules.SpansFiles)
		}
	}
	stale := slices.DeleteFunc(slices.Clone(r.files), func(f *file) bool {
		if f.chosen && !dependent[f.path] {
			return source.Holds(r.Project.Abs(f.path), f.landed.Text)
		}
		return !dependent[f.path] && (f.path == "" || !r.touchedSinceStart(f.path))
	})
	result, err := r.tools.Lint(ctx, slices.DeleteFunc(pathsOf(stale), func(path string) bool { return path == "" }))
	if err != nil {
		return err
	}
	r.locked(func() {
		for _, f := range stale {
			f.landed.Findings = result[f.path]
		}
	})
	return nil
}

// saveEvery is how much of a killed run's record can be missing.
const saveEvery = 30 * time.Second

// keepSaving writes the record now and then, so that a killed run has one too.
func (r *run) keepSaving() (stop func()) {
	quit := make(chan struct{})
	go func() {
		for wait := time.Second; ; wait = saveEvery {
			select {
			case <-time.After(wait):
				_ = r.store.Save(r.account(), nil) // the last save reports what is wrong
			case <-quit:
				return
			}
		}
	}()
	return func() { quit <- struct{}{} }
}

// finish writes the record of a run that has ended with err.
func (r *run) finish(ctx context.Context, err error) (*record.Run, error) {
	if r.committer != nil {
		err = errors.Join(err, r.committer.err)
	}
	run := r.account()
	switch _, budget := r.pace.spent(); {
	case ctx.Err() != nil:
		run.Ended, run.Why = record.Interrupted, context.Cause(ctx).Error()
	case err != nil:
		run.Ended, run.Why = record.Failed, err.Error()
	case budget != "":
		run.Ended, run.Why = record.OutOfBudget, budget+" is spent"
	default:
		run.Ended = record.Finished
	}
	run.Next = r.nextSteps(run)
	stuck := map[string]string{}
	for _, f := range r.files {
		if f.stuck {
			stuck[f.path] = digest(f.landed.Text)
		}
	}
	return run, cmp.Or(err, r.store.Save(run, stuck), r.store.Prune(journal.Unfinished))
}

// account describes the run so far.
func (r *run) account() *record.Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	run := &record.Run{SchemaVersion: record.SchemaVersion, ID: r.id, Started: r.started.UTC().Truncate(time.Millisecond),
		Seconds: time.Since(r.started).Seconds(), Command: r.command(), Shard: r.Options.Shard.String(), Scope: r.scope(),
		Ended: record.Unfinished, Notes: slices.Clone(r.notes), Checks: r.checkNames, Commits: r.commits,
		Rules: []record.Rule{}, Files: []record.File{}}
	if r.Agent != nil {
		run.Agent = r.Agent.Name()
	}
	s := &run.Summary
	s.FilesLinted = len(r.survey.Result.Files())
	s.Spend, _ = r.pace.spent()
	rules := map[string]record.Rule{}
	count := func(name string, found, remaining int) {
		rules[name] = record.Rule{Rule: name, Found: rules[name].Found + found, Remaining: rules[name].Remaining + remaining}
	}
	for _, f := range r.files {
		entry := r.accountFor(f)
		if entry.Found == 0 && len(entry.Remaining) == 0 && entry.Diff == "" && entry.Autofix == nil {
			continue
		}
		run.Files = append(run.Files, entry)
		s.Found, s.Autofixed, s.Fixed = s.Found+entry.Found, s.Autofixed+entry.Autofixed, s.Fixed+entry.Fixed
		s.Remaining, s.Attempts = s.Remaining+len(entry.Remaining), s.Attempts+len(entry.Attempts)
		if entry.Diff != "" {
			s.FilesChanged++
		}
		for _, x := range f.found {
			count(x.Rule, 1, 0)
		}
		for _, left := range entry.Remaining {
			if count(left.Rule, 0, 1); left.Skipped != "" {
				s.Skipped++
			}
		}
		for _, attempt := range entry.Attempts {
			s.Introduced += len(attempt.Introduced)
		}
	}
	run.Rules = slices.AppendSeq(run.Rules, maps.Values(rules))
	record.SortRules(run.Rules)
	return run
}

func (r *run) accountFor(f *file) record.File {
	entry := record.File{Path: f.path, Found: len(f.found), Autofixed: f.autofixed, Fixed: f.fixed, Diff: f.diff(),
		Remaining: []record.Left{}, Autofix: listed(f.autofixes), Attempts: append([]record.Attempt{}, listed(f.attempts)...)}
	skipped := 0
	for _, x := range f.landed.Findings {
		if r.selection.Has(x) {
			left := record.Left{Finding: x, Skipped: cmp.Or(f.skipped, r.heldBack(x))}
			if entry.Remaining = append(entry.Remaining, left); left.Skipped != "" {
				skipped++
			}
		}
	}
	switch {
	case len(entry.Remaining) == 0 && entry.Found == 0:
		entry.Status = record.Formatted
	case len(entry.Remaining) == 0:
		entry.Status = record.Clean
	case f.deferred:
		entry.Status = record.Deferred
	case f.autofixed+f.fixed > 0:
		entry.Status = record.Improved
	case skipped == len(entry.Remaining):
		entry.Status = record.Skipped
	default:
		entry.Status = record.Unfixed
	}
	return entry
}

// listed copies attempts so that "introduced" is a list in JSON, and never null.
func listed(attempts []record.Attempt) []record.Attempt {
	attempts = slices.Clone(attempts)
	for i := range attempts {
		attempts[i].Introduced = append([]findings.Finding{}, attempts[i].Introduced...)
	}
	return attempts
}
