package gate

import (
	"bytes"
	"slices"
	"sort"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// unprovedStep is a step of a trial that has kept changes which are not proved. The trial's Unproved
// lists the changes of all such steps, in order.
type unprovedStep struct {
	before, after []byte
	changes       []changes.Change
}

// followed returns the places of each of a step's changes in a later text.
func (s unprovedStep) followed(text []byte) [][]syntax.Span {
	later := diff.MapOffsets(s.after, text)
	all := make([][]syntax.Span, len(s.changes))
	for i, change := range s.changes {
		for _, place := range change.Places {
			span := trimmed(s.after, place.New)
			span.Start, span.End = later.Follow(span.Start, span.End)
			all[i] = append(all[i], span)
		}
	}
	return all
}

// locate gives each unproved change its lines in the trial's text.
func (t *trial) locate() {
	if len(t.steps) == 0 {
		return
	}
	var ends []int
	for at, b := range t.Text {
		if b == '\n' {
			ends = append(ends, at)
		}
	}
	t.Unproved = slices.Clone(t.Unproved)
	n := 0
	for _, step := range t.steps {
		for _, spans := range step.followed(t.Text) {
			t.Unproved[n].Places = nil
			for _, span := range spans {
				t.Unproved[n].Places = append(t.Unproved[n].Places, linesOf(t.Text, ends, span))
			}
			n++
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
