package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/checkreport"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

func (a *app) checkCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "check [PATH...] [flags] [-- LINTER ARGS]",
		Short: "Report the findings that are beyond the baseline; change nothing",
		Long: `Lint, and report the findings that the baseline does not accept. With no baseline, that is all of them.

Exit 0: there are none. 1: there are some. 2: lintburn could not do the job.`,
		Example: `  lintburn check
  lintburn check --format github          # annotations in GitHub Actions
  lintburn check --since main --format agent`,
		DisableFlagsInUseLine: true,
		PreRunE:               a.ready,
	}
	var names []string
	for _, format := range checkreport.Formats {
		names = append(names, format.Name)
	}
	format := formatFlag(c, names...)
	a.selectFlags(c)
	a.lintFlags(c)
	allowEmpty := c.Flags().Bool("allow-empty", false, "pass when every PATH is out of scope, as a commit hook needs")
	c.RunE = func(c *cobra.Command, args []string) error {
		return a.check(c, a.paths(c, args), checkreport.Formats[format.index], *allowEmpty)
	}
	return c
}

func (a *app) check(c *cobra.Command, paths []string, format checkreport.Format, allowEmpty bool) error {
	debt, err := baseline.Load(a.project.Root)
	if err != nil {
		return err
	}
	tools := linters.New(a.project.Root, a.options)
	tools.RateFixes = format.Fixes
	survey, err := a.survey(c, tools, paths)
	if allowEmpty && len(paths) > 0 && errors.Is(err, linters.ErrNothing) {
		fmt.Fprintln(c.ErrOrStderr(), "note:", output.Line(err.Error()))
		survey, err = &linters.Survey{}, nil
	}
	if err != nil {
		return err
	}
	verdict := debt.Judge(c.Context(), survey.Result, a.options.Selection())
	report := checkreport.Report{Findings: verdict.New, Files: len(survey.Result.Files()), Baseline: debt != nil,
		Accepted: verdict.Accepted, AcceptedRules: verdict.AcceptedRules, Version: version}
	report.Next = a.afterCheck(c, paths, report)
	if len(verdict.New) == 0 && verdict.Spare > 0 && len(a.options.LinterArgs) == 0 {
		report.Next = []record.Step{{Command: "lintburn baseline", Why: "take out " + output.Count(verdict.Spare, "fixed finding") + ", so that none can come back"}}
	}
	if format.Fixes {
		report.FixCommand = a.fixCommands(c, tools.Configs(survey.Files), survey.Result)
	}
	if err := format.Write(c.OutOrStdout(), report); err != nil || len(verdict.New) == 0 {
		return printed(err)
	}
	return errFindings
}

// survey lints, and tells the user of paths that turned out to be out of scope.
func (a *app) survey(c *cobra.Command, tools *linters.Set, paths []string) (*linters.Survey, error) {
	survey, err := tools.Survey(c.Context(), a.project, paths)
	if err != nil {
		return nil, err
	}
	tell(c, survey.Notes)
	return survey, nil
}

func tell(c *cobra.Command, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(c.ErrOrStderr(), "note:", output.Line(note))
	}
}

// fewFiles is how many files a suggested command names one by one.
const fewFiles = 3

func (a *app) afterCheck(c *cobra.Command, paths []string, r checkreport.Report) []record.Step {
	files := map[string]bool{}
	for _, f := range r.Findings {
		if rules.NeedsPerson(f) == "" && len(files) <= fewFiles {
			files[a.argument(f.File)] = true
		}
	}
	if len(files) == 0 {
		return nil
	}
	accept := record.Step{Command: likewise(c, paths, "baseline"), Why: "accept these as debt, and fail only on new ones"}
	if r.Baseline {
		accept = record.Step{Command: likewise(c, paths, "baseline", "--accept"), Why: "accept these as debt"}
	}
	if len(files) <= fewFiles {
		paths = slices.Sorted(maps.Keys(files))
	}
	fix := record.Step{Command: likewise(c, paths, "fix"), Why: "autofix; --claude or --codex takes on the rest"}
	if a.options.Agent != "" || a.options.AgentCmd != "" {
		fix.Why = "autofix, then the agent"
	}
	return []record.Step{fix, accept}
}

// argument spells a project file so that it works both here and in the root.
func (a *app) argument(file string) string {
	if a.project.Here != a.project.Root {
		return a.project.Abs(file)
	}
	return "./" + file
}

// fixCommands returns what gives a finding the arguments that fix it, or nil unless the linter has
// a safe fix and `fix` would apply it. They overrule whatever in lintburn.toml would do more or less.
func (a *app) fixCommands(c *cobra.Command, configs *linters.Configs, result linters.Result) func(findings.Finding) []string {
	saved, _ := config.Load(a.project.Root) // it loaded a moment ago
	flags := restated(c, viewFlags...)
	if saved.Commit {
		flags = append(flags, "--commit=false")
	}
	if saved.Since != "" {
		flags = append(flags, "--since=")
	}
	if saved.Shard.Count > 0 {
		flags = append(flags, "--shard=1/1")
	}
	forLinter, open := linterArgs(c), map[string]bool{}
	return func(f findings.Finding) []string {
		if f.Fix != findings.SafeFix || rules.NeedsPerson(f) != "" {
			return nil
		}
		if _, asked := open[f.File]; !asked {
			_, err := configs.Open(f.File, result[f.File])
			open[f.File] = err == nil
		}
		if !open[f.File] {
			return nil
		}
		return slices.Concat([]string{"fix", "--no-agent", "--rule", f.Rule}, flags, []string{a.argument(f.File)}, forLinter)
	}
}
