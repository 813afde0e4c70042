package answer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lintburn/prompt"
	"lintburn/supervisor/secrets"
	"lintburn/supervisor/syntax"
)

// document is the text that an answer is about.
type document struct {
	path   string
	text   string
	starts []int         // of each line, and then the end
	shown  []prompt.Line // in order
	tree   *syntax.File  // nil unless it parses as JavaScript or TypeScript
}

func newDocument(path, text string, shown []prompt.Line) *document {
	d := &document{path: path, text: text, shown: shown, starts: []int{0}}
	for line := range strings.Lines(text) {
		d.starts = append(d.starts, d.starts[len(d.starts)-1]+len(line))
	}
	d.tree, _ = syntax.Parse(path, []byte(text))
	return d
}

func (d *document) lineCount() int { return len(d.starts) - 1 }

// span covers whole lines, with their ends.
func (d *document) span(first, last int) syntax.Span {
	return syntax.Span{Start: d.starts[first-1], End: d.starts[last]}
}

func (d *document) lines(first, last int) string {
	return strings.TrimSuffix(d.text[d.starts[first-1]:d.starts[last]], "\n")
}

// shownIn returns what the prompt has of some lines.
func (d *document) shownIn(first, last int) []prompt.Line {
	from, _ := slices.BinarySearchFunc(d.shown, first, func(l prompt.Line, n int) int { return l.First - n })
	to, _ := slices.BinarySearchFunc(d.shown, last+1, func(l prompt.Line, n int) int { return l.Last - n })
	return d.shown[from:max(from, to)]
}

// slack is by how many lines an agent may have miscounted.
const slack = 2

// find returns the line that an agent means: the one that it names if that fits, or else the only one near it that does.
func (d *document) find(line int, fits func(line int) bool) (found int, ok bool) {
	test := func(n int) bool { return 1 <= n && n <= d.lineCount() && fits(n) }
	if test(line) {
		return line, true
	}
	count := 0
	for n := line - slack; n <= line+slack; n++ {
		if test(n) {
			found, count = n, count+1
		}
	}
	return found, count == 1
}

// anchored returns the line that begins with an anchor. A blank line has none.
func (d *document) anchored(line int, anchors []string, i int) (int, error) {
	anchor := ""
	if i < len(anchors) {
		anchor = withoutSpace(anchors[i])
	}
	if anchor == "" {
		if line < 1 || line > d.lineCount() || withoutSpace(d.lines(line, line)) != "" {
			return 0, fmt.Errorf("it does not give the first word of line %d", line)
		}
		return line, nil
	}
	for _, spelling := range []string{anchor, strings.TrimRight(strings.Trim(anchor, "`\"'"), ".…")} {
		found, ok := d.find(line, func(n int) bool { return spelling != "" && d.begins(n, spelling) })
		// A lone } near the named line may well close something else.
		if ok && (found == line || strings.ContainsFunc(spelling, isWordRune)) {
			return found, nil
		}
	}
	return 0, fmt.Errorf("line %d does not begin with %s", line, strings.TrimSpace(anchors[i]))
}

// begins also takes words from within the line, if they are enough to tell it by.
func (d *document) begins(line int, anchor string) bool {
	const telling = 8 // bytes
	texts := []string{d.lines(line, line)}
	for _, l := range d.shownIn(line, line) {
		texts = append(texts, l.Text)
	}
	if i := slices.IndexFunc(d.shown, func(l prompt.Line) bool { return l.First < l.Last && (l.First == line || l.Last == line) }); i >= 0 {
		texts = append(texts, d.shown[i].Text)
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		text = withoutSpace(text)
		return strings.HasPrefix(text, anchor) || len(anchor) >= telling && strings.Contains(text, anchor)
	})
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func isWordRune(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// occurrences returns where a line has a text. One word is not found within another: "any" is not in
// "many". A longer text may stop in mid-word, if it does not also stand there whole.
func (d *document) occurrences(line int, old string) []syntax.Span {
	spans := d.search(line, old, true)
	if spans == nil && strings.ContainsFunc(old, func(r rune) bool { return !isWordRune(r) }) {
		return d.search(line, old, false)
	}
	return spans
}

func (d *document) search(line int, old string, wholeWords bool) (spans []syntax.Span) {
	text, start := d.lines(line, line), d.starts[line-1]
	splitsWord := func(at int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at:])
		return isWordRune(before) && isWordRune(after)
	}
	for at := 0; ; {
		next := strings.Index(text[at:], old)
		if next < 0 {
			return spans
		}
		at += next
		if wholeWords && (splitsWord(at) || splitsWord(at+len(old))) {
			at++
			continue
		}
		spans, at = append(spans, syntax.Span{Start: start + at, End: start + at + len(old)}), at+len(old)
	}
}

// splice replaces a span of the old text, with new text or with old text that has moved.
type splice struct {
	op int
	syntax.Span
	text  string
	moved syntax.Span
}

// locate checks an operation against the text, and says which bytes it changes.
func (d *document) locate(op Op) ([]splice, error) {
	switch {
	case op.Malformed != "":
		return nil, errors.New(op.Malformed)
	case op.Verb == Sub:
		return d.locateSub(op)
	case op.Verb == Insert:
		at, err := d.after(op.First, op.Anchors, 0)
		if err != nil {
			return nil, err
		}
		text, err := d.restore(op.Body, 1, 0)
		return []splice{{Span: at, text: text}}, err
	}

	first, err := d.anchored(op.First, op.Anchors, 0)
	last := first
	if err == nil && op.Last > op.First {
		last, err = d.anchored(op.Last+first-op.First, op.Anchors, 1)
	}
	// If the first line was miscounted, the last may or may not have been.
	if first != op.First && last != op.Last && op.Last > op.First {
		if asNamed, namedErr := d.anchored(op.Last, op.Anchors, 1); namedErr == nil && (err != nil || asNamed != last) {
			err = fmt.Errorf("line %d does not begin with %s", op.First, op.Anchors[0])
		}
	}
	if err == nil && last < first {
		err = errors.New("its last line is before its first")
	}
	if err != nil {
		return nil, err
	}
	whole := d.span(first, last)
	if op.Verb != Move {
		text, err := d.restore(op.Body, first, last)
		return []splice{{Span: whole, text: text}}, err
	}
	target := 2
	if op.First == op.Last && len(op.Anchors) < 3 {
		target = 1
	}
	to, err := d.after(op.To, op.Anchors, target)
	if err == nil && whole.Contains(to) {
		err = errors.New("it moves the lines to where they are")
	}
	return []splice{{Span: to, moved: whole}}, err
}

// after returns the empty span at the end of a line, or for line 0 at the top.
func (d *document) after(line int, anchors []string, i int) (_ syntax.Span, err error) {
	if line > 0 {
		line, err = d.anchored(line, anchors, i)
	}
	return syntax.Span{Start: d.starts[line], End: d.starts[line]}, err
}

func (d *document) locateSub(op Op) ([]splice, error) {
	if strings.Contains(op.Old+op.New, secrets.Mask) {
		return nil, errMask
	}
	line, ok := d.find(op.First, func(n int) bool { return len(d.occurrences(n, op.Old)) > 0 })
	if old, now := unquoted(op.Old), unquoted(op.New); !ok && old != op.Old && now != op.New {
		op.Old, op.New = old, now
		return d.locateSub(op)
	} else if !ok {
		return nil, fmt.Errorf("line %d does not hold %s", op.First, op.Old)
	}
	spans := d.occurrences(line, op.Old)
	if op.Column > 0 && len(spans) > 1 {
		spans = slices.DeleteFunc(spans, func(s syntax.Span) bool {
			return op.Column <= d.column(line, s.Start)-1 || op.Column >= d.column(line, s.End)
		})
	}
	if len(spans) != 1 {
		return nil, fmt.Errorf("line %d holds %s more than once; quote more of it", line, op.Old)
	}
	return []splice{{Span: spans[0], text: op.New}}, nil
}

func (d *document) column(line, offset int) int {
	return utf8.RuneCountInString(d.text[d.starts[line-1]:offset]) + 1
}

var errMask = errors.New(secrets.Mask + " only stands for a value; edit around it")

// restore joins new lines, which take the place of some old ones. Where the prompt has shown
// something else than the file holds (a mask, a folded comment, a line cut short), a copy of that gets the real text.
func (d *document) restore(body []string, first, last int) (string, error) {
	hidden := map[string][]string{}
	for _, l := range d.shownIn(first, last) {
		if text := d.lines(l.First, l.Last); text != l.Text {
			key := strings.TrimSpace(l.Text)
			hidden[key] = append(hidden[key], text)
		}
	}
	copies := map[string]int{}
	for _, line := range body {
		copies[strings.TrimSpace(line)]++
	}
	var b strings.Builder
	for _, line := range body {
		key := strings.TrimSpace(line)
		// Lines that look alike can be told apart only by their order, so all must be there.
		if texts := hidden[key]; len(texts) > 0 && len(texts) == copies[key] {
			indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			line, hidden[key] = indent+strings.TrimLeft(texts[0], " \t"), texts[1:]
			copies[key]--
		} else if strings.Contains(line, secrets.Mask) {
			return "", errMask
		} else if len(texts) > 0 || key == prompt.Folded || strings.Contains(line, prompt.CutShort) {
			return "", errors.New("its text has a … that only stands for text in the prompt")
		}
		b.WriteString(line + "\n")
	}
	return b.String(), nil
}
