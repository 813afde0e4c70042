package command

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/checkreport"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

// Check is `lintburn check`.
type Check struct {
	Request
	Format     checkreport.Format
	AllowEmpty bool   // pass when every path is out of scope
	Version    string // lintburn's
}

// Run prints the findings that are beyond the baseline, and reports whether there are none.
func (c Check) Run(ctx context.Context) (clean bool, err error) {
	debt, err := baseline.Load(c.Project.Root)
	if err != nil {
		return false, err
	}
	tools := linters.New(c.Project.Root, c.Options)
	defer tools.KeepWarm()()
	tools.RateFixes = c.Format.Fixes
	survey, err := c.lint(ctx, tools, c.Paths)
	if c.AllowEmpty && len(c.Paths) > 0 && errors.Is(err, linters.ErrNothing) {
		c.note(err.Error())
		survey, err = &linters.Survey{}, nil
	}
	if err != nil {
		return false, err
	}
	verdict := debt.Check(ctx, survey.Result, c.Options.Selection())
	c.noteUnsure(verdict.Unsure)
	if files := verdict.Guessed; len(files) > 0 && len(verdict.Unsure) == 0 {
		c.note(fmt.Sprintf("the baseline's fingerprints are short, so old findings were told from new ones by a guess in %s, such as %s; "+
			"run `lintburn baseline` in a clone with full history and commit the result", output.Count(len(files), "file"), files[0]))
	}
	if files := verdict.NeedHistory; len(files) > 0 {
		c.note(fmt.Sprintf("it took git's history to recognise old findings in %s, such as %s, so a shallow clone would fail on them; "+
			"run `lintburn baseline` and commit the result", output.Count(len(files), "file"), files[0]))
	}
	report := checkreport.Report{Findings: verdict.New, Files: len(survey.Result.Files()), Baseline: debt != nil || verdict.Accepted > 0,
		Accepted: verdict.Accepted, AcceptedRules: verdict.AcceptedRules, Next: c.nextSteps(verdict, debt != nil), Version: c.Version}
	report.Configs = map[string]string{}
	for _, b := range slices.Backward(linters.Batches(survey.Files, tools.LintersOf)) {
		report.Configs[b.Name] = b.Config
	}
	if c.Format.Fixes {
		report.FixCommand = c.fixCommands(tools.Configs(survey.Files), survey.Result)
	}
	return len(verdict.New) == 0, printFailed(c.Format.Write(c.Stdout, report))
}

// fewFiles is how many files a suggested command names one by one.
const fewFiles = 3

func (c Check) nextSteps(verdict baseline.Verdict, hasBaseline bool) []record.Step {
	if len(verdict.New) == 0 && verdict.Spare > 0 && len(c.Options.LinterArgs) == 0 {
		return []record.Step{{Command: "lintburn baseline", Why: "take out " + output.Count(verdict.Spare, "fixed finding") + ", so that none can come back"}}
	}
	var steps []record.Step
	policy, files := c.Options.Policy(), map[string]bool{}
	for _, f := range verdict.New {
		if len(files) <= fewFiles && policy.ForAgent(f) {
			files[c.argument(f.File)] = true
		}
	}
	if len(files) > 0 {
		paths := c.Paths
		if len(files) <= fewFiles {
			paths = slices.Sorted(maps.Keys(files))
		}
		fix := record.Step{Command: c.suggest(paths, "fix"), Why: "autofix; --claude or --codex takes on the rest"}
		if c.Options.Agent != "" || c.Options.AgentCmd != "" {
			fix.Why = "autofix, then the agent"
		}
		steps = append(steps, fix)
	}
	switch {
	case !slices.ContainsFunc(verdict.New, func(f findings.Finding) bool { return !f.IsLintFailure() }):
		return steps
	case hasBaseline:
		return append(steps, record.Step{Command: c.suggest(c.Paths, "baseline", "--accept"), Why: "accept these as debt"})
	}
	return append(steps, record.Step{Command: c.suggest(c.Paths, "baseline"), Why: "accept these as debt, and fail only on new ones"})
}

// argument spells a project file so that it works both here and in the root.
func (c Check) argument(file string) string {
	if c.Project.Here != c.Project.Root {
		return c.Project.Abs(file)
	}
	return "./" + file
}

// fixCommands returns what gives a finding the arguments that fix it, or nil unless the linter has
// a safe fix and `fix` would apply it. They overrule whatever in lintburn.toml would do more or less.
func (c Check) fixCommands(configs *linters.Configs, result linters.Result) func(findings.Finding) []string {
	saved, _ := config.Load(c.Project.Root) // it loaded a moment ago
	flags := slices.Clone(c.Given.View)
	if saved.Commit {
		flags = append(flags, "--commit=false")
	}
	if saved.Since != "" {
		flags = append(flags, "--since=")
	}
	if saved.Shard.Count > 0 {
		flags = append(flags, "--shard=1/1")
	}
	open := map[string]bool{}
	return func(f findings.Finding) []string {
		policy := c.Options.Policy()
		policy.Selection.Rules = []string{f.Rule} // as the command names it
		if policy.Remedy(f) != rules.Autofix {
			return nil
		}
		if _, asked := open[f.File]; !asked {
			_, err := configs.Open(f.File, result[f.File])
			open[f.File] = err == nil
		}
		if !open[f.File] {
			return nil
		}
		return slices.Concat([]string{"fix", "--no-agent", "--rule", f.Rule}, flags, []string{c.argument(f.File)}, c.Given.LinterArgs)
	}
}
