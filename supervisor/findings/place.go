package findings

// place tells a line from all others by what is around it.
type place struct {
	// twin counts the lines above that start as it does, in blocks that start alike. A scope cannot tell those apart.
	twin       uint64
	neighbours uint64
}

// head returns the line that opens the block around one. At the top level that is the line itself.
func (w *words) head(row int) int {
	if parent := w.lines[row].parent; parent >= 0 {
		return parent
	}
	return row
}

func (w *words) readPlaces() {
	seen := make(map[uint64]uint64, 2*len(w.lines))
	for row, l := range w.lines {
		count := func(key uint64) uint64 {
			earlier := seen[key]
			if l.word < w.end(row) {
				seen[key]++
			}
			return earlier
		}
		var block uint64 // a line at the top level has a scope of its own, which an edit of it spoils
		if l.parent >= 0 {
			block = mix(l.scope, w.places[l.parent].twin)
		}
		end := w.end(row)
		above := max(w.lines[w.lineOf(l.word-1)].word, l.word-trailingWords)
		below := min(w.end(w.lineOf(end)), end+trailingWords)
		around := mix(mix(block, w.hash(above, l.word)), w.hash(end, below))
		w.places = append(w.places, place{count(mix(l.scope, w.hash(l.word, l.word+scopeWords))), mix(around, count(around))})
	}
}

// placedMark returns a mark with the parts that give its place.
func (w *words) placedMark(at spot) Mark {
	if len(w.places) == 0 {
		w.readPlaces()
	}
	head := w.head(at.line)
	m, twin := w.mark(at), w.places[head].twin
	m.spell(moreLeading, mix(w.hash(at.word-leadingWords, at.word), twin))
	m.spell(offset, mix(mix(mix(w.lines[at.line].scope, twin), uint64(at.word-w.lines[head].word)), uint64(at.line-head)))
	m.spell(neighbours, w.places[at.line].neighbours)
	return m
}

// opensFile reports whether a mark was made before a file's first word, or for a finding with no place.
func (m Mark) opensFile() bool {
	first := newMark(0, 0, fnvBasis, 0)
	if m.IsShort() {
		return m.only(leading) == first.only(leading) || m.only(scope|leading) == newMark(0, 0, 0, 0).only(scope|leading)
	}
	first.spell(moreLeading, mix(fnvBasis, 0))
	return m.only(leading|moreLeading) == first.only(leading|moreLeading)
}

// pairPlaces is for marks whose text is lost, and whose code or blocks have changed. It takes a sign that the finding
// stands where it stood. To be in the same block, or to start with the same words, is none: so does one that was swapped in.
func (m *matcher) pairPlaces(old, now []Mark, lost func(i int) bool) {
	const lead = leading | moreLeading
	m.pairMarks(old, now, []parts{scope | lead, code | lead, scope | offset, neighbours, code | trailing}, lost)
	m.pairMarks(old, now, []parts{scope | leading, code | leading}, func(i int) bool { return lost(i) && old[i].IsShort() })
}
