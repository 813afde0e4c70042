package gate

import (
	"context"
	"slices"

	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/record"
)

// bisection takes one batch through the checks.
type bisection struct {
	*Gate
	basePasses bool // the checks have passed on the user's tree as it is in this batch
}

// land publishes the trials that pass the checks, and finds the culprits among them. Each group is
// tried on top of all that has landed, so the project has passed as a whole. known is the failure
// that the group is sure to give, if there is one.
func (b *bisection) land(ctx context.Context, group []*trial, known *checks.Failure) (err error) {
	failure := known
	if known == nil || len(group) == 1 {
		if failure, err = b.try(ctx, group); failure == nil {
			return err
		}
	}
	if group = b.pending(group); len(group) <= 1 {
		return b.confirmCulprit(ctx, group, failure)
	}

	suspects, others := partition(group, func(t *trial) bool { return failure.Names(t.path) })
	switch {
	case len(suspects) == 0:
		suspects, others = partition(group, func(t *trial) bool { return failure.Imported[t.path] })
	case len(others) == 0 && failure.Errors != nil:
		return b.landEach(ctx, group, failure)
	}
	if len(suspects) == 0 || len(others) == 0 {
		others, suspects = group[:len(group)/2], group[len(group)/2:]
	}
	if err := b.land(ctx, others, nil); err != nil {
		return err
	}
	if slices.ContainsFunc(others, func(t *trial) bool { return t.Outcome != record.Landed }) {
		failure = nil // they were not all innocent, so the suspects may be
	}
	return b.land(ctx, suspects, failure)
}

// fewSuspects is how many autofixes with errors of their own are still worth a run of the checks each.
const fewSuspects = 3

// landEach takes a group in which every file has a new error. One file's edit can cause another's
// error, so what was paid for is tried alone. Many autofixes are not: they get a second round.
func (b *bisection) landEach(ctx context.Context, group []*trial, failure *checks.Failure) error {
	for _, t := range group {
		if !t.candidate.ByAgent && len(group) > fewSuspects {
			t.reject(failure.In(t.path))
		} else if err := b.land(ctx, []*trial{t}, nil); err != nil {
			return err
		}
	}
	return nil
}

// try runs the checks with the group in the mirror, and publishes it if they pass.
func (b *bisection) try(ctx context.Context, group []*trial) (*checks.Failure, error) {
	if group = b.pending(group); len(group) == 0 {
		return nil, nil
	}
	b.status("checking", len(group))
	if err := b.stage(ctx, group); err != nil {
		return nil, err
	}
	if failure, err := b.Checks.Run(ctx, paths(group)); failure != nil || err != nil {
		return failure, err
	}
	b.basePasses = true
	return nil, b.publish(group)
}

// confirmCulprit makes sure that a lone trial is to blame, and not a flaky command or something
// that the user has saved in another file.
func (b *bisection) confirmCulprit(ctx context.Context, lone []*trial, failure *checks.Failure) (err error) {
	if len(lone) == 0 {
		return nil
	}
	retries := failure.Retries()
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
			retries = max(retries, 1)
		}
	}
	for range retries {
		if failure, err = b.try(ctx, lone); failure == nil {
			return err
		}
	}
	lone[0].reject(failure)
	return nil
}
