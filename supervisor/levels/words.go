package levels

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/syntax"
)

// word matches a name, a number, a string on one line, a comment or an operator. A wrong cut only costs a failed proof.
var word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`//.*\n?|/\*(?s:.*?)\*/|[\pL\pN_$#]+|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[=!<>]=+|=>|&&|\|\||\?\?|\?\.|\+\+|--|\S`)
})

// words returns those in a stretch of a text, and where each ends. The stretch's start comes first among the ends.
func words(text string, span syntax.Span) (list []string, ends []int) {
	ends = []int{span.Start}
	for _, at := range word().FindAllStringIndex(text[span.Start:span.End], -1) {
		list, ends = append(list, text[span.Start+at[0]:span.Start+at[1]]), append(ends, span.Start+at[1])
	}
	return list, ends
}

// replacement is a run of words that became others. Its spans start with the space before the first.
type replacement struct {
	syntax.Part
	old, now []string
}

// partOf makes a part of two spans of an edit between scripts.
func partOf(edit *syntax.Edit, old, now syntax.Span) syntax.Part {
	lines := func(file *syntax.File, span syntax.Span) syntax.Lines {
		start := span.End - len(strings.TrimLeft(file.Text[span.Start:span.End], " \t\r\n"))
		return syntax.Lines{First: file.Line(start), Last: file.Line(max(start, span.End-1))}
	}
	return syntax.Part{Old: old, New: now, OldLines: lines(edit.Old, old), NewLines: lines(edit.New, now)}
}

// replacements returns those of each part of an edit.
func replacements(edit *syntax.Edit) (byPart [][]replacement) {
	for _, change := range edit.Changes {
		for _, part := range change.Parts {
			old, oldEnds := words(edit.Before, part.Old)
			now, newEnds := words(edit.After, part.New)
			var list []replacement
			for _, h := range bracesApart(diff.Hunks(old, now), old, now) {
				p := partOf(edit, syntax.Span{Start: oldEnds[h.Old], End: oldEnds[h.OldEnd]}, syntax.Span{Start: newEnds[h.New], End: newEnds[h.NewEnd]})
				list = append(list, replacement{p, old[h.Old:h.OldEnd], now[h.New:h.NewEnd]})
			}
			byPart = append(byPart, list)
		}
	}
	return byPart
}

// bracesApart cuts a brace that only one side has from the edge of each hunk, since it belongs to what is around those words.
func bracesApart(hunks []diff.Hunk, old, now []string) (cut []diff.Hunk) {
	count := func(words []string, i int, brace string) int {
		if len(words) > 0 && words[i] == brace {
			return 1
		}
		return 0
	}
	for _, h := range hunks {
		a, b := old[h.Old:h.OldEnd], now[h.New:h.NewEnd]
		inner := diff.Hunk{Old: h.Old + count(a, 0, "{"), OldEnd: h.OldEnd - count(a, len(a)-1, "}"), New: h.New + count(b, 0, "{"), NewEnd: h.NewEnd - count(b, len(b)-1, "}")}
		for _, each := range []diff.Hunk{{Old: h.Old, OldEnd: inner.Old, New: h.New, NewEnd: inner.New}, inner, {Old: inner.OldEnd, OldEnd: h.OldEnd, New: inner.NewEnd, NewEnd: h.NewEnd}} {
			if each.Old < each.OldEnd || each.New < each.NewEnd {
				cut = append(cut, each)
			}
		}
	}
	return cut
}

// splitWords makes a change of each run of words, such as the braces around a statement that has also changed in a way
// that is not proved. Runs that open and close a bracket are one change.
func splitWords(before, after *syntax.File) *syntax.Edit {
	edit := syntax.SplitFiles(before, after)
	var all []syntax.Change
	for _, list := range replacements(edit) {
		open := map[string][]int{} // by bracket and sign, the changes that wait for its other half
		owner := make([]int, len(list))
		for i, r := range list {
			owner[i] = i
			for _, half := range r.brackets() {
				if waiting := open[half.opposite]; len(waiting) > 0 {
					from, to := owner[i], owner[waiting[len(waiting)-1]]
					for k := min(from, to); k <= i; k++ {
						if owner[k] == max(from, to) {
							owner[k] = min(from, to)
						}
					}
					open[half.opposite] = waiting[:len(waiting)-1]
				} else {
					open[half.own] = append(open[half.own], i)
				}
			}
		}
		index := map[int]int{}
		for i, r := range list {
			if owner[i] == i {
				index[i], all = len(all), append(all, syntax.Change{})
			}
			all[index[owner[i]]].Parts = append(all[index[owner[i]]].Parts, r.Part)
		}
	}
	slices.SortStableFunc(all, func(a, b syntax.Change) int { return cmp.Compare(a.Parts[0].Old.Start, b.Parts[0].Old.Start) })
	edit.Changes = all
	return edit
}

// half is a bracket that a replacement adds or removes without its other half.
type half struct{ own, opposite string }

func (r replacement) brackets() (halves []half) {
	for _, pair := range []string{"()", "[]", "{}"} {
		depth := func(list []string) (n int) {
			for _, w := range list {
				switch w {
				case pair[:1]:
					n++
				case pair[1:]:
					n--
				}
			}
			return n
		}
		surplus, h := depth(r.now)-depth(r.old), half{"+" + pair, "-" + pair}
		if surplus < 0 {
			surplus, h = -surplus, half{h.opposite, h.own}
		}
		halves = append(halves, slices.Repeat([]half{h}, surplus)...)
	}
	return halves
}

// splitRenames makes a change of each variable that got another name. It renames every use, even one that a change which
// is not proved has rewritten or removed.
func splitRenames(before, after *syntax.File) *syntax.Edit {
	edit := syntax.SplitFiles(before, after)
	var all []syntax.Change
	renamed := map[*syntax.Binding]bool{}
	for _, r := range slices.Concat(replacements(edit)...) {
		if len(r.old) != 1 || len(r.now) != 1 {
			continue
		}
		name := syntax.Span{Start: r.New.End - len(r.now[0]), End: r.New.End}
		old := before.NodeAt(syntax.Span{Start: r.Old.End - len(r.old[0]), End: r.Old.End})
		if !old.Has(syntax.Declares) || !after.NodeAt(name).Has(syntax.Declares) || old.Binding == nil || renamed[old.Binding] {
			continue
		}
		// If most uses go to another variable, the new name would only have to be changed back.
		if now := after.NodeAt(name).Binding; now == nil || 2*len(now.Refs) < len(old.Binding.Refs)-1 {
			continue
		}
		renamed[old.Binding] = true
		var change syntax.Change
		for _, n := range slices.Concat(old.Binding.Decls, old.Binding.Refs) {
			if !slices.ContainsFunc(change.Parts, func(p syntax.Part) bool { return p.Old == n.Span }) {
				change.Parts = append(change.Parts, syntax.Part{Old: n.Span, New: name, OldLines: r.OldLines, NewLines: r.NewLines})
			}
		}
		all = append(all, change)
	}
	edit.Changes = all
	return edit
}
