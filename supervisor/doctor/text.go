package doctor

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lintburn/supervisor/output"
)

const (
	quotedLines  = 12 // of a tool's output; the JSON has all
	subjectWidth = 32 // a longer subject pushes its own fact along, and no other
	indent       = "           "
)

// WriteText prints the report for a person.
func (r *Report) WriteText(w io.Writer) error {
	out, colors := bufio.NewWriter(w), output.ColorsFor(w)
	labels := map[Status]string{OK: colors.Green("ok     "), Warning: colors.Yellow("warning"), Problem: colors.Red("problem")}
	for _, section := range r.Sections {
		fmt.Fprintln(out, colors.Bold(section.Title))
		width := 0
		for _, item := range section.Items {
			if own := ansi.StringWidth(output.Line(item.Subject)); own <= subjectWidth {
				width = max(width, own)
			}
		}
		for _, item := range section.Items {
			fmt.Fprintf(out, "  %s  %-*s  %s\n", labels[item.Status], width, output.Line(item.Subject), output.Line(item.Fact))
			fmt.Fprint(out, output.Block(indent+"| ", excerpt(item.Output)))
			if item.Remedy != "" {
				fmt.Fprintf(out, "%s→ %s\n", indent, output.Line(item.Remedy))
			}
		}
		fmt.Fprintln(out)
	}
	verdict := colors.Red(output.Count(r.Problems, "problem"))
	if r.Problems == 0 {
		verdict = colors.Green("No problems")
	}
	if r.Warnings > 0 {
		verdict += ", " + output.Count(r.Warnings, "warning")
	}
	verdict += "."
	if r.Problems == 0 {
		verdict += " `lintburn plan` shows the debt, and what to run."
	}
	fmt.Fprintln(out, verdict)
	return out.Flush()
}

// excerpt returns the first lines that say something.
func excerpt(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "━ \r\n")
		if line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) > quotedLines {
		lines = append(lines[:quotedLines], "…")
	}
	return strings.Join(lines, "\n")
}
