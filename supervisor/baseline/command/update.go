package command

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// Update is `lintburn baseline`.
type Update struct {
	Request
	Accept   bool // take in the findings that are beyond the baseline
	Resolve  bool // read a file with conflict markers
	Excluded bool // the command line leaves files out
}

// outcome is what an update did, and what it would not do.
type outcome struct {
	baseline.Difference
	now                   *baseline.Baseline
	first, written        bool
	refused, lintFailures []findings.Finding
}

// Run writes the baseline, and reports whether the linter could read every file.
func (u Update) Run(ctx context.Context) (complete bool, err error) {
	unlock, err := u.lock()
	if err != nil {
		return false, err
	}
	defer unlock()
	load := baseline.Load
	if u.Resolve {
		load = baseline.LoadConflicted
	}
	old, err := load(u.Project.Root)
	if err != nil {
		return false, err
	}
	o := outcome{first: old == nil}
	if o.first {
		old = baseline.Empty(u.Project.Root)
	}

	paths := u.Paths
	if len(paths) == 0 {
		paths = []string{u.Project.Root}
	}
	tools := linters.New(u.Project.Root, u.Options)
	defer tools.KeepWarm()()
	survey, err := u.lint(ctx, tools, paths)
	if err != nil {
		return false, err
	}
	everywhere := !u.Excluded && slices.ContainsFunc(paths, func(path string) bool {
		rel, _ := u.Project.Rel(path)
		return rel == "."
	})
	o.now, o.Difference = old.Update(ctx, baseline.Look{Linted: survey.Result, Options: u.Options, Everywhere: everywhere}, u.Accept || o.first)
	if err := ctx.Err(); err != nil { // git may have been cut short while it told old findings from new
		return false, err
	}
	o.written = !bytes.Equal(o.now.Text(), old.Text())
	if o.written {
		if err := o.now.Save(); err != nil {
			return false, err
		}
	}
	verdict := o.now.Check(ctx, survey.Result, u.Options.Selection())
	u.noteUnsure(verdict.Unsure)
	o.lintFailures, o.refused = lists.Partition(verdict.New, findings.Finding.IsLintFailure)
	return len(o.lintFailures) == 0, printFailed(u.print(o))
}

// lock keeps fix out, and fails if the tree may hold edits that have yet to be verified or taken back.
func (u Update) lock() (unlock func(), err error) {
	if unlock, err = journal.Lock(u.Project.Root); err != nil {
		return nil, err
	}
	dir, _ := u.Project.StateDir(u.Options.StateDir) // with no place for state, there has been no run
	store := record.Store{Dir: dir}
	ids, _ := store.IDs()
	if slices.ContainsFunc(ids, func(id string) bool { return journal.Unfinished(store.RunDir(id)) }) {
		unlock()
		return nil, errors.New("a run of fix was killed, and may have left unverified edits; `lintburn undo` or the next `lintburn fix` repairs that")
	}
	return unlock, nil
}

// listedFindings is how many findings the report on a baseline names; check has them all.
const listedFindings = 10

func (u Update) print(o outcome) error {
	out, colors := bufio.NewWriter(u.Stdout), output.ColorsFor(u.Stdout)
	list := func(title string, list []findings.Finding) {
		fmt.Fprintf(out, "\n%s\n", colors.Yellow(title))
		for _, line := range output.Findings(list, listedFindings, colors) {
			fmt.Fprintf(out, "  %s\n", line)
		}
	}
	fmt.Fprintln(out, colors.Bold(o.headline()))
	if o.first {
		fmt.Fprintf(out, "Commit it, and run `%s` in CI: it fails only on new findings.\n", output.Line(u.suggest(u.Paths, "check")))
	}
	for _, flags := range slices.Sorted(maps.Keys(o.Unseen)) {
		fmt.Fprintf(out, "Kept %s that this run may not have looked for; to update them, run `%s`.\n",
			output.Count(o.Unseen[flags], "finding"), output.Line(strings.TrimSpace("lintburn baseline "+flags)))
	}
	if len(o.refused) > 0 {
		list("Did not accept "+output.Count(len(o.refused), "new finding")+":", o.refused)
		fmt.Fprintf(out, "`lintburn check` fails on these. Fix them, or run `%s`.\n", output.Line(u.suggest(u.Paths, "baseline", "--accept")))
	}
	if len(o.lintFailures) > 0 {
		list("The linter could not judge these files, so no baseline can cover them:", o.lintFailures)
		fmt.Fprintf(out, "`lintburn check` fails on these. Repair them, or list them under `exclude` in %s.\n", config.Name)
	}
	return out.Flush()
}

func (o outcome) headline() string {
	count, files := o.now.Size()
	size := output.Count(count, "finding") + " in " + output.Count(files, "file")
	switch {
	case o.first:
		return fmt.Sprintf("Wrote %s: %s.", baseline.Name, size)
	case !o.written:
		return fmt.Sprintf("%s is unchanged: %s.", baseline.Name, size)
	}
	var parts []string
	add := func(n int, part string) {
		if n > 0 {
			parts = append(parts, part)
		}
	}
	add(o.Fixed, output.Number(o.Fixed)+" fixed")
	add(o.Deleted, output.Number(o.Deleted)+" gone with deleted files")
	add(o.Accepted, output.Number(o.Accepted)+" accepted")
	add(o.Renamed, output.Count(o.Renamed, "file")+" renamed")
	if parts != nil {
		size += " (" + strings.Join(parts, ", ") + ")"
	}
	return fmt.Sprintf("Updated %s: %s.", baseline.Name, size)
}
