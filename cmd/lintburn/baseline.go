package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output"
)

func (a *app) baselineCommand() *cobra.Command {
	var accept, resolve bool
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
			return a.baseline(c, a.paths(c, args), accept, resolve)
		},
	}
	c.Flags().BoolVar(&accept, "accept", false, "also take in the findings that are beyond the baseline")
	c.Flags().BoolVar(&resolve, "resolve", false, "repair a baseline that a merge left with conflict markers")
	a.selectFlags(c)
	a.lintFlags(c)
	a.stateFlag(c)
	return c
}

func (a *app) baseline(c *cobra.Command, paths []string, accept, resolve bool) error {
	// In lintburn.toml these two share out the work of fix. The debt is the whole project's.
	if !c.Flags().Changed("since") {
		a.options.Since = ""
	}
	if !c.Flags().Changed("shard") {
		a.options.Shard = config.Shard{}
	}
	unlock, err := a.settled()
	if err != nil {
		return err
	}
	defer unlock()
	load := baseline.Load
	if resolve {
		load = baseline.LoadConflicted
	}
	old, err := load(a.project.Root)
	if err != nil {
		return err
	}
	u := baselineUpdate{first: old == nil}
	if u.first {
		old = baseline.Empty(a.project.Root)
	}

	where := paths
	if len(where) == 0 {
		where = []string{a.project.Root}
	}
	survey, err := a.survey(c, linters.New(a.project.Root, a.options), where)
	if err != nil {
		return err
	}
	everywhere := !c.Flags().Changed("exclude") && slices.ContainsFunc(where, func(path string) bool {
		rel, _ := a.project.Rel(path)
		return rel == "."
	})
	look := baseline.Look{Linted: survey.Result, Options: a.options, Everywhere: everywhere}
	u.now, u.Change = old.Update(c.Context(), look, accept || u.first)
	if err := c.Context().Err(); err != nil { // git may have been cut short while it told renames from deletions
		return err
	}
	if u.written = !bytes.Equal(u.now.Text(), old.Text()); u.written {
		if err := u.now.Save(); err != nil {
			return err
		}
	}
	beyond := u.now.Judge(c.Context(), survey.Result, a.options.Selection()).New
	u.unjudged = findings.Filter(beyond, findings.Finding.IsLintFailure)
	u.refused = slices.DeleteFunc(beyond, findings.Finding.IsLintFailure)
	if err := u.print(c, paths); err != nil || len(u.unjudged) == 0 {
		return printed(err)
	}
	return errFindings
}

// settled keeps fix out, and fails if the tree may hold edits that have yet to be verified or taken back.
func (a *app) settled() (unlock func(), err error) {
	if unlock, err = journal.Lock(a.project.Root); err != nil {
		return nil, err
	}
	store, _ := a.store() // with no place for state, there has been no run
	ids, _ := store.IDs()
	if slices.ContainsFunc(ids, func(id string) bool { return journal.Unfinished(store.RunDir(id)) }) {
		unlock()
		return nil, errors.New("a run of fix was killed, and may have left unverified edits; `lintburn undo` or the next `lintburn fix` repairs that")
	}
	return unlock, nil
}

// baselineUpdate is what `lintburn baseline` did, and what it would not do.
type baselineUpdate struct {
	baseline.Change
	now               *baseline.Baseline
	first, written    bool
	refused, unjudged []findings.Finding
}

// listedFindings is how many findings the report on a baseline names; check has them all.
const listedFindings = 10

func (u baselineUpdate) print(c *cobra.Command, paths []string) error {
	out, colors := bufio.NewWriter(c.OutOrStdout()), output.ColorsFor(c.OutOrStdout())
	list := func(title string, list []findings.Finding) {
		fmt.Fprintf(out, "\n%s\n", colors.Yellow(title))
		for _, f := range list[:min(len(list), listedFindings)] {
			message, _, _ := strings.Cut(f.Message, "\n")
			fmt.Fprintf(out, "  %s  %s  %s\n", output.Line(f.Position()), colors.Dim(output.Line(f.Rule)), output.Line(message))
		}
		if len(list) > listedFindings {
			fmt.Fprintf(out, "  … and %s more\n", output.Number(len(list)-listedFindings))
		}
	}
	fmt.Fprintln(out, colors.Bold(u.headline()))
	if u.first {
		fmt.Fprintf(out, "Commit it, and run `%s` in CI: it fails only on new findings.\n", output.Line(likewise(c, paths, "check")))
	}
	for _, flags := range slices.Sorted(maps.Keys(u.Unseen)) {
		fmt.Fprintf(out, "Kept %s that this run may not have looked for; to update them, run `%s`.\n",
			output.Count(u.Unseen[flags], "finding"), output.Line(strings.TrimSpace("lintburn baseline "+flags)))
	}
	if len(u.refused) > 0 {
		list("Did not accept "+output.Count(len(u.refused), "new finding")+":", u.refused)
		fmt.Fprintf(out, "`lintburn check` fails on these. Fix them, or run `%s`.\n", output.Line(likewise(c, paths, "baseline", "--accept")))
	}
	if len(u.unjudged) > 0 {
		list("The linter could not judge these files, so no baseline can cover them:", u.unjudged)
		fmt.Fprintf(out, "`lintburn check` fails on these. Repair them, or list them under `exclude` in %s.\n", config.Name)
	}
	return out.Flush()
}

func (u baselineUpdate) headline() string {
	count, files := u.now.Size()
	size := output.Count(count, "finding") + " in " + output.Count(files, "file")
	switch {
	case u.first:
		return fmt.Sprintf("Wrote %s: %s.", baseline.Name, size)
	case !u.written:
		return fmt.Sprintf("%s is unchanged: %s.", baseline.Name, size)
	}
	var parts []string
	add := func(n int, part string) {
		if n > 0 {
			parts = append(parts, part)
		}
	}
	add(u.Fixed, output.Number(u.Fixed)+" fixed")
	add(u.Deleted, output.Number(u.Deleted)+" gone with deleted files")
	add(u.Accepted, output.Number(u.Accepted)+" accepted")
	add(u.Renamed, output.Count(u.Renamed, "file")+" renamed")
	if parts != nil {
		size += " (" + strings.Join(parts, ", ") + ")"
	}
	return fmt.Sprintf("Updated %s: %s.", baseline.Name, size)
}
