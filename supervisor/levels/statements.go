package levels

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"lintburn/supervisor/syntax"
)

// splitStatements pairs the statements in each run of changed ones by the names and values that they share, and makes a
// change of each old one. So a ternary that became two ifs comes apart from the logging above it that went.
func splitStatements(before, after *syntax.File) *syntax.Edit {
	edit := syntax.SplitFinely(before, after)
	runs := changedRuns(edit)
	edit.Changes = nil
	add := func(old, now syntax.Span) {
		edit.Changes = append(edit.Changes, syntax.Change{Parts: []syntax.Part{partOf(edit, old, now)}})
	}
	for _, run := range runs {
		old, now := tile(edit.Before, run.Old, run.OldNodes), tile(edit.After, run.New, run.NewNodes)
		if len(old)*len(now) > maxPairs {
			continue
		}
		next, at := 0, run.New.Start // the old statement that is open, and where its new text starts
		for j, i := range origins(edit, old, now) {
			for ; next < i; next++ {
				add(old[next], syntax.Span{Start: at, End: now[j].Start})
				at = now[j].Start
			}
			if i < 0 && at == now[j].Start { // It is new, and stands before all that became of the open one.
				add(syntax.Span{Start: old[next].Start, End: old[next].Start}, now[j])
				at = now[j].End
			}
		}
		for ; next < len(old); next++ {
			add(old[next], syntax.Span{Start: at, End: run.New.End})
			at = run.New.End
		}
	}
	return edit
}

// maxPairs passes over a long run, which the formatter has as a rule made, and which other splits take.
const maxPairs = 2500

// changedRuns joins the parts of an edit that touch.
func changedRuns(edit *syntax.Edit) (runs []syntax.Part) {
	var parts []syntax.Part
	for _, change := range edit.Changes {
		parts = append(parts, change.Parts...)
	}
	slices.SortFunc(parts, func(a, b syntax.Part) int { return cmp.Or(a.Old.Start-b.Old.Start, a.New.Start-b.New.Start) })
	for _, p := range parts {
		if n := len(runs); n > 0 && runs[n-1].Old.End == p.Old.Start && runs[n-1].New.End == p.New.Start {
			last := &runs[n-1]
			last.Old.End, last.New.End = p.Old.End, p.New.End
			last.OldNodes, last.NewNodes = slices.Concat(last.OldNodes, p.OldNodes), slices.Concat(last.NewNodes, p.NewNodes)
		} else {
			runs = append(runs, p)
		}
	}
	return runs
}

// tile divides a stretch among its nodes, at the ends of lines where it can. It returns at least one span.
func tile(text string, whole syntax.Span, nodes []*syntax.Node) (spans []syntax.Span) {
	for i := 1; i < len(nodes); i++ {
		end := nodes[i-1].End
		end += strings.IndexByte(text[end:max(end, nodes[i].Start)], '\n') + 1
		spans, whole.Start = append(spans, syntax.Span{Start: whole.Start, End: end}), end
	}
	return append(spans, whole)
}

// origins returns, for each new statement, the old one with which it shares most, or -1. They do not go back.
func origins(edit *syntax.Edit, old, now []syntax.Span) []int {
	names := func(text string, span syntax.Span) map[string]bool {
		list, _ := words(text, span)
		set := map[string]bool{}
		for _, w := range list {
			if len(w) > 2 || unicode.IsLetter(rune(w[0])) || unicode.IsDigit(rune(w[0])) {
				set[w] = true
			}
		}
		return set
	}
	oldNames, holders := make([]map[string]bool, len(old)), map[string]int{}
	for i, span := range old {
		oldNames[i] = names(edit.Before, span)
		for name := range oldNames[i] {
			holders[name]++
		}
	}
	list, floor := make([]int, len(now)), 0
	for j, span := range now {
		own, best := names(edit.After, span), 0
		list[j] = -1
		for i := floor; i < len(old); i++ {
			shared := 0
			for name := range own {
				if oldNames[i][name] {
					shared += 1000 / holders[name] // A name that many have says little.
				}
			}
			if shared > best {
				best, list[j] = shared, i
			}
		}
		floor = max(floor, list[j])
	}
	return list
}
