package syntax

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
)

// File is a parsed source file.
type File struct {
	Path string
	Text string // the whole file, byte for byte
	Root *Node  // a Program
	// Comments are those of the scripts, in order, with a #! line. A page's markup is not searched for them.
	Comments []Comment
	Scope    *Scope // the top level
	// Globals are the Identifiers that no declaration in the file binds, by name. `arguments` is among them.
	Globals map[string][]*Node

	TypeScript bool // the file, or a script of the page, is TypeScript
	Page       bool // a .vue, .svelte or .astro file
	Module     bool // it has an import or an export, or its extension says that it is a module
	// Dynamic is set if the file has a `with` or a direct eval, under which a name may mean something else.
	Dynamic bool

	lines        []int // where each line starts
	foldedMarkup func() string
}

// Comment is a comment with its delimiters.
type Comment struct {
	Span
	Text string
}

// ErrUnsupported is the error of Parse for a path that Supports refuses.
var ErrUnsupported = errors.New("not JavaScript or TypeScript")

// Error is a syntax error, or a limit that the text exceeds.
type Error struct {
	Path    string
	Line    int // from 1
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

// Supports reports whether Parse reads files with this path's extension.
func Supports(path string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".astro"},
		extension(path))
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Parse reads text in the language that path's extension names. It opens no file. The error is ErrUnsupported or an
// *Error. Mistakes that the grammar allows, such as declaring a name twice, are not looked for.
func Parse(path string, text []byte) (*File, error) {
	if !Supports(path) {
		return nil, fmt.Errorf("%s: %w", path, ErrUnsupported)
	}
	whole := Span{0, len(text)}
	f := &File{Path: path, Text: string(text), Globals: map[string][]*Node{}}
	f.Root = &Node{Kind: Program, Span: whole, Outer: whole}
	f.lines = lineStarts(f.Text)

	var err error
	switch ext := extension(path); ext {
	case ".vue", ".svelte", ".astro":
		f.Page, f.Module = true, true
		f.foldedMarkup = sync.OnceValue(f.foldMarkup)
		err = f.parsePage()
	default:
		f.Module = ext == ".mjs" || ext == ".mts"
		err = f.parseScript(f.Root, strings.ToLower(filepath.Base(path)))
	}
	if err != nil {
		return nil, err
	}
	f.bind()
	return f, nil
}

func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '\n')
		if next < 0 {
			return starts
		}
		at += next + 1
		starts = append(starts, at)
	}
}

func (f *File) errorAt(offset int, message string) *Error {
	return &Error{Path: f.Path, Line: f.Line(offset), Message: message}
}

// Line returns the line, from 1, that holds the byte at offset.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lines, offset+1) }

// LineSpan returns the bytes of a line, from 1, with its line ending. Past the last line it is empty.
func (f *File) LineSpan(line int) Span {
	start := func(line int) int {
		if line > len(f.lines) {
			return len(f.Text)
		}
		return f.lines[max(line, 1)-1]
	}
	return Span{start(line), start(line + 1)}
}

// Source returns the text of n, without the parentheses around it. For nil it is empty.
func (f *File) Source(n *Node) string {
	if n == nil {
		return ""
	}
	return f.Text[n.Start:n.End]
}

// Statements returns the top-level statements, of all scripts if the file is a page.
func (f *File) Statements() []*Node {
	if !f.Page {
		return f.Root.Children
	}
	var all []*Node
	for _, script := range f.Root.Children {
		all = append(all, script.Children...)
	}
	return all
}

// NodeAt returns the innermost node that contains span.
func (f *File) NodeAt(span Span) *Node {
	n := f.Root
	for {
		i := sort.Search(len(n.Children), func(i int) bool { return n.Children[i].Start > span.Start }) - 1
		if i < 0 || !n.Children[i].Contains(span) {
			return n
		}
		n = n.Children[i]
	}
}

// CommentsIn returns the comments that start within span.
func (f *File) CommentsIn(span Span) []Comment {
	from := func(offset int) int {
		return sort.Search(len(f.Comments), func(i int) bool { return f.Comments[i].Start >= offset })
	}
	return f.Comments[from(span.Start):from(max(span.Start, span.End))]
}

// findComments reads the comments of a script. Outside its literals, which are in order, a // or /* can only start one.
func (f *File) findComments(script Span, literals []Span) {
	at := script.Start
	if start := len(f.Text) - len(strings.TrimPrefix(f.Text, "\uFEFF")); at == 0 && strings.HasPrefix(f.Text[start:], "#!") {
		at = f.addComment(start, script.End)
	}
	scanTo := func(end int) {
		for at < end {
			slash := strings.IndexByte(f.Text[at:end], '/')
			if slash < 0 {
				return
			}
			at += slash + 1
			if at < end && (f.Text[at] == '/' || f.Text[at] == '*') {
				at = f.addComment(at-1, end)
			}
		}
	}
	for _, literal := range literals {
		scanTo(literal.Start)
		at = max(at, literal.End)
	}
	scanTo(script.End)
}

// addComment records the comment at start, and returns its end.
func (f *File) addComment(start, limit int) int {
	text := f.Text[start:limit]
	if strings.HasPrefix(text, "/*") {
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			text = text[:end+len("/**/")]
		}
	} else if end := strings.IndexAny(text, "\r\n\u2028\u2029"); end >= 0 {
		text = text[:end]
	}
	f.Comments = append(f.Comments, Comment{Span{start, start + len(text)}, text})
	return start + len(text)
}
