package findings

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"lintburn/supervisor/source"
)

// words is a text reduced to its words and its blocks. Formatters change spacing, quotes, commas
// and brackets, and leave words alone. Indentation shows the blocks, which works in any language.
type words struct {
	text   []byte
	hashes []uint64 // of each word
	starts []int    // of each word, in bytes
	lines  []line
	places []place // of each line, once a mark needs one
}

// line is one line of a text. Lines and words are counted from 0.
type line struct {
	start  int    // in bytes
	word   int    // the first at or after its start
	scope  uint64 // hashes the first words of each block around it
	parent int    // the line that opens the block around it, or -1
	last   int    // the last line of the block that it opens; itself if it opens none
}

const fnvBasis, fnvPrime = 14695981039346656037, 1099511628211

var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

// bytesPerWord is a low guess for code.
const bytesPerWord = 7

func readWords(text []byte) *words { return new(words).read(text) }

// read takes in a text. It reuses the memory of the last one.
func (w *words) read(text []byte) *words {
	text = source.WithoutBOM(text)
	w.text, w.hashes, w.starts, w.lines = text, slices.Grow(w.hashes[:0], len(text)/bytesPerWord), slices.Grow(w.starts[:0], len(text)/bytesPerWord),
		slices.Grow(w.lines[:0], bytes.Count(text, []byte("\n"))+1)
	for at := 0; at < len(text); at++ {
		start, hash := at, uint64(fnvBasis)
		for ; at < len(text) && inWord[text[at]]; at++ {
			hash = (hash ^ uint64(text[at])) * fnvPrime
		}
		if at > start {
			w.hashes, w.starts = append(w.hashes, hash), append(w.starts, start)
		}
	}
	w.places = w.places[:0]
	w.readLines()
	return w
}

func (w *words) readLines() {
	type block struct {
		line, indent int
		scope        uint64
	}
	var open []block
	start, word := 0, 0
	for text := range bytes.Lines(w.text) {
		for word < len(w.starts) && w.starts[word] < start {
			word++
		}
		rest := bytes.TrimLeft(text, " \t")
		indent, row := len(text)-len(rest), len(w.lines)
		// Neither an empty line nor the end of a wrapped list of parameters opens a block.
		opens := word < len(w.starts) && w.starts[word] < start+len(text) && rest[0] != ')'
		for opens && len(open) > 0 && open[len(open)-1].indent >= indent {
			w.lines[open[len(open)-1].line].last = row - 1
			open = open[:len(open)-1]
		}
		l := line{start: start, word: word, parent: -1, last: row}
		if len(open) > 0 {
			l.scope, l.parent = open[len(open)-1].scope, open[len(open)-1].line
		}
		if opens {
			own := mix(l.scope, w.hash(word, word+scopeWords))
			open = append(open, block{row, indent, own})
			if len(open) == 1 {
				l.scope = own
			}
		}
		w.lines, start = append(w.lines, l), start+len(text)
	}
	for _, b := range open {
		w.lines[b.line].last = len(w.lines) - 1
	}
}

// hash covers the words from first up to end, as far as the text has them.
func (w *words) hash(first, end int) uint64 {
	hash := uint64(fnvBasis)
	for _, word := range w.hashes[max(first, 0):min(end, len(w.hashes))] {
		hash = mix(hash, word)
	}
	return hash
}

func mix(hash, more uint64) uint64 {
	hash = (hash*fnvPrime ^ more) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// end is the index just past a line's last word.
func (w *words) end(row int) int {
	if row+1 < len(w.lines) {
		return w.lines[row+1].word
	}
	return len(w.hashes)
}

// lineOf returns the line that holds a word. The ends of the text stand in for words beyond them.
func (w *words) lineOf(word int) int {
	return max(sort.Search(len(w.lines), func(row int) bool { return w.lines[row].word > word })-1, 0)
}

// spot is where a finding starts: its line, and the first word at or after it.
type spot struct{ line, word int }

// nowhere is the spot of a finding about the whole file, or of a mark that the text does not hold.
var nowhere = spot{-1, -1}

// spots places sorted findings.
func (w *words) spots(list []Finding) []spot {
	spots := make([]spot, len(list))
	var row, column, offset int // of the last finding: one line may hold thousands
	for i, f := range list {
		if f.Line < 1 || f.Line > len(w.lines) {
			spots[i] = nowhere
			continue
		}
		if f.Line != row || max(f.Column, 1) < column {
			row, column, offset = f.Line, 1, w.lines[f.Line-1].start
		}
		for ; column < f.Column && offset < len(w.text); column++ {
			_, size := utf8.DecodeRune(w.text[offset:])
			offset += size
		}
		spots[i] = spot{row - 1, sort.SearchInts(w.starts, offset)}
	}
	return spots
}

func wordSet(list string) map[uint64]bool {
	set := map[uint64]bool{}
	for word := range strings.FieldsSeq(list) {
		set[readWords([]byte(word)).hashes[0]] = true
	}
	return set
}
