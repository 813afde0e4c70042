package guards

import (
	"cmp"
	"errors"
	"go/scanner"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// version is one side of an edit.
type version struct {
	*tokens.File // for its language, comments and positions; the code of scripts is not in it
	// root is nil for a language with no statements, and for a text that does not parse.
	root  *syntax.Node
	rows  []row
	words func() set // of its code
}

// row is a line that holds code. Guards compare rows, so blank lines, comments and layout move nothing.
type row struct {
	line    int
	text    string // without comments, and the space around it
	key     string // its words and signs, each before a space, without what a formatter may change
	changed bool
}

func read(name string, text []byte) *version {
	v := &version{}
	switch tokens.LanguageOf(name) {
	case tokens.Script, tokens.Page:
		v.readScript(name, text)
	case tokens.Go:
		v.File = tokens.Scan(name, text)
		var list scanner.ErrorList
		var err error
		v.root, err = outline.Go(v.Source)
		if errors.As(err, &list) {
			v.Malformed = &tokens.Malformed{Line: list[0].Pos.Line, What: list[0].Msg}
		}
	default:
		v.File = tokens.Scan(name, text)
		if v.Language == tokens.Python && v.Malformed == nil {
			v.root = outline.Python(v.File)
		}
	}
	code := slices.Clone(text)
	for _, comment := range v.Comments {
		erase(code[comment.Offset:comment.End()])
	}
	v.words = sync.OnceValue(func() set { return set{}.add(words(string(code))...) })
	for i, line := range strings.Split(strings.TrimPrefix(string(code), "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		if line != "" {
			v.rows = append(v.rows, row{line: i + 1, text: line, key: keyOf(line)})
		}
	}
	return v
}

// readScript takes the tree and the comments of scripts from the parser, and leaves a page's markup to the scanner.
func (v *version) readScript(name string, text []byte) {
	as := name
	if !syntax.Supports(name) {
		as += ".vue" // HTML has the same script blocks
	}
	file, err := syntax.Parse(as, text)
	if err != nil && strings.Contains(path.Ext(name), "js") && strings.Contains(string(text), "@flow") {
		file, err = syntax.Parse(name+".tsx", text) // most of Flow reads as TypeScript
	}
	var problem *syntax.Error
	if errors.As(err, &problem) {
		v.File = tokens.Scan(name, text)
		v.Malformed = &tokens.Malformed{Line: problem.Line, What: problem.Message}
		return
	}
	scripts := []*syntax.Node{file.Root}
	if file.Page {
		scripts = file.Root.Children
	}
	markup := slices.Clone(text)
	for _, script := range scripts {
		erase(markup[script.Start:script.End])
	}
	v.File, v.root = tokens.Scan(name, markup), file.Root
	v.Source = file.Text
	for _, comment := range file.Comments {
		v.Comments = append(v.Comments, tokens.Token{Kind: tokens.Comment, Text: comment.Text, Offset: comment.Start, Line: file.Line(comment.Start)})
	}
	slices.SortFunc(v.Comments, func(a, b tokens.Token) int { return cmp.Compare(a.Offset, b.Offset) })
}

// erase overwrites all but the line ends with spaces.
func erase(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}

var (
	lonelyParameter = regexp.MustCompile(`\( (\w+ )\) = > `)
	trailingCommas  = strings.NewReplacer(", ) ", ") ", ", ] ", "] ", ", } ", "} ")
)

func keyOf(code string) string {
	var b strings.Builder
	for i := 0; i < len(code); i++ {
		if c := code[i]; c > ' ' && strings.IndexByte("\"'`\\;", c) < 0 {
			b.WriteByte(c)
			if !syntax.IsWordByte(c) || i+1 == len(code) || !syntax.IsWordByte(code[i+1]) {
				b.WriteByte(' ')
			}
		}
	}
	key := strings.TrimSuffix(trailingCommas.Replace(b.String()), ", ")
	if strings.Contains(key, ") = > ") {
		key = lonelyParameter.ReplaceAllString(key, "$1= > ")
	}
	return key
}

// rowAt returns the index of the first row on or after a line.
func (v *version) rowAt(line int) int {
	return sort.Search(len(v.rows), func(i int) bool { return v.rows[i].line >= line })
}

func (v *version) line(n *syntax.Node) int {
	line, _ := v.Position(n.Start)
	return line
}

func (v *version) source(n *syntax.Node) string { return v.Source[n.Start:n.End] }

// brief spells the start of a node's code. The limit bounds the work on nodes that are nested in each other.
func (v *version) brief(n *syntax.Node) string {
	const most = 1000 // bytes
	return keyOf(v.Source[n.Start:min(n.End, n.Start+most)])
}

// cite quotes a node, with its line.
func (v *version) cite(n *syntax.Node) string { return at(v.source(n), v.line(n)) }

// find returns the nodes for which a test holds, in order.
func (v *version) find(holds func(*syntax.Node) bool) (list []*syntax.Node) {
	for n := range v.root.All() {
		if holds(n) {
			list = append(list, n)
		}
	}
	return list
}

// isChanged reports whether the row on which a node starts is in a hunk.
func (v *version) isChanged(n *syntax.Node) bool {
	i := v.rowAt(v.line(n))
	return i < len(v.rows) && v.rows[i].changed
}
