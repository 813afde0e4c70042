package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"lintburn/supervisor/hooks"
	"lintburn/supervisor/source"
)

// settings is an agent's JSON, with its comments and layout.
type settings struct {
	root     hujson.Value
	original []byte
	indent   string // one step of it
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

func parse(text []byte) (*settings, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("it is not UTF-8")
	}
	// The parser needs a last comment to end its line; text takes that line end off again.
	plain := append(source.Plain(text), '\n')
	root, err := hujson.Parse(plain)
	if err != nil { // a file with no value yet
		var again error
		root, again = hujson.Parse(append(bytes.TrimLeft(plain, " \t\n"), "{}\n\n"...))
		if again != nil {
			return nil, fmt.Errorf("it is not JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	s := &settings{root: root, original: text, indent: "  "}
	if match := firstIndent.FindSubmatch(plain); match != nil {
		s.indent = string(match[1])
	}
	return s, nil
}

func (s *settings) text() []byte {
	return source.MatchLineEndings(bytes.TrimSuffix(s.root.Pack(), []byte("\n")), s.original)
}

// add appends each entry to its event's list, unless a command there already makes the call.
func (s *settings) add(entries []hooks.Entry, versioned bool, call string) error {
	top := place{&s.root, "", true}
	if versioned {
		s.member(top, "version", 1)
	}
	events := s.member(top, "hooks", struct{}{})
	if events.Value.Value.Kind() != '{' {
		return errors.New(`"hooks" is not an object`)
	}
	for _, entry := range entries {
		list := s.member(events, entry.Event, []struct{}{})
		if list.Value.Value.Kind() != '[' {
			return fmt.Errorf("%q is not a list", entry.Event)
		}
		if copied := list.Clone(); !prune(&copied, call) {
			s.append(list, "", entry.Value)
		}
	}
	return nil
}

// remove takes out each handler that makes the call, and reports whether there was one.
func (s *settings) remove(call string) bool {
	i := index(&s.root, "hooks")
	if i < 0 {
		return false
	}
	events := children(&s.root)[i].value
	removed := prune(events, call)
	if removed && isEmpty(events) {
		drop(&s.root, i)
	}
	return removed
}

// empty reports whether nothing of the user's is there.
func (s *settings) empty(versioned bool) bool {
	rest := s.root.Clone()
	if i := index(&rest, "version"); versioned && i >= 0 {
		drop(&rest, i)
	}
	return strings.Join(strings.Fields(rest.String()), "") == "{}"
}

// prune removes the handlers below a value that make the call, with what that leaves empty.
func prune(v *hujson.Value, call string) (removed bool) {
	for i, child := range slices.Backward(children(v)) {
		if !isHandlerOf(child.value, call) {
			if !prune(child.value, call) {
				continue
			}
			removed = true
			if !isEmpty(child.value) && !emptyGroup(child.value) {
				continue
			}
			if child.name == "hooks" { // its group goes as a whole
				continue
			}
		}
		drop(v, i)
		removed = true
	}
	return removed
}

// rewrite passes the command of each handler below a value that makes the call through a function.
func rewrite(v *hujson.Value, call string, change func(command string) string) {
	for _, child := range children(v) {
		if text, ok := child.value.Value.(hujson.Literal); !ok {
			rewrite(child.value, call, change)
		} else if changed := change(text.String()); changed != text.String() && isHandlerOf(v, call) {
			child.value.Value = hujson.String(changed)
		}
	}
}

func emptyGroup(v *hujson.Value) bool {
	i := index(v, "hooks")
	return i >= 0 && isEmpty(children(v)[i].value)
}

// isEmpty reports whether a list or an object holds nothing, not even a comment.
func isEmpty(v *hujson.Value) bool {
	return closing(v) != nil && len(children(v)) == 0 && len(bytes.TrimSpace(*closing(v))) == 0
}

// isHandlerOf reports whether a value is a handler whose command ends in the call. One that goes on to
// do something else is the user's.
func isHandlerOf(v *hujson.Value, call string) bool {
	return slices.ContainsFunc(children(v), func(c child) bool {
		text, ok := c.value.Value.(hujson.Literal)
		return ok && (c.name == "command" || c.name == "bash") &&
			(strings.HasSuffix(text.String(), call+" || true'") || strings.HasSuffix(text.String(), call) && !strings.ContainsAny(text.String(), ";&|"))
	})
}

// member returns an object's member, which it first appends if it is missing.
func (s *settings) member(object place, name string, value any) place {
	if index(object.Value, name) < 0 {
		s.append(object, name, value)
	}
	return object.of(children(object.Value)[index(object.Value, name)])
}

func (s *settings) encode(value any, margin string, multiline bool) hujson.Value {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if multiline {
		encoder.SetIndent(margin, s.indent)
	}
	_ = encoder.Encode(value) // our own types, which always encode and parse
	parsed, _ := hujson.Parse(bytes.TrimSpace(text.Bytes()))
	return parsed
}
