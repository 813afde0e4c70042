package levels

import (
	"bytes"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// ChangedLines counts the lines that were added or removed.
func ChangedLines(before, after []byte) (count int) {
	for _, h := range hunks(before, after) {
		count += h.OldEnd - h.Old + h.NewEnd - h.New
	}
	return count
}

func hunks(before, after []byte) []diff.Hunk {
	if bytes.Equal(before, after) {
		return nil
	}
	return diff.Hunks(diff.Lines(before), diff.Lines(after))
}

func newLines(h diff.Hunk) record.Lines { return record.Lines{First: h.New + 1, Last: h.NewEnd} }

func isEmpty(l record.Lines) bool { return l.Last < l.First }

// follow returns the lines that stand in a later text where some stood in an earlier one.
func follow(m diff.LineMap, l record.Lines) record.Lines {
	if isEmpty(l) {
		first, last := m.Follow(l.First)
		if m.Keeps(l.First) {
			last = first - 1
		}
		return record.Lines{First: first, Last: last}
	}
	first, _ := m.Follow(l.First)
	_, last := m.Follow(l.Last)
	return record.Lines{First: first, Last: max(last, first-1)}
}

// touches reports whether two runs share a line. An empty one stands for the lines on both its sides.
func touches(a, b record.Lines) bool {
	return min(a.First, a.Last) <= max(b.First, b.Last) && min(b.First, b.Last) <= max(a.First, a.Last)
}

func changeTouches(change syntax.Change, place record.Lines) bool {
	return slices.ContainsFunc(change.Parts, func(part syntax.Part) bool { return touches(record.Lines(part.NewLines), place) })
}
