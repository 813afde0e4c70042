package runreport

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// GitHub takes 65,536 characters in a pull request's body. The sections' shares, in bytes, leave
// room for the head and the foot, and for a few lines of the user's own.
const (
	notesShare     = 3_000
	rulesShare     = 5_000
	filesShare     = 16_000
	setbacksShare  = 22_000
	remainingShare = 8_000
	longestLine    = 240 // also keeps a fence below the 255 backticks that GitHub tells apart
)

// markdown puts all foreign text in code spans and fences. Escapes would not do: GitHub finds
// mentions, references and addresses in the text that it has unescaped.
type markdown struct {
	strings.Builder
	veil
	run   *record.Run
	files []record.File
}

func writeMarkdown(w io.Writer, page Page) error {
	m := &markdown{veil: newVeil(page), run: page.Run, files: byInterest(page.Run.Files)}
	run, s := m.run, m.run.Summary
	fmt.Fprintf(m, "## lintburn: %s\n\n", headline(s))
	fmt.Fprintf(m, "| Found | Autofixed | Fixed by an agent | Remaining |\n|--:|--:|--:|--:|\n| %s | %s | %s | **%s** |\n\n",
		output.Number(s.Found), output.Number(s.Autofixed), output.Number(s.Fixed), output.Number(s.Remaining))
	fmt.Fprintf(m, "%s.\n", effort(run))
	if evidence := evidence(s); evidence != "" {
		fmt.Fprintf(m, "%s.\n", evidence)
	}
	if s.Held > 0 {
		fmt.Fprintf(m, "Held, since not proved: %s.\n", output.Count(s.Held, "autofix"))
	}
	if s.FilesChanged > 0 {
		checks := checked(run)
		if checks != "" {
			checks = ". Checked with " + code(m.prose(checks))
		}
		fmt.Fprintf(m, "Each edit passed the linter%s.\n", checks)
	}
	if why := stopped(run); why != "" {
		fmt.Fprintf(m, "\n**Stopped early:** %s\n", code(m.prose(why)))
	}
	m.section("### Notes\n", notesShare, 20, m.notes)
	m.section("### Rules\n\n| Rule | Fixed | Remaining |\n|---|--:|--:|", rulesShare, 20, m.rules)
	m.section("### Changed files\n\n| File | Autofixed | By an agent | Remaining |\n|---|--:|--:|--:|", filesShare, 100, m.changed)
	m.section("### Edits that did not land\n", setbacksShare, 30, m.setbacks)
	m.section("### Remaining in the files taken on\n", remainingShare, 30, m.remaining)
	fmt.Fprintf(m, "\nRun %s: %s\n", code(record.Short(run.ID)), code(m.prose(run.Command)))
	_, err := io.WriteString(w, m.String())
	return err
}

// An entry is made only if there may be room for it.
type entry = func() string

// section prints the first entries, whole, as long as they fit in its share, and counts the others.
func (m *markdown) section(head string, share, most int, entries iter.Seq[entry]) {
	shown, left := 0, 0
	for entry := range entries {
		if shown+left == 0 {
			fmt.Fprintf(m, "\n%s\n", head)
		}
		if left == 0 && shown < most {
			if text := entry(); len(text) < share {
				fmt.Fprintln(m, text)
				shown, share = shown+1, share-len(text)-1
				continue
			}
		}
		left++
	}
	if left > 0 {
		fmt.Fprintf(m, "\n… and %s more in the HTML and JSON reports.\n", output.Number(left))
	}
}

func (m *markdown) notes(yield func(entry) bool) {
	for _, note := range m.run.Notes {
		if !yield(func() string { return "- " + code(m.prose(note)) }) {
			return
		}
	}
}

// rules puts first those that the run did most about.
func (m *markdown) rules(yield func(entry) bool) {
	for _, r := range slices.SortedStableFunc(slices.Values(m.run.Rules), func(a, b record.Rule) int { return gain(b) - gain(a) }) {
		if !yield(func() string { return row(r.Rule, gain(r), r.Remaining) }) {
			return
		}
	}
}

func gain(r record.Rule) int { return max(r.Found-r.Remaining, 0) }

func (m *markdown) changed(yield func(entry) bool) {
	for _, f := range m.files {
		if f.Diff != "" && !yield(func() string { return row(f.Path, f.Autofixed, f.Fixed, len(f.Remaining)) }) {
			return
		}
	}
}

func (m *markdown) setbacks(yield func(entry) bool) {
	for _, f := range m.files {
		for _, e := range editsOf(f) {
			if !e.Landed() && !yield(func() string { return m.setback(f.Path, e) }) {
				return
			}
		}
	}
}

func (m *markdown) setback(path string, e edit) string {
	reason, rest, _ := strings.Cut(cmp.Or(e.Reason, e.Verdict()), "\n")
	lines := []string{fmt.Sprintf("- %s, %s: %s", code(path), e.Name, code(m.prose(reason)))}
	for _, x := range e.Introduced[:min(len(e.Introduced), 3)] {
		lines = append(lines, "  - introduced "+m.finding(x))
	}
	if blocks := fenced("text", m.prose(rest+e.Output), 8) + fenced("diff", e.Diff, 24); blocks != "" {
		lines = append(lines, "  <details><summary>Details</summary>\n", blocks, "  </details>\n")
	}
	return strings.Join(lines, "\n")
}

func (m *markdown) remaining(yield func(entry) bool) {
	for _, f := range m.files {
		for _, left := range f.Remaining {
			if f.Status != record.Deferred && !yield(func() string { return m.left(left) }) {
				return
			}
		}
	}
}

func (m *markdown) left(left record.Left) string {
	if left.Skipped != "" {
		return "- " + m.finding(left.Finding) + ", skipped: " + code(m.prose(left.Skipped))
	}
	return "- " + m.finding(left.Finding)
}

func (m *markdown) finding(x findings.Finding) string {
	message, _, _ := strings.Cut(x.Message, "\n")
	return code(x.Position()) + " " + code(x.Rule) + " " + code(m.message(message))
}

// cellBars keeps a bar from ending its cell. Renderers disagree on a backslash before an escaped one.
var cellBars = strings.NewReplacer(`\|`, `\ \|`, "|", `\|`)

func row(name string, numbers ...int) string {
	cells := []string{cellBars.Replace(code(name))}
	for _, n := range numbers {
		cells = append(cells, output.Number(n))
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// code makes a code span, with the shortest run of backticks that the text does not hold.
func code(text string) string {
	text = cmp.Or(clip(output.Line(text), longestLine), " ")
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
		if most--; most < 0 {
			body.WriteString("  …\n")
			break
		}
		body.WriteString("  " + clip(output.Line(strings.TrimRight(line, "\r\n")), longestLine) + "\n")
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
