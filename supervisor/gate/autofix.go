package gate

import (
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

// Bans are the rules whose autofixes have failed in a file. The zero value bans none.
type Bans struct {
	all   bool // its autofix failed, and nobody knows for which rule
	rules map[string]bool
}

// Has reports whether a rule is banned.
func (b Bans) Has(rule string) bool { return b.all || b.rules[rule] }

// with returns the bans, and those of the rules of some findings.
func (b Bans) with(list []findings.Finding) Bans {
	b.rules = maps.Collect(maps.All(b.rules))
	for _, f := range list {
		b.rules[f.Rule] = true
	}
	return b
}

// Autofixed is what autofix has made of one file.
type Autofixed struct {
	Rounds []Verdict // only the last can have landed
	Bans   Bans
}

// autofixRounds is how often a file's autofix is judged. Each later round leaves out what seems to have
// spoiled the one before, since whatever autofix leaves is paid for.
const autofixRounds = 4

// Autofix takes the fixes that need no model, and the formatter's layout, through the gate. It returns a
// result for each candidate, even with an error.
func (g *Gate) Autofix(ctx context.Context, candidates []Candidate) ([]Autofixed, error) {
	trials := lists.Map(candidates, newTrial)
	batch := lists.Filter(trials, func(t *trial) bool { return g.HasWork(t.candidate) })
	err := g.autofix(ctx, batch)
	for i, last := range g.verdicts(batch) {
		batch[i].rounds = append(batch[i].rounds, last)
	}
	return lists.Map(trials, func(t *trial) Autofixed { return Autofixed{t.rounds, t.candidate.Bans} }), err
}

// autofix takes a batch from the cheapest test to the dearest. The sound trials wait while the failed ones
// start again, so that as a rule the checks see the whole batch once.
func (g *Gate) autofix(ctx context.Context, batch []*trial) error {
	isSound := func() bool { return !slices.ContainsFunc(batch, (*trial).mustRetreat) }
	search := &compilerSearch{Gate: g}
	// The first rewrites need no mirror, so they are made while the checks get ready.
	lists.EachParallel(g.startPasses(findings.Rewrites, largestFirst(batch)), g.rewrite)
	for fresh := batch; slices.ContainsFunc(batch, (*trial).isUndecided); fresh = g.startAgain(batch) {
		err := g.admitAndTest(ctx, fresh)
		if err == nil && isSound() {
			err = g.settle(ctx, batch, g.admitAndTest)
		}
		if err == nil && isSound() {
			err = search.rejectCulprits(ctx, g.pending(batch))
		}
		if err == nil && isSound() {
			err = (&bisection{Gate: g}).land(ctx, batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// admitAndTest takes autofixes as far as they go without the compiler.
func (g *Gate) admitAndTest(ctx context.Context, fresh []*trial) error {
	if err := g.admit(ctx, fresh); err != nil {
		return err
	}
	return g.testAndWithhold(ctx, fresh)
}

// mustRetreat reports whether an autofix has failed, and has not been given up.
func (t *trial) mustRetreat() bool {
	return slices.Contains([]record.Outcome{record.CheckFailed, record.Introduced, record.Refused}, t.Outcome) && !t.candidate.Bans.all
}

// startAgain gives the failed trials their next round, or gives them up. It returns the former.
func (g *Gate) startAgain(batch []*trial) []*trial {
	failed := lists.Filter(batch, (*trial).mustRetreat)
	lists.EachParallel(failed, func(t *trial) {
		if len(t.rounds)+1 < autofixRounds {
			if next := g.retreat(t.candidate, t.Verdict); !next.Bans.all {
				t.rounds = append(t.rounds, t.Verdict)
				t.restart(next)
				return
			}
		}
		t.candidate.Bans = Bans{all: true}
	})
	return lists.Filter(failed, (*trial).isUndecided)
}
