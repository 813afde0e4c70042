package rewrite

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// plainGroups stops a pattern from capturing, if it is only tested. A group that is read needs a name, which takes taste.
//
//	/(a|b)c/.test(s)  →  /(?:a|b)c/.test(s)    wrong for /(a)\1/
func plainGroups(p *pass, at site) (edits []edit) {
	n := at.closest(syntax.Regex)
	if n == nil || !p.firstVisit(n) {
		return nil
	}
	uses := []*node{n}
	if holder := n.Parent; holder.Is(syntax.Declarator) && holder.Name().Is(syntax.Identifier) {
		uses = holder.Name().Binding.Refs
	}
	if len(uses) == 0 || slices.ContainsFunc(uses, func(use *node) bool { return use.Role != syntax.AsObject || methodOf(use.Parent.Parent) != "test" }) {
		return nil
	}
	text, inClass := p.Source(n), false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = text[i] == '['
		case '(':
			if !inClass && !strings.HasPrefix(text[i+1:], "?") {
				edits = append(edits, insert(n.Start+i+1, "?:"))
			}
		}
	}
	return edits
}
