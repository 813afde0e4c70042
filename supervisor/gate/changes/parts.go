package changes

import (
	"slices"
	"sync"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// proveParts says which findings count as proved: those that only proved changes answer, and those of unproved changes whose
// own fix is proved, such as a type in a function that was also rewritten. It has no say in what stays.
func (a *agentEdit) proveParts(r Result) {
	var contested, counted []findings.Finding
	for _, change := range r.Kept {
		if change.Evidence != record.Proved {
			contested = union(contested, change.Findings)
		}
	}
	provesFix := sync.OnceValue(func() func(findings.Finding) bool { return a.ownFixTest(r.Text) })
	for i, change := range r.Kept {
		known := len(counted)
		if change.Evidence == record.Proved {
			counted = union(counted, union(slices.Clip(contested), change.Findings)[len(contested):])
		} else if len(change.Findings) > 1 {
			counted = union(counted, lists.Filter(change.Findings, provesFix()))
		}
		r.Kept[i].ProvedFixes = slices.Clone(counted[known:])
	}
}

// ownFixTest splits a text once more, into parts that need not compile alone, and returns the test for a finding's own part.
func (a *agentEdit) ownFixTest(text []byte) func(findings.Finding) bool {
	after, _ := a.parse(text)
	if a.before == nil || after == nil {
		return func(findings.Finding) bool { return false }
	}
	whole := a.provedFinely(after)
	// A move and what was edited in the declaration that moved can only be told apart if each is made without the other.
	apart := func(text func() []byte) func(findings.Finding) bool {
		fine := sync.OnceValue(func() *agentEdit {
			if file, _ := a.parse(text()); file != nil && file.Text != after.Text && file.Text != a.before.Text {
				return a.provedFinely(file)
			}
			return nil
		})
		return func(f findings.Finding) bool { return fine() != nil && fine().provesFix(f) }
	}
	edited := apart(func() []byte { return syntax.Unmove(a.before, after) })
	moved := apart(func() []byte { return syntax.Unmove(after, a.before) })
	return func(f findings.Finding) bool {
		switch rule := rules.Of(f); {
		case whole.provesFix(f):
			return true
		case rule.Is("no-use-before-define"):
			return moved(f)
		default:
			return !rule.Licence.Has(rules.Reorder) && edited(f)
		}
	}
}

func (a *agentEdit) provedFinely(after *syntax.File) *agentEdit {
	c := a.Candidate
	c.After = []byte(after.Text)
	fine := agentEditOf(c, syntax.SplitFinely(a.before, after))
	fine.prove()
	// A sound change is blamed when it only uses a function whose own change is not proved, so each gets a test alone.
	open := fine.open()
	for _, i := range open[:min(len(open), max(maxTexts, minWork/(len(after.Text)+1<<10)))] {
		fine.admit([]int{i}, nil, record.Proved, fine.proves)
	}
	return fine
}

// provesFix reports whether all the changes that a finding points at are proved. One in a type or a comment points only at
// its own place.
func (a *agentEdit) provesFix(f findings.Finding) bool {
	changes := a.calledBy(f)
	if place, apart := a.placeApart(f); apart {
		if own := a.withPart(func(p syntax.Part) bool { return p.Old.Contains(place) }); len(own) > 0 {
			changes = own
		}
	}
	return len(changes) > 0 && len(a.unproved(changes)) == 0
}

// placeApart returns the type or the comment at which a finding starts.
func (a *agentEdit) placeApart(f findings.Finding) (syntax.Span, bool) {
	at := refute.Offset(a.before, f)
	if comments := a.before.CommentsIn(syntax.Span{End: at + 1}); len(comments) > 0 && at < comments[len(comments)-1].End {
		return comments[len(comments)-1].Span, true
	}
	n := refute.Reported(a.before, f)
	return n.Span, n.Has(syntax.InType)
}
