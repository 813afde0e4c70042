package diff

import (
	"bytes"
	"regexp"
	"sort"
)

// OffsetMap follows stretches of bytes from one version of a text to the next, word by word, so
// that a new layout moves them and does not widen them.
type OffsetMap struct{ hunks []Hunk } // in bytes

// A word is a name, a number or one sign. White space lies between words.
var word = regexp.MustCompile(`[\pL\pN_$]+|\S`)

// MapOffsets compares two versions.
func MapOffsets(before, after []byte) OffsetMap {
	var m OffsetMap
	if bytes.Equal(before, after) {
		return m
	}
	for _, h := range LineHunks(before, after) {
		m.addWords(before, after, h)
	}
	return m
}

// LineHunks returns the runs of lines that differ, in bytes.
func LineHunks(before, after []byte) []Hunk {
	old, now := Lines(before), Lines(after)
	oldAt, newAt := starts(old), starts(now)
	hunks := Hunks(old, now)
	for i, h := range hunks {
		hunks[i] = Hunk{oldAt[h.Old], oldAt[h.OldEnd], newAt[h.New], newAt[h.NewEnd]}
	}
	return hunks
}

// starts returns the offset of each line, and last the length of the text.
func starts(lines []string) []int {
	at := make([]int, len(lines)+1)
	for i, line := range lines {
		at[i+1] = at[i] + len(line)
	}
	return at
}

// addWords adds what differs within a run of changed lines: all that lies between two words which stay.
func (m *OffsetMap) addWords(before, after []byte, lines Hunk) {
	old, oldAt := words(before, lines.Old, lines.OldEnd)
	now, newAt := words(after, lines.New, lines.NewEnd)
	gap := Hunk{Old: lines.Old, New: lines.New}
	closeGap := func(oldEnd, newEnd int) {
		gap.OldEnd, gap.NewEnd = oldEnd, newEnd
		if !bytes.Equal(before[gap.Old:oldEnd], after[gap.New:newEnd]) {
			m.hunks = append(m.hunks, gap)
		}
	}
	i, j := 0, 0
	for _, h := range append(Hunks(old, now), Hunk{len(old), len(old), len(now), len(now)}) {
		for ; i < h.Old; i, j = i+1, j+1 {
			closeGap(oldAt[i], newAt[j])
			gap = Hunk{Old: oldAt[i] + len(old[i]), New: newAt[j] + len(now[j])}
		}
		i, j = h.OldEnd, h.NewEnd
	}
	closeGap(lines.OldEnd, lines.NewEnd)
}

func words(text []byte, start, end int) (list []string, at []int) {
	for _, match := range word.FindAllIndex(text[start:end], -1) {
		list, at = append(list, string(text[start+match[0]:start+match[1]])), append(at, start+match[0])
	}
	return list, at
}

// Follow returns the bytes that stand where before[start:end] stood, with whatever has replaced a part
// of them. An empty stretch stays empty.
func (m OffsetMap) Follow(start, end int) (newStart, newEnd int) {
	newStart, _ = m.follow(start, start+1)
	if start == end {
		return newStart, newStart
	}
	_, newEnd = m.follow(end-1, end)
	return newStart, newEnd
}

// follow is Follow for one byte.
func (m OffsetMap) follow(start, end int) (newStart, newEnd int) {
	i := sort.Search(len(m.hunks), func(i int) bool { return m.hunks[i].Old > start })
	if i == 0 {
		return start, end
	}
	h := m.hunks[i-1]
	if start < h.OldEnd {
		return h.New, h.NewEnd
	}
	return start - h.OldEnd + h.NewEnd, end - h.OldEnd + h.NewEnd
}
