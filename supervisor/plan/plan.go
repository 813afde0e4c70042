// Package plan says what a project's lint debt is, where it came from, and what to run next. It
// changes nothing in the project.
package plan

import (
	"context"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/declines"
	"lintburn/supervisor/doctor"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
)

// Request is what the user asked for.
type Request struct {
	Project  *project.Project
	Options  config.Options // Since is the ref to compare with, and narrows nothing
	Paths    []string
	History  []*record.Head // oldest first
	Declines *declines.Book // nil without a state folder
	// Flags and LinterArgs are what the user typed to choose findings, for the suggested commands to repeat.
	Flags, LinterArgs []string
}

// Plan is the result. As JSON it is what `--format json` prints.
type Plan struct {
	SchemaVersion  int               `json:"schema_version"`
	Summary        Summary           `json:"summary"`
	Since          *Since            `json:"since"` // nil without a commit to compare with
	Origin         Origin            `json:"origin"`
	Effort         Effort            `json:"effort"`
	Rules          []Rule            `json:"rules"`       // the best worth fixing first
	Conventions    []Convention      `json:"conventions"` // most findings first
	Decisions      []record.Decision `json:"decisions"`   // likewise
	Declines       []Decline         `json:"declines"`    // likewise
	Workspaces     []Workspace       `json:"workspaces"`  // likewise
	Setup          []doctor.Item     `json:"setup"`       // what is wrong with it
	PassedOver     []linters.Gap     `json:"passed_over"` // source folders that nothing lints, submodules, and configurations not used
	Baseline       *Baseline         `json:"baseline"`    // nil without one
	Estimate       *Estimate         `json:"estimate"`    // nil without a recorded run of an agent
	Recommendation Recommendation    `json:"recommendation"`
	Notes          []string          `json:"notes,omitempty"`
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
	Autofix    int `json:"autofix"`
	Maybe      int `json:"maybe_autofix"` // the rule fixes only some cases; an agent takes the others
	Rewrite    int `json:"rewrite"`       // at most: an agent takes those that no rewrite fits, or that are not proved
	Agent      int `json:"agent"`
	Convention int `json:"convention"` // the configuration should allow them
	Declined   int `json:"declined"`   // no agent is asked for them again
	Risky      int `json:"risky"`      // fix holds them back unless tests check it
	Person     int `json:"person"`
}

// Tally is some findings, shared out both ways.
type Tally struct {
	Found  int    `json:"found"`
	Origin Origin `json:"origin"`
	Effort Effort `json:"effort"`
}

// Rule is one rule's findings.
type Rule struct {
	Rule  string `json:"rule"`
	Worth Worth  `json:"worth"`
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
	defer p.tools.KeepWarm()()
	p.tools.RateFixes, p.tools.OnFailure = true, func(b linters.Batch, err error) { p.failed[b.Workspace] = err }
	if p.survey, err = p.tools.Targets(ctx, p.Project, p.Paths); err != nil {
		return nil, err
	}
	p.batches = linters.Batches(p.survey.Files, p.tools.LintersOf)

	var warnings []doctor.Item
	group, inner := errgroup.WithContext(ctx)
	group.Go(func() error { return p.look(inner) })
	group.Go(func() (err error) {
		p.past, err = p.compareWithRef(inner, ref)
		return err
	})
	group.Go(func() error {
		warnings = doctor.Setup(inner, p.Project.Root, p.batches, p.Options)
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
	p.plan.Setup, p.plan.Since = append(p.plan.Setup, warnings...), p.past.since
	p.plan.Notes = slices.Concat(p.past.notes, p.survey.Notes)
	p.plan.PassedOver = append([]linters.Gap{}, p.survey.Scope.Gaps(p.ignored)...)
	all := p.rate()
	if debt != nil || slices.ContainsFunc(all, func(x rated) bool { return x.Suppressed }) {
		verdict := debt.Check(ctx, p.survey.Result, p.Options.Selection())
		p.plan.Baseline = &Baseline{verdict.Accepted, len(verdict.New)}
	}
	p.plan.Decisions, p.plan.Declines = p.declined(all)
	p.plan.Conventions = takeConventions(all, p.read)
	p.count(all)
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

// read returns a project file's text, or nil if it cannot be read.
func (p *planner) read(file string) []byte {
	text, _ := os.ReadFile(p.Project.Abs(file))
	return text
}
