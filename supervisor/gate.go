package supervisor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lintburn/supervisor/autofix"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/record"
)

// gate is the single owner of the working tree. Like a merge queue, it takes all the proposals that
// are waiting, and starts each tool once for the whole batch.
type gate struct {
	judging
	journal *journal.Journal
	fixer   autofix.Fixer
	configs *linters.Configs
	view    *progress.View

	checks   *checks.Suite
	measured chan struct{} // closed once the checks have seen the tree as the user left it
	broken   error         // and what they said of it
	stop     context.CancelFunc

	placed   []*proposal // in the tree, and not yet decided
	baseSeen bool        // in this batch, the checks have passed on a tree with nothing undecided in it
}

// openGate starts the journal and the checks. The user's commands must pass before anything is
// spent; the compiler may go on measuring while the first attempts run.
func (r *run) openGate(ctx context.Context) (*gate, error) {
	j, err := journal.Create(r.store.RunDir(r.id), r.Project.Root)
	if err != nil {
		return nil, err
	}
	o := r.Options
	g := &gate{judging: judging{selection: r.selection, guardsOff: o.NoGuards, noTrades: r.debt != nil}, journal: j, fixer: r.fixer(),
		configs: r.configs, view: r.view, measured: make(chan struct{})}
	g.fixer.Cover = j.Cover
	g.checks = checks.New(ctx, checks.Scope{Root: r.Project.Root, All: r.survey.All, Targets: pathsOf(r.chosen), Tools: r.tools,
		Typecheck: !o.NoTypecheck, Commands: o.Checks, Timeout: cmp.Or(o.CheckTimeout, o.Timeout).Duration})
	r.locked(func() { r.checkNames = g.checks.Names() })
	ctx, g.stop = context.WithCancel(ctx)
	go func() {
		defer close(g.measured)
		_, g.broken = g.checks.Reset(ctx)
	}()
	if len(o.Checks) > 0 {
		if err := g.awaitChecks(); err != nil {
			return nil, errors.Join(err, g.close())
		}
	}
	return g, nil
}

func (g *gate) awaitChecks() error {
	g.view.Doing("running the checks on the code as it is")
	defer g.view.Doing("")
	<-g.measured
	return g.broken
}

// close restores whatever has not landed.
func (g *gate) close() error {
	g.stop()
	<-g.measured
	g.checks.Close()
	return g.journal.Close()
}

// serve judges proposals until the channel is closed. After an error it stops the run, and turns
// away what still comes.
func (g *gate) serve(ctx context.Context, stop context.CancelCauseFunc, proposals <-chan *proposal) (err error) {
	go func() {
		if <-g.measured; g.broken != nil {
			stop(g.broken)
		}
	}()
	for first := range proposals {
		batch := []*proposal{first}
		for len(proposals) > 0 {
			batch = append(batch, <-proposals)
		}
		if ctx.Err() == nil {
			if err = g.judge(ctx, batch); err != nil {
				stop(err)
			}
		}
		for _, p := range batch {
			close(p.done)
		}
	}
	return err
}

// judge decides a batch. Afterwards each file holds what landed, or what it held before.
func (g *gate) judge(ctx context.Context, batch []*proposal) (err error) {
	defer func() { err = errors.Join(err, g.place(nil), g.journal.Restore(proposed(batch)...)) }()
	for _, p := range batch {
		g.screen(p)
	}
	if len(undecided(batch)) == 0 {
		return nil
	}
	if err := g.awaitChecks(); err != nil {
		return err
	}

	defer g.view.Doing("")
	if err := g.settle(ctx, undecided(batch)); err != nil {
		return err
	}
	g.baseSeen = false
	return g.sift(ctx, undecided(batch), nil)
}

// settle writes a group in place, runs autofix, formatter and linter on it, and weighs each result.
func (g *gate) settle(ctx context.Context, group []*proposal) error {
	g.view.Doing("linting " + output.Count(len(group), "file"))
	if err := g.place(group); err != nil {
		return err
	}
	group = g.placed
	drafts, asProposed := make([]*autofix.Draft, len(group)), make([]autofix.Draft, len(group))
	for i, p := range group {
		drafts[i], asProposed[i] = &p.Draft, p.Draft
	}
	err := g.fixer.Settle(ctx, drafts)
	if err := cmp.Or(g.configs.Verify(proposed(group)), err); err != nil {
		return err
	}
	// In Go, one edit that does not compile keeps the linter from its neighbours too.
	if half := len(group) / 2; half > 0 && slices.ContainsFunc(group, (*proposal).unlinted) {
		if err := g.place(nil); err != nil {
			return err
		}
		for i, p := range group {
			p.Draft = asProposed[i]
		}
		if err := g.settle(ctx, group[:half]); err != nil {
			return err
		}
		return g.settle(ctx, group[half:])
	}
	for _, p := range group {
		g.weigh(p)
	}
	return nil
}

// place makes the tree hold these proposals, and no others that are undecided.
func (g *gate) place(group []*proposal) error {
	arriving := map[*proposal]bool{}
	for _, p := range group {
		arriving[p] = true
	}
	var leaving []string
	for _, p := range g.placed {
		if !arriving[p] {
			leaving = append(leaving, p.Path)
		}
		delete(arriving, p)
	}
	if err := g.journal.Restore(leaving...); err != nil {
		return err
	}
	var edits []journal.Edit
	for _, p := range group {
		if arriving[p] {
			edits = append(edits, journal.Edit{Path: p.Path, Old: p.base.Text, New: p.Text})
		}
	}
	lost, err := g.journal.Put(edits)
	for _, p := range group {
		if lost[p.Path] {
			p.supersede()
		}
	}
	g.placed = undecided(group)
	return err
}

// keep lands what is in the tree.
func (g *gate) keep() error {
	if err := g.configs.Verify(proposed(g.placed)); err != nil {
		return err
	}
	lost, err := g.journal.Keep(proposed(g.placed)...)
	if err != nil {
		return err
	}
	for _, p := range g.placed {
		if p.decide(record.Landed, ""); lost[p.Path] {
			p.supersede()
		}
	}
	g.placed = nil
	return nil
}
