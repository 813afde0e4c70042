package rewrite

import (
	"slices"
	"sort"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

// The bounds of a search, in bytes of text to prove.
const (
	maxTexts = 16      // times the file's size,
	minWork  = 1 << 19 // or for a small file this much
	// worthOfFix is what a fix that waits may cost, once some text is proved.
	worthOfFix = 1 << 14
)

// Proved returns the file with those of the wanted findings fixed for which there is a rewrite that is proved, or the file
// itself if there are none. What it returns is proved as a whole. It reports whether a fix was passed over only because it
// overlaps another, so that it may succeed on the new text.
//
// Each fix is known apart, and the order of the declarations can be made again without one that fails. The fixes that a
// difference touches are held back. If there are several, they are tried again by halves, and halves from different
// places share a proof.
func Proved(file *syntax.File, wanted []findings.Finding, facts func(before, after *syntax.File) prove.Facts) (best *syntax.File, more bool) {
	best = file
	j := newJob(file, wanted, facts(file, file))
	s := &search{held: map[fixID]bool{}, proved: map[fixID]bool{}, places: map[fixID]*place{}}
	for work := max(maxTexts*len(file.Text), minWork); work > 0; {
		p := j.run(s.holds)
		if string(p.text) != best.Text {
			work -= len(file.Text) + 1<<10
			after, err := syntax.Parse(file.Path, p.text)
			var differences []prove.Difference
			if err == nil {
				differences = prove.Each(file, after, facts(file, after))
			}
			if err != nil || len(differences) > 0 {
				if !s.blame(p, differences) {
					break
				}
				continue
			}
			best = after
		}
		more = p.draft.crowded
		for _, each := range p.marks {
			s.proved[each.fix] = true
		}
		if s.stage != farOnly && s.waiting()*worthOfFix <= len(file.Text) {
			break
		}
		s.release()
	}
	return best, more
}

// fixID tells one fix from another, in any pass over the same text.
type fixID struct {
	rule   string
	offset int
}

// reachesFar reports whether a fix can cause a difference away from its own edits.
func (f fixID) reachesFar() bool { return f.rule == funcStyle || f.rule == useBeforeDefine }

// mark is a part of the old text that a fix answers for.
type mark struct {
	span
	fix fixID
}

// place holds the groups of fixes that one difference has touched, which are tried in turn.
type place struct{ groups [][]fixID }

type search struct {
	held, proved map[fixID]bool
	places       map[fixID]*place // where each fix last waited
	queue        []*place
	stage        stage
}

// stage says which fixes are being tried. After a first failure, the others wait until a text with only those that
// reach far is proved, so that they are not blamed for one of those.
type stage uint8

const (
	allAtOnce stage = iota
	farOnly
	theRest
)

func (s *search) holds(fix fixID) bool { return s.held[fix] || s.stage == farOnly && !fix.reachesFar() }

// blame holds back the fixes that the differences touch, or else those that passed them, or else all that are open. It reports
// whether there were any.
func (s *search) blame(p *pass, differences []prove.Difference) bool {
	isProved := func(m mark) bool { return s.proved[m.fix] }
	marks, ways := slices.DeleteFunc(p.marks, isProved), slices.DeleteFunc(p.ways, isProved)
	if s.stage == allAtOnce {
		s.stage = theRest
		if slices.ContainsFunc(marks, func(m mark) bool { return m.fix.reachesFar() }) {
			s.stage = farOnly
			return true
		}
	}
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
	if !blamed && len(differences) > 0 {
		blamed = s.hold(slices.DeleteFunc(ways, func(m mark) bool { return !m.Contains(differences[0].Before) }))
	}
	return blamed || s.hold(marks)
}

// hold holds back the suspects of one difference, unless one of them is held already. Several wait to be tried by halves.
func (s *search) hold(marks []mark) bool {
	if slices.ContainsFunc(marks, func(m mark) bool { return s.held[m.fix] }) {
		return false
	}
	var suspects []fixID
	for _, m := range marks {
		if !s.held[m.fix] {
			s.held[m.fix], suspects = true, append(suspects, m.fix)
		}
	}
	if half := len(suspects) / 2; half > 0 {
		// The places that they came from become one, or their groups would meet again.
		joint := &place{[][]fixID{suspects[:half], suspects[half:]}}
		for _, fix := range suspects {
			if old := s.places[fix]; old != nil {
				joint.groups, old.groups = append(joint.groups, old.groups...), nil
			}
		}
		for _, fix := range slices.Concat(joint.groups...) {
			s.places[fix] = joint
		}
		s.queue = append(s.queue, joint)
	}
	return len(suspects) > 0
}

// release lets the next group of each place be tried, with the next stage.
func (s *search) release() {
	s.queue = slices.DeleteFunc(s.queue, func(each *place) bool { return len(each.groups) == 0 })
	for _, each := range s.queue {
		for _, fix := range each.groups[0] {
			delete(s.held, fix)
		}
		each.groups = each.groups[1:]
	}
	s.stage = theRest
}

// waiting counts the fixes that are held and have another try to come.
func (s *search) waiting() (count int) {
	for _, each := range s.queue {
		for _, group := range each.groups {
			count += len(group)
		}
	}
	return count
}
