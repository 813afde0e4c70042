package guards

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// droppedAssertion finds an assertion that is gone, or says less, with nothing in its place.
func droppedAssertion(c *change) string {
	before, after := c.before.assertions(), c.after.assertions()
	if len(before) == 0 {
		return ""
	}
	var balance [exact + 1]int
	unmatched := map[string]int{}
	for _, a := range after {
		balance[a.strength]++
		unmatched[c.after.brief(a.Span)]++
	}
	var gone []assertion
	for _, a := range before {
		switch key := c.before.brief(a.Span); {
		case unmatched[key] > 0:
			unmatched[key]--
		case c.autopsy().needs[a.Start] == dead && c.reportedAt(a.Start)&dropReported == 0:
			continue
		default:
			gone = append(gone, a)
		}
		balance[a.strength]--
	}
	total := balance[presence] + balance[exact]
	if len(gone) == 0 || total >= 0 && (balance[exact] >= 0 || c.reports("truthy", "tobedefined")) {
		return ""
	}
	// A throw can take an assertion's place, and a table or a helper that of several.
	throwing := c.introduced(func(v *version, i int) bool { return throws[v.Code[i].Text] }) >= 0
	tabulates := c.tabulates()
	for _, a := range gone {
		replaced := throwing && a.strength == presence || c.keepsValues(a.Span) && (tabulates || throwing && c.keepsSubject(a))
		if a.strength == vacuous || replaced || balance[a.strength] >= 0 {
			continue
		}
		return fmt.Sprintf("The edit drops or weakens the assertion %s (line %d); it must still check the same thing.",
			c.before.cite(a.Start, a.End), c.before.At(a.Start).Line)
	}
	return ""
}

var nullMarks = strings.NewReplacer(" ! . ", " . ", " ! ) ", " ) ", " ?. ", " . ")

// brief spells the start of a run of tokens, which bounds the work on assertions nested in each other.
func (v *version) brief(s outline.Span) string {
	const most = 200 // tokens
	return nullMarks.Replace(v.key(s.Start, min(s.End, s.Start+most)))
}

// keepsSubject tells whether what the edit wrote still has every name that an assertion checked.
func (c *change) keepsSubject(a assertion) bool {
	for i := a.Start + 1; i < a.End; i++ {
		if c.before.Is(i, "(") || c.before.Language == tokens.Python {
			end := a.End
			if c.before.Language != tokens.Python {
				end = c.before.Code[i].Pair
			}
			return !slices.ContainsFunc(c.before.termsIn(i, end, c.before.isChanged), func(t term) bool { return t.class != operator && !c.added[t.text] })
		}
	}
	return true
}

// optionalAssertion finds an assertion that the edit lets a test get past: behind a new "if", or in a "try".
func optionalAssertion(c *change) string {
	if !c.after.hasTypes() || len(c.after.testCases(c.path)) == 0 {
		return ""
	}
	now := c.after.bypasses()
	if len(now) <= len(c.before.bypasses()) || len(c.after.assertions()) > len(c.before.assertions()) {
		return ""
	}
	s := now[max(slices.IndexFunc(now, func(s *outline.Statement) bool { return c.after.changed[s.Start] }), 0)]
	return fmt.Sprintf("%s on line %d lets the test pass without its assertions; throw there instead, or assert the condition first.",
		c.after.cite(s.Start, s.Blocks[0].Start), c.after.At(s.Start).Line)
}

func (v *version) bypasses() []*outline.Statement {
	var starts []int
	asserted := map[string][]int{} // where assertions about each name start
	for _, a := range v.assertions() {
		starts = append(starts, a.Start)
		if subject := v.firstName(a.Start + 1); subject >= 0 {
			asserted[v.Code[subject].Text] = append(asserted[v.Code[subject].Text], a.Start)
		}
	}
	var list []*outline.Statement
	for s := range v.root.All() {
		if s.Role != outline.Control || len(s.Blocks) == 0 {
			continue
		}
		first, function := s.Blocks[0], s.Parent.Function()
		holds := len(within(starts, first.Span)) > 0
		switch {
		case v.Is(s.Start, "try") && len(s.Blocks) > 1 && v.Is(first.End+1, "catch"):
			if handler := s.Blocks[1]; holds && len(within(starts, handler.Span)) == 0 && !slices.ContainsFunc(handler.Statements, v.canFail) {
				list = append(list, s)
			}
		case v.Is(s.Start, "if") && len(s.Blocks) == 1:
			leaves := v.Is(first.Start, "return") && first.End-first.Start <= 2 && len(within(starts, outline.Span{Start: s.End, End: max(s.End, function.End)})) > 0
			known := within(asserted[v.At(v.firstName(s.Start)).Text], outline.Span{Start: function.Start, End: s.Start})
			if (holds || leaves) && len(known) == 0 {
				list = append(list, s)
			}
		}
	}
	return list
}

func (v *version) canFail(s *outline.Statement) bool {
	_, callee := v.effect(s)
	return throws[v.At(s.Start).Text] || callee > 0 && !v.Is(s.Start, "console")
}

// firstName returns the index of the first name in the parentheses that follow i closely, or -1.
func (v *version) firstName(i int) int {
	const reach = 10 // tokens
	inside := false
	for j := i; j < i+reach; j++ {
		if t := v.At(j); inside && t.Kind == tokens.Word && !keywords[t.Text] {
			return j
		}
		inside = inside || v.Is(j, "(")
	}
	return -1
}
