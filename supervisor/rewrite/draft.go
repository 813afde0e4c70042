package rewrite

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// edit replaces a span of the old text. Its lines end in "\n", whatever the file's do.
type edit struct {
	span
	text string
}

func replace(start, end int, text string) edit { return edit{span{Start: start, End: end}, text} }
func insert(at int, text string) edit          { return replace(at, at, text) }
func remove(start, end int) edit               { return replace(start, end, "") }

// shuffle replaces a span by parts of itself in another order. Edits inside a part go with it.
type shuffle struct {
	span
	parts []span
	gaps  []string // what follows each part
}

// draft collects the edits of one pass.
type draft struct {
	text, newline string
	edits         []edit
	shuffles      []shuffle
	starts        map[edit]bool // the first edit of each fix, as two linters may report the same thing
	crowded       bool          // a fix has been refused for an overlap
	// replaced marks the bytes that an edit has taken, and inserted the offsets at which one adds text.
	replaced, inserted []bool
}

func newDraft(text, newline string) *draft {
	return &draft{text: text, newline: newline, starts: map[edit]bool{}, replaced: make([]bool, len(text)+1), inserted: make([]bool, len(text)+1)}
}

// add takes all of one fix's edits, or none if one overlaps an earlier fix.
func (d *draft) add(edits []edit) bool {
	edits = merged(edits)
	if d.starts[edits[0]] {
		return false
	}
	if slices.ContainsFunc(edits, d.overlaps) {
		d.crowded = true
		return false
	}
	d.starts[edits[0]] = true
	for _, e := range edits {
		d.take(e.span)
		e.text = strings.ReplaceAll(strings.ReplaceAll(e.text, "\r\n", "\n"), "\n", d.newline)
		d.edits = append(d.edits, e)
	}
	return true
}

// merged returns one fix's edits in order. Two removals that share a blank line become one.
func merged(edits []edit) (all []edit) {
	for _, e := range slices.SortedStableFunc(slices.Values(edits), byPlace) {
		if last := len(all) - 1; last >= 0 && e.Start < all[last].End {
			all[last].End, all[last].text = max(all[last].End, e.End), all[last].text+e.text
		} else {
			all = append(all, e)
		}
	}
	return all
}

func byPlace(a, b edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }

func (d *draft) overlaps(e edit) bool {
	if e.Start == e.End {
		return e.Start > 0 && d.replaced[e.Start-1] && d.replaced[e.Start]
	}
	return slices.Contains(d.replaced[e.Start:e.End], true) || slices.Contains(d.inserted[e.Start+1:e.End], true)
}

func (d *draft) take(s span) {
	d.inserted[s.Start] = d.inserted[s.Start] || s.Start == s.End
	for i := s.Start; i < s.End; i++ {
		d.replaced[i] = true
	}
}

// reorder takes a shuffle, before any edit. What lies between its parts, and the byte after the last, is then closed to edits.
func (d *draft) reorder(s shuffle) {
	parts := slices.SortedFunc(slices.Values(s.parts), func(a, b span) int { return a.Start - b.Start })
	for i, part := range parts[1:] {
		d.take(span{Start: parts[i].End, End: part.Start})
	}
	s.span = span{Start: parts[0].Start, End: parts[len(parts)-1].End}
	d.replaced[s.End] = true
	d.shuffles = append(d.shuffles, s)
}

func (d *draft) render() []byte {
	slices.SortStableFunc(d.edits, byPlace)
	slices.SortFunc(d.shuffles, func(a, b shuffle) int { return a.Start - b.Start })
	return d.appendShuffled(make([]byte, 0, len(d.text)+len(d.text)/8), span{End: len(d.text)})
}

// appendShuffled writes the new text of a span, with what is inserted at either end of it.
func (d *draft) appendShuffled(out []byte, s span) []byte {
	for {
		next := sort.Search(len(d.shuffles), func(i int) bool { return d.shuffles[i].Start >= s.Start })
		// A shuffle's first part starts where the shuffle does.
		if next < len(d.shuffles) && d.shuffles[next].Start == s.Start && d.shuffles[next].End > s.End {
			next++
		}
		if next == len(d.shuffles) || d.shuffles[next].End > s.End {
			return d.appendEdited(out, s, s.End+1)
		}
		inner := d.shuffles[next]
		out = d.appendEdited(out, span{Start: s.Start, End: inner.Start}, inner.Start)
		for i, part := range inner.parts {
			out = append(d.appendShuffled(out, part), inner.gaps[i]...)
		}
		if inner.End == s.End {
			return out
		}
		// The last part has written what is inserted at its end. A line ending follows it.
		out, s.Start = append(out, d.text[inner.End]), inner.End+1
	}
}

// appendEdited writes a span with the edits that start in it, before limit.
func (d *draft) appendEdited(out []byte, s span, limit int) []byte {
	first := sort.Search(len(d.edits), func(i int) bool { return d.edits[i].Start >= s.Start })
	for _, e := range d.edits[first:] {
		if e.Start >= limit || e.End > s.End {
			break
		}
		out, s.Start = append(append(out, d.text[s.Start:e.Start]...), e.text...), e.End
	}
	return append(out, d.text[s.Start:s.End]...)
}
