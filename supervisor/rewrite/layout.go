package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

const (
	blanks = " \t"
	spaces = " \t\r\n"
	// width is the length of line past which a rewrite breaks one, where it has the choice.
	width = 80
)

// style is how a file is written.
type style struct {
	newline   string
	step      string // one level of indentation
	semicolon string // what ends a statement: ";" or nothing
	// bracedArrows says that the file writes `() => { return x }` and never `() => x`.
	bracedArrows bool
}

func styleOf(file *syntax.File) style {
	s := style{newline: "\n", semicolon: ";"}
	if 2*strings.Count(file.Text, "\r\n") > strings.Count(file.Text, "\n") {
		s.newline = "\r\n"
	}
	var semicolons, braced, concise int
	steps := map[string]int{}
	for n := range file.Root.All() {
		switch {
		case n.Is(syntax.VarDecl, syntax.ExprStmt, syntax.Return, syntax.Import, syntax.Throw, syntax.TypeAlias) && n.Role == syntax.AsItem:
			semicolons--
			if file.Text[n.End-1] == ';' {
				semicolons += 2
			}
		case n.Is(syntax.Arrow) && !n.Body().Is(syntax.Block):
			concise++
		case n.Is(syntax.Arrow) && soleReturn(n.Body()) != nil:
			braced++
		case n.Is(syntax.Block, syntax.Object, syntax.ClassDecl, syntax.Interface) && len(n.Items()) > 0:
			step, deeper := strings.CutPrefix(indentOf(file, n.Items()[0].Start), indentOf(file, n.End-1))
			if deeper && step != "" {
				steps[step]++
				if steps[step] > steps[s.step] {
					s.step = step
				}
			}
		}
	}
	if semicolons < 0 {
		s.semicolon = ""
	}
	s.step, s.bracedArrows = cmp.Or(s.step, "  "), braced > 1 && concise == 0
	return s
}

func bomSize(text string) int {
	if strings.HasPrefix(text, "\ufeff") {
		return len("\ufeff")
	}
	return 0
}

func indentOf(file *syntax.File, offset int) string {
	line := file.LineSpan(file.Line(offset))
	text := file.Text[max(line.Start, bomSize(file.Text)):line.End]
	return text[:len(text)-len(strings.TrimLeft(text, blanks))]
}

// indent returns the indentation of the line that holds an offset.
func (p *pass) indent(offset int) string { return indentOf(p.File, offset) }

func (p *pass) lineStart(offset int) int {
	return max(p.LineSpan(p.Line(offset)).Start, bomSize(p.Text))
}

// lineEnd returns where the line ending starts.
func (p *pass) lineEnd(offset int) int {
	line := p.LineSpan(p.Line(offset))
	return line.Start + len(strings.TrimRight(p.slice(line), "\r\n"))
}

func (p *pass) startsLine(offset int) bool {
	return p.lineStart(offset)+len(p.indent(offset)) == offset
}

func (p *pass) endsLine(offset int) bool {
	rest := strings.TrimLeft(p.Text[offset:], " \t\r")
	return rest == "" || rest[0] == '\n'
}

func (p *pass) oneLine(start, end int) bool { return p.Line(start) == p.Line(end) }

// isAt reports whether the byte at an offset is one of some.
func (p *pass) isAt(offset int, some string) bool {
	return strings.IndexByte(some, p.Text[offset]) >= 0
}

func (p *pass) slice(s span) string { return p.Text[s.Start:s.End] }

// skipSpace returns the offset of the first byte from here on that is not white space.
func (p *pass) skipSpace(offset int) int {
	return len(p.Text) - len(strings.TrimLeft(p.Text[offset:], spaces))
}

// backSpace returns the offset after the last byte before here that is not white space.
func (p *pass) backSpace(offset int) int { return len(strings.TrimRight(p.Text[:offset], spaces)) }

// commented reports whether a comment starts between two offsets.
func (p *pass) commented(start, end int) bool {
	return len(p.CommentsIn(span{Start: start, End: end})) > 0
}

// commentBefore returns the last comment that starts before an offset.
func (p *pass) commentBefore(offset int) (syntax.Comment, bool) {
	i, _ := slices.BinarySearchFunc(p.Comments, offset, func(c syntax.Comment, offset int) int { return c.Start - offset })
	if i == 0 {
		return syntax.Comment{}, false
	}
	return p.Comments[i-1], true
}

// commentAbove returns the comment that has the lines just above an offset to itself, with only white space between.
func (p *pass) commentAbove(offset int) (syntax.Comment, bool) {
	c, ok := p.commentBefore(offset)
	return c, ok && p.skipSpace(c.End) >= offset && p.Line(c.End-1) == p.Line(offset)-1 && p.startsLine(c.Start)
}

// inText reports whether an offset lies within a string, a template or the text of JSX, where white space is a value.
func (p *pass) inText(offset int) bool {
	n := p.NodeAt(span{Start: offset, End: offset + 1})
	return n.Is(syntax.TemplateText, syntax.String, syntax.JSXText) && n.Start < offset
}

// reindent returns the edits that put one indentation in the place of another, on each line of a span but its first.
func (p *pass) reindent(s span, from, to string) (edits []edit) {
	for line := p.Line(s.Start) + 1; line <= p.Line(s.End-1) && from != to; line++ {
		start := p.LineSpan(line).Start
		kept := p.inText(start) && !p.NodeAt(span{Start: start, End: start + 1}).Is(syntax.JSXText)
		if !kept && strings.HasPrefix(p.Text[start:], from) && !p.endsLine(start) {
			edits = append(edits, replace(start, start+len(from), to))
		}
	}
	return edits
}

// copyTo returns the text of a span as it is written on a line with another indentation.
func (p *pass) copyTo(s span, indent string) string {
	var text strings.Builder
	for _, e := range p.reindent(s, p.indent(s.Start), indent) {
		text.WriteString(p.Text[s.Start:e.Start] + e.text)
		s.Start = e.End
	}
	return text.String() + p.slice(s)
}

// terminator returns what must end a new statement that stops at an offset. With no semicolon, a next line that starts
// with a bracket would continue it.
func (p *pass) terminator(offset int) string {
	next := p.skipSpace(offset)
	for _, c := range p.CommentsIn(span{Start: offset, End: len(p.Text)}) {
		if c.Start != next {
			break
		}
		next = p.skipSpace(c.End)
	}
	switch {
	case next == len(p.Text):
	case p.Text[next] == ';' && p.oneLine(offset, next):
		return ""
	case p.isAt(next, "([`+-/"), p.oneLine(offset, next) && p.Text[next] != '}':
		return ";"
	}
	return p.semicolon
}

// ownEnd returns the end of a statement, without a semicolon that only guards the start of the next line.
func (p *pass) ownEnd(statement *node) int {
	if last := statement.End - 1; p.Text[last] == ';' && p.startsLine(last) && len(statement.Children) > 0 {
		return statement.Children[len(statement.Children)-1].Outer.End
	}
	return statement.End
}
