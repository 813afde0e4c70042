package findings

// edit pairs findings by what became of their code, where both texts are at hand.
type edit struct {
	*matcher
	*alignment
	oldSpots, newSpots []spot
}

var noLines = span{0, -1}

func (e *edit) newWord(j int) (int, bool) { return e.newSpots[j].word, e.newSpots[j] != nowhere }

// staysIn reports whether a new word is in what has become of the function around an old spot.
func (e *edit) staysIn(at spot, word int) bool {
	block, _ := e.block(e.oldOwners[at.line])
	row := e.after.lineOf(word)
	return block.first <= row && row <= block.last
}

// pairKept pairs the findings whose code is unchanged, however it was moved or laid out.
func (e *edit) pairKept() {
	pairEqual(e.matcher, func(i int) (int, bool) {
		at := e.oldSpots[i]
		word, kept := e.kept(at)
		return word, kept && (at.word == len(e.to) || e.inPhrase[at.word] || e.staysIn(at, word))
	}, e.newWord)
}

// pairInPlace pairs the findings whose code was edited where it stood.
func (e *edit) pairInPlace() {
	pairEqual(e.matcher, func(i int) (int, bool) {
		at := e.oldSpots[i]
		word := e.partner(at.word)
		return word, word >= 0 && e.staysIn(at, word)
	}, e.newWord)
	// A finding at punctuation, such as `{}`, belongs as much to the word before it.
	pairEqual(e.matcher, func(i int) (int, bool) {
		at := e.oldSpots[i]
		word := e.partner(at.word - 1)
		return word + 1, word >= 0 && at.word > e.before.lines[at.line].word && e.staysIn(at, word)
	}, e.newWord)

	for side := range 2 {
		e.pairWithin(func(i int) span {
			at := e.oldSpots[i]
			if at == nowhere {
				return noLines
			}
			// What replaces a function's last line may run on into a new function after it.
			place := e.replacements(at)[side]
			block, _ := e.block(e.oldOwners[at.line])
			return span{max(place.first, block.first), min(place.last, block.last)}
		}, func(j int) []int { return []int{e.newSpots[j].line} })
	}
}

// pairByOffset pairs the findings that stand as far down the same function, for where that was
// both moved and reworded.
func (e *edit) pairByOffset() {
	pairEqual(e.matcher, func(i int) (int, bool) {
		at := e.oldSpots[i]
		if at == nowhere || e.oldOwners[at.line] < 0 || e.namesakes[e.oldOwners[at.line]] < 0 {
			return 0, false
		}
		owner, namesake := e.oldOwners[at.line], e.namesakes[e.oldOwners[at.line]]
		row := namesake + at.line - owner
		return row, row <= e.after.lines[namesake].last && e.newOwners[row] == namesake
	}, func(j int) (int, bool) { return e.newSpots[j].line, true })
}

// pairReplaced is pairInPlace for where blocks mislead, as in a wrapped signature or among overloads.
// It needs an alignment that is in order, and passes over the findings in any function that is new.
func (e *edit) pairReplaced() {
	if e.done() {
		return
	}
	isNew := make([]bool, len(e.after.lines))
	for row, l := range e.after.lines {
		isNew[row] = e.newOwners[row] == row && e.from[e.after.name(row)] < 0 || l.parent >= 0 && isNew[l.parent]
	}
	for side := range 2 {
		e.pairWithin(e.replacement(side), func(j int) []int {
			if at := e.newSpots[j]; at != nowhere && !isNew[at.line] {
				return []int{at.line}
			}
			return nil
		})
	}
}

func (e *edit) replacement(side int) func(i int) span {
	return func(i int) span {
		if at := e.oldSpots[i]; at != nowhere {
			return e.replacements(at)[side]
		}
		return noLines
	}
}

// pairMovedLines pairs the findings on lines that have moved, and are too short to hold a phrase.
// A line of a word or two, such as `debugger`, is the same by chance unless it stays in its function.
func (e *edit) pairMovedLines() {
	if e.done() {
		return
	}
	type key struct {
		words         uint64
		offset, owner int
	}
	keyOf := func(w *words, at spot, ownerOf func(row int) int) (key, bool) {
		if at == nowhere || w.end(at.line) == w.lines[at.line].word || w.end(at.line)-w.lines[at.line].word > trailingWords {
			return key{}, false
		}
		l, end := w.lines[at.line], w.end(at.line)
		k := key{w.hash(l.word, end), at.word - l.word, -1}
		if end-l.word < codeWords && l.parent >= 0 {
			k.owner = ownerOf(l.parent)
		}
		return k, true
	}
	pairEqual(e.matcher, func(i int) (key, bool) {
		return keyOf(e.before, e.oldSpots[i], func(row int) int {
			block, _ := e.block(e.oldOwners[row])
			return block.first
		})
	}, func(j int) (key, bool) {
		return keyOf(e.after, e.newSpots[j], func(row int) int { return max(e.newOwners[row], 0) })
	})
}

// pairComments pairs the findings in comments that say the same above the same name. Doc comments are much alike, and by
// their indentation belong to the block before them, so the other steps lose them when declarations change places.
func (e *edit) pairComments() {
	if e.done() {
		return
	}
	keyIn := func(w *words, spots []spot) func(int) ([2]uint64, bool) {
		subjects := w.subjects()
		return func(i int) ([2]uint64, bool) {
			at := spots[i]
			if at == nowhere || subjects[at.line] < 0 {
				return [2]uint64{}, false
			}
			return [2]uint64{w.hash(w.lines[at.line].word, w.end(at.line)), w.hashes[w.name(subjects[at.line])]}, true
		}
	}
	pairEqual(e.matcher, keyIn(e.before, e.oldSpots), keyIn(e.after, e.newSpots))
}

// Bounds that keep the search for extracted code linear.
const maxUses, maxDepth = 8, 32

// pairExtracted pairs a finding in a new function or constant with an old one that stood where that is now used.
func (e *edit) pairExtracted() {
	if e.done() {
		return
	}
	known := make(map[uint64]bool, len(e.before.hashes)/4)
	for _, word := range e.before.hashes {
		known[word] = true
	}
	uses := map[uint64][]int{} // the lines that hold each new word
	for word, hash := range e.after.hashes {
		if !known[hash] && len(uses[hash]) < maxUses {
			uses[hash] = append(uses[hash], e.after.lineOf(word))
		}
	}
	usedAt := func(j int) (lines []int) {
		for row, depth := e.newSpots[j].line, 0; row >= 0 && depth < maxDepth; row, depth = e.after.lines[row].parent, depth+1 {
			if e.after.lines[row].word == e.after.end(row) {
				continue
			}
			// A name that is used outside the block around its line is only spelled the same.
			reach := span{0, len(e.after.lines)}
			if parent := e.after.lines[row].parent; parent >= 0 {
				reach = span{parent, e.after.lines[parent].last}
			}
			for _, use := range uses[e.after.hashes[e.after.name(row)]] {
				if (use < row || use > e.after.lines[row].last) && reach.first <= use && use <= reach.last && !controlWords[e.after.hashes[e.after.name(row)]] {
					lines = append(lines, use)
				}
			}
		}
		return lines
	}
	for side := range 2 {
		e.pairWithin(e.replacement(side), usedAt)
	}
	e.pairWithin(func(i int) span {
		if at := e.oldSpots[i]; at != nowhere {
			if block, named := e.block(e.oldOwners[at.line]); named {
				return block
			}
		}
		return noLines
	}, usedAt)
}
