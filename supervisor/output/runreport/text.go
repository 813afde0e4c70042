package runreport

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// How many entries a section of the text report lists. The JSON report has them all.
const (
	listedFiles    = 25
	listedFindings = 30
	listedSkips    = 5 // for each reason
	listedOutput   = 8 // lines of a failed check
)

type text struct {
	*bufio.Writer
	output.Colors
	run *record.Run
}

// writeText ends with the summary and the next step, since the end is what stays on the screen.
func writeText(w io.Writer, page Page) error {
	t := text{bufio.NewWriter(w), output.ColorsFor(w), page.Run}
	t.fixed()
	t.section("To review", unprovedChanges(page.Run, output.Line), listedFiles)
	t.setbacks()
	t.remaining()
	t.skipped()
	t.declined()
	t.decisions()
	t.summary()
	return t.Flush()
}

// section prints a heading and the first entries, if there are any.
func (t text) section(title string, entries []string, most int) {
	if len(entries) == 0 {
		return
	}
	fmt.Fprintf(t, "\n%s\n", t.Bold(title))
	t.entries("  ", entries, len(entries), most)
}

func (t text) entries(indent string, entries []string, total, most int) {
	for _, entry := range entries[:min(len(entries), most)] {
		fmt.Fprintf(t, "%s%s\n", indent, entry)
	}
	if total > most {
		fmt.Fprintf(t, "%s%s\n", indent, t.Dim(output.More(total-most)))
	}
}

func (t text) finding(f findings.Finding) string { return output.Finding(f, t.Colors) }

func (t text) fixed() {
	var entries []string
	for _, f := range t.run.Files {
		if f.Diff == "" {
			continue
		}
		var parts []string
		if f.Autofixed > 0 {
			parts = append(parts, output.Number(f.Autofixed)+" by autofix")
		}
		if f.Fixed > 0 {
			parts = append(parts, output.Number(f.Fixed)+" by the agent")
		}
		entry := output.Line(f.Path) + "  " + t.Green(cmp.Or(strings.Join(parts, ", "), "tidied"))
		if f.Evidence != "" {
			entry += "  " + t.Dim(string(f.Evidence))
		}
		entries = append(entries, entry)
	}
	t.section("Fixed", entries, listedFiles)
}

// setbacks lists the edits that did not land, with what they introduced, and those of other files.
func (t text) setbacks() {
	var entries []string
	patches := ""
	for _, f := range t.run.Files {
		for i, a := range slices.Concat(f.Autofix, f.Attempts) {
			// Of the attempts that made no edit, a file's last says why it was left.
			idle := a.Outcome == record.Declined || a.Outcome == record.Unchanged && i < len(f.Autofix)+len(f.Attempts)-1 || a.Outcome == record.Abandoned && a.Patch == ""
			if (a.Outcome == record.Landed || idle) && len(a.Discarded)+len(a.Dropped) == 0 {
				continue
			}
			which := fmt.Sprintf("attempt %d", a.Number)
			if i < len(f.Autofix) {
				which = "autofix"
			} else if a.Slice > 0 {
				which = fmt.Sprintf("slice %d, %s", a.Slice, which)
			}
			entries = append(entries, fmt.Sprintf("%s, %s: %s", output.Line(f.Path), which, t.setback(a)))
			if a.Patch != "" {
				patches = filepath.Dir(a.Patch)
			}
		}
	}
	t.section("Not landed", entries, listedFiles)
	if patches != "" {
		fmt.Fprintf(t, "  %s\n", t.Dim("These edits are kept as patches in "+output.Line(fromHere(patches))))
	}
}

func (t text) setback(a record.Attempt) string {
	var lines []string
	if a.Outcome != record.Landed {
		reason, rest, _ := strings.Cut(a.Reason, "\n")
		if a.Guard != "" {
			reason += " (guard: " + a.Guard + ")"
		}
		lines = append(lines, t.Yellow(output.Line(reason)))
		printed := slices.Collect(strings.Lines(output.Block("| ", rest+a.Output)))
		for _, line := range printed[max(len(printed)-listedOutput, 0):] {
			lines = append(lines, t.Dim(strings.TrimSuffix(line, "\n")))
		}
		if said, _, _ := strings.Cut(a.Said, "\n"); a.Outcome == record.Unchanged && said != "" {
			lines = append(lines, t.Dim("| "+output.Line(said)))
		}
		for _, f := range a.Introduced[:min(len(a.Introduced), listedSkips)] {
			lines = append(lines, "introduced "+t.finding(f))
		}
	}
	for _, change := range a.Dropped[:min(len(a.Dropped), listedSkips)] {
		if why := change.WhyDropped(); why != a.Reason {
			lines = append(lines, t.Yellow(output.Line(why)))
		}
	}
	if len(a.Discarded) > 0 {
		lines = append(lines, "discarded its edits of "+output.Line(strings.Join(a.Discarded, ", ")))
	}
	return strings.Join(lines, "\n    ")
}

// remaining lists first the findings in the files that the run took on.
func (t text) remaining() {
	var entries []string
	total, decided := 0, decidedIn(t.run)
	for _, deferred := range []bool{false, true} {
		for _, f := range t.run.Files {
			for _, left := range f.Remaining {
				if left.Skipped != "" || left.Declined != "" || decided(left) || deferred != (f.Status == record.Deferred) {
					continue
				}
				if total++; total <= listedFindings {
					entries = append(entries, t.finding(left.Finding))
				}
			}
		}
	}
	if total > 0 {
		fmt.Fprintf(t, "\n%s\n", t.Bold("Remaining"))
		t.entries("  ", entries, total, listedFindings)
	}
}

// skipped shows one finding a file under each reason, so that more of the files are seen.
func (t text) skipped() {
	var reasons []string
	totals, examples, lastFile := map[string]int{}, map[string][]string{}, map[string]string{}
	for _, f := range t.run.Files {
		for _, left := range f.Remaining {
			why := left.Skipped
			if why == "" {
				continue
			}
			if totals[why]++; totals[why] == 1 {
				reasons = append(reasons, why)
			}
			if (totals[why] == 1 || lastFile[why] != f.Path) && len(examples[why]) < listedSkips {
				examples[why], lastFile[why] = append(examples[why], t.finding(left.Finding)), f.Path
			}
		}
	}
	for _, why := range reasons {
		fmt.Fprintf(t, "\n%s %s\n", t.Bold("Skipped:"), output.Line(why))
		t.entries("  ", examples[why], totals[why], len(examples[why]))
	}
}

func (t text) declined() {
	list := declines(t.run)
	for _, d := range list[:min(len(list), listedFiles)] {
		fmt.Fprintf(t, "\n%s %s\n", t.Bold("Declined:"), output.Line(d.Reason))
		for _, line := range output.Findings(d.Findings, listedSkips, t.Colors) {
			fmt.Fprintf(t, "  %s\n", line)
		}
	}
	if more := len(list) - listedFiles; more > 0 {
		fmt.Fprintf(t, "\n%s\n", t.Dim(output.More(more)+" reasons to decline"))
	}
}

func (t text) decisions() {
	var entries []string
	for _, d := range t.run.Decisions {
		message, _, _ := strings.Cut(d.Message, "\n")
		entries = append(entries, fmt.Sprintf("%s  %s  (%s)\n    %s", output.Line(d.Rule), output.Line(message), spread(d), t.Dim("| "+output.Line(d.Reason))))
	}
	if t.section("Decisions for the maintainers", entries, listedFiles); entries != nil {
		fmt.Fprintf(t, "  %s\n", t.Dim(decisionAdvice))
	}
}

func (t text) summary() {
	run, s := t.run, t.run.Summary
	var notes []string
	for _, note := range run.Notes {
		notes = append(notes, output.Line(note))
	}
	t.section("Notes", notes, listedFiles)
	var commits []string
	for _, commit := range run.Commits {
		commits = append(commits, output.Line(commit))
	}
	t.section("Commits", commits, listedFiles)

	remaining := t.Green("0 remaining")
	if s.Remaining > 0 {
		remaining = t.Red(output.Number(s.Remaining) + " remaining")
	}
	fmt.Fprintf(t, "\n%s: %s autofixed, %s fixed by an agent, %s", t.Bold(output.Count(s.Found, "finding")),
		output.Number(s.Autofixed), output.Number(s.Fixed), remaining)
	if among := joined(counted(s.Held, "held"), counted(s.Declined, "declined"), counted(s.Skipped, "skipped")); among != "" {
		fmt.Fprintf(t, " (%s)", among)
	}
	if s.Introduced > 0 {
		fmt.Fprintf(t, "; %s introduced and kept out", output.Number(s.Introduced))
	}
	if evidence := evidence(s); evidence != "" {
		fmt.Fprintf(t, "\n%s", evidence)
	}
	facts := []string{fmt.Sprintf("%s of %s changed", output.Number(s.FilesChanged), output.Count(s.FilesLinted, "file"))}
	if s.Attempts > 0 {
		facts = append(facts, output.Count(s.Attempts, "attempt"))
	}
	if spend := output.Spend(s.Spend.Tokens(), s.Spend.Cost); spend != "" {
		facts = append(facts, spend)
	}
	fmt.Fprintf(t, "\n%s, %s\n", strings.Join(facts, ", "), output.Seconds(run.Seconds))
	if checks := checked(run); checks != "" {
		fmt.Fprintf(t, "Checked with %s\n", output.Line(checks))
	}
	if run.Ended != record.Finished {
		why, _, _ := strings.Cut(cmp.Or(run.Why, "it was killed, or is still running"), "\n")
		fmt.Fprintf(t, "%s %s\n", t.Yellow("Stopped early:"), output.Line(why))
	}

	var steps []string
	for _, step := range run.Next {
		steps = append(steps, output.Line(step.Command)+t.Dim("  # "+step.Why))
	}
	t.section("Next", steps, len(steps))
}

// fromHere shortens a path that lies below the current folder.
func fromHere(path string) string {
	here, _ := os.Getwd()
	return strings.TrimPrefix(path, here+"/")
}
