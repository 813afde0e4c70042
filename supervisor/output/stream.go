package output

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"

	"lintburn/supervisor/secrets"
)

// Stream is a command's stdout or stderr. All that lintburn prints passes through one, so no
// printer can forget to mask a secret, or to keep a CI runner from reading its text as a command.
//
// It holds back an unfinished line until Flush, since either may be split between two writes.
type Stream struct {
	dst io.Writer

	mu      sync.Mutex
	syntax  Syntax
	pending []byte
}

// NewStream returns a stream of plain text.
func NewStream(dst io.Writer) *Stream { return &Stream{dst: dst} }

// Syntax is the language of what is printed. It decides how a character is escaped.
type Syntax uint8

// Markdown counts as text, whose escapes are its own too.
const (
	SyntaxText Syntax = iota
	SyntaxJSON
	SyntaxHTML
	SyntaxAnnotations // GitHub's workflow commands: the printer starts each line itself
)

// Declare says what is written to w from now on, if w is a Stream.
func Declare(w io.Writer, syntax Syntax) {
	if s, ok := w.(*Stream); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.syntax = syntax
	}
}

// JSON prints a value as one line of JSON.
func JSON(w io.Writer, value any) error {
	Declare(w, SyntaxJSON)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// betweenObjects is where the one line of a long JSON report is cut, so that it need not be held whole.
var betweenObjects = []byte(`},{"`)

func (s *Stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ready := bytes.LastIndexByte(p, '\n') + 1
	if s.syntax == SyntaxJSON && ready == 0 {
		ready = lastObjectStart(p)
	}
	if ready > 0 {
		if err := s.emit(p[:ready]); err != nil {
			return 0, err
		}
	}
	s.pending = append(s.pending, p[ready:]...)
	return len(p), nil
}

// lastObjectStart returns 0 if p has no object that follows another in a list.
func lastObjectStart(p []byte) int {
	for end := len(p); ; {
		at := bytes.LastIndex(p[:end], betweenObjects)
		if at < 0 {
			return 0
		}
		// A string may end in `},{`. Then no key follows the quote.
		if next := at + len(betweenObjects); next < len(p) && 'a' <= p[next] && p[next] <= 'z' {
			return at + len("},")
		}
		end = at
	}
}

// Flush prints the unfinished line.
func (s *Stream) Flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pending) == 0 {
		return nil
	}
	return s.emit(nil)
}

// Flush is for a caller that moves a terminal's cursor, and has no use for an error.
func Flush(w io.Writer) {
	if s, ok := w.(*Stream); ok {
		_ = s.Flush()
	}
}

// emit prints what is pending, and then more.
func (s *Stream) emit(more []byte) error {
	whole := more
	if len(s.pending) > 0 {
		s.pending = append(s.pending, more...)
		whole, s.pending = s.pending, s.pending[:0]
	}
	var text string
	if s.syntax == SyntaxJSON {
		text = string(secrets.Known.RedactJSON(whole))
	} else {
		text = secrets.Known.Redact(string(whole))
	}
	_, err := io.WriteString(s.dst, escapeCommands(text, s.syntax))
	return err
}
