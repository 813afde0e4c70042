package tokens

import "strings"

func (s *scanner) python() {
	for s.pythonCode() {
		s.take(Punct, 1)
	}
}

// pythonCode scans up to a "}" that it did not open, and reports whether it met one.
func (s *scanner) pythonCode() bool {
	for braces := 0; s.more(); {
		switch c := s.peek(0); {
		case c == '#':
			s.lineComment()
		case c == '}' && braces == 0:
			return true
		case s.pythonString():
		default:
			switch c {
			case '{':
				braces++
			case '}':
				braces--
			}
			s.simple()
		}
	}
	return false
}

// pythonString scans a string, if one starts here.
func (s *scanner) pythonString() bool {
	width := 0
	for width < 2 && strings.IndexByte("rbuftRBUFT", s.peek(width)) >= 0 {
		width++
	}
	if s.peek(width) != '"' && s.peek(width) != '\'' {
		return false
	}
	opening, start := s.pos, s.pos
	formatted := strings.ContainsAny(s.rest()[:width], "ftFT") && !strings.EqualFold(s.rest()[:width], "ff")
	s.pos += width
	quote := s.rest()[:1]
	if triple := strings.Repeat(quote, 3); s.has(triple) {
		quote = triple
	}
	for s.pos += len(quote); !s.done() && (len(quote) == 3 || !s.has("\n")); {
		switch {
		case s.has(`\`) && (!formatted || s.peek(1) != '{'):
			s.escape()
		case s.accept(quote):
			s.emit(String, start)
			return true
		case formatted && s.accept("{{"):
		case formatted && s.has("{") && s.guess(func() bool { return s.field(start) }):
			start = s.pos
		default:
			s.pos++
		}
	}
	s.emit(String, start)
	s.fail(opening, "a string is never closed")
	return true
}

// field scans a replacement field of an f-string whose text began at start. It fails on a format
// such as "{n:#x}", which then stays part of the string.
func (s *scanner) field(start int) bool {
	problem, comments := s.problem, len(s.comments)
	s.emit(String, start)
	s.take(Tag, 1)
	end := len(s.src)
	if length := strings.IndexByte(s.src[s.pos:min(s.pos+maxField, end)], '\n'); length >= 0 {
		end = s.pos + length
	}
	whole := s.src
	s.src = whole[:min(end, s.pos+maxField)]
	closed := s.nested(s.pythonCode)
	s.src = whole
	s.take(Tag, 1)
	return closed && s.problem == problem && len(s.comments) == comments
}

// maxField is the longest replacement field that is read as code, in bytes.
const maxField = 400

// Line is a logical line of Python: a statement, or the head of a block.
type Line struct {
	Start, End int // indices in File.Code, End excluded
	Indent     int
}

// LogicalLines groups the code of a Python file into lines, which brackets and backslashes continue.
func (f *File) LogicalLines() (lines []Line) {
	for i := 0; i < len(f.Code); {
		end := f.Next(i)
		for end < len(f.Code) && (f.Code[end].Line == f.Code[end-1].EndLine() || f.Code[end-1].Text == `\`) {
			end = f.Next(end)
		}
		_, column := f.Position(f.Code[i].Offset)
		lines, i = append(lines, Line{i, end, column - 1}), end
	}
	return lines
}
