package probe

import (
	"slices"
	"sort"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/syntax"
)

// statement is a simple statement, or the head of a compound one, in a language whose coverage goes no finer.
type statement struct {
	syntax.Span
	code
	site site
	kind statementKind
	// opaque says that it can be reached while a part of it does not run, as in `a or b`, or that it has no site.
	opaque bool
}

// code is all of a statement that tells it from another.
type code struct {
	depth  int // in blocks
	tokens string
}

type statementKind uint8

const (
	simple     statementKind = iota
	importing                // an import
	jump                     // return, break and the like
	branching                // if, for, with: its head runs, and perhaps its block
	defining                 // a function's head: what counts is a call
	continuing               // else, case, except: a later clause, whose block shows that it was taken
)

// outline compares the statements of two versions.
type outline struct {
	now      []statement // nil if the text does not parse
	versions versions[[]statement]
}

func newOutline(text []byte, read func([]byte) []statement) *outline {
	o := &outline{versions: versions[[]statement]{read: read}}
	o.now = o.versions.of(text)
	return o
}

// within returns the indices of the statements that a span touches. For an empty one, they are those of the gap.
func within(all []statement, span syntax.Span) (from, to int) {
	from = sort.Search(len(all), func(i int) bool { return all[i].End > span.Start })
	return from, max(from, sort.Search(len(all), func(i int) bool { return all[i].Start >= span.End }))
}

func touched(all []statement, span syntax.Span) []statement {
	from, to := within(all, span)
	return all[from:to]
}

func codes(list []statement) []code {
	all := make([]code, len(list))
	for i, s := range list {
		all[i] = s.code
	}
	return all
}

func (o *outline) hasOnlyImports(c Change, p Place) bool {
	all := slices.Concat(touched(o.versions.of(c.Before), p.Old), touched(o.versions.of(c.After), p.New))
	return len(all) > 0 && !slices.ContainsFunc(all, func(s statement) bool { return s.kind != importing })
}

func (o *outline) sitesOf(c Change, p Place, imports bool) (found placeSites) {
	before, after := o.versions.of(c.Before), o.versions.of(c.After)
	if before == nil || after == nil || o.now == nil {
		return placeSites{hidden: true}
	}
	concerned := func(list []statement) []statement {
		return slices.DeleteFunc(slices.Clone(list), func(s statement) bool { return s.kind == importing && !imports })
	}
	old := touched(before, p.Old)
	if slices.Equal(codes(concerned(old)), codes(concerned(touched(after, p.New)))) {
		return found
	}
	from, to := within(o.now, p.Now)
	for _, h := range diff.Hunks(codes(old), codes(o.now[from:to])) {
		for i := from + h.New; i < from+h.NewEnd; i++ {
			if imports || o.now[i].kind != importing {
				o.changed(i, old[h.Old:h.OldEnd], &found)
			}
		}
		if gone := concerned(old[h.Old:h.OldEnd]); len(gone) > 0 && len(concerned(o.now[from+h.New:from+h.NewEnd])) == 0 {
			o.removed(gone[0], from+h.NewEnd, &found)
		}
	}
	return found
}

// changed needs a statement that stands in the place of some old ones, and its block if it is a new branch.
func (o *outline) changed(i int, old []statement, found *placeSites) {
	s := o.now[i]
	isNew := !slices.ContainsFunc(old, func(was statement) bool { return was.kind == s.kind && was.depth == s.depth })
	found.hidden = found.hidden || s.opaque
	if s.kind != defining && s.kind != continuing {
		found.reach(s)
	}
	if s.kind == defining || s.kind == continuing || s.kind == branching && isNew {
		if i+1 < len(o.now) && o.now[i+1].depth > s.depth {
			found.reach(o.now[i+1])
		} else {
			found.hidden = true
		}
	}
}

// removed needs a neighbour that runs just when the gap before o.now[next] is reached.
func (o *outline) removed(gone statement, next int, found *placeSites) {
	switch {
	case gone.kind == continuing:
		found.hidden = true
	case next < len(o.now) && o.now[next].depth == gone.depth:
		found.reach(o.now[next])
	case next > 0 && o.now[next-1].depth == gone.depth && o.now[next-1].kind <= importing:
		found.reach(o.now[next-1])
	default:
		found.hidden = true
	}
}

func (found *placeSites) reach(s statement) {
	if s.site == (site{}) || s.kind == continuing {
		found.hidden = true
		return
	}
	found.sites = append(found.sites, s.site)
}
