package guards

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/diff"
)

// incidental is how many lines an edit may lay out anew without a reason.
const incidental = 2

// touch is what an edit did to one row of the old text.
type touch uint8

const (
	untouched touch = iota
	restyled        // other spacing, quotes or semicolons
	shifted         // other indentation or line breaks
	rewritten
)

// reformat refuses an edit that lays out anew lines that no finding is near.
func reformat(c *change) string {
	if slices.ContainsFunc(c.findings, func(f finding) bool { return f.remedy == relayout || f.Line == 0 && len(c.before.root.Statements) == 0 }) {
		return ""
	}
	touches, extra := c.touches()
	// Wrapping or unwrapping a block shifts all its rows, so a shift that reaches a rewritten row has its reason.
	excused := make([]bool, len(touches))
	spread := func(i int, active bool) bool {
		excused[i] = excused[i] || active
		return touches[i] == rewritten || active && (touches[i] == shifted || i < len(c.before.rows) && c.before.isThin(c.before.rows[i]) && c.before.isIndented(i))
	}
	for i, active := 0, false; i < len(touches); i++ {
		active = spread(i, active)
	}
	for i, active := len(touches)-1, false; i >= 0; i-- {
		active = spread(i, active)
	}
	near := c.nearFindings(1)
	c.spreadOverLists(near)
	var lines []int
	count := 0
	for i, r := range c.before.rows {
		opener := c.before.Code[c.before.Code[r.start].Pair] // a closing bracket belongs with its opening one
		if (touches[i] == restyled || touches[i] == shifted) && !excused[i] && !near[r.line] && !near[opener.Line] {
			lines, count = append(lines, r.line), count+1+extra[i]/2
		}
	}
	if count <= incidental {
		return ""
	}
	return fmt.Sprintf("The edit reformats %d lines that no finding is near, from line %d on; leave their spacing, quotes and semicolons as they were.",
		count, lines[0])
}

// spreadOverLists extends nearness over a short list in parentheses that opens on a reported line.
func (c *change) spreadOverLists(near []bool) {
	const longest = 12 // lines
	for i, t := range c.before.Code {
		if end := c.before.Code[t.Pair].Line; c.before.Is(i, "(") && c.remedies[t.Line] != 0 && end-t.Line <= longest && !c.before.Is(t.Pair-1, "}") {
			for line := t.Line; line <= end; line++ {
				near[line] = true
			}
		}
	}
}

// isThin tells a row that the diff may have paired with another by chance, such as "}".
func (v *version) isThin(r row) bool { return r.end-r.start <= 3 }

func (v *version) isIndented(row int) bool { return v.indent(row) != "" }

func (v *version) indent(row int) string {
	before := v.Source[:v.Code[v.rows[row].start].Offset]
	return before[len(strings.TrimRight(before, " \t")):]
}

// touches tells what became of each old row, and how many more rows it was spread over.
func (c *change) touches() (touches []touch, extra map[int]int) {
	touches, extra = make([]touch, len(c.before.rows)+1), map[int]int{}
	old, now := 0, 0
	alignUpTo := func(end int) {
		for ; old < end; old, now = old+1, now+1 {
			switch {
			case touches[old] != untouched:
			case c.before.indent(old) != c.after.indent(now):
				touches[old] = shifted
			case c.before.text(c.before.rows[old]) != c.after.text(c.after.rows[now]) && !c.before.hasComment(old) && !c.after.hasComment(now):
				touches[old] = restyled
			}
		}
	}
	for _, h := range c.hunks {
		alignUpTo(h.Old)
		c.touchHunk(h, touches, extra)
		old, now = h.OldEnd, h.NewEnd
	}
	alignUpTo(len(c.before.rows))
	return touches, extra
}

func (v *version) hasComment(row int) bool { return strings.Contains(v.text(v.rows[row]), "/*") }

// touchHunk marks as shifted the rows at either end of a hunk whose tokens only moved between lines.
func (c *change) touchHunk(h diff.Hunk, touches []touch, extra map[int]int) {
	join := func(rows []row) string {
		var b strings.Builder
		for _, r := range rows {
			b.WriteString(r.key)
		}
		return b.String()
	}
	rows := c.before.rows
	was, is := join(rows[h.Old:h.OldEnd]), join(c.after.rows[h.New:h.NewEnd])
	if was == is {
		for i := h.Old; i < h.OldEnd; i++ {
			touches[i] = shifted
		}
		extra[h.Old] = max(0, h.NewEnd-h.New-(h.OldEnd-h.Old))
		return
	}
	start, end := h.Old, h.OldEnd
	for ; start < end && strings.HasPrefix(is, rows[start].key); start++ {
		is, touches[start] = is[len(rows[start].key):], restyled
	}
	for ; start < end && strings.HasSuffix(is, rows[end-1].key); end-- {
		is, touches[end-1] = is[:len(is)-len(rows[end-1].key)], restyled
	}
	for i := start; i < max(end, start+1); i++ {
		touches[i] = rewritten
	}
}
