package guards

import (
	"fmt"
	"slices"

	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// lostCase finds a reported function of Go or Python that was made simpler by leaving a case out: a value that it
// compared, returned or assigned is gone, and no other came. In JavaScript, package changes finds the input that shows it.
func lostCase(c *comparison) string {
	if c.before.Language != tokens.Go && c.before.Language != tokens.Python {
		return ""
	}
	values := func(v *version) set {
		all := set{"0": true, "1": true, "": true}
		for _, n := range v.find(isValue) {
			all[n.Text] = true
		}
		return all
	}
	had, has := values(c.before), values(c.after)
	if c.written["import"] || contains(c.after.root, func(n *syntax.Node) bool { return isValue(n) && !had[n.Text] }) {
		return ""
	}
	for _, n := range c.before.find(func(n *syntax.Node) bool { return isValue(n) && !has[n.Text] }) {
		function := n.Enclosing((*syntax.Node).IsFunction)
		isCase := n.Parent.Is(syntax.Return, syntax.Assign, syntax.Binary, syntax.Case) && c.licence(n) == 0 && !c.wasDead(n)
		if isCase && function != nil && slices.ContainsFunc(c.reported[c.before.line(function)], func(r rules.Rule) bool { return r.Shape == rules.Untangle }) {
			return "The edit drops " + c.before.cite(n) + " and puts nothing in its place; restructure the code so that it still handles every case."
		}
	}
	return ""
}

func isValue(n *syntax.Node) bool { return n.Is(syntax.String, syntax.Number) }

// cutShort finds, in a text that has no tree, a fix that took the lines around it along. They are one change with it,
// so a finding seems to call for their loss.
func cutShort(c *comparison) string {
	const fewest = 2 // rows
	if c.before.root != nil || c.anyLicence.Has(rules.DropDead|rules.DropUnused) {
		return ""
	}
	for _, h := range c.hunks {
		var lost []row
		reported, spanned := false, 0 // the last line of a finding so far
		for _, r := range c.before.rows[max(h.Old-1, 0):min(h.OldEnd+1, len(c.before.rows))] {
			if end, ok := c.spans[r.line]; ok {
				reported, spanned = true, max(spanned, end)
			}
			if r.changed && r.line > spanned && !c.after.words().hasAll(words(r.text)) {
				lost = append(lost, r)
			}
		}
		if reported && len(lost) >= fewest && len(lost) > 2*(h.NewEnd-h.New) {
			return fmt.Sprintf("The edit deletes lines %d to %d, which no finding asks to remove; keep them and change only what the findings point at.",
				lost[0].line, lost[len(lost)-1].line)
		}
	}
	return ""
}
