// Package supervisor is the run of `lintburn fix`:
//
//	targets -> lint -> choose -> autofix -> gate -+-> queue -> prompt -> agent -> candidate -> gate -+-> report
//	                                                    ^                                            |
//	                                                    +-------- fresh findings, or why not --------+
//
// Agents propose: each attempt works on a copy of one file in a private folder (attempt.go), and
// each file has a goroutine that retries it (retry.go) at the pace that the provider and the budgets
// allow (pace.go). One gate lands: it alone writes the working tree (gate.go, sift.go). A journal
// comes first: whatever the gate writes can be taken back (package journal).
package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"lintburn/agents"
	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/guards"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
)

// Request is what the user asked for.
type Request struct {
	Project *project.Project
	Options config.Options
	Paths   []string
	Agent   agents.Agent // nil: autofix only
	Args    []string     // the command line after the program's name, for the record
}

// run is one Request under way.
type run struct {
	Request
	id        string
	started   time.Time
	view      *progress.View
	store     record.Store
	tools     *linters.Set
	selection findings.Selection

	survey  *linters.Survey
	configs *linters.Configs
	files   []*file // every file that was linted, by path
	chosen  []*file // those that the run takes on

	debt   *baseline.Baseline // nil without one
	shrunk bool               // it has been lowered for a commit

	gate      *gate
	pace      *pace
	committer *committer // nil without --commit
	scratch   string     // holds the attempts' private folders

	mu         sync.Mutex // guards the fields below, and each file's record of what happened
	notes      []string
	checkNames []string
	commits    []string
	attached   int // how many attempts have files in the run's folder
}

func newRun(request Request, view *progress.View) (*run, error) {
	o, agent := request.Options, request.Agent
	for _, name := range o.NoGuards {
		if !slices.Contains(guards.Names(), name) {
			return nil, fmt.Errorf("there is no guard %q; the guards are %s", name, strings.Join(guards.Names(), ", "))
		}
	}
	switch {
	case agent == nil:
	case o.MaxCost > 0 && !agent.ReportsCost():
		return nil, fmt.Errorf("--max-cost cannot be kept, since %s reports no cost; use --max-time, or --max-tokens where tokens are reported", agent.Name())
	case o.MaxTokens > 0 && !agent.ReportsTokens():
		return nil, fmt.Errorf("--max-tokens cannot be kept, since %s reports no tokens; use --max-time or --max-files", agent.Name())
	}
	id, err := uuid.NewV7()
	if err != nil {
		return nil, err
	}
	stateDir, err := request.Project.StateDir(o.StateDir)
	if err != nil {
		return nil, err
	}
	r := &run{Request: request, id: id.String(), started: time.Now(), view: view, store: record.Store{Dir: stateDir},
		tools: linters.New(request.Project.Root, o), selection: o.Selection()}
	r.tools.RateFixes, r.tools.KeepRaw = true, agent != nil
	r.pace = newPace(o, r.started)
	return r, nil
}

// Fix carries out a request. Once the first lint is done it returns a record, even with an error.
func Fix(ctx context.Context, request Request, view *progress.View) (*record.Run, error) {
	r, err := newRun(request, view)
	if err != nil {
		return nil, err
	}
	unlock, notes, err := claim(r.Project, r.store)
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, note := range notes {
		view.Say("repair:", note)
	}
	if err := r.look(ctx); err != nil {
		return nil, err
	}
	if err := r.store.Begin(r.id); err != nil {
		return nil, err
	}
	stopSaving := r.keepSaving()
	err = r.burn(ctx)
	if err == nil {
		err = r.lastLook(ctx)
	}
	stopSaving()
	return r.finish(ctx, err)
}

// look lints the targets and chooses among them, while the agent and git are asked whether they can work.
func (r *run) look(ctx context.Context) (err error) {
	if r.debt, err = baseline.Load(r.Project.Root); err != nil {
		return err
	}
	r.view.Doing("linting")
	var agentTrouble error
	var asked sync.WaitGroup
	defer asked.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if r.Agent != nil {
		asked.Go(func() { _, agentTrouble = r.Agent.Ready(ctx, agents.Task{Project: r.Project.Root, Protected: r.protected(), Args: r.Options.AgentArgs}) })
	}
	if r.Options.Commit {
		if r.committer, err = newCommitter(ctx, r.Project); err != nil {
			return err
		}
	}
	if err := r.choose(ctx); err != nil {
		return err
	}
	if !slices.ContainsFunc(r.chosen, r.needsAgent) {
		return nil
	}
	asked.Wait()
	return agentTrouble
}

// burn takes the chosen files through autofix and then through the agent.
func (r *run) burn(ctx context.Context) (err error) {
	if len(r.chosen) == 0 {
		return nil
	}
	if r.gate, err = r.openGate(ctx); err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, r.shrink(ctx), r.gate.close())
		r.commit(ctx)
	}()
	if err := r.autofix(ctx); err != nil {
		return err
	}
	if err := r.shrink(ctx); err != nil {
		return err
	}
	r.commit(ctx)
	if r.Agent == nil {
		return nil
	}

	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	proposals := make(chan *proposal, len(r.chosen)) // a file has one at a time, so nobody waits to send
	go func() {
		defer close(proposals)
		if err := r.queue(working, proposals); err != nil {
			stop(err)
		}
	}()
	err = r.gate.serve(working, stop, proposals)
	return cmp.Or(context.Cause(working), err)
}

// note adds something that the user should know to the report.
func (r *run) note(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}
