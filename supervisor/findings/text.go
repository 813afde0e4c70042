package findings

import "strings"

// String is the finding on one line, for a prompt or a reason. Text for a person comes from
// output.Finding, which also makes it safe for a terminal.
func (f Finding) String() string { return f.Position() + "  " + f.Rule + "  " + f.MessageLine() }

// MessageLine is the message on one line, with a single space between its words.
func (f Finding) MessageLine() string {
	if isSingleSpaced(f.Message) { // as nearly all are
		return f.Message
	}
	return strings.Join(strings.Fields(f.Message), " ")
}

// isSingleSpaced reports whether a text is words in ASCII with one space between them.
func isSingleSpaced(text string) bool {
	last := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == ' ' && last == ' ' {
			return false
		}
		last = c
	}
	return last != ' '
}
