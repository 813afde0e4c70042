package findings

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// Mark fingerprints a finding by the words of its file. Each part hashes other words, so that an
// edit spoils few. Baselines hold marks, so the way in which they are made must not change.
//
// A short mark, as in a baseline of version 1, ends before the parts that give its place.
type Mark [12]byte

const shortMark = 6

// IsShort reports whether the mark lacks its place.
func (m Mark) IsShort() bool { return m[shortMark] == 0 }

// String returns the mark's letters.
func (m Mark) String() string { return strings.TrimRight(string(m[:]), "\x00") }

// markLetters has no vowels, so that no mark spells a word, and is of one case.
const markLetters = "0123456789bcdfghjklmnpqrstvwxyz_"

// ParseMark reads a mark's letters.
func ParseMark(letters string) (m Mark, err error) {
	if len(letters) != len(m) && len(letters) != shortMark || strings.Trim(letters, markLetters) != "" {
		return m, fmt.Errorf("%q is not a fingerprint", letters)
	}
	copy(m[:], letters)
	return m, nil
}

// parts selects letters of a mark, one bit each.
type parts uint16

const (
	code     parts = 0b000011 // the words at which the finding starts
	scope    parts = 0b001100 // the first words of each block around it
	leading  parts = 0b010000 // the words that lead up to it
	trailing parts = 0b100000 // the words from its start on
	short          = code | scope | leading | trailing

	moreLeading parts = 0b000001 << shortMark // one letter agrees by chance too often
	offset      parts = 0b000110 << shortMark // how many words and lines it is into its block, which new names leave alone
	neighbours  parts = 0b111000 << shortMark // the lines above and below its own, in their block
)

// How many words each part covers.
const codeWords, scopeWords, leadingWords, trailingWords = 3, 4, 8, 16

// identifying are the ways in which two marks can agree that pick a finding out among all the words of a file, the most telling first.
var identifying = []parts{short, code | scope | leading, code | scope | trailing, code | leading | trailing, code | scope}

func (m Mark) only(p parts) Mark {
	for i := range m {
		if p&(1<<i) == 0 {
			m[i] = 0
		}
	}
	return m
}

// Identified reports whether recorded marks of one rule still pick out, each for itself, the findings
// that have the other marks now.
func Identified(recorded, now []Mark) bool {
	m := newMatcher(Version{Findings: make([]Finding, len(recorded)), Marks: recorded}, Version{Findings: make([]Finding, len(now))})
	m.pairMarks(recorded, now, identifying, func(int) bool { return true })
	return !slices.Contains(m.origin, -1)
}

// Traits returns three parts of the mark, of which most edits leave one.
func (m Mark) Traits() [3]Mark {
	return [3]Mark{m.only(code | scope), m.only(code | leading | trailing), m.only(scope | leading)}
}

// Marks fingerprints a text's sorted findings.
func Marks(v Version) []Mark { return marksBy((*words).placedMark, v) }

func marksBy(mark func(*words, spot) Mark, v Version) []Mark {
	if len(v.Findings) == 0 {
		return nil
	}
	w := spareWords.Get().(*words).read(v.Text)
	defer spareWords.Put(w)
	return w.marks(mark, v.Findings, w.spots(v.Findings))
}

// spareWords saves most of the time of Marks, which `check` calls for every file.
var spareWords = sync.Pool{New: func() any { return new(words) }}

// Phrases hashes each run of a few words in a text.
func Phrases(text []byte) []uint64 {
	w := readWords(text)
	phrases := make([]uint64, len(w.hashes))
	for i := range phrases {
		phrases[i] = w.hash(i, i+codeWords)
	}
	return phrases
}

func (w *words) marks(mark func(*words, spot) Mark, list []Finding, spots []spot) []Mark {
	marks := make([]Mark, len(list))
	for i, at := range spots {
		if at != nowhere {
			marks[i] = mark(w, at)
			continue
		}
		message := readWords([]byte(list[i].Message))
		marks[i] = newMark(message.hash(0, len(message.hashes)), 0, 0, w.hash(0, trailingWords))
	}
	return marks
}

// mark returns a short one.
func (w *words) mark(at spot) Mark {
	return newMark(w.hash(at.word, at.word+codeWords), w.lines[at.line].scope, w.hash(at.word-leadingWords, at.word), w.hash(at.word, at.word+trailingWords))
}

func newMark(codeHash, scopeHash, leadingHash, trailingHash uint64) (m Mark) {
	m.spell(code, codeHash)
	m.spell(scope, scopeHash)
	m.spell(leading, leadingHash)
	m.spell(trailing, trailingHash)
	return m
}

// spell writes a hash into the letters of a part.
func (m *Mark) spell(p parts, hash uint64) {
	const base = uint64(len(markLetters))
	for ; p != 0; p &= p - 1 {
		m[bits.TrailingZeros16(uint16(p))], hash = markLetters[hash%base], hash/base
	}
}

// locate finds the spots at which marks were made, without a linter: it tries every word. A mark
// that fits several spots stands at none, unless its rule has that mark as many times.
func (w *words) locate(list []Finding, marks []Mark) []spot {
	type key struct {
		way  parts
		mark Mark
	}
	codes, fits := map[Mark]bool{}, map[key][]spot{}
	for _, m := range marks {
		codes[m.only(code)] = true
		for _, way := range identifying {
			fits[key{way, m.only(way)}] = nil
		}
	}
	for row, l := range w.lines {
		// A finding at the punctuation that ends a line has its first word on a later one.
		for word := l.word; word <= w.end(row); word++ {
			if !codes[newMark(w.hash(word, word+codeWords), 0, 0, 0).only(code)] {
				continue
			}
			m := w.mark(spot{row, word})
			for _, way := range identifying {
				k := key{way, m.only(way)}
				if found, wanted := fits[k]; wanted {
					if n := len(found); n > 0 && found[n-1].word == word {
						found = found[:n-1]
					}
					fits[k] = append(found, spot{row, word})
				}
			}
		}
	}

	twins := map[ruleMark][]int{}
	for i, m := range marks {
		twin := ruleMark{list[i].Rule, m.only(short)}
		twins[twin] = append(twins[twin], i)
	}
	spots := make([]spot, len(marks))
	for twin, indexes := range twins {
		var found []spot
		for _, way := range identifying {
			if len(found) == 0 {
				found = fits[key{way, twin.mark.only(way)}]
			}
		}
		for n, i := range indexes {
			spots[i] = nowhere
			if len(found) > 0 && len(found) <= len(indexes) {
				spots[i] = found[min(n, len(found)-1)]
			}
		}
	}
	return spots
}

type ruleMark struct {
	rule string
	mark Mark
}

// Follow returns the marks that recorded findings would have in a later text, for a rule that cannot
// be run on it. A mark stays as it is if the recorded text does not hold it, or its code is gone.
func Follow(recorded Version, later []byte) []Mark {
	old, now := readWords(recorded.Text), readWords(later)
	a, marks := alignInOrder(old, now, matchBlocks(old, now)), slices.Clone(recorded.Marks)
	for i, at := range a.before.locate(recorded.Findings, marks) {
		if at != nowhere && at.word < len(a.to) && a.to[at.word] >= 0 {
			marks[i] = a.after.placedMark(spot{a.after.lineOf(a.to[at.word]), a.to[at.word]})
		}
	}
	return marks
}
