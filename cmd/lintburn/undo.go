package main

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lintburn/supervisor"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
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
	out := bufio.NewWriter(c.OutOrStdout())
	for _, repair := range undone.Repairs {
		fmt.Fprintln(out, "repair:", output.Line(repair))
	}
	for _, path := range undone.Restored {
		fmt.Fprintln(out, "restored", output.Line(path))
	}
	for _, path := range undone.Changed {
		fmt.Fprintln(out, "left alone", output.Line(path)+": it has changed since the run")
	}
	fmt.Fprintf(out, "Run %s is undone in %s.\n", record.Short(undone.ID), output.Count(len(undone.Restored), "file"))
	if len(undone.Commits) > 0 {
		fmt.Fprintf(out, "Its commits stay, and the working tree now differs from them:\n%s", output.Block("  ", strings.Join(undone.Commits, "\n")))
	}
	return printed(out.Flush())
}
