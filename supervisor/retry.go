package supervisor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lintburn/agents"
	"lintburn/prompt"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

// retrier takes files through their attempts, each in a goroutine of its own.
type retrier struct {
	attempts int // for each slice
	policy   rules.Policy
	pace     *pace
	tree     userTree
	launch   func(context.Context, *file, brief) attempt
	verify   func(gate.Candidate) gate.Verdict
	log      attemptLog
}

// userTree is where the user may save a file at any time.
type userTree interface {
	isCurrent(f *file) bool
	reread(ctx context.Context, f *file, slice int) error
}

// attemptLog takes in what becomes of attempts.
type attemptLog interface {
	ended(a attempt, rateLimited bool)
	// attempted also gives the file what has landed.
	attempted(f *file, a attempt) error
}

// maxBarrenSlices is how many slices in a row may land nothing before the rest of a file is given up.
const maxBarrenSlices = 3

// work takes one file through its slices. It calls started when the file has had its turn in the queue.
func (r *retrier) work(ctx context.Context, f *file, started func()) error {
	var count int
	f.slices, count = cut(f.landed.Findings, r.policy.ForAgent)
	for n, barren := 0, 0; n < count && barren < maxBarrenSlices; n++ {
		// A run goes on where the earlier ones gave up, so that hard findings cannot shield the rest.
		slice, before := (f.failedRuns*maxBarrenSlices+n)%count+1, f.fixed
		err := r.retry(ctx, f, slice, count, started)
		if errors.Is(err, errSpent) {
			f.update(func() { f.status = outOfBudget })
			return nil
		} else if err != nil {
			return err
		}
		barren++
		if f.fixed > before {
			barren = 0
		}
	}
	if len(f.attempts) > 0 && slices.ContainsFunc(f.landed.Findings, r.policy.ForAgent) {
		f.update(func() { f.status = exhausted })
	}
	return nil
}

// retry makes attempts at one slice, until it is fixed or they are used up.
func (r *retrier) retry(ctx context.Context, f *file, slice, count int, started func()) error {
	next := f.briefFor(slice, 1)
	for next.number <= r.attempts && len(next.todo) > 0 {
		if err := r.pace.start(ctx); err != nil {
			return err
		}
		started()
		if !r.tree.isCurrent(f) {
			r.pace.cancel()
			if err := r.tree.reread(ctx, f, slice); err != nil {
				return err
			}
			next = f.briefFor(slice, next.number)
			continue
		}

		if count > 1 {
			next.slice = slice
		}
		a := r.launch(ctx, f, next)
		rateLimited, err := r.pace.finish(f.path, a)
		r.log.ended(a, rateLimited)
		switch {
		case a.verdict.Outcome == record.Undecided:
			a.verdict = r.submit(f, a.verdict.Text, err)
		case rateLimited && err == nil:
			continue
		}
		if err := cmp.Or(r.log.attempted(f, a), err, context.Cause(ctx)); err != nil {
			return err
		}
		if a.verdict.Outcome == record.Abandoned { // with no error, so --max-time has ended the search for a culprit
			return errSpent
		}
		next = f.briefAfter(a, next, slice)
		if !rateLimited {
			next.number++
		}
	}
	return nil
}

// submit has the gate decide an edit, unless an error is ending the run.
func (r *retrier) submit(f *file, text []byte, ending error) gate.Verdict {
	if ending != nil {
		return gate.Abandoned(text)
	}
	c := f.candidate(r.policy.Selection, true)
	c.ByAgent, c.Edited = true, text
	return r.verify(c)
}

// briefFor starts from the landed version.
func (f *file) briefFor(slice, number int) brief {
	return brief{number: number, text: f.landed.Text, todo: f.slices.of(f.landed.Findings, slice)}
}

// briefAfter says where the next attempt starts, and what it is told. It goes on from an edit that
// introduced findings or ran out of time, and otherwise from the landed version.
func (f *file) briefAfter(a attempt, last brief, slice int) brief {
	v, next := a.verdict, f.briefFor(slice, last.number)
	next.last = &prompt.Setback{Reason: v.Reason}
	switch {
	case v.Outcome == record.Landed:
		next.last = &prompt.Setback{Reason: "The last edit left the findings below.", Kept: true}
	case v.Outcome == record.Introduced, v.Outcome == record.NoProgress && a.agentErr != nil:
		if todo := f.slices.follow(v.Comparison, slice).of(v.Findings, slice); len(todo) > 0 {
			next.text, next.todo, next.last.Kept = v.Text, todo, true
		}
	case v.Outcome == record.TimedOut && last.last != nil && last.last.Kept:
		next.text, next.todo, next.last.Kept = last.text, last.todo, true
	case v.Outcome == record.CheckFailed:
		next.last.Output, next.last.Diff = v.Failure.Output, diff.Unified(f.path, f.landed.Text, v.Text)
	case v.Outcome == record.NoProgress:
		next.last.Diff = diff.Unified(f.path, f.landed.Text, v.Text)
	}
	if v.Undone != "" && v.Undone != v.Reason {
		next.last.Reason += " " + v.Undone
	}
	for _, change := range v.Dropped {
		if why := change.WhyDropped(); why != v.Reason {
			next.last.Dropped = append(next.last.Dropped, why)
		}
	}
	if errors.Is(a.agentErr, agents.ErrTimeout) && v.Outcome != record.TimedOut {
		next.last.Reason = timeoutReason + " " + next.last.Reason
	}
	return next
}
