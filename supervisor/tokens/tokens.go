// Package tokens splits Go, Python, style sheets, JSON and markup into code and comments, so that a string is never
// taken for either. It accepts any bytes, in time linear in their number. JavaScript has a parser, in package syntax.
package tokens

import (
	"fmt"
	"path"
	"sort"
	"strings"
)

// Language is a family of files that share a syntax.
type Language uint8

// The languages that Scan tells apart.
const (
	Plain  Language = iota // any other text
	Script                 // JavaScript and TypeScript, of which only comments and plain strings are told
	Page                   // Vue, Svelte, Astro and HTML
	Style                  // CSS, SCSS and Less
	JSON
	Python
	Go
)

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	None   Kind = iota // what File.At returns outside the file
	Word               // a name or a keyword
	Number             // a numeric literal
	String             // with its quotes; also each stretch of an f-string between its fields
	Punct              // an operator or a bracket
	Tag                // a brace around an expression in markup or in an f-string
	Text               // a word of markup
	Comment
)

// Token is a stretch of the source.
type Token struct {
	Kind   Kind
	Text   string
	Offset int // in bytes
	Line   int // from 1
	Pair   int // for a matched bracket, the index of the other one in File.Code; else the token's own index
}

// End is the offset just past the token.
func (t Token) End() int { return t.Offset + len(t.Text) }

// EndLine is the line on which the token ends.
func (t Token) EndLine() int { return t.Line + strings.Count(t.Text, "\n") }

// Malformed is a place where the text cannot be well formed.
type Malformed struct {
	Line int
	What string
}

// File is a scanned text. Outside Code and Comments there is only white space.
type File struct {
	Language  Language
	Source    string
	Code      []Token
	Comments  []Token
	Malformed *Malformed // the first one, if any

	lineStarts []int
}

type dialect struct {
	language Language
	scan     func(*scanner)
}

var dialects = func() map[string]dialect {
	all := map[string]dialect{}
	add := func(extensions string, language Language, scan func(*scanner)) {
		for extension := range strings.FieldsSeq(extensions) {
			all[extension] = dialect{language, scan}
		}
	}
	add(".js .mjs .cjs .jsx .ts .mts .cts .tsx", Script, (*scanner).program)
	add(".vue .html .htm", Page, func(s *scanner) { s.page("{{") })
	add(".svelte .astro", Page, func(s *scanner) { s.page("{") })
	add(".css .pcss", Style, func(s *scanner) { s.style(false) })
	add(".scss .less", Style, func(s *scanner) { s.style(true) })
	add(".json .jsonc .json5", JSON, func(s *scanner) { s.style(true) })
	add(".py .pyi .pyw", Python, (*scanner).python)
	add(".go", Go, (*scanner).golang)
	return all
}()

const bom = "\ufeff"

// LanguageOf returns the language that a file's name implies.
func LanguageOf(name string) Language { return dialects[strings.ToLower(path.Ext(name))].language }

// Scan splits a text by the syntax that its file name implies.
func Scan(name string, text []byte) *File {
	d, known := dialects[strings.ToLower(path.Ext(name))]
	if !known {
		d = dialect{Plain, (*scanner).plain}
	}
	f := &File{Language: d.language, Source: string(text), lineStarts: []int{0}}
	for i, b := range text {
		if b == '\n' {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	s := &scanner{src: f.Source, guessBudget: 8*len(text) + 1<<16}
	s.code = make([]Token, 0, len(text)/6)
	s.accept(bom)
	d.scan(s)

	f.Code, f.Comments = s.code, s.comments
	f.number(f.Code)
	f.number(f.Comments)
	if s.problem != "" {
		line, _ := f.Position(s.problemAt)
		f.Malformed = &Malformed{line, s.problem}
	}
	if d.language != Plain && d.language != Script && d.language != Page {
		if unmatched := pair(f.Code); f.Malformed == nil {
			f.Malformed = unmatched
		}
	}
	return f
}

// At returns the token of code at an index, or a token of kind None outside the file.
func (f *File) At(i int) Token {
	if i < 0 || i >= len(f.Code) {
		return Token{Pair: i}
	}
	return f.Code[i]
}

// Is reports whether the tokens from index i on are the given words and punctuation.
func (f *File) Is(i int, texts ...string) bool {
	for j, text := range texts {
		if t := f.At(i + j); t.Text != text || t.Kind != Word && t.Kind != Punct {
			return false
		}
	}
	return true
}

// Next returns the index after a token, or after the whole bracket if it opens one.
func (f *File) Next(i int) int { return max(f.At(i).Pair, i) + 1 }

// Position returns the line and the column, in bytes, of an offset. Both count from 1, after any BOM.
func (f *File) Position(offset int) (line, column int) {
	line = sort.SearchInts(f.lineStarts, offset+1)
	return line, len(strings.TrimPrefix(f.Source[f.lineStarts[line-1]:offset], bom)) + 1
}

func (f *File) number(list []Token) {
	line := 0
	for i := range list {
		for line < len(f.lineStarts) && f.lineStarts[line] <= list[i].Offset {
			line++
		}
		list[i].Line, list[i].Pair = line, i
	}
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// pair links the brackets, and returns the first that has no match.
func pair(code []Token) (first *Malformed) {
	var open []int
	for i, t := range code {
		if t.Kind != Punct && t.Kind != Tag {
			continue
		}
		switch t.Text {
		case "(", "[", "{":
			open = append(open, i)
		case ")", "]", "}":
			if top := len(open) - 1; top >= 0 && closers[code[open[top]].Text] == t.Text {
				code[i].Pair, code[open[top]].Pair = open[top], i
				open = open[:top]
			} else if first == nil {
				first = &Malformed{t.Line, fmt.Sprintf("%q matches no opening bracket", t.Text)}
			}
		}
	}
	if first == nil && len(open) > 0 {
		t := code[open[len(open)-1]]
		first = &Malformed{t.Line, fmt.Sprintf("%q is never closed", t.Text)}
	}
	return first
}
