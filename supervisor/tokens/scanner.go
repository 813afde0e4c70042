package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds the nesting of f-strings, which are scanned by recursion.
const maxDepth = 500

// scanner holds the steps that all languages share.
type scanner struct {
	src            string
	pos            int
	code, comments []Token
	problem        string
	problemAt      int
	depth          int
	guessBudget    int // bytes that wrong guesses may still cost; it keeps the scan linear
}

func (s *scanner) done() bool             { return s.pos >= len(s.src) }
func (s *scanner) rest() string           { return s.src[s.pos:] }
func (s *scanner) has(prefix string) bool { return strings.HasPrefix(s.rest(), prefix) }
func (s *scanner) skip(n int)             { s.pos = min(s.pos+n, len(s.src)) }

func (s *scanner) peek(ahead int) byte {
	if s.pos+ahead >= len(s.src) {
		return 0
	}
	return s.src[s.pos+ahead]
}

func (s *scanner) accept(prefix string) bool {
	if !s.has(prefix) {
		return false
	}
	s.pos += len(prefix)
	return true
}

func (s *scanner) while(match func(rune) bool) {
	for !s.done() {
		r, size := utf8.DecodeRuneInString(s.rest())
		if !match(r) {
			return
		}
		s.pos += size
	}
}

// more skips white space and reports whether anything follows.
func (s *scanner) more() bool {
	s.while(isSpace)
	return !s.done()
}

// emit makes a token of the text from start to the current position.
func (s *scanner) emit(kind Kind, start int) {
	t := Token{Kind: kind, Text: s.src[start:s.pos], Offset: start}
	switch {
	case t.Text == "":
	case kind == Comment:
		s.comments = append(s.comments, t)
	default:
		s.code = append(s.code, t)
	}
}

// take makes a token of the next n bytes.
func (s *scanner) take(kind Kind, n int) {
	start := s.pos
	s.skip(n)
	s.emit(kind, start)
}

func (s *scanner) takeRune(kind Kind) { s.takeWhile(kind, func(rune) bool { return false }) }

// takeWhile makes a token of the next rune and of those after it that match.
func (s *scanner) takeWhile(kind Kind, match func(rune) bool) {
	start := s.pos
	_, size := utf8.DecodeRuneInString(s.rest())
	s.skip(size)
	s.while(match)
	s.emit(kind, start)
}

func (s *scanner) fail(offset int, what string) {
	if s.problem == "" {
		s.problem, s.problemAt = what, offset
	}
}

// guess runs a scan that may turn out not to apply, and takes it back if so.
func (s *scanner) guess(scan func() bool) bool {
	if s.guessBudget <= 0 {
		return false
	}
	saved := *s
	if scan() {
		return true
	}
	saved.guessBudget = s.guessBudget - (s.pos - saved.pos) - 1
	saved.code, saved.comments = s.code[:len(saved.code)], s.comments[:len(saved.comments)]
	*s = saved
	return false
}

// within runs a scan that sees the source only up to end.
func (s *scanner) within(end int, scan func()) {
	whole := s.src
	s.src = whole[:end]
	scan()
	s.src, s.pos = whole, end
}

// nested runs a scan one level down.
func (s *scanner) nested(scan func() bool) bool {
	if s.depth >= maxDepth {
		s.fail(s.pos, "the code is nested too deeply")
		return false
	}
	s.depth++
	ok := scan()
	s.depth--
	return ok
}

func (s *scanner) lineComment() {
	s.takeWhile(Comment, func(r rune) bool { return r != '\n' && r != '\r' })
}

func (s *scanner) blockComment(opening, closing string) {
	length := strings.Index(s.rest()[len(opening):], closing)
	if length < 0 {
		s.fail(s.pos, "a comment is never closed")
		length = len(s.src)
	}
	s.take(Comment, len(opening)+length+len(closing))
}

// escape skips a backslash and what it escapes, which may be a CRLF.
func (s *scanner) escape() {
	if !s.accept("\\\r\n") {
		s.skip(2)
	}
}

// quoted scans a string that must end on its line.
func (s *scanner) quoted() {
	start, quote := s.pos, s.peek(0)
	for s.pos++; !s.done() && s.peek(0) != quote && s.peek(0) != '\n'; {
		if s.peek(0) == '\\' {
			s.escape()
		} else {
			s.pos++
		}
	}
	if s.peek(0) == quote {
		s.pos++
	} else {
		s.fail(start, "a string is never closed")
	}
	s.emit(String, start)
}

// operators holds the longer ones first.
var operators = strings.Fields(`**= //= ... == != <= >= += -= *= /= %= &= |= ^= ** // -> :=`)

// simple scans a word, a number or an operator.
func (s *scanner) simple() {
	r, size := utf8.DecodeRuneInString(s.rest())
	switch {
	case isDigit(r) || r == '.' && isDigit(rune(s.peek(1))):
		s.numeral()
	case isWord(r):
		s.takeWhile(Word, isWord)
	default:
		if strings.IndexByte("=*/.>", s.peek(1)) >= 0 {
			for _, operator := range operators {
				if s.has(operator) {
					size = len(operator)
					break
				}
			}
		}
		s.take(Punct, size)
	}
}

func (s *scanner) numeral() {
	start, hex := s.pos, s.has("0x") || s.has("0X")
	s.while(isWord)
	if s.accept(".") {
		s.while(isWord)
	}
	if last := s.src[s.pos-1]; !hex && (last == 'e' || last == 'E') && (s.accept("-") || s.accept("+")) {
		s.while(isWord)
	}
	s.emit(Number, start)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

func isWord(r rune) bool {
	return r == '_' || r == '$' || isDigit(r) || unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func isDashedWord(r rune) bool { return r == '-' || isWord(r) }
