package source

import (
	"bytes"
	"encoding/binary"
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// Index turns the positions that linters give into lines and columns. Lines count from 1, and
// columns count code points from 1, without the BOM.
type Index struct {
	text   []byte
	starts []int // of each line, in bytes
	ascii  bool
}

// NewIndex indexes a file's bytes.
func NewIndex(text []byte) *Index {
	x := &Index{text: text, starts: make([]int, 1, bytes.Count(text, lf)+1), ascii: isASCII(text)}
	x.starts[0] = len(text) - len(WithoutBOM(text))
	for at := 0; ; {
		n := bytes.IndexByte(text[at:], '\n')
		if n < 0 {
			return x
		}
		at += n + 1
		x.starts = append(x.starts, at)
	}
}

// isASCII tests eight bytes at a time, since every file with a finding is indexed.
func isASCII(text []byte) bool {
	var bits uint64
	for ; len(text) >= 8; text = text[8:] {
		bits |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		bits |= uint64(c)
	}
	return bits&0x8080808080808080 == 0
}

// Text is the bytes that were indexed.
func (x *Index) Text() []byte { return x.text }

// At returns the position of a byte offset that counts the BOM.
func (x *Index) At(offset int) (line, column int) {
	offset = min(max(offset, x.starts[0]), len(x.text))
	line = sort.SearchInts(x.starts, offset+1)
	if x.ascii {
		return line, offset - x.starts[line-1] + 1
	}
	return line, utf8.RuneCount(x.text[x.starts[line-1]:offset]) + 1
}

// FromUTF16 converts a column that counts UTF-16 units.
func (x *Index) FromUTF16(line, column int) int {
	if x.ascii || line < 1 || line > len(x.starts) {
		return column
	}
	rest := x.text[x.starts[line-1]:]
	return utf8.RuneCount(rest[:SkipUTF16(rest, column-1)]) + 1
}

// FromBOM converts a column that counts code points, the BOM among them.
func (x *Index) FromBOM(line, column int) int {
	if line == 1 && x.starts[0] > 0 {
		return max(column-1, 1)
	}
	return column
}

// SkipUTF16 returns how many bytes of text make up its first units of UTF-16.
func SkipUTF16(text []byte, units int) int {
	at := 0
	for units > 0 && at < len(text) {
		r, size := utf8.DecodeRune(text[at:])
		units -= utf16.RuneLen(r)
		at += size
	}
	return at
}

// Offset is the inverse of At. A position past the end of its line, or of the text, gives that end.
func (x *Index) Offset(line, column int) int {
	if line > len(x.starts) {
		return len(x.text)
	}
	at := x.starts[max(line, 1)-1]
	for ; column > 1 && at < len(x.text) && x.text[at] != '\n'; column-- {
		_, size := utf8.DecodeRune(x.text[at:])
		at += size
	}
	return at
}
