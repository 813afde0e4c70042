package supervisor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

// saveEvery is how much of a killed run's record can be missing, unless to save it takes over a thirtieth of that.
const saveEvery = 30 * time.Second

// startRecord makes the run's folder, and writes the record now and then, so that a killed run has one too.
func startRecord(j *job, work *worklist) (*recorder, error) {
	if err := j.store.Begin(j.id); err != nil {
		return nil, err
	}
	quit := make(chan struct{})
	r := &recorder{job: j, work: work, notes: work.survey.Notes, checks: &checks.Suite{}, stopSaving: func() { quit <- struct{}{} }}
	go func() {
		for wait := time.Second; ; {
			select {
			case began := <-time.After(wait):
				_ = j.store.Save(r.snapshot(), nil) // the last save reports what is wrong
				wait = max(saveEvery, 30*time.Since(began))
			case <-quit:
				return
			}
		}
	}()
	return r, nil
}

// finish writes the record of a run that has ended with err.
func (r *recorder) finish(ctx context.Context, err error) (*record.Run, error) {
	r.stopSaving()
	run := r.snapshot()
	switch {
	case ctx.Err() != nil:
		run.Ended, run.Why = record.Interrupted, context.Cause(ctx).Error()
	case err != nil:
		run.Ended, run.Why = record.Failed, err.Error()
	case r.budget != "":
		run.Ended, run.Why = record.OutOfBudget, r.budget+" is spent"
	default:
		run.Ended = record.Finished
	}
	run.Next = r.job.nextSteps(run)
	stuck := map[string]string{}
	for _, f := range r.work.files {
		if f.status == exhausted {
			stuck[f.path] = digest(f.landed.Text())
		}
	}
	return run, cmp.Or(err, r.job.store.Save(run, stuck), r.work.declines.Save(), r.job.store.Prune(journal.Undoable))
}

func (j *job) newRecord() *record.Run {
	return &record.Run{SchemaVersion: record.SchemaVersion, ID: j.id, Started: j.started.UTC().Truncate(time.Millisecond),
		Seconds: time.Since(j.started).Seconds(), Command: j.command(), Shard: j.Options.Shard.String(), Scope: j.scope(),
		Ended: record.Unfinished, Rules: []record.Rule{}, Files: []record.File{}}
}

// snapshot describes the run so far.
func (r *recorder) snapshot() *record.Run {
	j := r.job
	run := j.newRecord()
	var suite *checks.Suite
	r.update(func() {
		run.Notes, suite, run.Commits, run.Summary.Spend = slices.Concat(r.notes, r.work.tools.Crashes()), r.checks, slices.Clone(r.commits), r.spend
	})
	if j.Agent != nil {
		run.Agent = j.Agent.Name()
	}
	run.Summary.FilesLinted = r.work.countLinted()
	byRule := map[string]record.Rule{}
	count := func(name string, found, remaining int) {
		byRule[name] = record.Rule{Rule: name, Found: byRule[name].Found + found, Remaining: byRule[name].Remaining + remaining}
	}
	for _, f := range r.work.files {
		entry := f.entry(r.work.policy)
		if entry.Found == 0 && len(entry.Remaining) == 0 && entry.Diff == "" && entry.Autofix == nil {
			continue
		}
		if entry.Diff != "" {
			entry.Checks = suite.Covering(f.path)
		}
		run.Files = append(run.Files, entry)
		run.Summary.Add(summarize(entry))
		for rule, found := range f.found {
			count(rule, found, 0)
		}
		for _, left := range entry.Remaining {
			count(left.Rule, 0, 1)
		}
	}
	run.KeepCommonChecks(suite.Names())
	run.Rules = slices.AppendSeq(run.Rules, maps.Values(byRule))
	run.Decisions = r.work.declines.decisions(run.Files)
	run.Recount()
	return run
}

func summarize(entry record.File) record.Summary {
	s := record.Summary{Found: entry.Found, Autofixed: entry.Autofixed, Fixed: entry.Fixed, Remaining: len(entry.Remaining),
		Attempts: len(entry.Attempts), FilesChanged: min(len(entry.Diff), 1), Evidence: entry.Cleared, Lines: entry.Lines}
	for _, left := range entry.Remaining {
		s.Skipped, s.Held = s.Skipped+min(len(left.Skipped), 1), s.Held+min(len(left.Held), 1)
		s.Declined += min(len(left.Declined), 1)
	}
	return s
}

// entry is the file's part of the record.
func (f *file) entry(policy rules.Policy) record.File {
	f.mu.Lock()
	defer f.mu.Unlock()
	entry := record.File{Path: f.path, Found: f.countFound(), Autofixed: f.autofixed, Fixed: f.fixed, Diff: f.diff(), Evidence: f.evidence,
		Autofix: listed(f.autofixes), Attempts: append([]record.Attempt{}, listed(f.attempts)...)}
	list := f.landed.Findings()
	entry.Remaining = make([]record.Left, 0, len(policy.Selection.Of(list)))
	for i, declined := range f.declined() {
		x := list[i]
		if !policy.Selection.Has(x) {
			continue
		}
		left := record.Left{Finding: x, Skipped: cmp.Or(f.skipped, policy.WhySkipped(x))}
		if left.Skipped == "" {
			left.Declined = declined
		}
		if x.IsHeld() {
			left.Held = x.Hold.Reason
		}
		entry.Remaining = append(entry.Remaining, left)
	}
	switch {
	case len(entry.Remaining) == 0 && entry.Found == 0:
		entry.Status = record.Formatted
	case len(entry.Remaining) == 0:
		entry.Status = record.Clean
	case f.status == postponed, f.status == outOfBudget:
		entry.Status = record.Deferred
	case f.autofixed+f.fixed > 0:
		entry.Status = record.Improved
	case summarize(entry).Skipped == len(entry.Remaining):
		entry.Status = record.Skipped
	default:
		entry.Status = record.Unfixed
	}
	entry.Cleared = f.addLevels(&entry)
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
