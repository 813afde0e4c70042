package main

import (
	"github.com/spf13/cobra"

	"lintburn/supervisor/baseline/command"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output/checkreport"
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
	names := lists.Map(checkreport.Formats, func(f checkreport.Format) string { return f.Name })
	format := formatFlag(c, names...)
	a.selectFlags(c)
	a.lintFlags(c)
	allowEmpty := c.Flags().Bool("allow-empty", false, "pass when every PATH is out of scope, as a commit hook needs")
	c.RunE = func(c *cobra.Command, args []string) error {
		check := command.Check{Request: a.debtRequest(c, args), Format: checkreport.Formats[format.index], AllowEmpty: *allowEmpty, Version: version}
		return unlessClean(check.Run(c.Context()))
	}
	return c
}

// debtRequest is what check and baseline have in common.
func (a *app) debtRequest(c *cobra.Command, args []string) command.Request {
	paths := a.paths(c, args)
	return command.Request{Project: a.project, Options: a.options, Paths: paths, Stdout: c.OutOrStdout(), Stderr: c.ErrOrStderr(),
		Given: command.Given{Narrowing: givenFlags(c, "rule", "since", "shard"), View: givenFlags(c, viewFlags...), LinterArgs: linterArgs(c)}}
}

func unlessClean(clean bool, err error) error {
	if err == nil && !clean {
		return errFindings
	}
	return err
}
