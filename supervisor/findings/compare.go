package findings

import (
	"bytes"
	"slices"
	"strings"
)

// Version is a file's text with its findings, sorted.
type Version struct {
	Text     []byte
	Findings []Finding
	// Marks is set for an earlier version that a baseline has recorded. It has one for each finding,
	// of which only the rule is known. Text is then a text that may have had them, or nil.
	Marks []Mark
}

// Comparison is how the findings of one file differ between two versions.
type Comparison struct {
	Fixed      []Finding // at their old positions
	Introduced []Finding // at their new positions
	// Origin holds, for each finding of the later version, the index of the same finding in the
	// earlier one, or -1.
	Origin []int
	// Doubts counts the later findings that were decided by marks whose text is not at hand.
	Doubts int
}

// Compare is the one answer to "which findings are new?". A later finding is old if an earlier one
// of its rule is the same code, wherever that has moved, or stands in its place in the same
// function. So a finding that was fixed makes no room for another elsewhere. A message only breaks
// ties: "complexity of 14" becoming "12" is the same finding.
func Compare(before, after Version) Comparison {
	if origin := sameMarks(before, after); origin != nil {
		return Comparison{Origin: origin}
	}
	m := newMatcher(before, after)
	var c Comparison
	switch {
	case m.done():
	case before.Marks == nil && bytes.Equal(before.Text, after.Text):
		m.matchLines()
	default:
		c.Doubts = m.matchTexts(before, after)
	}

	c.Origin = m.origin
	for i, f := range before.Findings {
		if !m.taken[i] {
			c.Fixed = append(c.Fixed, f)
		}
	}
	for j, f := range after.Findings {
		if m.origin[j] < 0 {
			c.Introduced = append(c.Introduced, f)
		}
	}
	return c
}

// sameMarks is the short way for a file that is as it was recorded, rule by rule and in order. It
// returns nil for any other.
func sameMarks(recorded, now Version) (origin []int) {
	if recorded.Marks == nil || len(recorded.Marks) != len(now.Findings) {
		return nil
	}
	next := map[string]int{}
	for i, f := range slices.Backward(recorded.Findings) {
		next[f.Rule] = i
	}
	origin = make([]int, len(now.Findings))
	for j, mark := range marksBy((*words).mark, now) {
		rule := now.Findings[j].Rule
		i, known := next[rule]
		if !known || i == len(origin) || recorded.Findings[i].Rule != rule || recorded.Marks[i].only(short) != mark {
			return nil
		}
		origin[j], next[rule] = i, i+1
	}
	return origin
}

// matchLines is for one text that was linted twice.
func (m *matcher) matchLines() {
	pairEqual(m, func(i int) ([2]int, bool) { return [2]int{m.old[i].Line, m.old[i].Column}, true },
		func(j int) ([2]int, bool) { return [2]int{m.now[j].Line, m.now[j].Column}, true })
	pairEqual(m, func(i int) (int, bool) { return m.old[i].Line, true }, func(j int) (int, bool) { return m.now[j].Line, true })
	m.pairWholeFile(func(i int) bool { return aboutWholeFile(m.old[i]) })
}

func (m *matcher) matchTexts(before, after Version) (doubts int) {
	old, now := readWords(before.Text), readWords(after.Text)
	oldMarks, oldSpots, newSpots := before.Marks, old.spots(m.old), now.spots(m.now)
	newMarks, recorded := now.marks((*words).mark, m.now, newSpots), oldMarks != nil
	if !recorded {
		oldMarks = old.marks((*words).mark, m.old, oldSpots)
	} else if len(old.lines) > 0 {
		oldSpots = old.locate(m.old, oldMarks)
	}
	all := func(int) bool { return true }
	// A mark that fits the text only in part was made from another one, and may have stood elsewhere.
	lost := func(i int) bool {
		return recorded && (oldSpots[i] == nowhere || old.mark(oldSpots[i]) != oldMarks[i].only(short))
	}

	if len(old.lines) == 0 || len(now.lines) == 0 {
		m.pairMarks(oldMarks, newMarks, identifying, all)
	} else {
		blocks := matchBlocks(old, now)
		inOrder := &edit{m, alignInOrder(old, now, blocks), oldSpots, newSpots}
		if inOrder.pairKept(); m.done() {
			return 0
		}
		moved := &edit{m, alignWithMoves(old, now, blocks), oldSpots, newSpots}
		moved.pairKept()
		m.pairMarks(oldMarks, newMarks, identifying, all)
		inOrder.pairInPlace()
		moved.pairInPlace()
		inOrder.pairReplaced()
		moved.pairMovedLines()
		moved.pairComments()
		moved.pairExtracted()
		moved.pairByOffset()
	}
	m.pairWholeFile(func(i int) bool {
		if recorded {
			return oldSpots[i].word == 0 || oldSpots[i] == nowhere && oldMarks[i].opensFile() || countsFile(m.old[i].Rule)
		}
		return aboutWholeFile(m.old[i])
	})
	m.augment()

	doubts = m.rivals(lost)
	if doubts > 0 {
		m.pairPlaces(oldMarks, now.marks((*words).placedMark, m.now, newSpots), lost)
		m.augment()
	}
	return doubts
}

// rivals counts the unpaired new findings whose rule has one of these old findings unpaired.
func (m *matcher) rivals(among func(i int) bool) (count int) {
	rules := map[string]bool{}
	for i, f := range m.old {
		if !m.taken[i] && among(i) {
			rules[f.Rule] = true
		}
	}
	for j, f := range m.now {
		if m.origin[j] < 0 && rules[f.Rule] {
			count++
		}
	}
	return count
}

func (m *matcher) pairWholeFile(among func(i int) bool) {
	pairEqual(m, func(i int) (struct{}, bool) { return struct{}{}, among(i) },
		func(j int) (struct{}, bool) { return struct{}{}, aboutWholeFile(m.now[j]) })
}

// aboutWholeFile reports whether a finding stands at no code of its own.
func aboutWholeFile(f Finding) bool { return f.Line <= 1 && f.Column <= 1 || countsFile(f.Rule) }

// fileCounts are the rules that report a file once, at whatever goes over their limit.
var fileCounts = strings.Fields("max-lines max-classes-per-file max-dependencies no-barrel-file prefer-default-export " +
	"noExcessiveLinesPerFile noExcessiveClassesPerFile noBarrelFile")

func countsFile(rule string) bool { return slices.Contains(fileCounts, Base(rule)) }
