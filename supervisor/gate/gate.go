// Package gate decides which candidates reach the project. Everything that proposes new bytes for
// a file comes through here: autofix, the formatter, an agent, and the hook.
//
// Like a merge queue, the gate takes all the candidates that are waiting and starts each tool once
// for the batch. It works in a mirror, so the project only ever receives what has passed.
package gate

import (
	"context"

	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/probe"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/source"
)

// Mirror is a private copy of the project, with the tools that work in it.
type Mirror interface {
	// Sync takes in what the user has changed.
	Sync(ctx context.Context) error
	// UserHas reports whether the user's file holds a text.
	UserHas(file string, text []byte) bool
	// Stage makes the mirror hold these texts, and the user's version of every other file.
	Stage(ctx context.Context, texts map[string][]byte) error
	Read(file string) ([]byte, error)

	Lint(ctx context.Context, files []string) (linters.Result, error)
	Fix(ctx context.Context, files []linters.File) error
	Format(ctx context.Context, files []string) error
	// Formatter names the file's formatter, or is "" if the project has chosen none.
	Formatter(file string) string
}

// Checks look at the mirror as a whole.
type Checks interface {
	// Settle comes before Run, Try and Compile, with the edits staged. It returns the files that the facts have said
	// to compile, and that do not.
	Settle(ctx context.Context) (wrong map[string]bool, err error)
	// Reset takes the mirror, with nothing staged, for the state to compare with. It reports whether
	// that is worse than the last one, which only the user can have caused.
	Reset(ctx context.Context) (worse bool, err error)
	// Run checks the mirror with edits of these files in it, whose findings have been judged.
	Run(ctx context.Context, judged linters.Result) (*checks.Failure, error)
	// Try is Run, and remembers nothing.
	Try(ctx context.Context, edited []string) (*checks.Failure, error)
	// Compile is Try with the compiler alone. If files are given, it looks only for errors in those, which is quick.
	Compile(ctx context.Context, only []string) (*checks.Failure, error)
	// RunCommands is Try with the user's commands alone.
	RunCommands(ctx context.Context) (*checks.Failure, error)
	// Probe runs those on a copy with these files in it, and tells the files what was reached.
	Probe(ctx context.Context, files []*probe.File) (*checks.Failure, error)
}

// Gate has one owner, and is not safe for concurrent use; a Queue shares one.
type Gate struct {
	Policy
	Mirror Mirror
	Checks Checks
	Facts  Facts
	// Publish makes the edits whose files still hold the old bytes, and returns those files.
	Publish func([]source.Edit) (published map[string]bool, err error)
	// Ready, if set, is called before the mirror is used for these files. It may wait.
	Ready func(files []string) error
	// Status, if set, hears what the gate is doing to how many files.
	Status func(doing string, files int)
	// Note, if set, hears what the user should know after the run.
	Note func(text string)
	// OutOfTime, if set, is asked before each run of the checks in the search for a culprit.
	OutOfTime func() bool
}

// Policy is what the gate lets through.
type Policy struct {
	rules.Policy
	GuardsOff []string
	// Require is the weakest evidence that lands. If it is empty, that depends on who proposes the change.
	Require  record.Evidence
	Declared []string // the linters of lintburn.toml
	// NoTrades keeps autofix from fixing some findings at the price of others, which a baseline would fail on.
	NoTrades bool
}

// Judge decides a batch of candidates, each for another file, and publishes those that pass. After
// an error, those that it had not decided are Abandoned.
func (g *Gate) Judge(ctx context.Context, candidates []Candidate) ([]Verdict, error) {
	batch := lists.Map(candidates, newTrial)
	lists.EachParallel(batch, g.runGuards)
	err := g.admit(ctx, batch)
	if err == nil {
		err = g.settle(ctx, batch, g.prepare)
	}
	if err == nil {
		err = g.testAndLand(ctx, batch)
	}
	return g.verdicts(batch), err
}

// verdicts ends a batch.
func (g *Gate) verdicts(batch []*trial) []Verdict {
	g.status("", 0)
	return lists.Map(batch, func(t *trial) Verdict {
		if t.Outcome == record.Undecided {
			t.abandon()
		}
		return t.Verdict
	})
}

// admit brings the mirror up to date, and prepares the trials that are undecided.
func (g *Gate) admit(ctx context.Context, batch []*trial) error {
	batch = g.pending(batch)
	if len(batch) == 0 {
		return nil
	}
	if g.Ready != nil {
		if err := g.Ready(paths(batch)); err != nil {
			return err
		}
	}
	if err := g.Mirror.Sync(ctx); err != nil {
		return err
	}
	return g.prepare(ctx, batch)
}

// settle starts the trials again whose proofs have believed the types of a file that does not compile.
func (g *Gate) settle(ctx context.Context, batch []*trial, again func(context.Context, []*trial) error) error {
	batch = g.pending(batch)
	if len(batch) == 0 {
		return nil
	}
	g.status("checking", len(batch))
	if err := g.stage(ctx, batch); err != nil {
		return err
	}
	wrong, err := g.Checks.Settle(ctx)
	misled := lists.Filter(batch, func(t *trial) bool { return wrong[t.path] })
	if len(misled) == 0 {
		return err
	}
	for _, t := range misled {
		t.restart(t.candidate)
	}
	return again(ctx, misled)
}

// prepare brings each trial to its final text, and decides those that need no check to be turned down.
func (g *Gate) prepare(ctx context.Context, batch []*trial) error {
	lists.EachParallel(batch, g.filterEdit)
	lists.EachParallel(largestFirst(batch), g.resume)
	g.status("linting", len(batch))
	if err := g.fixAndLint(ctx, g.pending(batch)); err != nil {
		return err
	}
	lists.EachParallel(g.pending(batch), g.compareFindings)
	lists.EachParallel(batch, (*trial).locate)
	return nil
}

// pending returns the trials that are undecided, and first decides those whose file the user has changed.
func (g *Gate) pending(batch []*trial) []*trial {
	return lists.Filter(batch, func(t *trial) bool {
		if t.Outcome == record.Undecided && !g.Mirror.UserHas(t.path, t.base.Text) {
			t.supersede()
		}
		return t.Outcome == record.Undecided
	})
}

// stage puts a group's texts in the mirror, and takes out all others.
func (g *Gate) stage(ctx context.Context, group []*trial) error {
	texts := make(map[string][]byte, len(group))
	for _, t := range group {
		texts[t.path] = t.Text
	}
	return g.Mirror.Stage(ctx, texts)
}

func (g *Gate) publish(group []*trial) error {
	edits := make([]source.Edit, len(group))
	for i, t := range group {
		edits[i] = source.Edit{Path: t.path, Old: t.base.Text, New: t.Text}
	}
	published, err := g.Publish(edits)
	for _, t := range group {
		switch {
		case published[t.path]:
			t.decide(record.Landed, "")
			g.Facts.Changed(t.path)
		case err == nil:
			t.supersede()
		}
	}
	return err
}

func (g *Gate) status(doing string, files int) {
	if g.Status != nil {
		g.Status(doing, files)
	}
}
