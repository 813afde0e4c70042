package supervisor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"lintburn/agents"
	"lintburn/prompt"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

// retrier takes files through their attempts, each slice in a goroutine of its own.
type retrier struct {
	attempts int // for each slice
	policy   rules.Policy
	pace     *pace
	tree     userTree
	launch   func(context.Context, *file, brief) attempt
	verify   func(gate.Candidate) gate.Verdict
	log      attemptLog
	stop     context.CancelCauseFunc // ends the run
}

// userTree is where the user may save a file at any time.
type userTree interface {
	isCurrent(f *file) bool
	reread(ctx context.Context, f *file, slice int) error
}

// attemptLog takes in what becomes of attempts.
type attemptLog interface {
	ended(a attempt, rateLimited bool)
	// attempted also gives the file what has landed. The caller has the file's turn.
	attempted(f *file, a attempt) error
}

// maxBarrenSlices is how many slices' worth of attempts in a row may come to nothing before no more of a
// file's slices are started.
const maxBarrenSlices = 3

// work takes a file through its slices, side by side. It calls started when they have had their turns in the queue.
func (r *retrier) work(ctx context.Context, f *file, started func()) {
	var count int
	f.turn = semaphore.NewWeighted(1)
	f.update(func() { f.slices, count = cut(f.path, f.landed.Unpack(), f.open(r.policy.ForAgent)) })
	var workers sync.WaitGroup
	var spent atomic.Bool
	givenUp := func() bool { return f.barren.Load() >= int64(maxBarrenSlices*r.attempts) }
	// An agent may be quicker than the gate. All slices would then be paid for before one has failed.
	room := make(chan struct{}, max(r.pace.options.Jobs, maxBarrenSlices))
	for n := 0; n < count && !spent.Load() && ctx.Err() == nil; n++ {
		if len(room) == cap(room) {
			started()
		}
		room <- struct{}{}
		if givenUp() {
			started()
			if workers.Wait(); givenUp() { // those under way may yet land
				break
			}
		}
		// A run goes on where the earlier ones gave up, so that hard findings cannot shield the rest.
		first := brief{number: 1, slice: (f.failedRuns*maxBarrenSlices+n)%count + 1, sliced: count > 1}
		hasSlot := make(chan struct{})
		queued := sync.OnceFunc(func() { close(hasSlot) })
		workers.Go(func() {
			defer func() { <-room }()
			defer queued()
			err := r.retry(ctx, f, first, queued, givenUp)
			if errors.Is(err, errSpent) {
				spent.Store(true)
			} else if err != nil {
				r.stop(err)
			}
		})
		<-hasSlot
	}
	started()
	workers.Wait()
	f.update(func() {
		if spent.Load() {
			f.status = outOfBudget
		} else if ctx.Err() == nil && len(f.attempts) > 0 && f.hasOpen(r.policy.ForAgent) {
			f.status = exhausted
		}
	})
}

// retry makes attempts at one slice, until it is fixed or declined, or they are used up.
func (r *retrier) retry(ctx context.Context, f *file, next brief, started func(), givenUp func() bool) error {
	for next.number <= r.attempts {
		if len(f.fill(next).todo) == 0 {
			next.number++ // a later model may not have declined it
			continue
		}
		if err := r.pace.start(ctx); err != nil {
			return err
		}
		started()
		saved, err := r.takeInSave(ctx, f, next.slice)
		if saved {
			next = brief{number: next.number, slice: next.slice, sliced: next.sliced}
		}
		// While it waited, other slices may have landed, and other files may have brought about a decision.
		b := f.fill(next)
		if unwanted := b.number == 1 && givenUp(); err != nil || unwanted {
			r.pace.cancel()
			return err
		} else if len(b.todo) == 0 {
			r.pace.cancel()
			continue
		}

		a := r.launch(ctx, f, b)
		declined, doubtful, taken := sortOut(b, a)
		f.decline(b, declined)
		for _, x := range taken {
			f.declines.Took(x, f.declines.from(b.number)[0])
		}
		if outcome := a.verdict.Outcome; outcome == record.Declined {
			f.barren.Store(0)
		} else if outcome != record.Undecided && !isRateLimit(a.agentErr) {
			f.barren.Add(1)
		}
		rateLimited, err := r.pace.finish(f.path, a)
		r.log.ended(a, rateLimited)
		if rateLimited && err == nil && a.verdict.Outcome != record.Undecided {
			continue
		}
		if err != nil && a.verdict.Outcome == record.Undecided {
			a.verdict = gate.Abandoned(a.verdict.Text)
		}
		if err := cmp.Or(r.submit(f, b, &a), err, context.Cause(ctx)); err != nil {
			return err
		}
		if a.verdict.Outcome == record.Abandoned { // with no error, so --max-time has ended the search for a culprit
			return errSpent
		}
		if a.verdict.Outcome == record.Landed && len(a.verdict.Dropped) == 0 {
			f.decline(b, doubtful)
		}
		next = briefAfter(f.path, a, b)
		if !rateLimited {
			next.number++
		}
	}
	return nil
}

func isRateLimit(err error) bool {
	_, limited := errors.AsType[*agents.RateLimited](err)
	return limited
}

// takeInSave makes what the user has saved the landed version, and reports whether there was any. While
// another slice's edit is at the gate it does not look, since the gate does.
func (r *retrier) takeInSave(ctx context.Context, f *file, slice int) (saved bool, err error) {
	if !f.turn.TryAcquire(1) {
		return false, nil
	}
	defer f.turn.Release(1)
	if r.tree.isCurrent(f) {
		return false, nil
	}
	return true, r.tree.reread(ctx, f, slice)
}

// fill has a brief start from the landed version, unless it goes on from an edit.
func (f *file) fill(b brief) brief {
	if b.todo == nil {
		f.update(func() {
			landed := f.landed.Unpack()
			b.start = start{landed, landed.Text, f.openSlices(b.number).of(landed.Findings, b.slice)}
		})
	}
	return b
}

// briefAfter says what the next attempt is told. That goes on from an edit that introduced findings or
// ran out of time, and otherwise from the landed version.
func briefAfter(path string, a attempt, last brief) brief {
	v := a.verdict
	if v.Whole != nil && a.unlanded != nil {
		v = *v.Whole
	}
	next := brief{number: last.number, slice: last.slice, sliced: last.sliced, last: &prompt.Setback{Reason: v.Reason}}
	switch {
	case v.Whole != nil:
		next.last = &prompt.Setback{Reason: v.Whole.Reason, Partly: true, Output: errorsOf(*v.Whole), Diff: diff.Unified(path, v.Text, v.Whole.Text)}
	case v.Outcome == record.Landed && len(v.Dropped) > 0:
		next.last = &prompt.Setback{Reason: "A part of the last edit was dropped.", Partly: true}
	case v.Outcome == record.Landed:
		next.last = &prompt.Setback{Reason: "The last edit left the findings below.", Kept: true}
	case v.Outcome == record.Declined:
		next.last.Reason = "The last attempt left the findings below."
	case a.unlanded != nil:
		next.start, next.last.Kept = *a.unlanded, true
	case v.Outcome == record.TimedOut && last.last != nil && last.last.Kept && !slices.Equal(last.Text, last.base):
		next.start, next.last.Kept = last.start, true
	case v.Outcome == record.CheckFailed, v.Outcome == record.NoProgress:
		next.last.Output, next.last.Diff = errorsOf(v), diff.Unified(path, a.base, v.Text)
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

// errorsOf is all that the linter or a check has said against an edit.
func errorsOf(v gate.Verdict) string {
	list := v.Introduced
	if v.Failure != nil {
		list = v.Failure.Errors
		if list == nil {
			return v.Failure.Output
		}
	}
	lines := make([]string, len(list))
	for i, x := range list {
		lines[i] = strings.TrimSpace(x.String() + " " + x.Help)
	}
	return strings.Join(lines, "\n")
}
