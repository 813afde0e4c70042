package supervisor

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/lists"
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
				// The last save reports what is wrong.
				_ = j.store.Save(j.id, func(add func(record.File)) record.Head {
					return record.Head{Run: *r.snapshot(func(_ *file, entry record.File) { add(entry) })}
				})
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
	var run *record.Run
	saveErr := r.job.store.Save(r.job.id, func(add func(record.File)) record.Head {
		files, stuck := []record.File{}, map[string]string{}
		run = r.snapshot(func(f *file, entry record.File) {
			files = append(files, entry)
			add(entry)
			if f.status == exhausted {
				stuck[f.path] = digest(f.landed.Text())
			}
			f.dropVersions()
		})
		run.Files = files
		run.Ended, run.Why = r.ending(ctx, err)
		run.Next = r.job.nextSteps(run)
		return record.Head{Run: *run, Stuck: stuck}
	})
	return run, cmp.Or(err, saveErr, r.work.declines.Save(), r.job.store.Prune(journal.Undoable))
}

func (r *recorder) ending(ctx context.Context, err error) (_ record.Ending, why string) {
	switch {
	case ctx.Err() != nil:
		return record.Interrupted, context.Cause(ctx).Error()
	case err != nil:
		return record.Failed, err.Error()
	case r.budget != "":
		return record.OutOfBudget, r.budget + " is spent"
	}
	return record.Finished, ""
}

func (j *job) newRecord() *record.Run {
	return &record.Run{SchemaVersion: record.SchemaVersion, ID: j.id, Started: j.started.UTC().Truncate(time.Millisecond),
		Seconds: time.Since(j.started).Seconds(), Command: j.command(), Shard: j.Options.Shard.String(), Scope: j.scope(),
		Ended: record.Unfinished, Rules: []record.Rule{}, Files: []record.File{}}
}

// snapshot describes the run so far. It hands each file to keep, and holds none.
func (r *recorder) snapshot(keep func(*file, record.File)) *record.Run {
	j := r.job
	run := j.newRecord()
	var suite *checks.Suite
	r.update(func() {
		run.Notes, suite, run.Commits, run.Summary.Spend = slices.Concat(r.notes, r.work.tools.Crashes()), r.checks, slices.Clone(r.commits), r.spend
	})
	if j.Agent != nil {
		run.Agent = j.Agent.Name()
	}
	run.Summary.FilesLinted, run.Checks = r.work.countLinted(), suite.Names()
	var withDeclines []record.File
	run.RecountFrom(func(recount func(record.File) bool) {
		byRule := map[string]record.Rule{}
		for f, entry := range r.entries(suite) {
			summary := summarize(entry)
			run.Summary.Add(summary)
			run.KeepChecksOf(entry)
			for rule, found := range f.found {
				record.AddRule(byRule, record.Rule{Rule: rule, Found: found})
			}
			for _, left := range entry.Remaining {
				record.AddRule(byRule, record.Rule{Rule: left.Rule, Remaining: 1})
			}
			if summary.Declined > 0 {
				withDeclines = append(withDeclines, entry)
			}
			recount(entry)
			keep(f, entry)
		}
		run.Rules = slices.Collect(maps.Values(byRule))
	})
	run.Decisions = r.work.declines.decisions(withDeclines)
	return run
}

// entriesAtOnce keeps the cores busy with diffs, and few files unpacked.
const entriesAtOnce = 128

// entries yields the files that have findings or changes, each with its part of the record.
func (r *recorder) entries(suite *checks.Suite) iter.Seq2[*file, record.File] {
	return func(yield func(*file, record.File) bool) {
		for files := range slices.Chunk(r.work.files, entriesAtOnce) {
			for i, entry := range lists.MapParallel(files, func(f *file) record.File { return f.entry(r.work.policy) }) {
				if entry.Diff != "" {
					entry.Checks = suite.Covering(entry.Path)
				}
				isEmpty := entry.Found == 0 && len(entry.Remaining) == 0 && entry.Diff == "" && entry.Autofix == nil
				if !isEmpty && !yield(files[i], entry) {
					return
				}
			}
		}
	}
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
	entry.Cleared = f.addLevels(&entry, policy.Selection)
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
