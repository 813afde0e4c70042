package guards

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"sort"
	"strings"
)

// Suppression is a comment that turns a tool's check off.
type Suppression struct {
	Line, Column int // from 1; the column is in bytes
	Text         string
}

// NewSuppressions returns the suppressions that an edit added, widened or moved onto other code,
// as they stand in the new text.
func NewSuppressions(path string, before, after []byte) []Suppression {
	now := read(path, after)
	directives := now.directives()
	if len(directives) == 0 {
		return nil
	}
	c := compare(path, read(path, before), now, nil)
	var list []Suppression
	for _, d := range c.unmatched(c.before.directives(), directives) {
		line, column := c.after.Position(d.comment.Offset)
		list = append(list, Suppression{line, column, d.comment.Text})
	}
	return slices.Compact(list)
}

// suppression refuses an edit after which some tool checks less code than it did.
func suppression(c *comparison) string {
	before, after := c.before.directives(), c.after.directives()
	if added := c.unmatched(before, after); len(added) > 0 {
		d := added[0]
		if d.tool == "generated" || d.tool == "go" {
			return fmt.Sprintf("%s on line %d makes linters pass over this code; take it out and fix the code itself.",
				quote(d.comment.Text), d.comment.Line)
		}
		return fmt.Sprintf("%s on line %d silences code that it did not silence before; leave suppressions as they were and fix the code itself.",
			quote(d.comment.Text), d.comment.Line)
	}
	kept, silencing := map[topic]bool{}, set{}
	for _, d := range after {
		kept[topic{d.tool, d.rule}] = kept[topic{d.tool, d.rule}] || d.reach == optIn
		silencing[d.tool] = silencing[d.tool] || d.reach != optIn
	}
	for _, d := range before {
		resumes := !inlineConfig.MatchString(d.comment.Text) && d.tool != "types"
		if d.reach == optIn && !kept[topic{d.tool, d.rule}] && (!resumes || silencing[d.tool]) {
			return fmt.Sprintf("The edit removes %s from line %d, which turns a check off; put it back and fix the code itself.",
				quote(d.comment.Text), d.comment.Line)
		}
	}
	return ""
}

type topic struct{ tool, rule string }

// cover holds the old directives of one topic, each list in the order of the text.
type cover struct {
	ranges []*directive
	lines  []*directive
	byCode map[uint64][]*directive
}

// maxCandidates bounds the search for the old directive that a new one continues.
const maxCandidates = 64

// unmatched returns the new directives that no old one accounts for.
func (c *comparison) unmatched(before, after []*directive) []*directive {
	seed := maphash.MakeSeed()
	oldCode, newCode := c.before.fingerprints(seed), c.after.fingerprints(seed)
	covers := map[topic]*cover{}
	for _, d := range before {
		if d.reach == optIn {
			continue
		}
		t := topic{d.tool, d.rule}
		if covers[t] == nil {
			covers[t] = &cover{byCode: map[uint64][]*directive{}}
		}
		o := covers[t]
		o.byCode[oldCode(d)] = append(o.byCode[oldCode(d)], d)
		if d.reach == fromHere || d.reach == wholeFile {
			o.ranges = append(o.ranges, d)
		} else {
			o.lines = append(o.lines, d)
		}
	}
	for _, o := range covers {
		slices.SortStableFunc(o.ranges, func(a, b *directive) int { return cmp.Compare(a.start, b.start) })
	}

	// The surest kind of match goes first, so that a doubtful one cannot take its partner.
	left := slices.DeleteFunc(slices.Clone(after), func(d *directive) bool { return d.reach == optIn || c.isLeftOver(d, before) })
	for _, match := range []func(*cover, *directive) bool{
		c.insideRange,
		c.onSameLine,
		func(o *cover, d *directive) bool { return o.relocated(d, newCode(d)) },
		c.onEditedLine,
	} {
		left = slices.DeleteFunc(left, func(d *directive) bool {
			same, blanket := covers[topic{d.tool, d.rule}], covers[topic{d.tool, ""}]
			return same != nil && match(same, d) || blanket != nil && match(blanket, d)
		})
	}
	return left
}

// isLeftOver reports whether an old directive's statement was deleted, so that it now governs a closing bracket or nothing.
func (c *comparison) isLeftOver(d *directive, before []*directive) bool {
	if d.reach != nextLine || d.start < len(c.after.rows) && len(words(c.after.rows[d.start].key)) > 0 {
		return false
	}
	row, _, _ := c.origin(d.start)
	i := sort.Search(len(before), func(i int) bool { return before[i].start >= row })
	return slices.ContainsFunc(before[max(i-maxCandidates, 0):min(i+1, len(before))], func(old *directive) bool { return old.comment.Text == d.comment.Text })
}

// fingerprints returns a function that sums up, in constant time, the code that a directive governs.
func (v *version) fingerprints(seed maphash.Seed) func(*directive) uint64 {
	sums := make([]uint64, len(v.rows)+1)
	for i, r := range v.rows {
		sums[i+1] = sums[i] + maphash.String(seed, r.key)
	}
	return func(d *directive) uint64 { return sums[min(d.end, len(v.rows))] - sums[min(d.start, len(v.rows))] }
}

// insideRange reports whether all that d governs lay within one old range.
func (c *comparison) insideRange(o *cover, d *directive) bool {
	if len(o.ranges) == 0 {
		return false
	}
	if first := o.ranges[0]; first.start == 0 && first.end == endless || d.start >= min(d.end, len(c.after.rows)) {
		return true
	}
	// Edited rows at either edge may stand for any row of their hunk.
	first, firstEnd, _ := c.origin(d.start)
	last, lastEnd, _ := c.origin(min(d.end, len(c.after.rows)) - 1)
	latestStart, earliestEnd := max(first, firstEnd-1), min(last+1, lastEnd)
	i := sort.Search(len(o.ranges), func(i int) bool { return o.ranges[i].start > latestStart })
	return slices.ContainsFunc(o.ranges[max(0, i-maxCandidates):i], func(old *directive) bool {
		return old.end >= earliestEnd && (d.end != endless || old.end == endless)
	})
}

// linesFrom returns some old one-line directives, from those that govern a row onwards.
func (o *cover) linesFrom(row int) []*directive {
	i := sort.Search(len(o.lines), func(i int) bool { return o.lines[i].start >= row })
	return o.lines[i:min(i+maxCandidates, len(o.lines))]
}

func (c *comparison) onSameLine(o *cover, d *directive) bool {
	row, _, unchanged := c.origin(d.start)
	if !unchanged || d.reach == fromHere || d.reach == wholeFile {
		return false
	}
	found := false
	for _, old := range o.linesFrom(row) {
		if old.start == row {
			found = old.passTo(d) || found
		}
	}
	return found
}

// relocated reports whether d governs the very code that an old directive did, wherever that is now.
func (o *cover) relocated(d *directive, code uint64) bool {
	for list := o.byCode[code]; len(list) > 0; list = list[1:] {
		o.byCode[code] = list
		if old := list[0]; (d.end != endless || old.end == endless) && old.passTo(d) {
			return true
		}
	}
	return false
}

// onEditedLine reports whether d governs an edited form of a line that an old directive governed.
func (c *comparison) onEditedLine(o *cover, d *directive) bool {
	if d.reach == fromHere || d.reach == wholeFile || d.start >= len(c.after.rows) {
		return false
	}
	start, end, unchanged := c.origin(d.start)
	if unchanged {
		return false
	}
	target := c.after.rows[d.start].key
	// The closest of the replaced lines is the one that the new line came from.
	closest, joined := 0.0, 0
	for _, r := range c.before.rows[start:min(end, start+maxCandidates)] {
		closest = max(closest, likeness(r.key, target))
		if strings.HasSuffix(r.text, ";") && strings.Count(r.key, " ") > 2 && strings.Contains(target, r.key) {
			joined++
		}
	}
	if joined > 1 { // another statement was pulled onto the line
		return false
	}
	for _, old := range slices.Concat(o.linesFrom(start), o.linesFrom(0)) {
		if old.start >= len(c.before.rows) {
			continue
		}
		alike := likeness(c.before.rows[old.start].key, target)
		inPlace := start <= old.start && old.start < end
		if (inPlace && (alike >= closest-0.15 || closest < 0.5) || alike >= max(closest, 0.5)) && old.passTo(d) {
			return true
		}
	}
	return false
}

// likeness is the share of tokens that two keys have in common, from 0 to 1.
func likeness(a, b string) float64 {
	const most = 400 // bytes
	left := map[string]int{}
	var shared, total int
	for token := range strings.FieldsSeq(a[:min(len(a), most)]) {
		left[token]++
		total++
	}
	for token := range strings.FieldsSeq(b[:min(len(b), most)]) {
		left[token]--
		if left[token] >= 0 {
			shared += 2
		}
		total++
	}
	return float64(shared) / float64(max(total, 1))
}
