package levels

import (
	"slices"
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
)

// Piece is what one commit holds.
type Piece struct {
	Level record.Evidence
	Edits []Edit // by path
	// Part counts from 1 among the pieces that the size limit has made of one. Both are 0 for any other.
	Part, Parts int
}

// Edit is a piece's change of one file.
type Edit struct {
	*Split
	Old, New findings.Version

	oldFormatted, newFormatted bool // as far as is known
}

// Pieces returns one for each level that the files have, strongest first.
func Pieces(splits []*Split) (pieces []Piece) {
	splits = slices.SortedFunc(slices.Values(splits), func(a, b *Split) int { return strings.Compare(a.Path, b.Path) })
	for i, level := range record.EvidenceLevels {
		p := Piece{Level: level}
		for _, s := range splits {
			if s.Has(level) {
				p.Edits = append(p.Edits, Edit{s, s.Before(level), s.Versions[level], s.formatted[i], s.formatted[i+1]})
			}
		}
		if p.Edits != nil {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// ToRead returns those of the file's unproved changes that an edit makes, at their places in its new text.
func (e Edit) ToRead(level record.Evidence) (list []record.Change) {
	back, changed := diff.MapLines(e.Last.Text, e.New.Text), hunks(e.Old.Text, e.New.Text)
	for _, c := range e.Unproved {
		var places []record.Lines
		for _, place := range c.Places {
			place = follow(back, place)
			if slices.ContainsFunc(changed, func(h diff.Hunk) bool { return touches(place, newLines(h)) }) {
				places = append(places, place)
			}
		}
		c.Places = places
		if places != nil && c.Evidence == level {
			list = append(list, c)
		}
	}
	return list
}
