package gate

import (
	"bytes"
	"sort"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// unprovedChange is what a trial knows about the entry of Unproved with the same index.
type unprovedChange struct {
	changes.Change
	step *step
	now  []syntax.Span // its places in the trial's text, once that is final
}

// step is one of those by which a trial has come to its text.
type step struct {
	before, after []byte
	identify      func([]changes.Place) changeID
}

// locate gives each unproved change its places in the trial's text.
func (t *trial) locate() {
	if len(t.unproved) == 0 {
		return
	}
	var ends []int
	for at, b := range t.Text {
		if b == '\n' {
			ends = append(ends, at)
		}
	}
	var later diff.OffsetMap
	for i, change := range t.unproved {
		if i == 0 || change.step != t.unproved[i-1].step {
			later = diff.MapOffsets(change.step.after, t.Text)
		}
		t.unproved[i].now, t.Unproved[i].Places = nil, nil
		for _, place := range change.Places {
			span := trimmed(change.step.after, place.New)
			span.Start, span.End = later.Follow(span.Start, span.End)
			t.unproved[i].now = append(t.unproved[i].now, span)
			t.Unproved[i].Places = append(t.Unproved[i].Places, linesOf(t.Text, ends, span))
		}
	}
}

// linesOf returns the lines of a span, given the offsets at which the text's lines end.
func linesOf(text []byte, ends []int, span syntax.Span) record.Lines {
	span = trimmed(text, span)
	line := sort.SearchInts(ends, span.Start) + 1
	if span.Start < span.End {
		return record.Lines{First: line, Last: sort.SearchInts(ends, span.End-1) + 1}
	}
	lineStart := bytes.LastIndexByte(text[:span.Start], '\n') + 1
	rest, _, _ := bytes.Cut(text[span.Start:], []byte("\n"))
	switch isBlank := func(part []byte) bool { return len(bytes.TrimSpace(part)) == 0 }; {
	case isBlank(text[lineStart:span.Start]):
		return record.Lines{First: line, Last: line - 1}
	case isBlank(rest):
		return record.Lines{First: line + 1, Last: line}
	}
	return record.Lines{First: line, Last: line}
}

// trimmed leaves out the white space at the ends of a span.
func trimmed(text []byte, span syntax.Span) syntax.Span {
	const space = " \t\r\n"
	span.End = span.Start + len(bytes.TrimRight(text[span.Start:span.End], space))
	span.Start = span.End - len(bytes.TrimLeft(text[span.Start:span.End], space))
	return span
}
