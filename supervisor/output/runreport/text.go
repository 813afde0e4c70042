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
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// How many entries a section of the text report lists. The JSON report has them all.
const (
	listedFiles    = 25
	listedFindings = 30
	listedSkips    = 5   // for each reason
	listedTypes    = 100 // changes of published types
	listedRules    = 10
	listedWords    = 3 // lines of the agent's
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
	for _, topic := range toRead(page.Run) {
		t.topic(topic)
	}
	t.proved()
	t.fixed()
	t.notLanded()
	t.broughtIn()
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
	t.entries(entries, len(entries), most)
}

func (t text) entries(entries []string, total, most int) {
	for _, entry := range entries[:min(len(entries), most)] {
		fmt.Fprintf(t, "  %s\n", entry)
	}
	if total > most {
		fmt.Fprintf(t, "  %s\n", t.Dim(output.More(total-most)))
	}
}

func (t text) finding(f findings.Finding) string { return output.Finding(f, t.Colors) }

func (t text) topic(topic topic) {
	most := listedFiles
	if topic.Passages[0].Changes[0].PublishedType {
		most = listedTypes
	}
	var entries []string
	for _, p := range topic.Passages[:min(len(topic.Passages), most)] {
		for _, c := range p.Changes {
			lines := []string{fmt.Sprintf("%s  %s  %s", output.Line(c.Position), t.Dim(output.Line(c.Cause())), output.Line(c.Reason))}
			for line := range strings.Lines(firstLines(c.Quote, listedWords)) {
				lines = append(lines, t.Dim("| "+output.Clip(output.Line(strings.TrimRight(line, "\r\n")), longestLine)))
			}
			entries = append(entries, strings.Join(lines, "\n    "))
		}
	}
	fmt.Fprintf(t, "\n%s\n", t.Bold(topic.Title))
	t.entries(entries, topic.Changes, most)
}

func (t text) proved() {
	rules := provedByRule(t.run)
	if len(rules) > listedRules {
		rules = append(rules[:listedRules-1], sumOf("of "+output.Count(len(rules)-listedRules+1, "more rule"), rules[listedRules-1:]))
	}
	width := len(output.Number(t.run.Summary.Evidence.Proved))
	var entries []string
	for _, r := range rules {
		entries = append(entries, fmt.Sprintf("%*s %s", width, output.Number(r.Proved), output.Line(r.Rule)))
	}
	t.section("Proved", entries, listedRules)
}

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
		entry := output.Line(f.Path) + "  " + t.Green(cmp.Or(strings.Join(parts, ", "), "tidied: layout, or findings that were not selected"))
		if f.Evidence != "" {
			entry += "  " + t.Dim(string(f.Evidence))
		}
		entries = append(entries, entry)
	}
	t.section("Fixed", entries, listedFiles)
}

// notLanded lists the edits that did not land, with what they introduced, and those of other files.
// Of the attempts that made no edit, a file's last says why it was left.
func (t text) notLanded() {
	var rejected, idle []string
	patches := ""
	for _, f := range t.run.Files {
		edits := distinct(editsOf(f))
		for i, e := range edits {
			entry := fmt.Sprintf("%s, %s: %s", output.Line(f.Path), e.Name, t.whyNotLanded(e))
			switch {
			case e.Rejected() || len(e.Discarded) > 0:
				rejected = append(rejected, entry)
			case e.Failed(i == len(edits)-1):
				idle = append(idle, entry)
			}
			if e.Patch != "" && !e.Landed() && e.Rejected() {
				patches = filepath.Dir(e.Patch)
			}
		}
	}
	t.section("Not landed", rejected, listedFiles)
	if patches != "" {
		fmt.Fprintf(t, "  %s\n", t.Dim("These edits are kept as patches in "+output.Line(fromHere(patches))))
	}
	t.section("Attempts with no edit", idle, listedFiles)
}

func (t text) whyNotLanded(e edit) string {
	var lines []string
	reason, rest, _ := strings.Cut(e.Reason, "\n")
	if e.Guard != "" {
		reason += " (guard: " + e.Guard + ")"
	}
	if !e.Landed() {
		lines = append(lines, t.Yellow(output.Line(reason)))
	}
	if said, _, _ := strings.Cut(e.Said, "\n"); e.Outcome == record.Unchanged && said != "" {
		lines = append(lines, t.Dim("| "+output.Line(said)))
	}
	for _, change := range e.Dropped[:min(len(e.Dropped), listedSkips)] {
		if why := change.WhyDropped(); why != e.Reason || e.Landed() {
			lines = append(lines, t.Yellow(output.Line(why)))
		}
	}
	printed := slices.Collect(strings.Lines(output.Block("| ", rest+e.Output)))
	for _, line := range printed[max(len(printed)-listedOutput, 0):] {
		lines = append(lines, t.Dim(strings.TrimSuffix(line, "\n")))
	}
	for _, f := range e.KeptOut()[:min(len(e.KeptOut()), listedSkips)] {
		lines = append(lines, "introduced "+t.finding(f))
	}
	if len(e.Discarded) > 0 {
		lines = append(lines, "discarded its edits of "+output.Line(strings.Join(e.Discarded, ", ")))
	}
	return strings.Join(lines, "\n    ")
}

func (t text) summary() {
	run, s := t.run, t.run.Summary
	t.section("Notes", lists.Map(run.Notes, output.Line), listedFiles)
	t.section("Commits", lists.Map(run.Commits, output.Line), listedFiles)

	remaining := t.Green("0 remaining")
	if s.Remaining > 0 {
		remaining = t.Red(output.Number(s.Remaining) + " remaining")
	}
	fmt.Fprintf(t, "\n%s: %s autofixed, %s fixed by an agent, %s", t.Bold(output.Count(s.Found, "finding")),
		output.Number(s.Autofixed), output.Number(s.Fixed), remaining)
	var among []string
	for _, part := range leftOvers(s) {
		among = append(among, counted(part.Count, part.Word))
	}
	if among != nil {
		fmt.Fprintf(t, " (%s)", joined(among...))
	}
	if s.Introduced > s.New {
		fmt.Fprintf(t, "; %s introduced and kept out", output.Number(s.Introduced-s.New))
	}
	for _, line := range []string{evidence(s), linesByLevel(s), withoutEvidence(run), trades(s)} {
		if line != "" {
			fmt.Fprintf(t, "\n%s", line)
		}
	}
	fmt.Fprintf(t, "\n%s, %s\n", workDone(s), output.Seconds(run.Seconds))
	if checks := checked(run); checks != "" {
		fmt.Fprintf(t, "Checked with %s\n", output.Line(checks))
	}
	if why, _, _ := strings.Cut(stopped(run), "\n"); run.Ended != record.Finished {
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
