// Package python reads Python source as far as its logical lines, their indentation and their imports.
package python

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/source"
)

// Line is a logical line: a statement, or the head of a block.
type Line struct {
	Depth    int      // of indentation, in blocks
	Number   int      // of its first line in the file, from 1
	Tokens   []string // a string literal is one token, with its prefix and its quotes
	Comments []string // those above it and on it
}

var (
	stringStart = regexp.MustCompile(`^(?i:[rubft]|r[bft]|[bft]r)?(?:"""|'''|"|')`)
	plainToken  = regexp.MustCompile(`^(?:0[xX]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d[\d_]*)?\w*|[\w\x{80}-\x{10ffff}]+` +
		`|\.\.\.|->|(?:\*\*|//|<<|>>|[-+*/%@&|^<>=!:])=?|[~.,;()\[\]{}])`)
	errMalformed = errors.New("it is not well-formed Python")
)

// Lines splits a text into logical lines. The last has no tokens, and holds the closing comments.
func Lines(text []byte) ([]Line, error) {
	whole := strings.ReplaceAll(string(source.Plain(text)), "\r", "\n") + "\n"
	var lines []Line
	var line Line
	indents, brackets, number, lineStart := []string{""}, 0, 1, 0
	for at := 0; at < len(whole); {
		rest, size := whole[at:], 1
		switch rest[0] {
		case ' ', '\t', '\f':
		case '\\':
			size = 2
			if rest[1] != '\n' || line.Tokens == nil {
				return nil, errMalformed
			}
		case '\n':
			lineStart = at + 1
			if brackets == 0 && line.Tokens != nil {
				lines, line = append(lines, line), Line{}
			}
		case '#':
			size = strings.IndexByte(rest, '\n')
			line.Comments = append(line.Comments, rest[:size])
		default:
			if line.Tokens == nil {
				indents = indent(indents, whole[lineStart:at])
				line.Depth, line.Number = len(indents)-1, number
			}
			size = tokenSize(rest)
			brackets += Nesting(rest[:size])
			if size == 0 || indents == nil || brackets < 0 {
				return nil, errMalformed
			}
			line.Tokens = append(line.Tokens, rest[:size])
		}
		number += strings.Count(rest[:size], "\n")
		at += size
	}
	lines = append(lines, line)
	if line.Tokens != nil || !blocksAreWhole(lines) {
		return nil, errMalformed
	}
	return lines, nil
}

// blocksAreWhole reports whether the indentation deepens after each head of a block, and nowhere else.
func blocksAreWhole(lines []Line) bool {
	depth, opens := 0, false
	for _, line := range lines {
		if opens != (line.Depth > depth) {
			return false
		}
		depth, opens = line.Depth, len(line.Tokens) > 0 && line.Tokens[len(line.Tokens)-1] == ":"
	}
	return true
}

// indent returns the open levels of indentation at a line, or nil if it matches none.
func indent(levels []string, space string) []string {
	if top := levels[len(levels)-1]; len(space) > len(top) && strings.HasPrefix(space, top) {
		return append(levels, space)
	}
	for i, level := range levels {
		if level == space {
			return levels[:i+1]
		}
	}
	return nil
}

// Nesting is 1 for a bracket that opens, -1 for one that closes, and 0 for any other token.
func Nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// IsString reports whether a token is a string literal.
func IsString(token string) bool {
	return strings.HasSuffix(token, `"`) || strings.HasSuffix(token, "'")
}

// IsName reports whether a token is a name or a keyword.
func IsName(token string) bool {
	first := token[0]
	return !IsString(token) && (first == '_' || first >= 0x80 || 'a' <= first|0x20 && first|0x20 <= 'z')
}

var keywords = strings.Fields("and as assert await del elif else except for from if import in is lambda not or raise return while with yield")

// IsKeyword reports whether a token is a keyword that an expression may follow.
func IsKeyword(token string) bool { return slices.Contains(keywords, token) }

// tokenSize is 0 if no token starts the text.
func tokenSize(text string) int {
	if stringStart.MatchString(text) {
		return stringSize(text, 0)
	}
	return len(plainToken.FindString(text))
}

// maxNesting bounds the strings within the fields of an f-string.
const maxNesting = 20

func stringSize(text string, nesting int) int {
	opening := stringStart.FindString(text)
	quote := strings.TrimLeft(opening, "rubftRUBFT")
	formatted := strings.ContainsAny(opening, "ftFT")
	fields := 0
	for at := len(opening); at < len(text) && nesting < maxNesting; at++ {
		switch rest := text[at:]; {
		case rest[0] == '\\' && (!formatted || !strings.HasPrefix(rest, `\{`) && !strings.HasPrefix(rest, `\}`)):
			at++
		case fields > 0 && stringStart.MatchString(rest):
			size := stringSize(rest, nesting+1)
			if size == 0 {
				return 0
			}
			at += size - 1
		case fields == 0 && strings.HasPrefix(rest, quote):
			return at + len(quote)
		case rest[0] == '\n' && len(quote) == 1 && fields == 0:
			return 0
		case !formatted:
		case fields == 0 && strings.HasPrefix(rest, "{{"):
			at++
		case rest[0] == '{':
			fields++
		case rest[0] == '}' && fields > 0:
			fields--
		}
	}
	return 0
}
