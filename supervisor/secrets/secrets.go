// Package secrets knows the secrets within lintburn's reach, masks them in text, and notices one in an edit.
//
// A secret is known by its value, which comes from the environment, the project's ignored files or
// a command line, or by its shape, as a GitHub token or a password in a URL is. Text is masked
// where it leaves the process: in output.Stream, in record.Store, in a commit message and in what
// an agent reads.
package secrets

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
)

// Mask stands for a secret. It is safe in JSON, HTML and Markdown.
const Mask = "[redacted-secret]"

// Secret is a value to keep in.
type Secret struct {
	Value  string
	Origin string // for a message: "PAYMENT_KEY in .env"
}

// Set is some known secrets, and all that have a shape. It is safe for concurrent use, and its zero value is ready.
type Set struct {
	mu      sync.Mutex
	sources []func() []Secret // not asked yet
	secrets []Secret
	index   *index
}

// Known holds the secrets of this process. There is one set, as there is one environment, so that
// nothing that prints or stores text can be left without it.
var Known Set

// Add takes in the secrets of a source. It is asked when the set is next used, so a hook that has
// nothing to say pays nothing. It must not use the set.
func (s *Set) Add(source func() []Secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sources = append(s.sources, source)
}

func (s *Set) current() *index {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, source := range s.sources {
		s.secrets, s.index = append(s.secrets, source()...), nil
	}
	s.sources = nil
	if s.index == nil {
		s.index = newIndex(s.secrets)
	}
	return s.index
}

// Redact masks each secret in text. Lines keep their numbers.
func (s *Set) Redact(text string) string {
	if text == "" {
		return ""
	}
	return s.current().redact(text)
}

func (x *index) redact(text string) string {
	matches := x.find(text)
	if len(matches) == 0 {
		return text
	}
	var b strings.Builder
	copied := 0
	for i := 0; i < len(matches); {
		start, end := matches[i].start, matches[i].end
		for i++; i < len(matches) && matches[i].start <= end; i++ {
			end = max(end, matches[i].end)
		}
		b.WriteString(text[copied:start])
		for line := range strings.Lines(text[start:end]) {
			content := strings.TrimRight(line, "\r\n")
			if content != "" {
				b.WriteString(Mask)
			}
			b.WriteString(line[len(content):])
		}
		copied = end
	}
	return b.String() + text[copied:]
}

// RedactJSON masks the secrets in the strings of JSON text, or of a part of it that starts and ends
// outside a string. Keys and numbers stay, so that it is as valid as it was.
func (s *Set) RedactJSON(text []byte) []byte {
	x, all := s.current(), string(text)
	var masked []byte
	copied := 0
	for start, end := nextString(all, 0); start >= 0; start, end = nextString(all, end) {
		value := all[start+1 : end-1]
		if len(value) < shortest || strings.HasPrefix(all[end:], ":") {
			continue
		}
		if strings.Contains(value, `\`) {
			value = unquote(all[start:end])
		}
		if redacted := x.redact(value); redacted != value {
			masked, copied = append(append(masked, text[copied:start]...), quote(redacted, false)...), end
		}
	}
	if masked == nil {
		return text
	}
	return append(masked, text[copied:]...)
}

// nextString returns the next JSON string with its quotes, or -1.
func nextString(text string, from int) (start, end int) {
	open := strings.IndexByte(text[from:], '"')
	if open < 0 {
		return -1, -1
	}
	start = from + open
	for end = start + 1; ; {
		length := strings.IndexByte(text[end:], '"')
		if length < 0 {
			return -1, -1
		}
		before := text[end : end+length]
		end += length + 1
		if backslashes := len(before) - len(strings.TrimRight(before, `\`)); backslashes%2 == 0 {
			return start, end
		}
	}
}

// unquote decodes a JSON string. What is none only loses its quotes.
func unquote(quoted string) string {
	var value string
	if json.Unmarshal([]byte(quoted), &value) != nil {
		return quoted[1 : len(quoted)-1]
	}
	return value
}

func quote(value string, escapeHTML bool) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}

// Refusal says why an edit must not land, or is "". It may bring into the file neither a secret
// that the file did not hold, nor a mask from a prompt. The words are for the agent and the user.
func (s *Set) Refusal(before, after []byte) string {
	if bytes.Count(after, []byte(Mask)) > bytes.Count(before, []byte(Mask)) {
		return "The edit writes " + Mask + " into the file. That only stands for a value in the prompt; keep the file's own text there."
	}
	x, old, text := s.current(), string(before), string(after)
	held := sync.OnceValue(func() map[*Secret]bool {
		held := map[*Secret]bool{}
		for _, m := range x.find(old) {
			held[m.secret] = held[m.secret] || m.whole
		}
		return held
	})
	for _, m := range x.find(text) {
		if !m.commonplace && !held()[m.secret] && !strings.Contains(old, text[m.start:m.end]) {
			return fmt.Sprintf("The edit brings a secret into the file on line %d (%s); keep it out of the source.",
				1+strings.Count(text[:m.start], "\n"), m.secret.Origin)
		}
	}
	return ""
}
