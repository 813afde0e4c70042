package main

import (
	"strings"

	"github.com/spf13/cobra"

	"lintburn/supervisor"
	"lintburn/supervisor/output/runreport"
)

func (a *app) undoCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "undo [RUN]",
		Short: "Take back the last run, or a named one",
		Long: `Give each file that a run changed its earlier bytes back, uncommitted work included. A file that
has changed since is left alone. With no RUN: the last run that changed a file and is not undone.`,
		Example: `  lintburn undo
  lintburn undo 7c1f09ab    # a run from "lintburn report"`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: a.ready,
		RunE:    a.undo,
	}
	c.ValidArgsFunction = a.completeRuns
	a.stateFlag(c)
	return c
}

func (a *app) undo(c *cobra.Command, args []string) error {
	store, err := a.store()
	if err != nil {
		return err
	}
	undone, err := supervisor.Undo(a.project, store, strings.Join(args, ""))
	if err != nil {
		return err
	}
	return printed(runreport.WriteUndone(c.OutOrStdout(), undone))
}
