package tokens

import (
	"regexp"
	"strings"
)

var (
	blockStart = regexp.MustCompile(`(?i)^<(script|style)((?:\s(?:"[^"]*"|'[^']*'|[^"'<>])*)?)>`)
	blockEnds  = map[string]*regexp.Regexp{
		"script": regexp.MustCompile(`(?i)</script`),
		"style":  regexp.MustCompile(`(?i)</style`),
	}
	notScript   = regexp.MustCompile(`type=["']?text/(x-|html|template|plain)|lang=["']?coffee`)
	lineComment = regexp.MustCompile(`lang=["']?(scss|less|sass|styl)`)
)

// maxTag is the longest opening tag of a script or style block, in bytes.
const maxTag = 1024

// page scans markup, in which the given text opens an expression.
func (s *scanner) page(opener string) {
	inTag := false
	for s.more() {
		switch c := s.peek(0); {
		case s.has("<!--"):
			s.blockComment("<!--", "-->")
		case c == '<' && s.block():
		case s.has(opener) && s.guess(s.interpolation):
		case inTag && (c == '"' || c == '\'') && s.guess(s.delimited):
		case isWord(rune(c)):
			s.takeWhile(Text, isDashedWord)
		default:
			inTag = c == '<' && isWord(rune(s.peek(1))) || inTag && c != '>'
			s.takeRune(Text)
		}
	}
}

// block scans a script or style element, if one starts here.
func (s *scanner) block() bool {
	if s.peek(1)|0x20 != 's' {
		return false
	}
	tag := blockStart.FindStringSubmatch(s.src[s.pos:min(s.pos+maxTag, len(s.src))])
	if tag == nil || strings.HasSuffix(tag[2], "/") || notScript.MatchString(tag[2]) {
		return false
	}
	name, opening := strings.ToLower(tag[1]), s.pos
	s.take(Text, len(tag[0]))
	end := len(s.src)
	if at := blockEnds[name].FindStringIndex(s.rest()); at != nil {
		end = s.pos + at[0]
	} else {
		s.fail(opening, "<"+name+"> is never closed")
	}
	s.within(end, func() {
		if name == "script" {
			s.program()
		} else {
			s.style(lineComment.MatchString(tag[2]))
		}
	})
	return true
}

// interpolation scans an expression in markup. Svelte's "{/if}" is not one.
func (s *scanner) interpolation() bool {
	if s.has("{/") && isWord(rune(s.peek(2))) {
		return false
	}
	s.take(Tag, 1)
	closed := s.script()
	s.take(Tag, 1)
	return closed
}
