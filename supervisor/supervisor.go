// Package supervisor is the run of `lintburn fix`:
//
//	lint -> choose -+-> autofix -+-> gate, in the mirror -> publish -> commits, record
//	                +-> agent ---+     |
//	                      ^            |
//	                      +-- what is left, and why
//
// Each attempt works on a copy of one file in a private folder (attempt.go). Each slice of a
// file has a goroutine that retries it (retry.go), at the pace that the provider and the budgets allow
// (pace.go). Only the gate changes the project, and only with what it has verified.
package supervisor

import (
	"context"
	"errors"

	"lintburn/supervisor/linters"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/record"
)

// Fix carries out a request. Once the first lint is done it returns a record, even with an error.
func Fix(ctx context.Context, request Request, view *progress.View) (*record.Run, error) {
	tuneHeap()
	j, err := newJob(ctx, request, view)
	if err != nil {
		return nil, err
	}
	release, repairs, err := j.claim(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	for _, repair := range repairs {
		view.Say("repair:", repair)
	}

	tools := linters.New(j.Project.Root, j.Options)
	defer tools.KeepWarm()()
	work, history, err := prepare(ctx, j, tools)
	if j.passesEmpty(err) {
		run := j.newRecord()
		run.Ended, run.Notes = record.Finished, []string{err.Error()}
		return run, nil
	} else if err != nil {
		return nil, err
	}
	log, err := startRecord(j, work)
	if err != nil {
		return nil, err
	}
	if err = burn(ctx, j, work, history, log); err == nil {
		err = work.lintWhatIsLeft(ctx)
	}
	return log.finish(ctx, errors.Join(err, history.commitErr))
}

// burn takes the chosen files through autofix and then through the agent. What lands in either is
// committed, even if the run is cut short, or the next run would take it for the user's work.
func burn(ctx context.Context, j *job, work *worklist, history *history, log *recorder) (err error) {
	if len(work.chosen) == 0 {
		return nil
	}
	g, err := openGate(ctx, j, work, history.acceptsDebt())
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, history.finish(ctx, g, log), work.forgetUndone(history.changed()), g.close())
	}()
	g.reportTo(log)

	if err := autofix(ctx, g, work.chosen, log); err != nil || j.Agent == nil {
		return err
	}
	if !j.Options.Commit { // A commit holds the debt that goes with it.
		if err := history.lower(ctx, g.Publish, log); err != nil {
			return err
		}
	}
	return runAgent(ctx, j, g, work, log)
}
