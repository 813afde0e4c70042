package source

import (
	"bytes"
	"strings"

	"lintburn/supervisor/diff"
)

var crlf, lf = []byte("\r\n"), []byte("\n")

// Plain returns the text with no BOM and LF line ends.
func Plain(text []byte) []byte { return bytes.ReplaceAll(WithoutBOM(text), crlf, lf) }

// MatchLineEndings gives an edited text the BOM and the line ends of the original, which agents and
// formatters drop. In a file with mixed ends, each unchanged line keeps its own.
func MatchLineEndings(edited, original []byte) []byte {
	text := Plain(edited)
	windows, all := bytes.Count(original, crlf), bytes.Count(original, lf)
	switch windows {
	case 0:
	case all:
		text = bytes.ReplaceAll(text, lf, crlf)
	default:
		text = matchMixed(text, WithoutBOM(original), 2*windows > all)
	}
	if bytes.HasPrefix(original, bom) {
		return append(bytes.Clone(bom), text...)
	}
	return text
}

func matchMixed(plain, original []byte, mostlyCRLF bool) []byte {
	old, edited := diff.Lines(original), diff.Lines(plain)
	var lines []string
	at := 0
	for _, h := range diff.Hunks(diff.Lines(Plain(original)), edited) {
		lines = append(lines, old[at:h.Old]...)
		for _, line := range edited[h.New:h.NewEnd] {
			if mostlyCRLF {
				line = strings.Replace(line, "\n", "\r\n", 1)
			}
			lines = append(lines, line)
		}
		at = h.OldEnd
	}
	return []byte(strings.Join(append(lines, old[at:]...), ""))
}
