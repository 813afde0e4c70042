package secrets

import (
	"sort"
	"strings"
)

// colorCodes says where codes were taken out of a text. A program may colour a part of a value.
type colorCodes []struct {
	at      int // in the text without them
	removed int // bytes, up to and with this code
}

// escapes are the ways to write the start of a code: as it is, as output.Line spells it, and in JSON.
var escapes = []string{"\x1b", `\x1b`, `\u001b`}

func withoutColors(text string) (string, colorCodes) {
	var plain strings.Builder
	var codes colorCodes
	copied := 0
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '[')
		if next < 0 {
			break
		}
		at += next
		for _, escape := range escapes {
			if !strings.HasSuffix(text[copied:at], escape) {
				continue
			}
			if rest := strings.TrimLeft(text[at+1:], "0123456789;"); strings.HasPrefix(rest, "m") || strings.HasPrefix(rest, "K") {
				plain.WriteString(text[copied : at-len(escape)])
				copied = len(text) - len(rest) + 1
				codes = append(codes, struct{ at, removed int }{plain.Len(), copied - plain.Len()})
			}
			break
		}
	}
	if codes == nil {
		return text, nil
	}
	return plain.String() + text[copied:], codes
}

// offset returns where a byte of the plain text stood.
func (codes colorCodes) offset(plain int) int {
	if before := sort.Search(len(codes), func(i int) bool { return codes[i].at > plain }); before > 0 {
		return plain + codes[before-1].removed
	}
	return plain
}
