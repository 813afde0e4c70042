package runreport

import (
	"maps"
	"slices"
	"sort"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

// block is a change that has notes, with the lines around it; or all that lies between two such.
// It is cut where the notes start.
type block []stretch

// stretch is some lines of a diff, and what their change did to the findings.
type stretch struct {
	lines diff.Patch
	Notes []note
}

// note is the effects of one kind, rule and message in one stretch.
type note struct {
	Rule, Message string
	Kind          record.EffectKind
	ByAgent       bool
	Times         int
}

func annotate(f record.File) (blocks []block) {
	lines := diff.Parse(f.Diff)
	if len(lines) == 0 {
		return nil
	}
	change := nearestChanges(lines)
	notes := map[int][]note{}
	for _, e := range f.Effects() {
		at := change[max(sort.Search(len(lines), func(i int) bool { return lines[i].New > e.Line })-1, 0)]
		notes[at] = append(notes[at], note{e.Rule, e.Message, e.Kind, e.ByAgent, 1})
	}
	cuts := cutsAround(lines, slices.Sorted(maps.Keys(notes)))
	var current block
	start := 0
	for i := 1; i <= len(lines); i++ {
		if cuts[i] || notes[i] != nil {
			current, start = append(current, stretch{lines[start:i], sumNotes(notes[start])}), i
		}
		if cuts[i] {
			blocks, current = append(blocks, current), nil
		}
	}
	return blocks
}

// cutsAround says where blocks end, given the first lines of the changes that have notes. In a
// file that was reformatted, one hunk may hold hundreds of changes.
func cutsAround(lines diff.Patch, noted []int) map[int]bool {
	const context = 2
	cuts := map[int]bool{len(lines): true}
	done := 0
	for _, start := range noted {
		end := start + 1
		for end < len(lines) && lines[end].Changed() {
			end++
		}
		for most := end + context; end < min(most, len(lines)) && lines[end].Mark == ' '; {
			end++
		}
		for least := start - context; start > max(least, done) && lines[start-1].Mark == ' '; {
			start--
		}
		cuts[start], cuts[end], done = true, true, end
	}
	return cuts
}

// nearestChanges gives each line the index at which the nearest run of changed lines starts. A
// finding's own line is not always among those that its fix changed.
func nearestChanges(lines diff.Patch) []int {
	nearest := make([]int, len(lines))
	start, end := 0, -1 // of the last run; none yet
	for i := range lines {
		if lines[i].Changed() && (end < 0 || end < i-1) {
			start = i
			for j := i - 1; j > end && (end < 0 || lines[j].Old-lines[end].Old > lines[i].Old-lines[j].Old); j-- {
				nearest[j] = i
			}
		}
		nearest[i] = start
		if lines[i].Changed() {
			end = i
		}
	}
	return nearest
}

func sumNotes(notes []note) []note {
	return lists.Map(lists.GroupBy(notes, func(n note) note { return n }), func(same []note) note {
		same[0].Times = len(same)
		return same[0]
	})
}
