package rewrite

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"lintburn/supervisor/syntax"
)

// block is a run of whole lines that moves as one: a statement with its comments, or a comment that stands apart.
// Statements that share a line or a name, as overloads do, are one block. Its span leaves out the last line ending.
type block struct {
	span
	statements []*node
}

var fileComment = regexp.MustCompile(`^(?:#!|/\*!|///\s*<)|copyright|\blicen[sc]e\b|spdx-|@(?:file|fileoverview|module|packagedocumentation|flow|jsx\w*|ts-(?:no)?check|\w+-environment)\b` +
	`|lint-(?:dis|en)able(?:\s|\*|$)|biome-ignore-(?:all|start|end)|^/[/*]\s*(?:#(?:end)?region|eslint-env|globals?\s)`)

// fileCommentHints has a word of each case of fileComment, which is slow on a long comment.
var fileCommentHints = strings.Fields("#! /*! /// copyright licen spdx- @file @module @package @flow @jsx @ts- -environment lint- biome- region global")

// aboutTheFile reports whether a comment is not about the statement below it, however close it stands.
func aboutTheFile(comment string) bool {
	comment = strings.ToLower(comment)
	return slices.ContainsFunc(fileCommentHints, func(hint string) bool { return strings.Contains(comment, hint) }) && fileComment.MatchString(comment)
}

// banner matches a line such as // -------, which heads a section.
var banner = regexp.MustCompile(`^/[/*]\s*[-=*/#─]{4}`)

// blocksOf divides a list of statements. They cannot move if one shares a line with a brace or a tag around them.
func (p *pass) blocksOf(list *node) (blocks []block, movable bool) {
	from := list.Start
	if list.Is(syntax.Program) {
		from = 0
	}
	for _, statement := range list.Items() {
		start, end := statement.Start, statement.End
		comments := p.CommentsIn(span{Start: from, End: start})
		for ; len(comments) > 0; comments = comments[:len(comments)-1] {
			c := comments[len(comments)-1]
			// Tools give the tags of a doc comment to the next statement, however far below it is.
			tagged := strings.HasPrefix(c.Text, "/**") && strings.Contains(c.Text, "@") && len(blocks) > 0
			above := (tagged || p.Line(c.End-1) == p.Line(start)-1) && p.startsLine(c.Start) && !aboutTheFile(c.Text) && !banner.MatchString(c.Text)
			if !above && !p.oneLine(c.End-1, start) {
				break
			}
			start = c.Start
		}
		for _, c := range comments {
			if len(blocks) > 0 || p.startsLine(c.Start) {
				blocks = p.appendBlock(blocks, block{span: c.Span})
			}
		}
		for _, c := range p.CommentsIn(span{Start: end, End: max(p.lineEnd(end-1), end)}) {
			if c.Start != p.skipSpace(end) {
				break
			}
			end = c.End
		}
		blocks, from = p.appendBlock(blocks, block{span{Start: start, End: end}, []*node{statement}}), end
	}
	movable = true
	for i, each := range blocks {
		movable = movable && p.startsLine(each.Start) && p.endsLine(each.End)
		if movable {
			blocks[i].span = span{Start: p.lineStart(each.Start), End: p.lineEnd(each.End - 1)}
		}
	}
	return blocks, movable
}

func (p *pass) appendBlock(blocks []block, next block) []block {
	if len(blocks) > 0 {
		last := &blocks[len(blocks)-1]
		if p.oneLine(last.End-1, next.Start) || sameName(last.statements, next.statements) ||
			last.statements == nil && next.statements == nil && p.Line(next.Start) == p.Line(last.End-1)+1 {
			last.End, last.statements = next.End, append(last.statements, next.statements...)
			return blocks
		}
	}
	return append(blocks, next)
}

func sameName(above, below []*node) bool {
	if len(above) == 0 || len(below) == 0 {
		return false
	}
	names := declaredBy(below[0])
	return len(names) == 1 && slices.Equal(names, declaredBy(above[len(above)-1]))
}

// blockAt returns the index of the block that holds an offset, or -1.
func blockAt(blocks []block, offset int) int {
	i := sort.Search(len(blocks), func(i int) bool { return blocks[i].End > offset })
	if i == len(blocks) || blocks[i].Start > offset {
		return -1
	}
	return i
}

// withHeadings lets a comment that stands apart follow its section, if nothing of that stays behind.
func (p *pass) withHeadings(blocks []block, order []int, moved []bool) []int {
	headingOf, follows := map[int]int{}, map[int]bool{}
	heading := -1
	for i, each := range blocks {
		if each.statements == nil {
			heading = i
			follows[i] = i > 0 && i+1 < len(blocks) && blocks[i+1].statements != nil && !aboutTheFile(p.slice(each.span))
		} else {
			headingOf[i], follows[heading] = heading, follows[heading] && moved[i]
		}
	}
	var result []int
	written := map[int]bool{}
	for _, i := range order {
		if heading, ok := headingOf[i]; ok && follows[heading] && !written[heading] {
			result, written[heading] = append(result, heading), true
		}
		if !follows[i] {
			result = append(result, i)
		}
	}
	return result
}

// shuffleOf lays blocks out in an order. Old neighbours keep their gap, and new ones get a blank line if either had one there.
func (p *pass) shuffleOf(blocks []block, order []int) (s shuffle) {
	gapAfter := func(i int) string {
		if i < 0 || i == len(blocks)-1 {
			return ""
		}
		return p.Text[blocks[i].End:blocks[i+1].Start]
	}
	blank := func(gap string) bool { return strings.Count(gap, "\n") > 1 }
	for n, i := range order {
		gap := p.newline
		switch {
		case n == len(order)-1:
			gap = ""
		case order[n+1] == i+1:
			gap = gapAfter(i)
		case blank(gapAfter(i)), blank(gapAfter(order[n+1] - 1)), order[n+1] == 0 && blank(gapAfter(0)), i == len(blocks)-1 && blank(gapAfter(i-1)):
			gap += p.newline
		}
		s.parts, s.gaps = append(s.parts, blocks[i].span), append(s.gaps, gap)
	}
	return s
}
