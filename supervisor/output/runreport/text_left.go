package runreport

// This file has the sections of the text report about what is left.

import (
	"fmt"
	"strings"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// remaining lists first the findings in the files that the run took on.
func (t text) remaining() {
	var entries []string
	total := 0
	for _, deferred := range []bool{false, true} {
		for _, f := range t.run.Files {
			for _, left := range f.Remaining {
				if left.Skipped != "" || left.Declined != "" || deferred != (f.Status == record.Deferred) {
					continue
				}
				total++
				if total <= listedFindings {
					entries = append(entries, t.left(left))
				}
			}
		}
	}
	if total > 0 {
		fmt.Fprintf(t, "\n%s\n", t.Bold("Remaining"))
		t.entries(entries, total, listedFindings)
	}
}

func (t text) left(left record.Left) string {
	if left.New {
		return t.finding(left.Finding) + "  " + t.Yellow("(new)")
	}
	return t.finding(left.Finding)
}

func (t text) broughtIn() {
	lines := output.Findings(broughtIn(t.run), listedFiles, t.Colors)
	t.section("New, brought in by autofix", lines, len(lines))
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
			totals[why]++
			if totals[why] == 1 {
				reasons = append(reasons, why)
			}
			if (totals[why] == 1 || lastFile[why] != f.Path) && len(examples[why]) < listedSkips {
				examples[why], lastFile[why] = append(examples[why], t.left(left)), f.Path
			}
		}
	}
	for _, why := range reasons {
		fmt.Fprintf(t, "\n%s %s\n", t.Bold("Skipped:"), output.Line(why))
		t.entries(examples[why], totals[why], len(examples[why]))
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
		entries = append(entries, fmt.Sprintf("%s  %s  (%s)\n    %s", output.Line(d.Rule), output.Line(message), decisionSize(d), t.Dim("| "+output.Line(d.Reason))))
	}
	t.section("Decisions for the maintainers", entries, listedFiles)
	if entries != nil {
		fmt.Fprintf(t, "  %s\n", t.Dim(decisionAdvice))
	}
}
