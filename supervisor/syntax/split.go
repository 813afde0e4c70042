package syntax

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// Edit is two versions of a file, with their difference split into changes.
type Edit struct {
	Before, After string
	// Old and New are the trees. Both are nil unless both versions parse as JavaScript or TypeScript.
	Old, New *File
	Changes  []Change // in the order of their first parts
}

// Change is the smallest part of an edit that stands alone, with what only it needs.
type Change struct {
	Parts []Part // in order; a rename has one for each statement
	// Needs are the indices of the changes without which this one would leave a name dangling. They form no cycle.
	Needs   []int
	Purpose Purpose
}

// Purpose tells a change that is there for its own sake from one that serves several others.
type Purpose uint8

const (
	// Own is the purpose of most changes.
	Own Purpose = iota
	// Helper only adds declarations or imports, which other changes need.
	Helper
	// Leftover only removes declarations or imports, whose last uses are removed by the changes that it needs.
	Leftover
)

// Part is one stretch of a change: Old became New. The spans take in the comments and the line ends of their statements.
type Part struct {
	Old, New           Span
	OldLines, NewLines Lines
	// OldNodes and NewNodes are the statements, members, functions or import specifiers in the spans. There are none
	// in an empty span, a lone comment, markup and other languages.
	OldNodes, NewNodes []*Node
}

// Lines is a range of lines, counted from 1 and inclusive, without the blank ones at its ends. For an empty span First
// is the line at which it stands, and Last is one less.
type Lines struct{ First, Last int }

// Split divides the difference between two versions of any file. Code that does not parse is one change.
func Split(path string, before, after []byte) *Edit {
	s := &splitter{before: string(before), after: string(after)}
	if !Supports(path) {
		s.text(path)
		return s.edit()
	}
	older, oldErr := Parse(path, before)
	newer, newErr := Parse(path, after)
	if oldErr != nil || newErr != nil {
		s.addText(Span{0, len(before)}, Span{0, len(after)})
		return s.edit()
	}
	return SplitFiles(older, newer)
}

// SplitFiles is Split for versions that are already parsed.
func SplitFiles(older, newer *File) *Edit {
	s := &splitter{before: older.Text, after: newer.Text, older: older, newer: newer, twins: map[*Node]*Node{}}
	s.program()
	s.linkBindings()
	return s.edit()
}

// Apply returns the old text with those changes made for which keep, by index, is true. If what they need is kept
// too, the text parses and no name dangles.
func (e *Edit) Apply(keep []bool) []byte {
	var parts []Part
	for i, change := range e.Changes {
		if keep[i] {
			parts = append(parts, change.Parts...)
		}
	}
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Or(a.Old.Start-b.Old.Start, a.New.Start-b.New.Start) })
	text, at := make([]byte, 0, max(len(e.Before), len(e.After))), 0
	for _, part := range parts {
		text = append(append(text, e.Before[at:part.Old.Start]...), part.New.of(e.After)...)
		at = part.Old.End
	}
	return append(text, e.Before[at:]...)
}

// With returns the given changes and all that they need, as an argument for Apply.
func (e *Edit) With(changes ...int) []bool {
	return e.reach(changes, func(i int) []int { return e.Changes[i].Needs })
}

// Without returns what is left when the given changes go, as an argument for Apply. Those that need them go too, and
// so does a helper that nothing needs any more.
func (e *Edit) Without(changes ...int) []bool {
	users := make([][]int, len(e.Changes))
	for i, change := range e.Changes {
		for _, need := range change.Needs {
			users[need] = append(users[need], i)
		}
	}
	var left []int
	for i, gone := range e.reach(changes, func(i int) []int { return users[i] }) {
		if !gone && e.Changes[i].Purpose != Helper {
			left = append(left, i)
		}
	}
	return e.With(left...)
}

func (e *Edit) reach(from []int, next func(int) []int) []bool {
	reached := make([]bool, len(e.Changes))
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if i := queue[0]; !reached[i] {
			reached[i] = true
			queue = append(queue, next(i)...)
		}
	}
	return reached
}

func (s Span) of(text string) string { return text[s.Start:s.End] }

func (s Span) empty() bool { return s.Start == s.End }

func linesOf(span Span, text string, starts []int) Lines {
	line := func(offset int) int { return sort.SearchInts(starts, offset+1) }
	if span.empty() {
		return Lines{line(span.Start), line(span.Start) - 1}
	}
	if code := strings.TrimLeft(span.of(text), blanks); code != "" {
		span.Start = span.End - len(code)
		span.End = span.Start + len(strings.TrimRight(code, blanks))
	}
	return Lines{line(span.Start), line(span.End - 1)}
}

const (
	blanks = " \t\r\n"
	bom    = "\uFEFF"
)
