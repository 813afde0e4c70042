package guards

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"lintburn/supervisor/tokens"
)

// Each of these describes one kind of damage in a text, or returns "".
var damages = []func(*version) string{binary, conflictMarker, fence, malformed}

// broken refuses text that is damaged, unless it was damaged in that way before.
func broken(c *comparison) string {
	for _, damage := range damages {
		if reason := damage(c.after); reason != "" && damage(c.before) == "" {
			return reason
		}
	}
	return ""
}

func binary(v *version) string {
	if !utf8.ValidString(v.Source) || strings.Contains(v.Source, "\x00") {
		return "The file is no longer UTF-8 text; write it as plain text with no NUL bytes."
	}
	return ""
}

func conflictMarker(v *version) string {
	if line := v.lineStarting("<<<<<<<"); line > 0 {
		return fmt.Sprintf("Line %d is a conflict marker; leave only the final code in the file.", line)
	}
	return ""
}

func fence(v *version) string {
	if line := v.lineStarting("```"); line > 0 && v.Language != tokens.Plain {
		return fmt.Sprintf("Line %d is a Markdown fence; write only the code to the file.", line)
	}
	return ""
}

func malformed(v *version) string {
	if v.Malformed == nil {
		return ""
	}
	return fmt.Sprintf("The file no longer parses (line %d: %s); write the whole file, with every bracket and literal closed.",
		v.Malformed.Line, quote(v.Malformed.What))
}

// lineStarting returns the first line whose code starts with a prefix, or 0. Below the first row of a text that parses,
// such a line is in a string.
func (v *version) lineStarting(prefix string) int {
	for i, r := range v.rows {
		if strings.HasPrefix(r.text, prefix) && (i == 0 || v.Malformed != nil || v.root == nil || v.Language == tokens.Page) {
			return r.line
		}
	}
	return 0
}
