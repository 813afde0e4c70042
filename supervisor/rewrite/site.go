package rewrite

import (
	"cmp"
	"slices"
	"sort"
	"unicode/utf8"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// site is a finding, placed in the tree.
type site struct {
	findings.Finding
	offset int
	node   *node // the innermost at the offset
}

// sitesOf returns the findings that have a rewrite, by the first of its rules and in the order of the text.
func sitesOf(file *syntax.File, wanted []findings.Finding) map[string][]site {
	wanted = lists.Filter(wanted, func(f findings.Finding) bool { return rewriteFor(f) != nil })
	slices.SortStableFunc(wanted, func(a, b findings.Finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	sites := map[string][]site{}
	var line, column, offset int
	for _, f := range wanted {
		if f.Line != line {
			line, column, offset = f.Line, 1, max(file.LineSpan(f.Line).Start, bomSize(file.Text))
		}
		for ; column < f.Column && offset < len(file.Text); column++ {
			_, size := utf8.DecodeRuneInString(file.Text[offset:])
			offset += size
		}
		if n := file.NodeAt(span{Start: offset, End: offset + 1}); n != nil && offset < len(file.Text) {
			rule := rewriteFor(f).rules[0]
			sites[rule] = append(sites[rule], site{f, offset, n})
		}
	}
	return sites
}

// closest returns the innermost node of one of the kinds at the site, looking no further than its statement. Linters
// point at different parts of one thing: at `a == null`, or at its operator.
func (at site) closest(kinds ...syntax.Kind) *node {
	for n := at.node; n != nil; n = n.Parent {
		if n.Is(kinds...) {
			return n
		}
		if n.IsStatement() {
			break
		}
	}
	return nil
}

// isReportedIn reports whether a rule has a finding that starts in a span.
func (p *pass) isReportedIn(rule string, s span) bool {
	sites := p.sites[rule]
	i := sort.Search(len(sites), func(i int) bool { return sites[i].offset >= s.Start })
	return i < len(sites) && sites[i].offset < s.End
}
