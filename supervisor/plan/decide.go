package plan

import (
	"fmt"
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
	if more := len(t.Conventions) - mostListed; more > 0 {
		lines = append(lines, output.Number(more)+" more, in --format json")
	}
	return titled(t.Yellow("Conventions"), lines)
}
