// Package sametree is the proof for languages other than JavaScript and TypeScript: two texts are
// the same if they have the same syntax tree, and their comments have the same words.
package sametree

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lintburn/supervisor/source"
)

// tree is a text without its layout.
type tree struct {
	code       []string
	words      []string // of its comments
	directives []string // the comments that tools read, each with its place
}

var readers = map[string]func(text []byte) (tree, error){
	".go": readGo,
	".py": readPython, ".pyi": readPython, ".pyw": readPython,
	".json": readJSON, ".jsonc": readJSON,
	".yaml": readYAML, ".yml": readYAML,
	".toml": readTOML,
	".css":  readCSS, ".scss": readSCSS, ".less": readSCSS,
}

// ErrNoReader is the answer for a language that this package does not know.
var ErrNoReader = errors.New("lintburn cannot read this kind of file")

// ErrMalformed is the answer for a new text that does not parse, when the old one did.
var ErrMalformed = errors.New("the new text does not parse")

// Compare returns nil if two versions of a file are the same, and else what stands in the way.
func Compare(file string, before, after []byte) error {
	read := readers[strings.ToLower(path.Ext(file))]
	switch {
	case bytes.Equal(before, after):
		return nil
	case read == nil:
		return ErrNoReader
	case !utf8.Valid(before) || !utf8.Valid(after):
		return source.NotUTF8
	}
	old, err := read(source.WithoutBOM(before))
	if err != nil {
		return fmt.Errorf("the old text does not parse: %w", err)
	}
	now, err := read(source.WithoutBOM(after))
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	case !slices.Equal(old.code, now.code):
		return errors.New("the code has changed")
	case hasBOM(before) != hasBOM(after):
		return errors.New("the byte order mark has changed")
	case !slices.Equal(old.directives, now.directives) || marker(before) != marker(after):
		return errors.New("a comment that tools read has changed")
	case !slices.Equal(old.words, now.words):
		return errors.New("the words of a comment have changed")
	}
	return nil
}

func hasBOM(text []byte) bool { return len(source.WithoutBOM(text)) < len(text) }

// marker returns a first line that says what the file is, such as "#!/bin/sh" or "#cloud-config".
func marker(text []byte) string {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	if bytes.HasPrefix(line, []byte("#!")) || bytes.HasPrefix(line, []byte("#cloud-")) {
		return string(line)
	}
	return ""
}

// Words returns the runs of letters and digits in a text.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// requoted spells a string literal's text the same way for either kind of quote.
var requoted = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `\'`, `'`)
