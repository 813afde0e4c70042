package rewrite

import (
	"slices"
	"sort"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

// A search proves at most this many texts of a file's size, or for a small file this many bytes.
const (
	maxTexts = 24
	minWork  = 1 << 19
)

// Proved is Apply without the fixes that are not proved. It returns a text that is proved as a whole, or the old one.
//
// The gate would drop a function's move for one bad fix inside it. Here each fix is known apart, and the order of the
// declarations can be made again without one that fails. The fixes that a difference touches are held back. If there are
// several, they are tried again by halves, and halves from different places share a proof.
func Proved(file *syntax.File, wanted []findings.Finding, facts func(before, after *syntax.File) prove.Facts) []byte {
	s := &search{held: map[fixID]bool{}, proved: map[fixID]bool{}}
	sites, style, known := sitesOf(file, wanted), styleOf(file), facts(file, file)
	best := []byte(file.Text)
	for work := max(maxTexts*len(file.Text), minWork); work > 0; work -= len(file.Text) + 1<<10 {
		p := &pass{File: file, style: style, sites: sites, facts: known, held: s.held}
		text := p.run()
		if string(text) != string(best) {
			after, err := syntax.Parse(file.Path, text)
			var differences []prove.Difference
			if err == nil {
				differences = prove.Each(file, after, facts(file, after))
			}
			if err != nil || len(differences) > 0 {
				if !s.blame(p.marks, differences) {
					break
				}
				continue
			}
		}
		best = text
		for _, each := range p.marks {
			s.proved[each.fix] = true
		}
		if !s.release() {
			break
		}
	}
	return best
}

// fixID tells one fix from another, in any pass over the same text.
type fixID struct {
	rule   string
	offset int
}

// mark is a part of the old text that a fix answers for.
type mark struct {
	span
	fix fixID
}

type search struct {
	held, proved map[fixID]bool
	places       [][][]fixID // the groups that wait for another try, by the difference that held them
}

// blame holds back the fixes that the differences touch, or all that are open if they touch none. It reports whether there were any.
func (s *search) blame(marks []mark, differences []prove.Difference) bool {
	marks = slices.DeleteFunc(marks, func(m mark) bool { return s.proved[m.fix] })
	slices.SortFunc(marks, func(a, b mark) int { return a.Start - b.Start })
	// The narrowest goes first, since a wide one may only follow from it.
	slices.SortStableFunc(differences, func(a, b prove.Difference) int {
		return a.Before.End - a.Before.Start - (b.Before.End - b.Before.Start)
	})
	blamed := false
	for _, d := range differences {
		first := sort.Search(len(marks), func(i int) bool { return marks[i].Start >= d.Before.Start })
		end := sort.Search(len(marks), func(i int) bool { return marks[i].Start > d.Before.End })
		for first > 0 && marks[first-1].End > d.Before.Start {
			first--
		}
		blamed = s.hold(marks[first:end]) || blamed
	}
	return blamed || s.hold(marks)
}

func (s *search) hold(marks []mark) bool {
	if slices.ContainsFunc(marks, func(m mark) bool { return s.held[m.fix] }) {
		return false // It has a suspect already.
	}
	var suspects []fixID
	for _, m := range marks {
		if !s.held[m.fix] {
			s.held[m.fix], suspects = true, append(suspects, m.fix)
		}
	}
	if half := len(suspects) / 2; half > 0 {
		s.places = append(s.places, [][]fixID{suspects[:half], suspects[half:]})
	}
	return len(suspects) > 0
}

// release lets the next group of each place be tried, and reports whether there was one.
func (s *search) release() bool {
	waited := len(s.places) > 0
	for i, groups := range s.places {
		for _, fix := range groups[0] {
			delete(s.held, fix)
		}
		s.places[i] = groups[1:]
	}
	s.places = slices.DeleteFunc(s.places, func(groups [][]fixID) bool { return len(groups) == 0 })
	return waited
}
