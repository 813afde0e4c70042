// Package diff finds what changed between two versions of a text.
package diff

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Hunk says that before[Old:OldEnd] became after[New:NewEnd]. Either side may be empty.
type Hunk struct {
	Old, OldEnd int
	New, NewEnd int
}

// timeLimit bounds the search for a minimal diff. Past it the result is still right, only coarser.
const timeLimit = 2 * time.Second

// Hunks returns the places where two sequences differ, in order.
func Hunks[T comparable](before, after []T) []Hunk {
	// Items that only one side has can match nothing. Leaving them out of the search makes a
	// reformatted file cheap, and keeps the alphabet within what a rune can hold.
	symbols := shared(before, after)
	oldRunes, oldAt := encode(before, symbols)
	newRunes, newAt := encode(after, symbols)

	differ := diffmatchpatch.New()
	differ.DiffTimeout = timeLimit
	var hunks []Hunk
	var i, j, oldNext, newNext int
	gapTo := func(oldIndex, newIndex int) {
		if oldIndex > oldNext || newIndex > newNext {
			hunks = append(hunks, Hunk{oldNext, oldIndex, newNext, newIndex})
		}
		oldNext, newNext = oldIndex+1, newIndex+1
	}
	for _, part := range differ.DiffMainRunes(oldRunes, newRunes, false) {
		n := utf8.RuneCountInString(part.Text)
		switch part.Type {
		case diffmatchpatch.DiffDelete:
			i += n
		case diffmatchpatch.DiffInsert:
			j += n
		case diffmatchpatch.DiffEqual:
			for range n {
				gapTo(oldAt[i], newAt[j])
				i, j = i+1, j+1
			}
		}
	}
	gapTo(len(before), len(after))
	return hunks
}

// shared gives a rune to each item that both sides hold.
func shared[T comparable](before, after []T) map[T]rune {
	old := make(map[T]bool, len(before))
	for _, item := range before {
		old[item] = true
	}
	symbols := map[T]rune{}
	next := rune(0x10000) // above the surrogates, which do not survive in a string
	for _, item := range after {
		if _, known := symbols[item]; old[item] && !known && next <= utf8.MaxRune {
			symbols[item] = next
			next++
		}
	}
	return symbols
}

func encode[T comparable](items []T, symbols map[T]rune) (runes []rune, at []int) {
	for i, item := range items {
		if r, ok := symbols[item]; ok {
			runes, at = append(runes, r), append(at, i)
		}
	}
	return runes, at
}

// Lines splits a text after each newline. The lines keep their ends.
func Lines(text []byte) []string {
	return slices.Collect(strings.Lines(string(text)))
}

// LineMap follows lines from one version of a text to the next.
type LineMap struct{ hunks []Hunk }

// MapLines compares two versions. A line that was only indented anew counts as unchanged.
func MapLines(before, after []byte) LineMap {
	if bytes.Equal(before, after) {
		return LineMap{}
	}
	trimmed := func(text []byte) []string {
		lines := Lines(text)
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line)
		}
		return lines
	}
	return LineMap{Hunks(trimmed(before), trimmed(after))}
}

// Follow returns the lines that stand where the given line stood, all counted from 1 and
// inclusive. If the line was deleted, last is less than first.
func (m LineMap) Follow(line int) (first, last int) {
	i := sort.Search(len(m.hunks), func(i int) bool { return m.hunks[i].Old >= line })
	if i == 0 {
		return line, line
	}
	h := m.hunks[i-1]
	if line <= h.OldEnd {
		return h.New + 1, h.NewEnd
	}
	moved := line - h.OldEnd + h.NewEnd
	return moved, moved
}

// Keeps reports whether a line, counted from 1, stands unchanged in the later version.
func (m LineMap) Keeps(line int) bool {
	i := sort.Search(len(m.hunks), func(i int) bool { return m.hunks[i].Old >= line })
	return i == 0 || line > m.hunks[i-1].OldEnd
}
