package rewrite

import (
	"regexp"
	"strings"

	"lintburn/supervisor/syntax"
)

var (
	// aboutItsLine matches a comment that a tool reads where it stands, or whose words point at the code before it.
	aboutItsLine = regexp.MustCompile(`(?i)^/[/*]+\s*(?:[@#$]|[=-]+>|<[=-]|\^|\.\.\.|falls?\s?through|no default|end\b|(?:es|ox|ts|style|deno-)lint\b|biome-|nosonar|nosemgrep|lgtm|codeql|` +
		`(?:prettier|oxfmt|dprint)-ignore|(?:istanbul|[cv]8) ignore|node:coverage|cspell|jshint|webpack[A-Z]|pragma|gitleaks)`)
	// aboutNextLine matches a comment that must stay just above its code.
	aboutNextLine = regexp.MustCompile(`^/\*\*|^/[/*]\s*(?:[@#]|\S*(?:-next-line|-ignore)|\S+ ignore)`)
)

// liftComment gives a comment at the end of a line a line of its own: above, or inside the bracket that the line opens.
// One in the middle of a line names an argument or marks a call, and stays.
//
//	wait(30); // seconds  →  // seconds ⏎ wait(30);    wrong below `// @ts-expect-error`, or where the line starts in a template
func liftComment(p *pass, at site) []edit {
	c, ok := p.commentBefore(at.offset + 1)
	if !ok || c.End <= at.offset || p.startsLine(c.Start) || aboutItsLine.MatchString(c.Text) || !p.oneLine(c.Start, c.End-1) {
		return nil
	}
	code, indent := p.backSpace(c.Start), p.indent(c.Start)
	if around := p.NodeAt(c.Span); !p.endsLine(c.End) {
		if !around.Is(syntax.Block) || code != around.Start+1 || p.skipSpace(c.End) != around.End-1 {
			return nil
		}
		return []edit{replace(code, around.End-1, "\n"+indent+p.step+c.Text+"\n"+indent)}
	}
	lines, end := p.continued(c)
	if earlier, ok := p.commentBefore(c.Start); ok && earlier.End == code {
		return nil
	}
	if p.isAt(code-1, "{[(") {
		inner := "\n" + indent + p.step
		if next := p.skipSpace(end); len(p.indent(next)) > len(indent) {
			inner = "\n" + p.indent(next)
		}
		return []edit{replace(code, end, inner+strings.Join(lines, inner))}
	}
	start := p.subjectOf(code)
	if start < 0 {
		return nil
	}
	indent = p.indent(start)
	for above, ok := p.commentAbove(start); ok && aboutNextLine.MatchString(above.Text); above, ok = p.commentAbove(start) {
		start = above.Start
	}
	// The indentation is replaced, not kept, so that this waits for another fix that changes it.
	return []edit{replace(p.lineStart(start), start, indent+strings.Join(lines, "\n"+indent)+"\n"+p.indent(start)), remove(code, end)}
}

// continued returns a comment with the lines that go on in its column, and where they end.
func (p *pass) continued(first syntax.Comment) (lines []string, end int) {
	lines, end = []string{strings.TrimRight(first.Text, spaces)}, first.End
	column := first.Start - p.lineStart(first.Start)
	for _, c := range p.CommentsIn(span{Start: end, End: len(p.Text)}) {
		if c.Start != p.skipSpace(end) || p.Line(c.Start) != p.Line(end-1)+1 || len(p.indent(c.Start)) != column || !strings.HasPrefix(c.Text, "//") {
			break
		}
		lines, end = append(lines, strings.TrimRight(c.Text, spaces)), c.End
	}
	return lines, p.lineEnd(end - 1)
}

// subjectOf returns the start of the line above which to describe the code that ends at an offset, or -1 if there is none.
func (p *pass) subjectOf(end int) int {
	start := p.skipSpace(p.lineStart(end - 1))
	if p.isAt(start, "}])") {
		// The line closes something. A bare brace's comment says which block ends, and would be false above it.
		closed := p.NodeAt(span{Start: start, End: len(strings.TrimRight(p.Text[:end], ",;"))})
		if end == start+1 && p.Text[start] == '}' || closed.End > end || closed.Is(syntax.Program) {
			return -1
		}
		start = p.skipSpace(p.lineStart(closed.Start))
	}
	c, ok := p.commentBefore(start)
	around := p.NodeAt(span{Start: start, End: start + 1})
	inTag := around.Is(syntax.JSXText, syntax.JSXElement, syntax.JSXExpression) && around.Parent.Is(syntax.JSXElement)
	inMarkup := p.Page && (around.Is(syntax.Program, syntax.Script) || around == nil)
	// A formatter puts a comment above the branch of a ternary back beside its ? or :.
	if ok && c.End > start || p.inText(start) || inTag || inMarkup || p.isAt(start, "}])?:") {
		return -1
	}
	return start
}
