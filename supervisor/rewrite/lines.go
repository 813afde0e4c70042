package rewrite

import (
	"strings"

	"lintburn/supervisor/syntax"
)

// commentsStart returns where a node starts, with the comments about it that stand just above.
func (p *pass) commentsStart(n *node) int {
	start := n.Start
	for c, ok := p.commentAbove(start); ok && !aboutTheFile(c.Text) && !banner.MatchString(c.Text); c, ok = p.commentAbove(start) {
		start = c.Start
	}
	return start
}

// linesOf returns the lines of a statement and its comments, with the last line ending, unless it shares one of them.
func (p *pass) linesOf(statement *node) (lines span, ok bool) {
	start := p.commentsStart(statement)
	return span{Start: p.lineStart(start), End: p.LineSpan(p.Line(statement.End - 1)).End}, p.startsLine(statement.Start) && p.endsLine(statement.End)
}

// removeLines takes out whole lines, and a blank one if it would be left beside another, a brace or an end of the file.
func (p *pass) removeLines(lines span) edit {
	before, after := p.backSpace(lines.Start), p.skipSpace(lines.End)
	blankAbove := strings.Count(p.Text[before:lines.Start], "\n") > 1
	switch {
	case after == len(p.Text) || p.Text[after] == '}':
		if blankAbove {
			lines.Start = p.LineSpan(p.Line(before)).End
		}
	case blankAbove || before <= bomSize(p.Text) || p.Text[before-1] == '{':
		lines.End = p.lineStart(after)
	}
	return edit{span: lines}
}

// removeSpecifiers takes names out of an import or an export, or the statement if that leaves none. It fails if a comment is in the way.
func (p *pass) removeSpecifiers(statement *node, goes func(specifier *node) bool) (edits []edit, ok bool) {
	items := statement.Items()
	lastKept, lastNamed := -1, -1
	for i, each := range items {
		if !goes(each) {
			lastKept = i
			if each.Text == "" {
				lastNamed = i
			}
		}
	}
	if p.commented(statement.Start, statement.End) {
		return nil, false
	}
	if lastKept < 0 {
		lines, ok := p.linesOf(statement)
		return []edit{p.removeLines(lines)}, ok && !p.commented(lines.Start, lines.End)
	}
	for i, each := range items {
		switch {
		case !goes(each):
		case each.Is(syntax.ImportSpecifier) && each.Text == "default":
			edits = append(edits, remove(each.Start, p.skipSpace(p.skipSpace(each.End)+len(","))))
		case i < lastKept:
			edits = append(edits, remove(each.Start, items[i+1].Start))
		case lastNamed < 0: // Only the default stays.
			return append(edits, replace(items[0].End, statement.Source().Start, " from ")), true
		default:
			edits = append(edits, remove(items[i-1].End, each.End))
		}
	}
	return edits, true
}
