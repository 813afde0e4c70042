package findings

import (
	"slices"
	"sort"

	"lintburn/supervisor/diff"
)

// alignment links the words of an old text to the same words in a new one. It follows Heckel (1978):
// a phrase that each text holds once is the same phrase, and so are the equal words on either side
// of it. Only the gaps between phrases go through a diff, so the time is linear.
type alignment struct {
	before, after *words
	*blocks
	to, from []int // for each old word and each new one, its partner or -1
	// inPhrase says, for each old word, whether a whole phrase vouches for its link.
	inPhrase []bool

	oldGaps, newGaps []span // for each word with no partner, the run of such words that holds it
}

// span is a range of words or lines, with both its ends. It is empty if last is less than first.
type span struct{ first, last int }

// phraseLengths go from the surest to the shortest that seldom comes about by chance.
var phraseLengths = []int{24, 8, 4}

// maxGap is the most words that go through a diff at once, which takes quadratic time.
const maxGap = 1500

func newAlignment(old, now *words, b *blocks) *alignment {
	return &alignment{before: old, after: now, blocks: b, to: unpaired(len(old.hashes)), from: unpaired(len(now.hashes)), inPhrase: make([]bool, len(old.hashes))}
}

// alignInOrder links words as a diff would. It sees no move, and so is not misled where code
// repeats itself and an edit makes a phrase seem to have moved.
func alignInOrder(old, now *words, b *blocks) *alignment {
	a := newAlignment(old, now, b)
	for pass, length := range phraseLengths {
		a.linkPhrases(length)
		a.unlinkMoves()
		if pass == 0 {
			a.vouch()
		}
		if a.linkGaps() {
			break
		}
	}
	return a.finish()
}

// alignWithMoves links words wherever they have moved.
func alignWithMoves(old, now *words, b *blocks) *alignment {
	a := newAlignment(old, now, b)
	a.linkPhrases(phraseLengths[0])
	for row, other := range b.namesakes {
		if other >= 0 {
			a.extend(old.name(row), now.name(other), 1)
			a.extend(old.name(row)-1, now.name(other)-1, -1)
		}
	}
	for _, length := range phraseLengths[1:] {
		a.linkPhrases(length)
	}
	a.vouch()
	a.linkGaps()
	return a.finish()
}

func (a *alignment) vouch() {
	for i, j := range a.to {
		a.inPhrase[i] = j >= 0
	}
}

func (a *alignment) finish() *alignment {
	a.extend(0, 0, 1)
	a.extend(len(a.to)-1, len(a.from)-1, -1)
	a.oldGaps, a.newGaps = gaps(a.to), gaps(a.from)
	return a
}

// unlinkMoves keeps the most links that do not cross: a longest increasing subsequence.
func (a *alignment) unlinkMoves() {
	var ends []int // of the best chain of each length
	previous := unpaired(len(a.to))
	for i, j := range a.to {
		if j < 0 {
			continue
		}
		length := len(ends)
		if length == 0 || a.to[ends[length-1]] < j {
			ends = append(ends, i)
		} else {
			length = sort.Search(length, func(n int) bool { return a.to[ends[n]] > j })
			ends[length] = i
		}
		if length > 0 {
			previous[i] = ends[length-1]
		}
	}
	if len(ends) == 0 {
		return
	}
	for i, keep := len(a.to)-1, ends[len(ends)-1]; i >= 0; i-- {
		if i == keep {
			keep = previous[i]
		} else if j := a.to[i]; j >= 0 {
			a.to[i], a.from[j] = -1, -1
		}
	}
}

func unpaired(n int) []int {
	partners := make([]int, n)
	for i := range partners {
		partners[i] = -1
	}
	return partners
}

func countUnpaired(partners []int) (count int) {
	for _, partner := range partners {
		if partner < 0 {
			count++
		}
	}
	return count
}

// extend links equal words from a pair on, in one direction.
func (a *alignment) extend(i, j, step int) {
	for ; i >= 0 && j >= 0 && i < len(a.to) && j < len(a.from) && a.to[i] < 0 && a.from[j] < 0 && a.before.hashes[i] == a.after.hashes[j]; i, j = i+step, j+step {
		a.to[i], a.from[j] = j, i
	}
}

// many stands in an index for a key that came up more than once.
const many = -1

func (a *alignment) linkPhrases(length int) {
	phrases := newPhraseTable(countUnpaired(a.to))
	for start, hash := range a.before.phrases(length, a.to) {
		p := phrases.find(hash)
		p.hash, p.old = hash, once(p.old, start)
	}
	for start, hash := range a.after.phrases(length, a.from) {
		if p := phrases.find(hash); p.old != unseen {
			p.now = once(p.now, start)
		}
	}
	for i, hash := range a.before.phrases(length, slices.Clone(a.to)) {
		if a.to[i] >= 0 {
			continue
		}
		p := phrases.find(hash)
		if j := int(p.now) - 1; p.old != many && j >= 0 && a.from[j] < 0 && a.from[j+length-1] < 0 {
			a.extend(i, j, 1)
			a.extend(i-1, j-1, -1)
		}
	}
}

// linkGaps diffs the words that are left between the same two neighbours in both texts. It reports
// whether no gap was too long for that.
func (a *alignment) linkGaps() (all bool) {
	newGaps, all := gaps(a.from), true
	for i, gap := range gaps(a.to) {
		if a.to[i] >= 0 || i != gap.first {
			continue
		}
		other := span{a.partner(gap.first-1) + 1, a.partner(gap.last+1) - 1}
		if other.first > other.last || a.from[other.first] >= 0 || newGaps[other.first] != other {
			continue
		}
		if gap.last-gap.first+other.last-other.first > maxGap {
			all = false
			continue
		}
		a.extend(gap.first, other.first, 1)
		for _, h := range diff.Hunks(a.before.hashes[gap.first:gap.last+1], a.after.hashes[other.first:other.last+1]) {
			a.extend(gap.first+h.OldEnd, other.first+h.NewEnd, 1)
		}
	}
	return all
}

func gaps(partners []int) []span {
	spans := make([]span, len(partners))
	for first := 0; first < len(partners); first++ {
		end := first
		for end < len(partners) && partners[end] < 0 {
			end++
		}
		for i := first; i < end; i++ {
			spans[i] = span{first, end - 1}
		}
		first = end
	}
	return spans
}

// partner is a.to, with the two ends of the texts linked as well.
func (a *alignment) partner(word int) int {
	switch {
	case word < 0:
		return -1
	case word >= len(a.to):
		return len(a.from)
	}
	return a.to[word]
}

// linked returns the nearest old word with a partner, from the given one on in one direction.
func (a *alignment) linked(word, step int) int {
	switch {
	case word < 0 || word >= len(a.to) || a.to[word] >= 0:
		return word
	case step < 0:
		return a.oldGaps[word].first - 1
	}
	return a.oldGaps[word].last + 1
}

// kept returns the new word at which the code of an old spot starts, if its first words are unchanged.
func (a *alignment) kept(at spot) (word int, ok bool) {
	if at == nowhere || at.word == len(a.to) {
		return len(a.from), at != nowhere
	}
	word = a.to[at.word]
	for n := 1; n < codeWords && at.word+n < a.before.end(at.line); n++ {
		if a.to[at.word+n] != word+n {
			return 0, false
		}
	}
	return word, word >= 0
}

// replacements returns the new lines that stand in the place of an old spot's line, as seen from the
// code before it and from the code after it. The two differ if one of those has moved.
func (a *alignment) replacements(at spot) [2]span {
	own := span{a.before.lines[at.line].word, a.before.end(at.line) - 1}
	var places [2]span
	for n, step := range []int{-1, 1} {
		from := at.word
		if step < 0 {
			from = min(from, own.last)
		}
		neighbour := a.linked(from, step)
		edge := a.partner(neighbour)
		place := span{0, -1}
		if next := edge - step; next >= 0 && next < len(a.from) && a.from[next] < 0 && (neighbour != at.word || step < 0 && at.word < own.last || step > 0 && at.word > own.first) {
			place = span{a.after.lineOf(a.newGaps[next].first), a.after.lineOf(a.newGaps[next].last)}
		}
		if shares := own.first <= neighbour && neighbour <= own.last; shares || at.word > own.last {
			row := a.after.lineOf(edge)
			if place.first > place.last {
				place = span{row, row}
			}
			place = span{min(place.first, row), max(place.last, row)}
			if !shares || neighbour == own.last { // the punctuation that follows may have lines of its own
				place.last = max(place.last, a.after.lineOf(edge+1)-1)
			}
		}
		places[n] = place
	}
	return places
}
