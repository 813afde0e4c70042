// Package plan says what a project's lint debt is, where it came from, and what to run next. It
// changes nothing in the project.
package plan

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/doctor"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/source"
)

// Request is what the user asked for.
type Request struct {
	Project *project.Project
	Options config.Options // Since is the ref to compare with, and narrows nothing
	Paths   []string
	History []*record.Head // oldest first
	// Flags and LinterArgs are what the user typed to choose findings, for the suggested commands to repeat.
	Flags, LinterArgs []string
}

// Plan is the result. As JSON it is what `--format json` prints.
type Plan struct {
	SchemaVersion  int            `json:"schema_version"`
	Summary        Summary        `json:"summary"`
	Since          *Since         `json:"since"` // nil without a commit to compare with
	Origin         Origin         `json:"origin"`
	Effort         Effort         `json:"effort"`
	Rules          []Rule         `json:"rules"`       // most findings first
	Workspaces     []Workspace    `json:"workspaces"`  // likewise
	Setup          []doctor.Item  `json:"setup"`       // what is wrong with it
	PassedOver     []linters.Gap  `json:"passed_over"` // source folders that nothing lints, submodules, and configurations not used
	Baseline       *Baseline      `json:"baseline"`    // nil without one
	Estimate       *Estimate      `json:"estimate"`    // nil without a recorded run of an agent
	Recommendation Recommendation `json:"recommendation"`
	Notes          []string       `json:"notes,omitempty"`
}

// Summary counts the selected findings.
type Summary struct {
	Found       int `json:"found"`
	Files       int `json:"files"` // that have any
	FilesLinted int `json:"files_linted"`
	// Unlinted counts the workspaces whose findings are missing, since their linter could not work.
	Unlinted int `json:"workspaces_not_linted"`
}

// Origin shares out findings by where they came from.
type Origin struct {
	Edited        int `json:"edited"`        // in a file edited since the ref
	Configuration int `json:"configuration"` // the ref's configuration does not report them, edited or not
	Existing      int `json:"existing"`
}

// Effort shares out findings by what it takes to clear them.
type Effort struct {
	Autofix int `json:"autofix"`
	Maybe   int `json:"maybe_autofix"` // the rule fixes only some cases; an agent takes the others
	Agent   int `json:"agent"`
	Risky   int `json:"risky"` // fix holds them back unless tests check it
	Person  int `json:"person"`
}

// Tally is some findings, shared out both ways.
type Tally struct {
	Found  int    `json:"found"`
	Origin Origin `json:"origin"`
	Effort Effort `json:"effort"`
}

// Rule is one rule's findings.
type Rule struct {
	Rule string `json:"rule"`
	Tally
}

// Workspace is the findings of one linter under one configuration.
type Workspace struct {
	Dir    string `json:"dir"`
	Linter string `json:"linter"`
	Config string `json:"config"`
	Linted bool   `json:"linted"` // if not, the set-up says why
	Tally
}

// Baseline is how the findings stand to the project's baseline, and to ESLint's suppressions.
type Baseline struct {
	Accepted int `json:"accepted"`
	New      int `json:"new"`
}

// planner is one Request under way.
type planner struct {
	Request
	plan    *Plan
	tools   *linters.Set
	survey  *linters.Survey
	batches []linters.Batch
	failed  map[*linters.Workspace]error
	past    *past
}

// Make lints the paths, and at the same time lints them as the ref would have configured it.
func Make(ctx context.Context, request Request) (*Plan, error) {
	debt, err := baseline.Load(request.Project.Root)
	if err != nil {
		return nil, err
	}
	ref := request.Options.Since
	request.Options.Since, request.Options.Shard = "", config.Shard{}
	p := &planner{Request: request, plan: &Plan{SchemaVersion: 1, Setup: []doctor.Item{}},
		tools: linters.New(request.Project.Root, request.Options), failed: map[*linters.Workspace]error{}}
	p.tools.RateFixes, p.tools.Excuse = true, func(b linters.Batch, err error) { p.failed[b.Workspace] = err }
	if p.survey, err = p.tools.Targets(ctx, p.Project, p.Paths); err != nil {
		return nil, err
	}
	p.batches = linters.Batches(p.survey.Files, p.tools.LintersOf)

	var doubts []doctor.Item
	group, inner := errgroup.WithContext(ctx)
	group.Go(func() error { return p.look(inner) })
	group.Go(func() (err error) {
		p.past, err = p.recall(inner, ref)
		return err
	})
	group.Go(func() error {
		doubts = doctor.Setup(inner, p.Project.Root, p.batches, p.Options)
		return nil
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}

	for _, b := range p.batches {
		if err := p.failed[b.Workspace]; err != nil {
			p.plan.Setup = append(p.plan.Setup, doctor.Failure(b.Workspace, err))
		}
	}
	p.plan.Setup, p.plan.Since = append(p.plan.Setup, doubts...), p.past.since
	p.plan.Notes = slices.Concat(p.past.notes, p.survey.Notes)
	p.plan.PassedOver = append([]linters.Gap{}, p.survey.Scope.Gaps(p.ignored)...)
	if verdict := debt.Check(ctx, p.survey.Result, p.Options.Selection()); debt != nil || verdict.Accepted > 0 {
		p.plan.Baseline = &Baseline{verdict.Accepted, len(verdict.New)}
	}
	p.count()
	p.plan.Estimate, p.plan.Recommendation = estimate(p.History, p.plan.Effort), p.recommend()
	return p.plan, ctx.Err()
}

func (p *planner) look(ctx context.Context) error {
	err := p.tools.Look(ctx, p.survey)
	if len(p.failed) > 0 && ctx.Err() == nil {
		return nil // that nothing was linted, or that no linter knows a rule, may be for that reason
	}
	return err
}

// ignored reports whether a file's linter worked, and left it out.
func (p *planner) ignored(file string) bool {
	_, linted := p.survey.Result[file]
	return !linted && !slices.ContainsFunc(p.tools.LintersOf(file), func(w *linters.Workspace) bool { return p.failed[w] != nil })
}

// count shares out each selected finding by rule, workspace, origin and effort.
func (p *planner) count() {
	selection, skipped := p.Options.Selection(), p.skipped()
	rules, workspaces := map[string]*Tally{}, map[*linters.Workspace]*Tally{}
	for _, b := range p.batches {
		workspaces[b.Workspace] = &Tally{}
	}
	var all Tally
	for file, list := range p.survey.Result {
		owners, counted := p.ownersOf(file), all.Found
		list = selection.Of(list)
		origins := p.past.origins(file, list)
		for i, f := range list {
			one := Tally{1, origins[i], p.effort(f, skipped[file])}
			if rules[f.Rule] == nil {
				rules[f.Rule] = &Tally{}
			}
			all.add(one)
			rules[f.Rule].add(one)
			if i := slices.IndexFunc(owners, func(w *linters.Workspace) bool { return w.Name == f.Linter }); i >= 0 {
				workspaces[owners[i]].add(one)
			}
		}
		if all.Found > counted && file != "" {
			p.plan.Summary.Files++
		}
	}

	plan := p.plan
	plan.Origin, plan.Effort, plan.Rules = all.Origin, all.Effort, []Rule{}
	plan.Summary.Found, plan.Summary.FilesLinted, plan.Summary.Unlinted = all.Found, len(p.survey.Result.Files()), len(p.failed)
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		plan.Rules = append(plan.Rules, Rule{name, *rules[name]})
	}
	for _, b := range p.batches {
		plan.Workspaces = append(plan.Workspaces, Workspace{b.Dir, b.Name, b.Config, p.failed[b.Workspace] == nil, *workspaces[b.Workspace]})
	}
	slices.SortStableFunc(plan.Rules, func(a, b Rule) int { return b.Found - a.Found })
	slices.SortStableFunc(plan.Workspaces, func(a, b Workspace) int { return cmp.Or(b.Found-a.Found, cmp.Compare(a.Dir, b.Dir)) })
}

// ownersOf returns the workspaces whose findings a file can have.
func (p *planner) ownersOf(file string) (owners []*linters.Workspace) {
	for _, b := range p.batches {
		if _, has := slices.BinarySearch(b.Files, file); has || file == "" {
			owners = append(owners, b.Workspace)
		}
	}
	return owners
}

// skipped returns the files with findings that fix would not touch.
func (p *planner) skipped() map[string]bool {
	configs, skipped := p.tools.Configs(p.survey.Files), map[string]bool{}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for file, list := range p.survey.Result {
		if file == "" || len(list) == 0 {
			continue
		}
		group.Go(func() error {
			_, err := configs.Open(file, list)
			_, untouchable := errors.AsType[source.Untouchable](err)
			mu.Lock()
			defer mu.Unlock()
			skipped[file] = untouchable
			return nil
		})
	}
	_ = group.Wait() // none fails
	return skipped
}

func (p *planner) effort(f findings.Finding, skipped bool) Effort {
	switch remedy := p.Options.Policy().Remedy(f); {
	case skipped || remedy == rules.Person:
		return Effort{Person: 1}
	case remedy == rules.Risky:
		return Effort{Risky: 1}
	case remedy == rules.Autofix:
		return Effort{Autofix: 1}
	case remedy == rules.MaybeAutofix:
		return Effort{Maybe: 1}
	}
	return Effort{Agent: 1}
}

func (t *Tally) add(more Tally) {
	o, e := more.Origin, more.Effort
	t.Found += more.Found
	t.Origin = Origin{t.Origin.Edited + o.Edited, t.Origin.Configuration + o.Configuration, t.Origin.Existing + o.Existing}
	t.Effort = Effort{t.Effort.Autofix + e.Autofix, t.Effort.Maybe + e.Maybe, t.Effort.Agent + e.Agent, t.Effort.Risky + e.Risky, t.Effort.Person + e.Person}
}
