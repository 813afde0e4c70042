package tokens

import "strings"

// script finds the comments and strings of JavaScript that no parser has read: a broken file, or an expression in
// markup. It stops at a "}" that it did not open, and reports whether it met one.
func (s *scanner) script() bool {
	for braces := 0; s.more(); {
		switch c := s.peek(0); {
		case s.has("//"):
			s.lineComment()
		case s.has("/*"):
			s.blockComment("/*", "*/")
		case c == '}' && braces == 0:
			return true
		case c == '`' && s.guess(s.delimited):
		case (c == '"' || c == '\'') && s.guess(s.wellFormed(s.quoted)):
		default:
			braces += strings.Count(s.rest()[:1], "{") - strings.Count(s.rest()[:1], "}")
			s.simple()
		}
	}
	return false
}

func (s *scanner) program() {
	for s.script() {
		s.take(Punct, 1)
	}
}

// wellFormed turns a scan into one for guess, which applies only if it meets no problem.
func (s *scanner) wellFormed(scan func()) func() bool {
	return func() bool {
		problem := s.problem
		s.problem = ""
		scan()
		ok := s.problem == ""
		s.problem = problem
		return ok
	}
}

// delimited scans a string that may span lines, and has no escapes.
func (s *scanner) delimited() bool {
	length := strings.IndexByte(s.rest()[1:], s.peek(0))
	if length < 0 {
		s.pos = len(s.src)
		return false
	}
	s.take(String, length+2)
	return true
}
