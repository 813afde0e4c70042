package diff

import (
	"fmt"
	"strings"
)

const contextLines = 3

// Unified returns a patch that `git apply` takes in the project root, or "" if nothing changed.
func Unified(path string, before, after []byte) string {
	old, cur := Lines(before), Lines(after)
	hunks := Hunks(old, cur)
	if len(hunks) == 0 {
		return ""
	}
	var patch strings.Builder
	fmt.Fprintf(&patch, "--- %s\n+++ %s\n", header("a/"+path), header("b/"+path))
	for len(hunks) > 0 {
		n := 1
		for n < len(hunks) && hunks[n].Old-hunks[n-1].OldEnd <= 2*contextLines {
			n++
		}
		writeGroup(&patch, hunks[:n], old, cur)
		hunks = hunks[n:]
	}
	return strings.Clone(patch.String()) // a run keeps many, and the builder has room to spare
}

// writeGroup writes hunks that are close enough to share their context.
func writeGroup(patch *strings.Builder, group []Hunk, old, cur []string) {
	first, last := group[0], group[len(group)-1]
	lead, trail := min(contextLines, first.Old), min(contextLines, len(old)-last.OldEnd)
	fmt.Fprintf(patch, "@@ -%s +%s @@\n", span(first.Old-lead, last.OldEnd+trail), span(first.New-lead, last.NewEnd+trail))
	at := first.Old - lead
	for _, h := range group {
		writeLines(patch, ' ', old[at:h.Old])
		writeLines(patch, '-', old[h.Old:h.OldEnd])
		writeLines(patch, '+', cur[h.New:h.NewEnd])
		at = h.OldEnd
	}
	writeLines(patch, ' ', old[at:at+trail])
}

func span(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

func writeLines(patch *strings.Builder, mark byte, lines []string) {
	for _, line := range lines {
		patch.WriteByte(mark)
		patch.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			patch.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

var gitEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// header spells a name as git does: quoted if it needs escapes, ended by a tab if it has a space.
func header(name string) string {
	if escaped := gitEscapes.Replace(name); escaped != name {
		return `"` + escaped + `"`
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
