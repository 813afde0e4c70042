package guards

import (
	"sort"
	"strings"
	"sync"
	"unicode"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// version is one side of a change.
type version struct {
	*tokens.File
	rows []row

	// Set by study.
	root    *outline.Block
	changed []bool // for each token: whether its row is in a hunk
}

// row is a line that holds code. Guards compare rows, so blank lines, comments and layout move nothing.
type row struct {
	line       int
	start, end int    // indices in Code
	key        string // its tokens, without what a formatter may change
}

// change is an edit, scanned and aligned.
type change struct {
	path          string
	before, after *version
	hunks         []diff.Hunk // over rows

	// Set by study.
	findings []finding
	rules    map[string]finding // one finding of each rule
	remedies []remedy           // for each line before the edit: what the findings that start on it call for
	added    set                // the terms of all changed rows after the edit
	autopsy  func() *autopsy
}

func compare(e Edit) *change {
	c := &change{path: e.Path, before: read(e.Path, e.Before), after: read(e.Path, e.After)}
	c.hunks = diff.Hunks(c.before.keys(), c.after.keys())
	return c
}

// study adds what the guards need beyond comments and rows.
func (c *change) study(reported []Reported) {
	for _, v := range []*version{c.before, c.after} {
		v.root, v.changed = outline.Of(v.File), make([]bool, len(v.Code))
	}
	c.added = set{}
	for _, h := range c.hunks {
		for i := c.before.first(h.Old); i < c.before.first(h.OldEnd); i++ {
			c.before.changed[i] = true
		}
		// "void x;" only keeps a name from being unused, and stands in for no code but "x;".
		bare := set{}
		for _, r := range c.before.rows[h.Old:h.OldEnd] {
			bare[c.before.loneName(r.start, r.end)] = true
		}
		for _, r := range c.after.rows[h.New:h.NewEnd] {
			if name := c.after.loneName(r.start+1, r.end); c.after.Is(r.start, "void") && name != "" && !bare[name] {
				continue
			}
			for i := r.start; i < r.end; i++ {
				c.after.changed[i] = true
				c.added.note(c.after.Code[i])
			}
		}
	}
	c.classify(reported)
	c.autopsy = sync.OnceValue(func() *autopsy { return examine(c) })
}

// loneName returns the name that is all of some tokens, but for a semicolon, or "".
func (v *version) loneName(start, end int) string {
	if (end == start+1 || end == start+2 && v.Is(start+1, ";")) && v.At(start).Kind == tokens.Word {
		return v.At(start).Text
	}
	return ""
}

// first returns the index of a row's first token. The row after the last starts at the end.
func (v *version) first(row int) int {
	if row >= len(v.rows) {
		return len(v.Code)
	}
	return v.rows[row].start
}

// cite quotes a run of tokens.
func (v *version) cite(start, end int) string {
	return quote(v.Source[v.Code[start].Offset:v.Code[max(start, min(end, len(v.Code))-1)].End()])
}

func read(path string, text []byte) *version {
	v := &version{File: tokens.Scan(path, text)}
	for start, end := 0, 0; start < len(v.Code); start = end {
		for end < len(v.Code) && v.Code[end].Line == v.Code[start].Line {
			end++
		}
		v.rows = append(v.rows, row{v.Code[start].Line, start, end, v.key(start, end)})
	}
	return v
}

func (v *version) keys() []string {
	keys := make([]string, len(v.rows))
	for i, r := range v.rows {
		keys[i] = r.key
	}
	return keys
}

var unquoter = strings.NewReplacer(`"`, "", "'", "", "`", "", `\`, "", "\r", "")

// key spells a run of tokens without semicolons, trailing commas, the choice of quotes, or the
// parentheses around an arrow function's one parameter.
func (v *version) key(start, end int) string {
	var b strings.Builder
	for i := start; i < end; i++ {
		switch t := v.Code[i]; {
		case t.Kind == tokens.String:
			b.WriteString(`"` + unquoter.Replace(t.Text) + `" `)
		case t.Text == ";",
			t.Text == "," && v.At(i+1).Pair <= i,
			t.Text == "(" && v.Is(i+2, ")", "=>"),
			t.Text == ")" && t.Pair == i-2 && v.Is(i+1, "=>"):
		default:
			b.WriteString(t.Text)
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// rowAt returns the index of the first row on or after a line.
func (v *version) rowAt(line int) int {
	return sort.Search(len(v.rows), func(i int) bool { return v.rows[i].line >= line })
}

// origin returns the rows before the edit that a row after it stands for: itself if it is
// unchanged, else all that its hunk replaced. The range excludes its end.
func (c *change) origin(row int) (start, end int, unchanged bool) {
	i := sort.Search(len(c.hunks), func(i int) bool { return c.hunks[i].New > row })
	if i == 0 {
		return row, row + 1, true
	}
	h := c.hunks[i-1]
	if row < h.NewEnd {
		return h.Old, h.OldEnd, false
	}
	row += h.OldEnd - h.NewEnd
	return row, row + 1, true
}

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// words returns the runs of letters and digits in a text, in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// quote cites a piece of source in a reason: on one line, printable and short.
func quote(text string) string {
	const most = 60
	text = strings.ToValidUTF8(text[:min(len(text), 8*most)], "")
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(runes) > most {
		runes = append(runes[:most], '…')
	}
	return "`" + string(runes) + "`"
}

// introduced returns the index of a token in the new text at which a pattern holds, if it holds more
// often than in the old text; else -1.
func (c *change) introduced(holds func(v *version, i int) bool) int {
	balance, found := 0, -1
	for i := range c.before.Code {
		if holds(c.before, i) {
			balance--
		}
	}
	for i := range c.after.Code {
		if holds(c.after, i) {
			if balance++; found < 0 || !c.after.changed[found] && c.after.changed[i] {
				found = i
			}
		}
	}
	if balance <= 0 {
		return -1
	}
	return found
}

// newComments returns the comments of the new text that the old one does not have.
func (c *change) newComments() []tokens.Token {
	had := map[string]int{}
	for _, t := range c.before.Comments {
		had[squeeze(t.Text)]++
	}
	return filter(c.after.Comments, func(t tokens.Token) bool {
		had[squeeze(t.Text)]--
		return had[squeeze(t.Text)] < 0
	})
}

// squeeze spells a text without white space, quotes and semicolons.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("\"'`;\\", r) {
			return -1
		}
		return r
	}, text)
}
