package guards

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// comparison is an edit, read and aligned.
type comparison struct {
	path          string
	before, after *version
	hunks         []diff.Hunk          // over rows
	written       set                  // the words of the changed rows after the edit
	reported      map[int][]rules.Rule // the rules of the findings that start on each old line; 0 for the whole file
	spans         map[int]int          // the last line of the findings that start on each
	anyLicence    rules.Licence        // of all the findings
}

func compare(path string, before, after *version, list []findings.Finding) *comparison {
	keys := func(v *version) (all []string) {
		for _, r := range v.rows {
			all = append(all, r.key)
		}
		return all
	}
	c := &comparison{path: path, before: before, after: after, hunks: diff.Hunks(keys(before), keys(after)),
		written: set{}, reported: map[int][]rules.Rule{}, spans: map[int]int{}}
	for _, h := range c.hunks {
		for i := h.Old; i < h.OldEnd; i++ {
			before.rows[i].changed = true
		}
		for i := h.New; i < h.NewEnd; i++ {
			after.rows[i].changed = true
			c.written.add(words(after.rows[i].text)...)
		}
	}
	for _, f := range list {
		rule := rules.Of(f)
		c.anyLicence |= rule.Licence
		c.spans[f.Line] = max(c.spans[f.Line], f.Line, f.EndLine)
		c.reported[f.Line] = append(c.reported[f.Line], rule)
		if f.OtherLine > 0 {
			c.reported[f.OtherLine] = append(c.reported[f.OtherLine], rule)
		}
	}
	return c
}

// licence returns what the findings on an old node's first line let a fix change.
func (c *comparison) licence(n *syntax.Node) rules.Licence { return c.licenceAt(c.before.line(n)) }

func (c *comparison) licenceAt(line int) (all rules.Licence) {
	for _, rule := range c.reported[line] {
		all |= rule.Licence
	}
	return all
}

// origin returns the rows before the edit that a row after it stands for: itself if it is
// unchanged, else all that its hunk replaced. The range excludes its end.
func (c *comparison) origin(row int) (start, end int, unchanged bool) {
	i := sort.Search(len(c.hunks), func(i int) bool { return c.hunks[i].New > row })
	if i == 0 {
		return row, row + 1, true
	}
	h := c.hunks[i-1]
	if row < h.NewEnd {
		return h.Old, h.OldEnd, false
	}
	row += h.OldEnd - h.NewEnd
	return row, row + 1, true
}

// introduced returns a new node for which a test holds, if it holds for more nodes than it did.
func (c *comparison) introduced(holds func(*syntax.Node) bool) *syntax.Node {
	return c.surplus(c.before.find(holds), c.after.find(holds))
}

// surplus returns a new node that is none of the old ones, if there are more new ones than old.
func (c *comparison) surplus(old, now []*syntax.Node) *syntax.Node {
	if len(now) <= len(old) {
		return nil
	}
	had := map[string]int{}
	for _, n := range old {
		had[c.before.brief(n)]++
	}
	return now[slices.IndexFunc(now, func(n *syntax.Node) bool {
		had[c.after.brief(n)]--
		return had[c.after.brief(n)] < 0
	})]
}

// newComments returns the comments of the new text that the old one does not have.
func (c *comparison) newComments() []tokens.Token {
	had := map[string]int{}
	for _, t := range c.before.Comments {
		had[keyOf(t.Text)]++
	}
	return lists.Filter(c.after.Comments, func(t tokens.Token) bool {
		had[keyOf(t.Text)]--
		return had[keyOf(t.Text)] < 0
	})
}

type set map[string]bool

func setOf(words string) set { return set{}.add(strings.Fields(words)...) }

func (s set) add(words ...string) set {
	for _, word := range words {
		s[word] = true
	}
	return s
}

func (s set) hasAll(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !s[word] })
}

// contains reports whether a test holds for a node, or for one below it.
func contains(root *syntax.Node, holds func(*syntax.Node) bool) bool {
	for n := range root.All() {
		if holds(n) {
			return true
		}
	}
	return false
}

// words returns the runs of letters and digits in a text, in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// quote cites a piece of source in a reason: on one line, printable and short.
func quote(text string) string {
	const most = 60
	text = strings.ToValidUTF8(text[:min(len(text), 8*most)], "")
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(runes) > most {
		runes = append(runes[:most], '…')
	}
	return "`" + string(runes) + "`"
}

func at(text string, line int) string { return fmt.Sprintf("%s (line %d)", quote(text), line) }
