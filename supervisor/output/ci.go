package output

import (
	"strings"
	"unicode"
)

// escapes spell the character that makes a command one, so that a reader of the syntax gets it back.
var escapes = map[Syntax]struct{ bracket, colon string }{
	SyntaxText:        {`\[`, `\:`},
	SyntaxJSON:        {`\u005b`, `\u003a`},
	SyntaxHTML:        {"&#91;", "&#58;"},
	SyntaxAnnotations: {`\[`, ":"},
}

// escapeCommands keeps a CI runner from acting on text, which starts at the start of a line.
// GitHub Actions reads `::name::` there. Anywhere in a line it reads `##[name]`, as Azure Pipelines
// reads `##vso[`, TeamCity `##teamcity[` and Octopus `##octopus[`.
func escapeCommands(text string, syntax Syntax) string {
	text = escapeEach(text, "::", escapes[syntax].colon, leadingColon)
	return escapeEach(text, "##", escapes[syntax].bracket, openingBracket)
}

// escapeEach looks at each marker in text, and replaces the byte at the index that find gives, unless that is -1.
func escapeEach(text, marker, escape string, find func(text string, marker int) int) string {
	var b strings.Builder
	copied := 0
	for at := 0; ; at++ {
		next := strings.Index(text[at:], marker)
		if next < 0 {
			break
		}
		at += next
		if i := find(text, at); i >= copied {
			b.WriteString(text[copied:i])
			b.WriteString(escape)
			copied = i + 1
		}
	}
	if copied == 0 {
		return text
	}
	return b.String() + text[copied:]
}

// leadingColon returns the second colon of a pair that starts a line. A runner ends a line at a
// carriage return too, trims it, and may pass over characters that have no width.
func leadingColon(text string, pair int) int {
	before := strings.TrimRightFunc(text[:pair], func(r rune) bool {
		return r != '\n' && r != '\r' && (unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf))
	})
	if before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r") {
		return pair + 1
	}
	return -1
}

// openingBracket returns the bracket that follows two hashes and any letters.
func openingBracket(text string, hashes int) int {
	rest := strings.TrimLeftFunc(text[hashes+len("##"):], unicode.IsLetter)
	if strings.HasPrefix(rest, "[") {
		return len(text) - len(rest)
	}
	return -1
}
