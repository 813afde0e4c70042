package levels

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// blame bars the changes that are likeliest to have caused an error, and returns their moves. The error's file holds text
// and imports those files. Where no change can be singled out, the moves come back with more caution.
func blame(moved []*move, e findings.Finding, text []byte, imports []string) []*move {
	reason := "without the other changes it causes " + e.Rule + " in " + e.File
	own := lists.Filter(moved, func(m *move) bool { return m.path == e.File })
	imported := lists.Filter(moved, func(m *move) bool { return slices.Contains(imports, m.path) })
	if len(own) > 0 {
		own[0].suspectAround(e, reason)
	}
	if len(own) > 0 && own[0].barAt(e, reason) {
		return own
	}
	near := slices.Concat(own, imported)
	if named := lists.Filter(near, func(m *move) bool { return m.barNamed(e, text, reason) }); len(named) > 0 {
		return named
	}
	// A file that is only part of the way is likelier to be wrong than one that is whole.
	partial := func(m *move) bool { return !m.atEnd() }
	for _, suspects := range [][]*move{lists.Filter(own, partial), lists.Filter(imported, partial), near, lists.Filter(moved, partial), moved} {
		for _, m := range suspects {
			m.refuse(reason)
		}
		if len(suspects) > 0 {
			return suspects
		}
	}
	return nil
}

// suspectAround keeps in reserve a bar on the top-level statement that holds an error of the result.
func (m *move) suspectAround(e findings.Finding, reason string) {
	file, err := syntax.Parse(m.path, m.now.Text)
	if err != nil {
		return
	}
	for _, n := range file.Statements() {
		if lines := (record.Lines{First: file.Line(n.Start), Last: file.Line(n.End - 1)}); lines.First <= e.Line && e.Line <= lines.Last {
			b := bar{follow(diff.MapLines(m.now.Text, m.to.Text), lines), reason}
			if !slices.Contains(m.bars, b) {
				m.wider = append(m.wider, b)
			}
		}
	}
}

// retreat follows a search that has come back with a result that has failed.
func (m *move) retreat() {
	if m.wider == nil {
		m.caution++
	}
	m.bars, m.wider = append(m.bars, m.wider...), nil
}

// refuse notes that the result has failed.
func (m *move) refuse(reason string) { m.refused[string(m.now.Text)], m.why = true, reason }

// barAt bars the changed lines at which a finding of the result starts, and reports whether there are any.
func (m *move) barAt(f findings.Finding, reason string) bool {
	at := record.Lines{First: f.Line, Last: f.Line}
	return m.barWhere(reason, func(h diff.Hunk) (record.Lines, bool) {
		if isEmpty(newLines(h)) {
			return newLines(h), touches(newLines(h), at)
		}
		return at, touches(newLines(h), at)
	})
}

// quoted matches the names in a message such as "'a' is never used" or "Type 'A<B>' is not `C`".
var quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("'[^']+'|`[^`]+`|\"[^\"]+\"") })

// barNamed bars the changed lines that hold a name which a finding quotes or points at, as the last use of an import does.
// text is that of the finding's file.
func (m *move) barNamed(f findings.Finding, text []byte, reason string) bool {
	split := func(text string) []string {
		list, _ := words(text, syntax.Span{End: len(text)})
		return list
	}
	var names []string
	for _, quote := range quoted().FindAllString(f.Message, -1) {
		names = append(names, split(quote[1:len(quote)-1])...)
	}
	if lines := diff.Lines(text); f.Line > 0 && f.Line <= len(lines) {
		line := []rune(lines[f.Line-1])
		rest := split(string(line[min(max(f.Column-1, 0), len(line)):]))
		names = append(names, rest[:min(len(rest), 1)]...)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name[:1], "<>()[]{}|&,.;:=?") })
	old, now := diff.Lines(m.from.Text), diff.Lines(m.now.Text)
	return m.barWhere(reason, func(h diff.Hunk) (record.Lines, bool) {
		held := split(strings.Join(slices.Concat(old[h.Old:h.OldEnd], now[h.New:h.NewEnd]), ""))
		return newLines(h), slices.ContainsFunc(names, func(name string) bool { return slices.Contains(held, name) })
	})
}

// barWhere bars the lines of the result that pick chooses among its hunks. It reports whether there are any.
func (m *move) barWhere(reason string, pick func(diff.Hunk) (record.Lines, bool)) (barred bool) {
	onward := diff.MapLines(m.now.Text, m.to.Text)
	for _, h := range hunks(m.from.Text, m.now.Text) {
		if lines, picked := pick(h); picked {
			m.bars, barred = append(m.bars, bar{follow(onward, lines), reason}), true
		}
	}
	if barred {
		m.refuse(reason)
	}
	return barred
}
