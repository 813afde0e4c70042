package record

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// Effect is a finding that a landed edit took away or brought in. Its line is one of the file's last text.
type Effect struct {
	findings.Finding
	Kind    EffectKind
	ByAgent bool
	Proved  bool // of a fix
	Gone    bool // of a new finding: a later edit has fixed it

	doubt float64 // of a fix: from 0 to 1, how close it is to an unproved change that its rule called for
}

// EffectKind is what an edit did to a finding.
type EffectKind string

// The kinds.
const (
	FixedIt   EffectKind = "fixed"
	TradedIt  EffectKind = "traded" // autofix took it away and brought in another, so it is not counted as fixed
	BroughtIt EffectKind = "new"
)

// Effects lists what the landed edits did to the file's findings. As many are fixed as Autofixed
// and Fixed say, and as many of those are proved as Cleared says.
func (f File) Effects() []Effect {
	if f.Diff == "" {
		return nil
	}
	// The first round of autofix saw the old side of the diff. Later ones left no patch, so their
	// lines stand for those of the text that the agent got.
	var first, later []Effect
	rounds := lists.Filter(f.Autofix, func(a Attempt) bool { return a.Outcome == Landed })
	for i, round := range rounds {
		if i == 0 {
			first = fixesOf(round, false)
		} else {
			later = withFixes(later, fixesOf(round, false))
		}
		for _, x := range round.Introduced {
			later = append(later, Effect{Finding: x, Kind: BroughtIt})
		}
	}
	for _, a := range f.Attempts {
		if a.Outcome == Landed {
			later = carry(withFixes(later, fixesOf(a, true)), a.Diff)
		}
	}
	effects := append(carry(first, f.Diff), later...)
	markTrades(effects, f.Autofixed)
	markProved(effects, f.Cleared.Proved, f.Unproved)
	return effects
}

func fixesOf(a Attempt, byAgent bool) []Effect {
	return lists.Map(a.Fixed, func(x findings.Finding) Effect { return Effect{Finding: x, Kind: FixedIt, ByAgent: byAgent} })
}

func distance(a, b int) int { return max(a-b, b-a) }

// withFixes adds an edit's fixes, and notes which new findings they take away.
func withFixes(effects, fixes []Effect) []Effect {
	for i, e := range effects {
		if e.Kind == BroughtIt && slices.ContainsFunc(fixes, func(x Effect) bool { return x.Rule == e.Rule && x.Line == e.Line }) {
			effects[i].Gone = true
		}
	}
	return append(effects, fixes...)
}

func carry(effects []Effect, patch string) []Effect {
	if len(effects) > 0 {
		lines := diff.Parse(patch)
		for i := range effects {
			effects[i].Line = lines.Forward(effects[i].Line)
		}
	}
	return effects
}

// markTrades pairs each new finding with the nearest autofix, until so many autofixes are left.
func markTrades(effects []Effect, autofixed int) {
	var open []*Effect
	for i, e := range effects {
		if e.Kind == FixedIt && !e.ByAgent {
			open = append(open, &effects[i])
		}
	}
	for _, e := range effects {
		if e.Kind == BroughtIt && len(open) > max(autofixed, 0) {
			at := nearest(open, func(x *Effect) int { return distance(x.Line, e.Line) })
			open[at].Kind = TradedIt
			open = slices.Delete(open, at, at+1)
		}
	}
}

// nearest returns the index of the item with the least distance, or -1 if there is none below math.MaxInt.
func nearest[T any](items []T, distance func(T) int) int {
	at, least := -1, math.MaxInt
	for i, item := range items {
		if d := distance(item); d < least {
			at, least = i, d
		}
	}
	return at
}

// markProved takes the fixes that are furthest from any unproved change of their rule.
func markProved(effects []Effect, proved int, unproved []Change) {
	places := map[string][]Lines{}
	for _, change := range unproved {
		for _, rule := range change.Rules {
			places[rule] = append(places[rule], change.Places...)
		}
	}
	var fixes []*Effect
	for i, e := range effects {
		if e.Kind != FixedIt {
			continue
		}
		fixes = append(fixes, &effects[i])
		for _, place := range places[e.Rule] {
			effects[i].doubt = max(effects[i].doubt, 1/float64(1+max(place.First-e.Line, e.Line-place.Last, 0)))
		}
	}
	slices.SortStableFunc(fixes, func(a, b *Effect) int { return cmp.Compare(a.doubt, b.doubt) })
	for _, fix := range fixes[:min(max(proved, 0), len(fixes))] {
		fix.Proved = true
	}
}

// Recount sets all that follows from the files' edits: what each rule had fixed, proved, traded and
// brought in, and which findings are new. So every format has one set of totals, for a record of any age.
func (r *Run) Recount() { r.RecountFrom(slices.Values(r.Files)) }

// RecountFrom is Recount for a run that does not hold its files. It reads the run only after the last.
func (r *Run) RecountFrom(files iter.Seq[File]) {
	rules, traded, brought, refused := map[string]Rule{}, 0, 0, 0
	for f := range files {
		for _, a := range f.Attempts {
			refused += len(a.Introduced)
		}
		for i := range f.Remaining {
			f.Remaining[i].New = false
		}
		for _, e := range f.Effects() {
			more := Rule{Rule: e.Rule}
			switch e.Kind {
			case FixedIt:
				more.Fixed = 1
				if e.Proved {
					more.Proved = 1
				}
			case TradedIt:
				more.Traded, traded = 1, traded+1
			case BroughtIt:
				more.New, brought = 1, brought+1
				markNew(f.Remaining, e)
			}
			AddRule(rules, more)
		}
	}
	for _, rule := range r.Rules {
		AddRule(rules, Rule{Rule: rule.Rule, Found: rule.Found, Remaining: rule.Remaining})
	}
	r.Summary.Traded, r.Summary.New, r.Summary.Introduced = traded, brought, brought+refused
	r.Rules = slices.AppendSeq([]Rule{}, maps.Values(rules))
	SortRules(r.Rules)
}

func markNew(remaining []Left, e Effect) {
	at := nearest(remaining, func(left Left) int {
		if left.Rule != e.Rule || left.New || e.Gone {
			return math.MaxInt
		}
		return distance(left.Line, e.Line)*1000 + min(distance(left.Column, e.Column), 999)
	})
	if at >= 0 {
		remaining[at].New = true
	}
}
