package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/output/runreport"
	"lintburn/supervisor/record"
)

func (a *app) reportCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "report [RUN | FILE.json...]",
		Short: "List past runs, print one again, or merge the reports of shards",
		Long: `With no argument, list the runs; as markdown or html, or with --full, print the last one.
RUN is an id from the list, enough of its start, or "last". Files are what "--format json" printed;
several are added up into one report.

Exit 0: the report is printed, whatever it says. 2: it could not be.`,
		Example: `  lintburn report
  lintburn report last --full                 # each attempt, with its diff and transcript
  lintburn report 7c1f09ab --format html >report.html
  lintburn report shard-*.json --format markdown`,
		ValidArgsFunction: a.completeRuns,
	}
	format := reportFormatFlag(c)
	full := c.Flags().Bool("full", false, "add each attempt's outcome, spend, diff and transcript to the text")
	a.stateFlag(c)
	c.RunE = func(c *cobra.Command, names []string) error {
		if *full && format.String() != "text" {
			return errors.New("--full is for the text format; html and json have every attempt already")
		}
		if len(names) == 0 && !*full && slices.Contains([]string{"text", "json"}, format.String()) {
			return a.list(c, format.String() == "json")
		}
		if len(names) == 0 {
			names = []string{"last"}
		}
		run, err := record.Gather(names, a.readyStore)
		if err != nil {
			return err
		}
		if missing := run.Missing(); missing != "" {
			fmt.Fprintf(c.ErrOrStderr(), "lintburn: %s, so the totals cover only part of the project\n", missing)
		}
		if *full {
			return printed(runreport.Full(c.OutOrStdout(), a.page(run)))
		}
		return a.print(c, format, run)
	}
	return c
}

// readyStore is for a command that needs the project only for some of its arguments.
func (a *app) readyStore() (record.Store, error) {
	if a.loadErr != nil {
		return record.Store{}, a.loadErr
	}
	return a.store()
}

func (a *app) list(c *cobra.Command, asJSON bool) error {
	store, err := a.readyStore()
	if err != nil {
		return err
	}
	heads, unreadable := store.Heads()
	if asJSON {
		return printed(runreport.ListJSON(c.OutOrStdout(), heads, unreadable))
	}
	return printed(runreport.List(c.OutOrStdout(), heads, unreadable))
}

// completeRuns offers the stored runs, the latest first. Where none fits, the shell offers files.
func (a *app) completeRuns(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if store, err := a.readyStore(); err == nil {
		heads, _ := store.Heads()
		for _, head := range slices.Backward(heads) {
			if short := record.Short(head.ID); strings.HasPrefix(short, typed) {
				names = append(names, cobra.CompletionWithDesc(short, head.Started.Local().Format("2006-01-02 15:04")))
			}
		}
	}
	return names, cobra.ShellCompDirectiveKeepOrder
}

func reportFormatFlag(c *cobra.Command) *choice {
	names := lists.Map(runreport.Formats, func(f runreport.Format) string { return f.Name })
	return formatFlag(c, names...)
}

func (a *app) page(run *record.Run) runreport.Page {
	page := runreport.Page{Run: run}
	if a.project != nil {
		page.Root = a.project.Root
	}
	if store, err := a.readyStore(); err == nil {
		page.AddStore(store)
	}
	return page
}

func (a *app) print(c *cobra.Command, format *choice, run *record.Run) error {
	return printed(runreport.Formats[format.index].Write(c.OutOrStdout(), a.page(run)))
}
