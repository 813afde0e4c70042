package diff

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// Patch is the lines of a unified diff.
type Patch []PatchLine

// PatchLine is one of them. On a side that lacks the line, its number is the next line's.
type PatchLine struct {
	Mark     byte // ' ', '-', '+', or '@' where a hunk starts
	Old, New int
	Text     string
}

// Changed reports whether the line was added or removed.
func (l PatchLine) Changed() bool { return l.Mark == '-' || l.Mark == '+' }

var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9}),(\d{1,9}) \+(\d{1,9}),(\d{1,9}) @@`)

// Parse reads what Unified wrote. It goes by the hunks' lengths, since a removed line can look like a header.
func Parse(patch string) Patch {
	var lines Patch
	var old, oldLeft, cur, curLeft int
	for line := range strings.Lines(patch) {
		if oldLeft <= 0 && curLeft <= 0 {
			if numbers := hunkHeader.FindStringSubmatch(line); numbers != nil {
				for i, into := range []*int{&old, &oldLeft, &cur, &curLeft} {
					*into, _ = strconv.Atoi(numbers[i+1]) // nine digits at most
				}
				lines = append(lines, PatchLine{'@', old, cur, numbers[0]})
			}
			continue
		}
		if !strings.ContainsAny(line[:1], " -+") {
			continue
		}
		lines = append(lines, PatchLine{line[0], old, cur, strings.TrimRight(line[1:], "\r\n")})
		if line[0] != '+' {
			old, oldLeft = old+1, oldLeft-1
		}
		if line[0] != '-' {
			cur, curLeft = cur+1, curLeft-1
		}
	}
	return lines
}

// Forward says where a line stands after the patch. A removed line stands as far into the
// lines that replace it as it stood into those that were removed.
func (p Patch) Forward(line int) int {
	at := sort.Search(len(p), func(i int) bool { return p[i].Old > line })
	if at == 0 {
		return line
	}
	if p[at-1].Mark != '-' || p[at-1].Old != line {
		return p[at-1].New + line - p[at-1].Old
	}
	first, end, added := at-1, at, 0
	for first > 0 && p[first-1].Mark == '-' {
		first--
	}
	for ; end < len(p) && p[end].Changed(); end++ {
		if p[end].Mark == '+' {
			added++
		}
	}
	return p[first].New + (at-1-first)*added/(end-added-first)
}
