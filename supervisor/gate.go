package supervisor

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"lintburn/supervisor/facts"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
	"lintburn/supervisor/typecheck"
)

// runGate is a run's gate, with its mirror, checks and journal.
type runGate struct {
	*gate.Gate
	mirrorDir string
	suite     *checks.Suite
	// measured waits until the checks have seen the project as the user left it, and says if they cannot be used.
	measured func() error
	close    func() error
}

// openGate makes the mirror and starts the checks. The user's commands must pass before anything is
// spent; the compiler may go on measuring while the first attempts run.
func openGate(ctx context.Context, j *job, work *worklist, acceptsDebt bool) (*runGate, error) {
	j.view.Doing("copying the project")
	defer j.view.Doing("")
	o, targets, imports := j.Options, pathsOf(work.chosen), typecheck.NewImports(j.Project.Root, work.survey.All)
	suite := checks.New(ctx, checks.Scope{Project: j.Project, Tools: work.tools, Imports: imports, All: work.survey.All, Targets: targets,
		Typecheck: !o.NoTypecheck, Commands: o.Checks, Timeout: cmp.Or(o.CheckTimeout, o.Timeout).Duration})
	m, err := work.tools.OpenMirror(ctx, j.Project, targets, mirror.Options{Purpose: "fix", Imports: imports.Reached, Whole: suite.NeedsWholeMirror()})
	if err != nil {
		return nil, err
	}
	suite.Use(m)
	measuring, stop := context.WithCancel(ctx)
	started := sync.OnceValue(func() error { return suite.Start(measuring) })
	measured := func() error { return cmp.Or(started(), suite.CheckAll()) }
	go started() //nolint:errcheck // whoever waits for it gets the error

	log := journal.New(j.store.RunDir(j.id), j.Project.Root)
	publisher := mirror.NewPublisher(j.Project.Root, j.store.RunsDir())
	publisher.Record = log.Record
	g := &runGate{mirrorDir: m.Dir(), suite: suite, measured: measured}
	g.close = func() error {
		stop()
		_ = started() // it has only been stopped
		log.Close()
		return errors.Join(suite.Close(), m.Close())
	}
	// Findings from before and after a change of the lint configuration could not be compared.
	g.Gate = &gate.Gate{Policy: gate.Policy{Policy: work.policy, GuardsOff: o.NoGuards, NoTrades: acceptsDebt || !work.mayTrade(),
		Require: record.Evidence(o.Require), Declared: o.DeclaredNames()},
		Mirror: m, Checks: suite, Facts: facts.New(j.Project.Root, work.survey.All, facts.Options{Compiles: suite.Compiles}),
		Ready: func(files []string) error {
			j.view.Doing("running the checks on the code as it is")
			return cmp.Or(started(), work.configs.Verify(files))
		},
		Publish: func(edits []source.Edit) (map[string]bool, error) {
			if err := work.configs.Verify(source.Paths(edits)); err != nil {
				return nil, err
			}
			return publisher.Publish(edits)
		},
		Status: func(doing string, files int) {
			if files > 0 {
				doing += " " + output.Count(files, "file")
			}
			j.view.Doing(doing)
		}}
	if len(o.Checks) > 0 {
		if err := g.Ready(nil); err != nil {
			return nil, errors.Join(err, g.close())
		}
	}
	return g, nil
}

// reportTo connects the gate with the run's record, which also learns if --max-time has cut a search for culprits short.
func (g *runGate) reportTo(log *recorder) {
	log.setChecks(g.suite)
	g.Note = func(text string) { log.note("%s", text) }
	g.OutOfTime = func() bool {
		limit := log.job.Options.MaxTime
		isOver := limit.Duration > 0 && time.Since(log.job.started) >= limit.Duration
		if isOver {
			log.setBudget("--max-time " + limit.String())
		}
		return isOver
	}
}
