package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lintburn/supervisor"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/runreport"
	"lintburn/supervisor/project"
)

func (a *app) undoCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "undo [RUN [PATH...]]",
		Short: "Take back a run, or some of its files",
		Long: `Give each file that a run changed its earlier bytes back, uncommitted work included. A file that
has changed since is left alone. With no RUN: the last run that changed a file and is not undone.

With a PATH: only the files at or below it, and their entries in the baseline. Later runs do not
make those fixes again, until "lintburn fix --ask-again".`,
		Example: `  lintburn undo
  lintburn undo 7c1f09ab    # a run from "lintburn report"
  lintburn undo last src/app.ts`,
		PreRunE: a.ready,
		RunE:    a.undo,
	}
	c.ValidArgsFunction = func(c *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return a.completeRuns(c, args, typed)
	}
	a.stateFlag(c)
	return c
}

func (a *app) undo(c *cobra.Command, args []string) error {
	store, err := a.store()
	if err != nil {
		return err
	}
	var undone runreport.Undone
	if len(args) > 0 && project.Exists(args[0]) {
		if _, err := store.Resolve(args[0]); err != nil {
			return fmt.Errorf("name the run before the paths, as in `%s`", output.Command(append([]string{"lintburn", "undo", "last"}, args...)...))
		}
	}
	if len(args) > 1 {
		undone, err = supervisor.UndoFiles(a.project, a.options, store, args[0], args[1:])
	} else {
		undone, err = supervisor.Undo(a.project, store, strings.Join(args, ""))
	}
	if err != nil {
		return err
	}
	return printed(runreport.WriteUndone(c.OutOrStdout(), undone))
}
