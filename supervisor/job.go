package supervisor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"lintburn/agents"
	"lintburn/supervisor/config"
	"lintburn/supervisor/gate/guards"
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

// job is a request under way. It never changes.
type job struct {
	Request
	id      string
	started time.Time
	view    *progress.View
	store   record.Store
}

func newJob(request Request, view *progress.View) (*job, error) {
	if err := request.validate(); err != nil {
		return nil, err
	}
	id, err := uuid.NewV7()
	if err != nil {
		return nil, err
	}
	stateDir, err := request.Project.StateDir(request.Options.StateDir)
	return &job{Request: request, id: id.String(), started: time.Now(), view: view, store: record.Store{Dir: stateDir}}, err
}

func (r Request) validate() error {
	o, agent := r.Options, r.Agent
	for _, name := range o.NoGuards {
		if !slices.Contains(guards.Names(), name) {
			return fmt.Errorf("there is no guard %q; the guards are %s", name, strings.Join(guards.Names(), ", "))
		}
	}
	switch {
	case agent == nil:
	case o.MaxCost > 0 && !agent.ReportsCost():
		return fmt.Errorf("--max-cost cannot be kept, since %s reports no cost; use --max-time, or --max-tokens where tokens are reported", agent.Name())
	case o.MaxTokens > 0 && !agent.ReportsTokens():
		return fmt.Errorf("--max-tokens cannot be kept, since %s reports no tokens; use --max-time or --max-files", agent.Name())
	}
	return nil
}

// agentSetup is what every attempt's task has in common.
func (j *job) agentSetup() agents.Task {
	return agents.Task{Project: j.Project.Root, Protected: append(j.Project.Repository(), j.store.RunsDir()), Args: j.Options.AgentArgs}
}

// prepare lints the targets and chooses among them, while the agent is asked whether it can work.
// It changes nothing.
func prepare(ctx context.Context, j *job) (*worklist, *history, error) {
	history, err := openHistory(ctx, j)
	if err != nil {
		return nil, nil, err
	}
	var agentErr error
	var asking sync.WaitGroup
	defer asking.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if j.Agent != nil {
		asking.Go(func() { _, agentErr = j.Agent.Ready(ctx, j.agentSetup()) })
	}

	j.view.Doing("linting")
	work, err := choose(ctx, j)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(work.chosen, work.needsAgent) {
		asking.Wait()
		if agentErr != nil {
			return nil, nil, agentErr
		}
	}
	return work, history, history.track(ctx, work)
}
