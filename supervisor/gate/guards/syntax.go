package guards

import (
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
	"unicode/utf8"

	"lintburn/supervisor/tokens"
)

// Each of these describes one kind of damage in a text, or returns "".
var damages = []func(*version) string{binary, conflictMarker, fence, malformed}

// syntax refuses text that is visibly broken, unless it was broken in that way before. The linter,
// which runs next, finds the parse errors that tokens do not show.
func syntax(c *change) string {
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
	if line := v.lineStarting("<<<<<<<", ">>>>>>>"); line > 0 {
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
	trouble := v.Trouble
	if trouble == nil && v.Language == tokens.Go {
		var list scanner.ErrorList
		if _, err := parser.ParseFile(token.NewFileSet(), "", v.Source, parser.SkipObjectResolution); errors.As(err, &list) {
			trouble = &tokens.Trouble{Line: list[0].Pos.Line, What: quote(list[0].Msg)}
		}
	}
	if trouble == nil {
		return ""
	}
	return fmt.Sprintf("The file no longer parses (line %d: %s); write the whole file, with every bracket and literal closed.",
		trouble.Line, trouble.What)
}

// lineStarting returns the first line that starts with one of the prefixes outside a string or a comment, or 0.
func (v *version) lineStarting(prefixes ...string) int {
	for _, r := range v.rows {
		offset := v.Code[r.start].Offset
		for _, prefix := range prefixes {
			if strings.HasPrefix(v.Source[offset:], prefix) {
				if _, column := v.Position(offset); column == 1 {
					return r.line
				}
			}
		}
	}
	return 0
}
