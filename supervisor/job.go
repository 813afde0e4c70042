package supervisor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"lintburn/agents"
	"lintburn/supervisor/config"
	"lintburn/supervisor/gate/guards"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
)

// Request is what the user asked for.
type Request struct {
	Project *project.Project
	Options config.Options
	Paths   []string
	Agent   agents.Agent // nil: autofix only
	Args    []string     // the command line after the program's name, for the record
	// AllowEmpty is for a commit hook, which may name only files that are out of scope, and start several runs at once.
	AllowEmpty bool
}

// job is a request under way. It never changes.
type job struct {
	Request
	id      string
	started time.Time
	view    *progress.View
	store   record.Store
	// secretFiles are kept from the agent. They are listed when first asked for.
	secretFiles func() ([]string, error)
}

func newJob(ctx context.Context, request Request, view *progress.View) (*job, error) {
	if err := request.validate(); err != nil {
		return nil, err
	}
	id, err := uuid.NewV7()
	if err != nil {
		return nil, err
	}
	stateDir, err := request.Project.StateDir(request.Options.StateDir)
	return &job{Request: request, id: id.String(), started: time.Now(), view: view, store: record.Store{Dir: stateDir},
		secretFiles: sync.OnceValues(func() ([]string, error) { return listSecretFiles(ctx, request.Project) })}, err
}

// listSecretFiles returns those of the project, and of the repository's other work trees.
func listSecretFiles(ctx context.Context, p *project.Project) ([]string, error) {
	files, err := secrets.Files(ctx, p)
	for _, place := range p.Repository() {
		// A work tree that was deleted, or that git refuses, does not stop the run.
		if tree, _ := project.Find(place); tree != nil && tree.GitDir != "" && tree.Root != p.Root {
			theirs, _ := secrets.Files(ctx, tree)
			files = append(files, theirs...)
		}
	}
	return files, err
}

// passesEmpty reports whether err only says that the named paths are out of scope, which the user has allowed.
func (r Request) passesEmpty(err error) bool {
	return r.AllowEmpty && len(r.Paths) > 0 && errors.Is(err, linters.ErrNothing)
}

// maxHookWait is how long a run in a commit hook waits for others.
const maxHookWait = 10 * time.Minute

// claim takes the project for the job, as the function of that name does.
func (j *job) claim(ctx context.Context) (release func(), repairs []string, err error) {
	for deadline := time.Now().Add(maxHookWait); ; j.view.Doing("waiting for another run") {
		release, repairs, err = claim(j.Project, j.store)
		if !j.AllowEmpty || !errors.Is(err, journal.ErrBusy) || time.Now().After(deadline) {
			return release, repairs, err
		}
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
	}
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
func (j *job) agentSetup() (agents.Task, error) {
	hidden, err := j.secretFiles()
	if err != nil {
		return agents.Task{}, fmt.Errorf("find the files to keep from the agent: %w", err)
	}
	return agents.Task{Project: j.Project.Root, Protected: append(j.Project.Repository(), j.store.RunsDir()), Args: j.Options.AgentArgs,
		Hidden: slices.Clone(hidden), SecretEnv: secrets.EnvNames(os.Environ())}, nil
}

// askAgent fails if the agent cannot work here.
func (j *job) askAgent(ctx context.Context) error {
	setup, err := j.agentSetup()
	if err == nil {
		_, err = j.Agent.Ready(ctx, setup)
	}
	return err
}

// prepare lints the targets and chooses among them, while the agent is asked whether it can work.
// It changes nothing.
func prepare(ctx context.Context, j *job, tools *linters.Set) (*worklist, *history, error) {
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
		asking.Go(func() { agentErr = j.askAgent(ctx) })
	}

	j.view.Doing("linting")
	work, err := choose(ctx, j, tools)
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
