package syntax

import "fmt"

// The parser recurses, and a Go program cannot recover from running out of stack. These limits keep it far from that.
const (
	maxBytes    = 8 << 20
	maxBrackets = 1000    // open at once
	maxRun      = 100_000 // tokens of unfinished statements and list items
	maxDepth    = 4000    // of the tree; a + b + c is as deep as it is long
)

var tooDeep = fmt.Sprintf("the code is nested too deeply to read (the limits are %d brackets and %d levels)", maxBrackets, maxDepth)

// checkLimits estimates how deep the parser would go, without parsing.
func (f *File) checkLimits(script Span) error {
	if script.End-script.Start > maxBytes {
		return f.errorAt(script.Start, fmt.Sprintf("the code is too large to read (the limit is %d MiB)", maxBytes>>20))
	}
	var open []int // the run at each open bracket
	run := 0
	text := f.Text[:script.End]
	for at := script.Start; at < len(text); at++ {
		switch c := text[at]; {
		case c <= ' ':
			continue
		case wordBytes[c]:
			for run++; at+1 < len(text) && wordBytes[text[at+1]]; {
				at++
			}
		case c == '"' || c == '\'':
			at = endOfQuote(text, at)
		case c == '(' || c == '[' || c == '{':
			open = append(open, run)
		case len(open) > 0 && (c == ')' || c == ']' || c == '}'):
			run, open = open[len(open)-1], open[:len(open)-1]
		case c == ';' || c == ',':
			run = 0
			if len(open) > 0 {
				run = open[len(open)-1]
			}
		default:
			run++
		}
		if len(open) > maxBrackets || run > maxRun {
			return f.errorAt(at, tooDeep)
		}
	}
	return nil
}

// endOfQuote returns where the quote at start is closed on its line, or start if it is not, as in "don't".
func endOfQuote(text string, start int) int {
	for at := start + 1; at < len(text) && text[at] != '\n'; at++ {
		switch text[at] {
		case '\\':
			at++
		case text[start]:
			return at
		}
	}
	return start
}

// IsWordByte reports whether a byte can be a part of a name or a number.
func IsWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0x80 || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()
