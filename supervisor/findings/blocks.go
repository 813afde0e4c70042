package findings

import (
	"bytes"
	"slices"
)

var (
	controlWords = wordSet("if else elif for while do switch select case try catch except finally with")
	// leadWords may stand before the name on a line that declares something.
	leadWords = wordSet("export default declare abstract public private protected static readonly override async get set " +
		"function func def class interface type enum namespace const let var return await new")
)

// owners returns, for each line, the line that opens the innermost function, type or other named
// thing that holds it, or -1. That may be the line itself.
func (w *words) owners() []int {
	owners := unpaired(len(w.lines))
	for row, l := range w.lines {
		if l.parent >= 0 {
			owners[row] = owners[l.parent]
		}
		if l.word == w.end(row) || controlWords[w.hashes[l.word]] {
			continue
		}
		continues := bytes.HasPrefix(bytes.TrimLeft(w.text[l.start:], " \t"), []byte(")"))
		if !continues && (l.parent < 0 || w.holdsCode(row)) {
			owners[row] = row
		}
	}
	return owners
}

// holdsCode reports whether a line opens a block, or has a whole function on it.
func (w *words) holdsCode(row int) bool {
	text, _, _ := bytes.Cut(w.text[w.lines[row].start:], []byte("\n"))
	return w.end(w.lines[row].last) > w.end(row) || bytes.Contains(text, []byte("=>")) || bytes.Contains(text, []byte(") {"))
}

// name returns the word that names what a line with words declares.
func (w *words) name(row int) int {
	word := w.lines[row].word
	for word+1 < w.end(row) && word < w.lines[row].word+scopeWords && leadWords[w.hashes[word]] {
		word++
	}
	return word
}

// subjects returns, for each line of a comment, the next line of code, and -1 for any other line.
func (w *words) subjects() []int {
	subjects, next := unpaired(len(w.lines)), -1
	for row, l := range slices.Backward(w.lines) {
		text := bytes.TrimLeft(w.text[l.start:], " \t")
		if bytes.HasPrefix(text, []byte("*")) || bytes.HasPrefix(text, []byte("/*")) || bytes.HasPrefix(text, []byte("//")) {
			subjects[row] = next
		} else if l.word < w.end(row) {
			next = row
		}
	}
	return subjects
}

// blocks says which of the named things in two texts are the same.
type blocks struct {
	oldOwners, newOwners []int
	// namesakes has, for an old owner, the new one with its name, if each text has just one.
	namesakes []int
	// nextOther has, for each new line, the first owner from there on that is no namesake. Only such
	// a one can be an old one under a new name.
	nextOther []int
}

func matchBlocks(old, now *words) *blocks {
	b := &blocks{oldOwners: old.owners(), newOwners: now.owners(), namesakes: unpaired(len(old.lines)),
		nextOther: make([]int, len(now.lines))}
	oldNames, newNames, taken := old.byName(b.oldOwners), now.byName(b.newOwners), make([]bool, len(now.lines))
	for name, row := range oldNames {
		if other, found := newNames[name]; found && row != many && other != many {
			b.namesakes[row], taken[other] = other, true
		}
	}
	for row, next := len(now.lines)-1, len(now.lines); row >= 0; row-- {
		if b.newOwners[row] == row && !taken[row] {
			next = row
		}
		b.nextOther[row] = next
	}
	return b
}

// byName returns the line of each owner by its name and those of the owners around it.
func (w *words) byName(owners []int) map[uint64]int {
	rows, names := map[uint64]int{}, make([]uint64, len(w.lines))
	for row, l := range w.lines {
		if l.parent >= 0 {
			names[row] = names[l.parent]
		}
		if owners[row] == row {
			names[row] = mix(names[row], w.hashes[w.name(row)])
			if w.name(row) > l.word || w.holdsCode(row) { // a plain call at the top level declares nothing
				setOnce(rows, names[row], row)
			}
		}
	}
	return rows
}

func setOnce(index map[uint64]int, key uint64, value int) {
	if _, seen := index[key]; seen {
		value = many
	}
	index[key] = value
}

// block returns the new lines of what an old line owns. If its name is gone, those are the lines
// between its neighbours, and named is false.
func (a *alignment) block(owner int) (lines span, named bool) {
	if owner < 0 {
		return span{0, len(a.after.lines) - 1}, false
	}
	if row := a.namesakes[owner]; row >= 0 {
		return span{row, a.after.lines[row].last}, true
	}
	if name := a.before.name(owner); a.to[name] >= 0 {
		start := a.to[name] - (name - a.before.lines[owner].word)
		row := a.after.lineOf(a.to[name])
		return span{max(a.after.lineOf(start), row-1), a.after.lines[row].last}, true
	}
	first := a.after.lineOf(a.partner(a.linked(a.before.lines[owner].word-1, -1)))
	last := a.after.lineOf(a.partner(a.linked(a.before.end(a.before.lines[owner].last), 1)))
	if first > last { // a neighbour has moved
		first, last = 0, len(a.after.lines)-1
	}
	if a.nextOther[first] > last {
		return noLines, false
	}
	return span{a.nextOther[first], last}, false
}
