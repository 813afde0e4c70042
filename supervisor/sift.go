package supervisor

import (
	"context"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// fewSuspects is how many autofixes with errors of their own are still worth a run of the checks each.
const fewSuspects = 3

// sift lands the proposals that pass the checks, and finds the culprits among them. Each group is
// tried on top of all that has landed, so the tree that stays has passed as a whole.
// known is the failure that the group is sure to give, if there is one.
func (g *gate) sift(ctx context.Context, group []*proposal, known *checks.Failure) (err error) {
	failure := known
	if known == nil || len(group) == 1 {
		if failure, err = g.try(ctx, group); failure == nil {
			return err
		}
	}
	if group = undecided(group); len(group) == 1 {
		return g.convict(ctx, group[0], failure)
	}

	suspects, others := part(group, failure.Names)
	if len(suspects) == 0 {
		suspects, others = part(group, failure.Imported)
	} else if len(others) == 0 && failure.Errors != nil {
		return g.siftEach(ctx, group, failure)
	}
	bisecting := len(suspects) == 0 || len(others) == 0
	if bisecting {
		others, suspects = group[:len(group)/2], group[len(group)/2:]
	}
	if err := g.sift(ctx, others, nil); err != nil {
		return err
	}
	if slices.ContainsFunc(others, func(p *proposal) bool { return p.verdict.Outcome != record.Landed }) {
		failure = nil // they were not all innocent, so the suspects may be
	}
	return g.sift(ctx, suspects, failure)
}

// siftEach takes a group in which every file has a new error. One file's edit can cause another's
// error, so what was paid for is tried alone. Many autofixes are not: they get a second round.
func (g *gate) siftEach(ctx context.Context, group []*proposal, failure *checks.Failure) error {
	for _, p := range group {
		if p.byAgent || len(group) <= fewSuspects {
			if err := g.sift(ctx, []*proposal{p}, nil); err != nil {
				return err
			}
			continue
		}
		own := findings.Filter(failure.Errors, func(e findings.Finding) bool { return e.File == p.Path })
		p.condemn(&checks.Failure{Check: failure.Check, Errors: own, Output: checks.Describe(own)})
	}
	return nil
}

// try runs the checks with the group in the tree, and lands it if they pass.
func (g *gate) try(ctx context.Context, group []*proposal) (*checks.Failure, error) {
	if err := g.place(undecided(group)); err != nil || len(g.placed) == 0 {
		return nil, err
	}
	g.view.Doing("checking " + output.Count(len(g.placed), "file"))
	failure, err := g.checks.Run(ctx, proposed(g.placed))
	if failure != nil || err != nil {
		return failure, err
	}
	g.baseSeen = true
	return nil, g.keep()
}

// convict makes sure that a lone proposal is to blame, and not a flaky command or something that
// the user has saved in another file.
func (g *gate) convict(ctx context.Context, p *proposal, failure *checks.Failure) (err error) {
	retries := 0
	if failure.Errors == nil {
		retries = 2
		if failure.TimedOut {
			retries = 1
		}
	}
	if !g.baseSeen {
		if err := g.place(nil); err != nil {
			return err
		}
		worse, err := g.checks.Reset(ctx)
		if err != nil {
			return err
		}
		if g.baseSeen = true; worse {
			retries = max(retries, 1)
		}
	}
	for range retries {
		if failure, err = g.try(ctx, []*proposal{p}); failure == nil {
			return err
		}
	}
	p.condemn(failure)
	return nil
}

func part(group []*proposal, suspect func(path string) bool) (suspects, others []*proposal) {
	for _, p := range group {
		if suspect(p.Path) {
			suspects = append(suspects, p)
		} else {
			others = append(others, p)
		}
	}
	return suspects, others
}
