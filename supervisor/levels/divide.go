package levels

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// Division plans the smaller pieces of one, in order. What none of them takes makes a last one.
type Division struct {
	parts    func(Piece) []part
	numbered bool
}

// part says what a smaller piece takes of what is left of an edit: all, some changes, or nothing.
type part func(e Edit) (all bool, some func(syntax.Change) bool)

// Divide divides pieces further. Each new one passes the linter and the checks on top of those before it, and a proved one
// is proved from there. Changes that only pass together stay together. It follows Split.
func (v *Verifier) Divide(ctx context.Context, pieces []Piece, d Division) (all []Piece, err error) {
	v.state = maps.Clone(v.first)
	for _, whole := range pieces {
		v.last = maps.Clone(v.state)
		for _, e := range whole.Edits {
			v.last[e.Path] = e.New.Text
		}
		smaller, err := v.divide(ctx, whole, d.parts(whole))
		if err != nil {
			return nil, err
		}
		for i := range smaller {
			if d.numbered && len(smaller) > 1 {
				smaller[i].Part, smaller[i].Parts = i+1, len(smaller)
			}
		}
		v.state, all = v.last, append(all, smaller...)
	}
	return all, nil
}

func (v *Verifier) divide(ctx context.Context, whole Piece, parts []part) (pieces []Piece, err error) {
	left := slices.Clone(whole.Edits)
	for _, takes := range parts {
		var moves []*move
		var edits []*Edit
		for i, e := range left {
			if all, some := takes(e); all || some != nil {
				edits = append(edits, &left[i])
				moves = append(moves, &move{path: e.Path, from: e.Old, to: e.New, whole: all, wants: some, proved: whole.Level == record.Proved,
					inSteps: true, untyped: e.untyped, wasFormatted: e.oldFormatted, format: e.newFormatted})
			}
		}
		if err := v.settle(ctx, moves); err != nil {
			return nil, err
		}
		p := Piece{Level: whole.Level}
		for i, m := range moves {
			if e := edits[i]; !m.atStart() {
				p.Edits = append(p.Edits, Edit{e.Split, e.Old, m.now, e.oldFormatted, m.isFormatted})
				e.Old, e.oldFormatted = m.now, m.isFormatted
			}
		}
		left = slices.DeleteFunc(left, func(e Edit) bool { return bytes.Equal(e.Old.Text, e.New.Text) })
		if p.Edits != nil {
			pieces = append(pieces, p)
		}
	}
	if len(left) > 0 {
		pieces = append(pieces, Piece{Level: whole.Level, Edits: left})
	}
	return pieces, nil
}

// ByGroup keeps the files of each name together. Those with none go last.
func ByGroup(name func(path string) string) Division {
	return Division{parts: func(p Piece) (parts []part) {
		names, distinct := map[string]string{}, map[string]bool{}
		for _, e := range p.Edits {
			names[e.Path] = name(e.Path)
			distinct[names[e.Path]] = true
		}
		if len(distinct) == 1 {
			return nil
		}
		for _, group := range slices.SortedFunc(maps.Keys(distinct), func(a, b string) int {
			return cmp.Or(min(len(b), 1)-min(len(a), 1), strings.Compare(a, b))
		}) {
			parts = append(parts, func(e Edit) (bool, func(syntax.Change) bool) { return names[e.Path] == group, nil })
		}
		return parts
	}}
}

// ByRule keeps the changes for each rule together, after the formatter's. Those for several rules at once go last.
func ByRule() Division {
	return Division{parts: func(p Piece) []part {
		counts, rulesOf := map[string]int{}, map[string]map[string]int{}
		for _, e := range p.Edits {
			rulesOf[e.Path] = findings.ByRule(findings.Compare(e.Old, e.New).Fixed)
			for rule, n := range rulesOf[e.Path] {
				counts[rule] += n
			}
		}
		parts := []part{func(e Edit) (bool, func(syntax.Change) bool) {
			if len(rulesOf[e.Path]) == 0 || e.oldFormatted || !e.newFormatted || p.Level != record.Proved {
				return len(rulesOf[e.Path]) == 0, nil
			}
			return false, func(syntax.Change) bool { return false }
		}}
		for _, rule := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
			parts = append(parts, func(e Edit) (bool, func(syntax.Change) bool) {
				if rulesOf[e.Path][rule] == 0 {
					return false, nil
				}
				fixed := findings.Compare(e.Old, e.New).Fixed
				if left := findings.ByRule(fixed); left[rule] == 0 || len(left) == 1 {
					return left[rule] > 0, nil
				}
				return false, func(change syntax.Change) bool { return slices.Equal(fixedAt(fixed, change), []string{rule}) }
			})
		}
		return parts
	}}
}

// BySize keeps each piece that needs reading within a number of added and removed lines, unless one change is larger.
// A file is only parted if it is over the limit by itself.
func BySize(limit int) Division {
	return Division{numbered: true, parts: func(p Piece) (parts []part) {
		if p.Level == record.Proved {
			return nil
		}
		upTo, size := map[string]int{}, 0 // by file, the last line of the new text that the open part takes
		end := func() {
			taken := upTo
			parts = append(parts, func(e Edit) (bool, func(syntax.Change) bool) {
				if line, takes := taken[e.Path]; takes && line != wholeFile {
					return false, func(change syntax.Change) bool { return change.Parts[len(change.Parts)-1].NewLines.Last <= line }
				}
				return taken[e.Path] == wholeFile, nil
			})
			upTo, size = map[string]int{}, 0
		}
		for _, e := range p.Edits {
			lines := ChangedLines(e.Old.Text, e.New.Text)
			if size > 0 && size+lines > limit {
				end()
			}
			if lines > limit {
				lines = 0
				for _, c := range sizedChanges(e) {
					if lines > 0 && lines+c.size > limit {
						end()
						lines = 0
					}
					upTo[e.Path], lines = c.lastLine, lines+c.size
				}
			}
			upTo[e.Path], size = wholeFile, size+lines
		}
		return parts // the open one is what is left
	}}
}

const wholeFile = -1

type sizedChange struct{ lastLine, size int }

// sizedChanges returns those of an edit in the order in which they end.
func sizedChanges(e Edit) (list []sizedChange) {
	edit := syntax.Split(e.Path, e.Old.Text, e.New.Text)
	for _, change := range edit.Changes {
		c := sizedChange{lastLine: change.Parts[len(change.Parts)-1].NewLines.Last}
		for _, p := range change.Parts {
			c.size += ChangedLines([]byte(edit.Before[p.Old.Start:p.Old.End]), []byte(edit.After[p.New.Start:p.New.End]))
		}
		list = append(list, c)
	}
	slices.SortFunc(list, func(a, b sizedChange) int { return a.lastLine - b.lastLine })
	return list
}
