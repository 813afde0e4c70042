package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"lintburn/supervisor/declines"
	"lintburn/supervisor/output"
	"lintburn/supervisor/plan"
)

func (a *app) planCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "plan [PATH...] [flags] [-- LINTER ARGS]",
		Short: "Show what the debt is, where it came from and what to run; change nothing",
		Long: `Show the findings by rule and by workspace, where they came from, what clears them, and what to run.
An uncommitted preset is judged by linting today's sources under the ref's configuration too.

Exit 0: no findings. 1: there are findings. 2: a workspace could not be linted, or lintburn could not do the job.`,
		Example: `  lintburn plan
  lintburn plan --since v2.0.0 packages/api
  lintburn plan --format json`,
		DisableFlagsInUseLine: true,
		PreRunE:               a.ready,
	}
	format := formatFlag(c, "text", "json")
	a.selectFlags(c)
	c.Flags().Lookup("since").Usage = "compare with where the branch left this git `ref` (default: the main branch)"
	c.Flags().Lookup("shard").Hidden = true
	a.lintFlags(c)
	a.stateFlag(c)
	c.RunE = func(c *cobra.Command, args []string) error { return a.plan(c, a.paths(c, args), format) }
	return c
}

func (a *app) plan(c *cobra.Command, paths []string, format *choice) error {
	if c.Flags().Changed("shard") {
		return fmt.Errorf("--shard does not apply: a plan is about all of the debt; give `%s` a path to narrow it", c.CommandPath())
	}
	request := plan.Request{Project: a.project, Options: a.options, Paths: paths,
		Flags: append(givenFlags(c, "rule"), givenFlags(c, viewFlags...)...), LinterArgs: linterArgs(c)}
	if store, err := a.store(); err == nil {
		request.History, _ = store.Heads()                   // an estimate can do without a damaged record
		request.Declines, _ = declines.Open(store.RunsDir()) // and without damaged declines, which fix would ask again
	}
	made, err := plan.Make(c.Context(), request)
	if err != nil {
		return err
	}
	for _, note := range made.Notes {
		fmt.Fprintln(c.ErrOrStderr(), "note:", output.Line(note))
	}
	if format.String() == "json" {
		err = output.JSON(c.OutOrStdout(), made)
	} else {
		err = made.WriteText(c.OutOrStdout())
	}
	switch {
	case err != nil:
		return printed(err)
	case made.Summary.Unlinted > 0:
		return fmt.Errorf("%s could not be linted; `lintburn doctor` says why", output.Count(made.Summary.Unlinted, "workspace"))
	case made.Summary.Found > 0:
		return errFindings
	}
	return nil
}
