package guards

import (
	"fmt"
	"slices"

	"lintburn/supervisor/tokens"
)

// thinned finds a reported statement that was made simpler by leaving out some of what it did.
func (g *gutter) thinned() string {
	v := g.before
	if !slices.ContainsFunc(g.findings, func(f finding) bool { return f.remedy&reshape != 0 }) {
		return ""
	}
	isLostValue := g.lostValues()
	around := g.reportedAround()
	for s := range v.root.All() {
		reported := around[s.Start]
		if reported&reshape == 0 || g.needs[s.Start] != live || !slices.Contains(v.changed[s.Start:s.End], true) {
			continue
		}
		kept := v.vocabulary(s.Start, s.End, func(i int) bool { return !v.changed[i] })
		lost := filter(v.termsIn(s.Start, s.End, func(i int) bool { return v.changed[i] && g.needs[i] != dead }), func(t term) bool {
			return t.weighty() && !g.survives(t) && !kept[t.text] && !v.isTypeName(t) &&
				(around[t.at]&^(reshape|untangle) == 0 || t.class == phrase && reported&untangle != 0 && around[t.at]&drops == 0)
		})
		if slices.ContainsFunc(g.patchesOver(s.Span), func(p *patch) bool { return len(p.gained) > 0 }) {
			lost = filter(lost, func(t term) bool { return reported&untangle != 0 && isLostValue(t) })
		}
		if len(lost) > 0 {
			return g.thinnedAt(v.cite(lost[0].at, lost[0].at+1), lost[0].at)
		}
		for _, p := range g.patchesOver(s.Span) {
			if reported&untangle != 0 && p.prunedAt >= s.Start && p.prunedAt < s.End {
				return g.thinnedAt("a condition", p.prunedAt)
			}
		}
	}
	return ""
}

// lostValues returns a test for a word of a string that the file has no longer, when the edit brings
// in no other words and no import that could stand for it.
func (g *gutter) lostValues() func(term) bool {
	had, has := g.before.vocabulary(0, len(g.before.Code), nil), g.after.vocabulary(0, len(g.after.Code), nil)
	isNew := func(t term) bool {
		return (t.class == phrase || g.after.Code[t.at].Kind == tokens.Regex) && !had[t.text]
	}
	replaced := g.added["import"] || g.added["require"] || slices.ContainsFunc(g.after.termsIn(0, len(g.after.Code), g.after.isChanged), isNew)
	return func(t term) bool { return t.class == phrase && !has[t.text] && !replaced }
}

func (g *gutter) thinnedAt(what string, i int) string {
	return fmt.Sprintf("The edit drops %s from line %d and puts nothing in its place; restructure the code so that it still handles every case.",
		what, g.before.At(i).Line)
}

var (
	forks   = setOf(`? && || and or`)
	framing = setOf(`( ) { } ; ,`)
)

// pruned returns the index of a fork that a patch took out along with a name, if it only took tokens out; else -1.
func (g *gutter) pruned(p *patch) int {
	left := map[string]int{}
	for _, t := range g.after.Code[p.new.Start:p.new.End] {
		left[t.Text]++
	}
	fork, hasName := -1, false
	for i := p.old.Start; i < p.old.End; i++ {
		t := g.before.Code[i]
		if left[t.Text]--; left[t.Text] >= 0 || g.needs[i] != live {
			continue
		}
		hasName = hasName || t.Kind == tokens.Word && !keywords[t.Text]
		if forks[t.Text] {
			fork = i
		}
	}
	for text, count := range left {
		if count > 0 && !framing[text] {
			return -1
		}
	}
	if !hasName || !p.onlyReshapes() {
		return -1
	}
	return fork
}

// reportedAround tells, for each token, what the findings on its innermost statement call for.
func (g *gutter) reportedAround() []remedy {
	around := make([]remedy, len(g.before.Code))
	for s := range g.before.root.All() {
		var reported remedy
		for i := range s.Own() {
			reported |= g.reportedAt(i)
		}
		for i := range s.Own() {
			around[i] = reported
		}
	}
	return around
}

func (v *version) isTypeName(t term) bool {
	first := v.Code[t.at].Text[0]
	return t.class == property && 'A' <= first && first <= 'Z' && v.Language != tokens.Go
}
