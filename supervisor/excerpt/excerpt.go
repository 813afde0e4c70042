// Package excerpt chooses the lines of a file that a prompt shows.
//
// A line that the agent lacks costs a second request, which sends the whole prompt again: 10 KB and
// more. So a small file is shown whole, and a larger one by whole declarations, with what they use.
package excerpt

import (
	"slices"
	"strings"

	"lintburn/prompt"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
	"lintburn/supervisor/syntax"
)

// Sizes in bytes, with long comments folded.
const (
	wholeScript = 2 << 10  // a script up to this is shown whole
	wholeOther  = 12 << 10 // and another file, in which nothing tells what a finding needs
	unitLimit   = 5 << 10  // of a larger function or statement only a part is shown
	outerLimit  = 1500     // a larger one is not shown for a finding in a function within it
	neededLimit = 500      // of a larger declaration that is only used, only the head is shown
	totalLimit  = 48 << 10 // past it only the findings' own lines are added
	gapLimit    = 80       // a smaller gap is shown
	lineLimit   = 1000
)

// Around a finding that has no declaration to show. It marks where a construct starts, so more lines follow.
const linesBefore, linesAfter = 4, 10

// Of returns the lines to show for some findings. The text has LF line ends and no BOM; masked is the
// same text, line for line, as it may be shown.
func Of(path, text, masked string, list []findings.Finding) []prompt.Line {
	e := &excerpt{lines: slices.Collect(strings.Lines(masked)), index: source.NewIndex([]byte(text)), folds: map[int]int{}}
	e.shown, e.hidden = make([]bool, len(e.lines)+1), make([]bool, len(e.lines)+1)
	whole := wholeOther
	e.tree, _ = syntax.Parse(path, []byte(text))
	if e.tree != nil {
		e.fold(list)
		if !e.tree.Page {
			whole = wholeScript
		}
	}
	e.measure()
	if e.size(1, len(e.lines)) <= whole {
		e.show(1, len(e.lines))
		return e.result()
	}
	var units []*syntax.Node
	for _, f := range list {
		if unit := e.showAround(f); unit != nil && !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	for _, f := range list {
		e.showUses(f)
	}
	for _, unit := range units {
		e.showNeeds(unit)
	}
	for _, f := range list {
		e.reveal(f.Line, f.Line)
	}
	e.closeGaps()
	return e.result()
}

type excerpt struct {
	lines  []string
	index  *source.Index
	tree   *syntax.File // nil in other languages
	folds  map[int]int  // from the first line of a folded comment to its last
	ends   []int        // by line: the size of the file up to there
	shown  []bool       // by line, from 1
	hidden []bool       // likewise: the prose of a long comment, far from its findings
	total  int
}

// fold picks the long comments that no finding touches.
func (e *excerpt) fold(list []findings.Finding) {
	const shortest = 120 // bytes
	for _, c := range e.tree.Comments {
		first, last := e.tree.Line(c.Start), e.tree.Line(c.End-1)
		alone := strings.TrimSpace(e.tree.Text[e.tree.LineSpan(first).Start:e.tree.LineSpan(last).End]) == c.Text
		isDoc := strings.HasPrefix(c.Text, "/**") || first == 1
		if !alone || !isDoc || first == last || len(c.Text) < shortest {
			continue
		}
		// In JavaScript the comment holds the types of what follows.
		typed := !e.tree.TypeScript && strings.Contains(c.Text, "{")
		within := lists.Filter(list, func(f findings.Finding) bool { return first <= f.Line && f.Line <= last })
		next := e.tree.Line(len(e.tree.Text) - len(strings.TrimLeft(e.tree.Text[c.End:], " \t\r\n")))
		switch {
		case slices.ContainsFunc(list, func(f findings.Finding) bool { return f.Line == next && (typed || strings.Contains(f.Rule, "doc")) }):
		case len(within) == 0:
			e.folds[first] = last
		default:
			e.hideProse(first, last, within)
		}
	}
}

// hideProse leaves of a comment its start, its end, its tags, and the lines around its findings.
func (e *excerpt) hideProse(first, last int, within []findings.Finding) {
	const near = 2
	for n := first + near; n < last; n++ {
		isTag := strings.HasPrefix(strings.TrimLeft(e.lines[n-1], " \t*"), "@")
		e.hidden[n] = !isTag && !slices.ContainsFunc(within, func(f findings.Finding) bool { return f.Line-near <= n && n <= max(f.Line, f.EndLine)+near })
	}
}

func (e *excerpt) measure() {
	e.ends = make([]int, len(e.lines)+1)
	for n, foldEnd := 1, 0; n <= len(e.lines); n++ {
		e.ends[n] = e.ends[n-1]
		foldEnd = max(foldEnd, e.folds[n])
		if n > foldEnd && !e.hidden[n] {
			e.ends[n] += min(len(e.lines[n-1]), lineLimit)
		}
	}
}

func (e *excerpt) size(first, last int) int {
	return e.ends[min(last, len(e.lines))] - e.ends[min(first-1, len(e.lines))]
}

func (e *excerpt) show(first, last int) {
	if e.total < totalLimit {
		e.reveal(first, last)
	}
}

func (e *excerpt) reveal(first, last int) {
	for n := max(first, 1); n <= min(last, len(e.lines)); n++ {
		if !e.shown[n] {
			e.shown[n], e.total = true, e.total+e.size(n, n)
		}
	}
}

func (e *excerpt) linesOf(span syntax.Span) (first, last int) {
	return e.tree.Line(span.Start), e.tree.Line(max(span.End-1, span.Start))
}

// showAround shows the function or declaration around a finding, as far as that is not too large, and returns it.
func (e *excerpt) showAround(f findings.Finding) (unit *syntax.Node) {
	if e.tree == nil || f.Line == 0 {
		e.show(f.Line-linesBefore, f.Line+linesAfter)
		return nil
	}
	at := e.index.Offset(f.Line, f.Column)
	if before := e.tree.CommentsIn(syntax.Span{End: at + 1}); len(before) > 0 && at < before[len(before)-1].End {
		first, last := e.linesOf(before[len(before)-1].Span)
		e.show(first, last+1)
	}
	limit := unitLimit
	for n := e.tree.NodeAt(syntax.Span{Start: at, End: at + 1}); n != e.tree.Root && !n.Is(syntax.Script); n = n.Parent {
		first, last := e.linesOf(n.Span)
		switch {
		case !n.IsStatement() && !n.IsFunction() && n.Role != syntax.AsItem:
		case e.size(first, last) <= limit && (unit == nil || !isContainer(n)):
			unit = n
			if n.IsFunction() && n.Role != syntax.AsArg { // a callback is read with its caller
				limit = max(outerLimit, e.size(first, last))
			}
		case unit == nil && n.IsFunction() && first == f.Line && e.size(first, last) <= totalLimit/2:
			unit = n // the finding is about the function as a whole, as one of complexity is
		default:
			e.showHead(n)
		}
	}
	if unit == nil {
		e.show(f.Line-linesBefore, f.Line+linesAfter)
		return nil
	}
	first, last := e.linesOf(unit.Span)
	e.show(e.withComments(first), last)
	return unit
}

// isContainer reports whether a node only holds declarations that can be read one at a time.
func isContainer(n *syntax.Node) bool {
	return n.Is(syntax.Namespace) || n.Is(syntax.Block) && n.Parent.Is(syntax.Namespace)
}

// withComments returns the line at which the comments directly above a line start. A doc comment may stand apart.
func (e *excerpt) withComments(line int) int {
	for _, c := range slices.Backward(e.tree.CommentsIn(syntax.Span{End: e.tree.LineSpan(line).Start})) {
		first, last := e.linesOf(c.Span)
		isAbove := last == line-1 || strings.HasPrefix(c.Text, "/**") && strings.TrimSpace(e.tree.Text[c.End:e.tree.LineSpan(line).Start]) == ""
		if !isAbove || strings.TrimSpace(e.tree.Text[e.tree.LineSpan(first).Start:c.Start]) != "" {
			break
		}
		line = first
	}
	return line
}

// showHead shows how a declaration starts, up to its body, and its last line.
func (e *excerpt) showHead(n *syntax.Node) {
	first, last := e.linesOf(n.Span)
	end := first
	for each := range n.All() {
		if line := e.tree.Line(each.Start); e.size(first, line) > neededLimit {
			break
		} else if each.Role == syntax.AsBody {
			end = line
			break
		}
	}
	e.show(first, end)
	e.show(last, last)
}

// showUses shows the lines that use the name at which a finding points, since its fix may have to change them.
func (e *excerpt) showUses(f findings.Finding) {
	const most = 12 // a rename needs none of them
	if e.tree == nil || f.Line == 0 {
		return
	}
	at := e.index.Offset(f.Line, f.Column)
	n := e.tree.NodeAt(syntax.Span{Start: at, End: at + 1})
	if n.Name().Has(syntax.Declares) {
		n = n.Name()
	}
	if n.Has(syntax.Declares) && n.Binding != nil {
		for _, use := range n.Binding.Refs[:min(len(n.Binding.Refs), most)] {
			e.show(e.linesOf(use.Span))
		}
	}
	e.show(f.OtherLine, f.OtherLine)
}

// showNeeds shows the declarations of the names that a unit uses.
func (e *excerpt) showNeeds(unit *syntax.Node) {
	seen := map[*syntax.Binding]bool{}
	for n := range unit.All() {
		b := n.Binding
		if b == nil || seen[b] {
			continue
		}
		seen[b] = true
		declaration := b.Declaration()
		if declaration.Is(syntax.Declarator, syntax.ImportSpecifier) {
			declaration = declaration.Parent
		}
		first, last := e.linesOf(declaration.Span)
		if size := e.size(first, last); size <= neededLimit || size <= 2*neededLimit && b.Meaning&syntax.MeansValue == 0 {
			e.show(first, last)
		} else {
			e.showHead(declaration)
			e.show(e.linesOf(b.Decl().Span))
		}
	}
}

func (e *excerpt) closeGaps() {
	for first := 1; first <= len(e.lines); first++ {
		last := first - 1
		for last < len(e.lines) && !e.shown[last+1] {
			last++
		}
		if last >= first && e.size(first, last) <= gapLimit {
			e.reveal(first, last)
		}
		first = max(first, last)
	}
}

func (e *excerpt) result() (lines []prompt.Line) {
	for n := 1; n <= len(e.lines); n++ {
		line := prompt.Line{First: n, Last: n, Text: strings.TrimSuffix(e.lines[n-1], "\n")}
		if last := e.folds[n]; last > 0 {
			line.Last, line.Text, n = last, line.Text[:len(line.Text)-len(strings.TrimLeft(line.Text, " \t"))]+prompt.Folded, last
		} else if len(line.Text) > lineLimit {
			line.Text = strings.ToValidUTF8(line.Text[:lineLimit], "") + prompt.CutShort
		}
		if e.shown[line.First] && !e.hidden[line.First] {
			lines = append(lines, line)
		}
	}
	return lines
}
