package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"lintburn/supervisor/branch"
	"lintburn/supervisor/output"
)

func (a *app) proveCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "prove --since REF [PATH...] [flags]",
		Short: "Prove that a branch's changes keep behaviour; change nothing",
		Long: `Compare the working tree with where it left REF. Each changed file is proved to do what it did, differs
on an input that is shown, or is unknown. With no PATH it covers the whole project, from any folder.

Exit 0: every changed file is proved. 1: some file is not. 2: lintburn could not do the job.`,
		Example: `  lintburn prove --since main
  lintburn prove --since HEAD src --format json`,
		DisableFlagsInUseLine: true,
		PreRunE:               a.ready,
	}
	f, o := c.Flags(), &a.options
	f.SortFlags = false
	f.StringVar(&o.Since, "since", o.Since, "compare with where the branch left this git `ref`")
	format := formatFlag(c, "text", "json")
	f.BoolVar(&o.NoTypecheck, "no-typecheck", o.NoTypecheck, "do not run the compiler, and believe no declared type")
	c.RunE = func(c *cobra.Command, paths []string) error {
		if o.Since == "" {
			return errors.New("say what to compare with, as in `lintburn prove --since main`")
		}
		report, err := branch.Prove(c.Context(), a.project, branch.Options{Since: o.Since, Paths: paths, Typecheck: !o.NoTypecheck})
		if err != nil {
			return err
		}
		for _, note := range report.Notes {
			fmt.Fprintln(c.ErrOrStderr(), "note:", output.Line(note))
		}
		if format.String() == "json" {
			err = output.JSON(c.OutOrStdout(), report)
		} else {
			err = report.WriteText(c.OutOrStdout())
		}
		if err != nil || report.Count(branch.Proved) == len(report.Files) {
			return printed(err)
		}
		return errFindings
	}
	return c
}
