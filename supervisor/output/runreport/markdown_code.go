package runreport

// This file keeps foreign text from becoming markup.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lintburn/supervisor/output"
)

// cellBars keeps a bar from ending its cell. Renderers disagree on a backslash before an escaped one.
var cellBars = strings.NewReplacer(`\|`, `\ \|`, "|", `\|`)

func cell(text string) string { return cellBars.Replace(code(text)) }

func row(first string, numbers ...int) string {
	cells := []string{first}
	for _, n := range numbers {
		cells = append(cells, output.Number(n))
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// code makes a code span, with the shortest run of backticks that the text does not hold.
func code(text string) string {
	text = cmp.Or(output.Clip(output.Line(text), longestLine), " ")
	runs := strings.FieldsFunc(text, func(r rune) bool { return r != '`' })
	if len(runs) == 0 {
		return "`" + text + "`"
	}
	mark := "`"
	for slices.Contains(runs, mark) {
		mark += "`"
	}
	return mark + " " + text + " " + mark
}

// fenced makes a code block of the first lines, indented for a list item.
func fenced(language, text string, most int) string {
	var body strings.Builder
	for line := range strings.Lines(text) {
		most--
		if most < 0 {
			body.WriteString("  …\n")
			break
		}
		body.WriteString("  " + output.Clip(output.Line(strings.TrimRight(line, "\r\n")), longestLine) + "\n")
	}
	if body.Len() == 0 {
		return ""
	}
	mark := "```"
	for strings.Contains(body.String(), mark) {
		mark += "`"
	}
	return "  " + mark + language + "\n" + body.String() + "  " + mark + "\n"
}

// wrapped breaks the long lines of prose, which a code block neither wraps nor shows whole.
func wrapped(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, ansi.Wrap(output.Line(strings.TrimRight(line, "\r\n")), 100, ""))
	}
	return strings.Join(lines, "\n")
}
