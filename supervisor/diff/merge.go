package diff

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Conflict is a stretch of the base, in bytes, that both sides have changed in different ways.
type Conflict struct{ Start, End int }

// Merge makes in ours the changes that theirs has made to base. It goes by lines, and by words in lines
// that both have changed. Where they conflict, ours stays.
func Merge(base, ours, theirs []byte) (merged []byte, conflicts []Conflict) {
	if bytes.Equal(base, ours) {
		return theirs, nil
	}
	text, conflicts := merge(Lines(base), Lines(ours), Lines(theirs), func(base, ours, theirs string) (string, bool) {
		if base == "" {
			return bothInserted(ours, theirs), true
		}
		split := func(text string) []string { return spacedWord.FindAllString(text, -1) }
		text, conflicts := merge(split(base), split(ours), split(theirs), bothListed)
		return text, conflicts == nil
	})
	return []byte(text), conflicts
}

var (
	spacedWord  = regexp.MustCompile(`\s*(?:[\pL\pN_$]+|\S)|\s+`)
	wholeImport = regexp.MustCompile(`^(?:import|from) .*[^\s{(,]\s*$`)
)

// bothInserted keeps what each side has put in at one place, such as a helper or an import.
func bothInserted(ours, theirs string) string {
	have := slices.Collect(strings.Lines(ours))
	for line := range strings.Lines(theirs) {
		if !wholeImport.MatchString(line) || !slices.Contains(have, line) {
			ours += line
		}
	}
	return ours
}

// bothListed keeps the items that each side has added at one place in a list.
func bothListed(base, ours, theirs string) (string, bool) {
	leads := strings.HasPrefix(ours, ",") && strings.HasPrefix(theirs, ",")
	trails := strings.HasSuffix(ours, ",") && strings.HasSuffix(theirs, ",")
	return ours + theirs, base == "" && (leads || trails)
}

// sided is a hunk of ours (0) or of theirs (1).
type sided struct {
	Hunk
	side int
}

// merge asks both what to do where the two sides' hunks overlap and differ.
func merge(base, ours, theirs []string, both func(base, ours, theirs string) (string, bool)) (_ string, conflicts []Conflict) {
	sides, offsets := [2][]string{ours, theirs}, starts(base)
	var all []sided
	for side, items := range sides {
		for _, h := range Hunks(base, items) {
			all = append(all, sided{h, side})
		}
	}
	slices.SortStableFunc(all, func(a, b sided) int { return cmp.Or(a.Old-b.Old, a.OldEnd-b.OldEnd) })

	var b strings.Builder
	at := 0
	for len(all) > 0 {
		start, end, n := all[0].Old, all[0].OldEnd, 1
		for ; n < len(all) && (all[n].Old < end || all[n].OldEnd == start); n++ {
			end = max(end, all[n].OldEnd)
		}
		old := strings.Join(base[start:end], "")
		var texts [2]string
		for side, items := range sides {
			from := start
			for _, h := range all[:n] {
				if h.side == side {
					texts[side] += strings.Join(base[from:h.Old], "") + strings.Join(items[h.New:h.NewEnd], "")
					from = h.OldEnd
				}
			}
			texts[side] += strings.Join(base[from:end], "")
		}
		text := texts[0]
		if texts[0] == old {
			text = texts[1]
		} else if texts[1] != old && texts[1] != texts[0] {
			var merged bool
			text, merged = both(old, texts[0], texts[1])
			if !merged {
				text, conflicts = texts[0], append(conflicts, Conflict{offsets[start], offsets[end]})
			}
		}
		b.WriteString(strings.Join(base[at:start], "") + text)
		at, all = end, all[n:]
	}
	return b.String() + strings.Join(base[at:], ""), conflicts
}
