package changes

import (
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// proveParts finds the findings of unproved changes whose own fix is proved, such as a type in a function that was also
// rewritten. It splits what stays once more, into parts that need not compile alone, so it has no say in what stays.
func (a *agentEdit) proveParts(r Result) {
	if a.before == nil || !slices.ContainsFunc(r.Kept, func(c Change) bool { return c.Evidence != record.Proved && len(c.Findings) > 1 }) {
		return
	}
	after, _ := a.parse(r.Text)
	if after == nil {
		return
	}
	whole := a.provedFinely(after)
	provesFix := whole.provesFix
	// What was edited in a declaration that also moved can only be told apart in its old place.
	if unmoved, _ := a.parse(syntax.Unmove(a.before, after)); unmoved != nil && unmoved.Text != after.Text && len(whole.open()) > 0 {
		inPlace := a.provedFinely(unmoved)
		provesFix = func(f findings.Finding) bool {
			mayMove := rules.Of(f).Licence.Has(rules.Reorder) || rules.Of(f).Is("no-use-before-define")
			return whole.provesFix(f) || !mayMove && inPlace.provesFix(f)
		}
	}

	var counted []findings.Finding
	for _, change := range r.Kept {
		if change.Evidence == record.Proved {
			counted = union(counted, change.Findings)
		}
	}
	for i, change := range r.Kept {
		known := len(counted)
		if change.Evidence != record.Proved {
			counted = union(counted, findings.Filter(change.Findings, provesFix))
			r.Kept[i].ProvedFixes = slices.Clone(counted[known:])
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

// provesFix reports whether all the changes that a finding points at are proved. One in a type points only at its own place.
func (a *agentEdit) provesFix(f findings.Finding) bool {
	changes := a.calledBy(f)
	if n := refute.Reported(a.before, f); n.Has(syntax.InType) {
		if own := a.withPart(func(p syntax.Part) bool { return p.Old == n.Outer || p.Old == outermostType(n).Outer }); len(own) > 0 {
			changes = own
		}
	}
	return len(changes) > 0 && len(a.unproved(changes)) == 0
}

func outermostType(n *syntax.Node) *syntax.Node {
	for n.Parent.Has(syntax.InType) {
		n = n.Parent
	}
	return n
}
