package runreport

import (
	"regexp"
	"sort"
	"strconv"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
)

// patchLine is a line of a unified diff. On a side that lacks the line, its number is the next line's.
type patchLine struct {
	mark     byte // ' ', '-', '+', or '@' where a hunk starts
	old, new int
	text     string
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9}),(\d{1,9}) \+(\d{1,9}),(\d{1,9}) @@`)

// parsePatch reads what diff.Unified wrote. It goes by the hunks' lengths, since a removed line can look like a header.
func parsePatch(patch string) []patchLine {
	var lines []patchLine
	var old, oldLeft, cur, curLeft int
	for line := range strings.Lines(patch) {
		if oldLeft <= 0 && curLeft <= 0 {
			if numbers := hunkHeader.FindStringSubmatch(line); numbers != nil {
				for i, into := range []*int{&old, &oldLeft, &cur, &curLeft} {
					*into, _ = strconv.Atoi(numbers[i+1]) // nine digits at most
				}
				lines = append(lines, patchLine{'@', old, cur, numbers[0]})
			}
			continue
		}
		if !strings.ContainsAny(line[:1], " -+") {
			continue
		}
		lines = append(lines, patchLine{line[0], old, cur, strings.TrimRight(line[1:], "\r\n")})
		if line[0] != '+' {
			old, oldLeft = old+1, oldLeft-1
		}
		if line[0] != '-' {
			cur, curLeft = cur+1, curLeft-1
		}
	}
	return lines
}

// forward says where a line stands after a patch.
func forward(patch []patchLine, line int) int {
	at := sort.Search(len(patch), func(i int) bool { return patch[i].old > line })
	if at == 0 {
		return line
	}
	return patch[at-1].new + line - patch[at-1].old
}

// stretch is some lines of a diff, and the findings that their change fixed.
type stretch struct {
	lines []patchLine
	Fixed []fix
}

// fix is the findings of one rule and message in one stretch.
type fix struct {
	Rule, Message string
	ByAgent       bool
	Times         int
}

// annotate cuts a file's diff into stretches, so that each fixed finding stands beside its change.
func annotate(f record.File) []stretch {
	lines := parsePatch(f.Diff)
	if len(lines) == 0 {
		return nil
	}
	change := nearestChanges(lines)
	fixes := map[int][]fix{}
	place := func(x findings.Finding, byAgent bool, reached func(int) bool) {
		at := change[max(sort.Search(len(lines), reached)-1, 0)]
		fixes[at] = append(fixes[at], fix{x.Rule, x.Message, byAgent, 1})
	}
	// Autofix saw the old side. The agent saw texts in between, so its findings are carried to the new side.
	var carried []findings.Finding
	for _, e := range editsOf(f) {
		if !e.ByAgent {
			for _, x := range e.Fixed {
				place(x, false, func(i int) bool { return lines[i].old > x.Line })
			}
		} else if e.Landed() {
			carried = append(carried, e.Fixed...)
			patch := parsePatch(e.Diff)
			for i := range carried {
				carried[i].Line = forward(patch, carried[i].Line)
			}
		}
	}
	for _, x := range carried {
		place(x, true, func(i int) bool { return lines[i].new > x.Line })
	}

	var stretches []stretch
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i == len(lines) || fixes[i] != nil {
			stretches, start = append(stretches, stretch{lines[start:i], tally(fixes[start])}), i
		}
	}
	return stretches
}

// nearestChanges gives each line the index at which the nearest run of changed lines starts. A
// finding's own line is not always among those that its fix changed.
func nearestChanges(lines []patchLine) []int {
	changed := func(i int) bool { return lines[i].mark == '-' || lines[i].mark == '+' }
	nearest := make([]int, len(lines))
	start, end := 0, -1 // of the last run; none yet
	for i := range lines {
		if changed(i) && (end < 0 || end < i-1) {
			start = i
			for j := i - 1; j > end && (end < 0 || lines[j].old-lines[end].old > lines[i].old-lines[j].old); j-- {
				nearest[j] = i
			}
		}
		if nearest[i] = start; changed(i) {
			end = i
		}
	}
	return nearest
}

func tally(fixes []fix) []fix {
	var sums []fix
	index := map[fix]int{}
	for _, x := range fixes {
		if i, ok := index[x]; ok {
			sums[i].Times++
		} else {
			index[x], sums = len(sums), append(sums, x)
		}
	}
	return sums
}
