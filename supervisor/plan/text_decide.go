package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lintburn/supervisor/output"
)

// This file prints what the maintainers have to decide.

func cut(text string) string { return ansi.Truncate(output.Line(text), screenWidth-titleWidth, "…") }

func spread(findings, files int) string {
	return output.Number(findings) + " in " + output.Count(files, "file")
}

func (t page) conventions() (lines []string) {
	for _, c := range t.Conventions[:min(len(t.Conventions), mostListed)] {
		where := "the lint configuration"
		if len(c.Configs) > 0 {
			where = c.Configs[0]
		}
		if len(c.Configs) > 1 {
			where += " and " + output.Number(len(c.Configs)-1) + " more"
		}
		about := cut(fmt.Sprintf("%s, %s: %s", c.Rule, spread(c.Findings, c.Files), strings.Join(c.Names, ", ")))
		switch {
		case c.Line == "":
			lines = append(lines, about, t.Dim(cut("  Allow it in "+where+" rather than pay to remove it.")))
		case c.Under == "":
			lines = append(lines, about, t.Dim(cut("  To allow it, merge into "+where+":")), "  "+output.Line(c.Line))
		default:
			lines = append(lines, about, t.Dim(cut("  To allow it, merge into "+c.Under+" in "+where+":")), "  "+output.Line(c.Line))
		}
	}
	return titled(t.Yellow("Conventions"), more(lines, len(t.Conventions)))
}

func (t page) decisions() (lines []string) {
	for _, d := range t.Decisions[:min(len(t.Decisions), mostListed)] {
		lines = append(lines, cut(fmt.Sprintf("%s, %s: %s", d.Rule, spread(d.Findings, d.Files), d.Message)))
		lines = append(lines, t.reason(d.Reason)...)
	}
	return titled(t.Yellow("Decisions"), more(lines, len(t.Decisions)))
}

func (t page) declines() (lines []string) {
	for _, d := range t.Declines[:min(len(t.Declines), mostListed)] {
		where := d.First
		if d.Findings > 1 {
			where = spread(d.Findings, d.Files)
		}
		lines = slices.Concat(lines, []string{cut(d.Rule + ", " + where)}, t.reason(d.Reason))
	}
	return titled(t.Yellow("Declined"), more(lines, len(t.Declines)))
}

// reason quotes an agent on two lines at most.
func (t page) reason(text string) []string {
	const mark = "  | "
	lines := strings.SplitN(ansi.Wrap(output.Line(text), screenWidth-titleWidth-len(mark), ""), "\n", 2)
	for i, line := range lines {
		lines[i] = t.Dim(cut(mark + strings.ReplaceAll(line, "\n", " ")))
	}
	return lines
}

// more ends the lines of a list that has so many entries.
func more(lines []string, entries int) []string {
	if entries > mostListed {
		return append(lines, output.Number(entries-mostListed)+" more, in --format json")
	}
	return lines
}
