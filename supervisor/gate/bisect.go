package gate

import (
	"context"
	"slices"

	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

// bisection takes one batch through the checks.
type bisection struct {
	*Gate
	basePasses bool        // the checks have passed on the user's tree as it is in this batch
	failed     []failedRun // of this search
	accused    []accused

	// A rehearsal publishes nothing: what has passed stays in the mirror.
	rehearsing bool
	passed     []*trial
}

// failedRun is a run of the checks that has failed with a group in the mirror.
type failedRun struct {
	group []*trial
	check string
}

// accused is a trial to which the search has put down a failure.
type accused struct {
	*trial
	failure *checks.Failure
}

// rehearse turns down the culprits of the user's commands, and leaves the others undecided.
func (g *Gate) rehearse(ctx context.Context, group []*trial) error {
	return (&bisection{Gate: g, rehearsing: true}).land(ctx, group)
}

// land publishes the trials that pass the checks, and turns down the culprits among them. Each group is
// tried on top of all that has landed, so the project has passed as a whole.
func (b *bisection) land(ctx context.Context, batch []*trial) error {
	batch = b.pending(batch)
	for open := batch; len(open) > 0; {
		size := b.groupSize(len(batch)-len(open), len(open))
		again, err := b.search(ctx, open[:size])
		if err != nil {
			return err
		}
		open = slices.Concat(again, open[size:])
	}
	for _, a := range b.accused {
		if err := b.confirmCulprit(ctx, a); err != nil {
			return err
		}
	}
	return nil
}

// groupSize is all that is open, until a command has shown several culprits. Then it is about as many
// as should hold one, since a run that is sure to fail says nothing. Errors name their culprits.
func (b *bisection) groupSize(done, open int) int {
	culprits := 0
	for _, a := range b.accused {
		if a.failure.Errors == nil {
			culprits++
		}
	}
	if size := done / max(culprits-1, 1); culprits > 1 && size*3/2 <= open {
		return size
	}
	return open
}

// search lands a group, or narrows it down to one culprit. It returns the trials about which it has learned nothing.
func (b *bisection) search(ctx context.Context, group []*trial) (again []*trial, err error) {
	failure, err := b.try(ctx, group)
	for failure != nil {
		group = b.pending(group)
		if len(group) <= 1 {
			return again, b.accuse(ctx, group, failure)
		}
		if failure.Errors != nil && !slices.ContainsFunc(group, func(t *trial) bool { return !failure.Names(t.path) }) {
			return again, b.landEach(ctx, group, failure)
		}
		suspects, others := suspect(group, failure)
		theirs, err := b.try(ctx, others)
		switch {
		case err != nil:
			return nil, err
		case theirs != nil:
			group, failure, again = others, theirs, slices.Concat(suspects, again)
		case slices.ContainsFunc(others, func(t *trial) bool { return !b.hasPassed(t) }):
			return slices.Concat(suspects, again), nil
		case len(suspects) == 1 && failure.Errors != nil: // one run blames it, so that has to be its own
			_, err := b.search(ctx, suspects)
			return again, err
		default:
			group = suspects
		}
	}
	return nil, err
}

// suspect splits a group by the best sign of guilt that only some of it shows, or else in half.
func suspect(group []*trial, failure *checks.Failure) (suspects, others []*trial) {
	for _, sign := range []func(*trial) bool{
		func(t *trial) bool { return failure.Names(t.path) },
		func(t *trial) bool { return failure.Imported[t.path] },
		func(t *trial) bool { return failure.Errors == nil && t.reached() },
		func(t *trial) bool { return len(t.Unproved) > 0 },
	} {
		suspects, others = lists.Partition(group, sign)
		if len(suspects) > 0 && len(others) > 0 {
			return suspects, others
		}
	}
	return group[len(group)/2:], group[:len(group)/2]
}

func (b *bisection) hasPassed(t *trial) bool {
	return t.Outcome == record.Landed || slices.Contains(b.passed, t)
}

// fewSuspects is how many autofixes with errors of their own are still worth a run of the checks each.
const fewSuspects = 3

// landEach takes a group in which every file has a new error. One file's edit can cause another's
// error, so what was paid for is tried alone. Many autofixes are not: they get a second round.
func (b *bisection) landEach(ctx context.Context, group []*trial, failure *checks.Failure) error {
	for _, t := range group {
		if !t.candidate.ByAgent && len(group) > fewSuspects {
			t.reject(failure.In(t.path))
		} else if _, err := b.search(ctx, []*trial{t}); err != nil {
			return err
		}
	}
	return nil
}

// try runs the checks with the group in the mirror, and publishes it if they pass.
func (b *bisection) try(ctx context.Context, group []*trial) (failure *checks.Failure, err error) {
	group = b.pending(group)
	if len(group) == 0 || len(b.failed) > 0 && b.givesUp(group) {
		return nil, nil
	}
	b.status("checking", len(group))
	if err := b.stage(ctx, slices.Concat(b.passed, group)); err != nil {
		return nil, err
	}
	if b.rehearsing {
		failure, err = b.Checks.RunCommands(ctx)
	} else {
		failure, err = b.Checks.Run(ctx, findingsOf(group))
	}
	switch {
	case err != nil:
		return nil, err
	case failure != nil:
		b.failed = append(b.failed, failedRun{group, failure.Check})
		return failure, nil
	}
	b.basePasses = true
	if b.rehearsing {
		b.passed = append(b.passed, group...)
		return nil, nil
	}
	return nil, b.publish(group)
}

func (g *Gate) outOfTime() bool { return g.OutOfTime != nil && g.OutOfTime() }

// givesUp abandons a group if the run's time is over.
func (b *bisection) givesUp(group []*trial) bool {
	if !b.outOfTime() {
		return false
	}
	for _, t := range group {
		t.abandon()
	}
	return true
}

// accuse sets aside a lone trial that has failed, once it is known that the fault is not something
// which the user has saved in another file.
func (b *bisection) accuse(ctx context.Context, lone []*trial, failure *checks.Failure) (err error) {
	if len(lone) == 0 || !b.basePasses && b.givesUp(lone) {
		return nil
	}
	if !b.basePasses {
		if err := b.stage(ctx, nil); err != nil {
			return err
		}
		worse, err := b.Checks.Reset(ctx)
		if err != nil {
			return err
		}
		b.basePasses = true
		if worse {
			if failure, err = b.try(ctx, lone); failure == nil {
				return err
			}
		}
	}
	b.accused = append(b.accused, accused{lone[0], failure})
	return nil
}

// confirmCulprit makes sure that a flaky command is not to blame. It comes last, when it is known which
// failures of groups were this trial's.
func (b *bisection) confirmCulprit(ctx context.Context, a accused) (err error) {
	failure := a.failure
	for range failure.Retries() + 1 - b.failuresOf(a.trial, failure.Check) {
		if failure, err = b.try(ctx, []*trial{a.trial}); failure == nil {
			return err
		}
	}
	a.reject(failure)
	return nil
}

// failuresOf counts the failures of a check that only one trial can explain, since all others of the group have passed.
func (b *bisection) failuresOf(t *trial, check string) (count int) {
	for _, run := range b.failed {
		unexplained := lists.Filter(run.group, func(other *trial) bool { return !b.hasPassed(other) })
		if run.check == check && len(unexplained) == 1 && unexplained[0] == t {
			count++
		}
	}
	return count
}
