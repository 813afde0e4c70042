package main

import (
	"github.com/spf13/cobra"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/baseline/command"
	"lintburn/supervisor/config"
)

func (a *app) baselineCommand() *cobra.Command {
	var update command.Update
	c := &cobra.Command{
		Use:   "baseline [PATH...] [flags] [-- LINTER ARGS]",
		Short: "Record today's debt; from then on it only shrinks",
		Long: `Write today's findings to ` + baseline.Name + `, so that check fails only on new ones. Run again, it
drops what has been fixed or deleted and follows renames. It grows only with --accept.
With no PATH it covers the whole project, from any folder.

Exit 0: the baseline is up to date. 1: the linter could not judge some file. 2: lintburn could not do the job.`,
		Example: `  lintburn baseline
  lintburn baseline --accept --rule no-shadow    # after turning that rule on`,
		DisableFlagsInUseLine: true,
		PreRunE:               a.ready,
		RunE: func(c *cobra.Command, args []string) error {
			// In lintburn.toml these two share out the work of fix. The debt is the whole project's.
			if !c.Flags().Changed("since") {
				a.options.Since = ""
			}
			if !c.Flags().Changed("shard") {
				a.options.Shard = config.Shard{}
			}
			update.Request, update.Excluded = a.debtRequest(c, args), c.Flags().Changed("exclude")
			return unlessClean(update.Run(c.Context()))
		},
	}
	c.Flags().BoolVar(&update.Accept, "accept", false, "also take in the findings that are beyond the baseline")
	c.Flags().BoolVar(&update.Resolve, "resolve", false, "repair a baseline that a merge left with conflict markers")
	a.selectFlags(c)
	a.lintFlags(c)
	a.stateFlag(c)
	return c
}
