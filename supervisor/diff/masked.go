package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// unidiffZeroNote stands before a patch whose context is cut short. Git passes over such a line.
const unidiffZeroNote = "Context lines that hold a secret are left out. Apply this with: git apply --unidiff-zero\n"

// Masked returns a patch that Unified wrote, with parts of its lines hidden by mask, which must keep
// the number of lines. A masked context line would match no file, so it is left out, and its hunk is
// divided there. The result does not apply if a line that the patch changes is masked.
func Masked(patch string, mask func(string) string) (masked string, applies bool) {
	masked = mask(patch)
	if masked == patch {
		return patch, true
	}
	lines, shown := Lines([]byte(patch)), Lines([]byte(masked))
	const headerLines = 2 // "---" and "+++"
	if !slices.Equal(lines[:headerLines], shown[:headerLines]) {
		return masked, false
	}
	w := hunkWriter{}
	w.WriteString(unidiffZeroNote + lines[0] + lines[1])
	for i := headerLines; i < len(lines); i++ {
		switch line := lines[i]; {
		case line[0] == '@':
			w.begin(line)
		case line == shown[i]:
			w.add(line)
		case line[0] == ' ':
			w.skip()
		default:
			return masked, false
		}
	}
	w.flush()
	// With other neighbours, a line may now read as a part of a secret.
	masked = mask(w.String())
	return masked, masked == w.String()
}

// hunkWriter writes the lines of a patch under new hunk headers.
type hunkWriter struct {
	strings.Builder
	hunk  Hunk // in lines, from 0
	lines []string
}

// begin starts the hunk of a header such as "@@ -3,7 +3,8 @@".
func (w *hunkWriter) begin(header string) {
	w.flush()
	numbers := hunkHeader.FindStringSubmatch(header)
	start := func(line, count string) int {
		n, _ := strconv.Atoi(line) // nine digits at most
		if count == "0" {          // an empty side names the line before it
			return n
		}
		return n - 1
	}
	w.moveTo(start(numbers[1], numbers[2]), start(numbers[3], numbers[4]))
}

func (w *hunkWriter) moveTo(old, cur int) { w.hunk = Hunk{old, old, cur, cur} }

func (w *hunkWriter) add(line string) {
	w.lines = append(w.lines, line)
	if line[0] == ' ' || line[0] == '-' {
		w.hunk.OldEnd++
	}
	if line[0] == ' ' || line[0] == '+' {
		w.hunk.NewEnd++
	}
}

// skip ends the hunk before a context line, and starts another after it.
func (w *hunkWriter) skip() {
	w.flush()
	w.moveTo(w.hunk.OldEnd+1, w.hunk.NewEnd+1)
}

// flush writes the hunk, unless it is all context.
func (w *hunkWriter) flush() {
	if slices.ContainsFunc(w.lines, func(line string) bool { return line[0] == '-' || line[0] == '+' }) {
		fmt.Fprintf(w, "@@ -%s +%s @@\n%s", span(w.hunk.Old, w.hunk.OldEnd), span(w.hunk.New, w.hunk.NewEnd), strings.Join(w.lines, ""))
	}
	w.lines = nil
}
