package gate

import (
	"bytes"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// earlierRound is a round of autofix that failed for only some of its changes.
type earlierRound struct {
	failed findings.Version
	fixed  []findings.Finding // in the base
	sound  []byte             // its text without those changes
	errors []findings.Finding
	bans   Bans // those that it had
}

// retreat returns the candidate for the round after a failed autofix. If none is worth trying, it bans all rules.
func (p Policy) retreat(c Candidate, v Verdict) Candidate {
	errors := v.Introduced
	if v.Failure != nil {
		errors = v.Failure.In(c.Path).Errors
	}
	fixed := lists.Filter(v.Comparison.Fixed, func(f findings.Finding) bool {
		return slices.ContainsFunc(fixers, func(fixer findings.Fixer) bool { return p.serves(fixer, c, f) })
	})
	edit := syntax.Split(c.Path, c.Base.Text, v.Text)
	causes := changes.FindingsIn(edit, fixed)
	culprits, unexplained := culpritsOf(errors, edit, func(i int) bool { return causes[i] != nil })
	// The layout is to blame where there is no fix, or only one whose rule has been blamed in vain.
	blamedBefore := c.earlier != nil && culprits != nil && !slices.ContainsFunc(culprits, func(i int) bool {
		return slices.ContainsFunc(causes[i], func(f findings.Finding) bool { return !c.Bans.Has(f.Rule) })
	})
	isRepeat := c.earlier != nil && bytes.Equal(c.earlier.failed.Text, v.Text)
	inVain := false // the last round's new bans have cleared no error
	if (len(unexplained) > 0 || blamedBefore) && c.Layout == Reformat && layoutCanCause(v) {
		laidOut, rest := culpritsOf(unexplained, edit, anyChange)
		unexplained = rest
		if len(rest) == 0 {
			culprits, c.Layout, isRepeat = append(culprits, laidOut...), LeaveLayout, false
			inVain = c.earlier != nil && slices.EqualFunc(c.earlier.errors, errors, func(a, b findings.Finding) bool { return a.Message == b.Message })
		}
	}
	if len(culprits) > 0 && len(unexplained) == 0 && !isRepeat {
		failed := &earlierRound{v.Version, fixed, edit.Apply(edit.Without(culprits...)), errors, c.Bans}
		if inVain {
			c.Bans = c.earlier.bans
		} else {
			for _, i := range culprits {
				c.Bans = c.Bans.with(causes[i])
			}
		}
		c.earlier = failed
		return c
	}
	blamed := suspects(c, v, errors, lists.Filter(fixed, func(f findings.Finding) bool { return !c.Bans.Has(f.Rule) }))
	c.earlier, c.Bans = nil, c.Bans.with(blamed)
	c.Bans.all = len(blamed) == 0
	return c
}

// layoutCanCause reports whether the formatter can have caused a failure. The compiler sees the layout only
// where a comment such as @ts-expect-error covers one line.
func layoutCanCause(v Verdict) bool {
	return v.Outcome == record.Introduced || v.Outcome == record.CheckFailed && bytes.Contains(v.Text, []byte("@ts-"))
}

// suspects puts a failed autofix down to the fixes closest to the new errors, and to the risky ones. If the
// errors are all elsewhere, it blames the fixes that their messages point at, or else the unproved ones, or else those that the linter does not vouch for in every case.
func suspects(c Candidate, v Verdict, errors, fixed []findings.Finding) []findings.Finding {
	blamed := lists.Filter(fixed, func(f findings.Finding) bool { return rules.Risk(f.Rule) != "" })
	back := diff.MapLines(v.Text, c.Base.Text)
	for _, e := range errors {
		first, last := back.Follow(e.Line)
		for _, lines := range []int{0, 1, 10, 50} {
			near := lists.Filter(fixed, func(f findings.Finding) bool { return f.Line <= last+lines && f.EndLine >= first-lines })
			if len(near) > 0 {
				blamed = append(blamed, innermost(near)...)
				break
			}
		}
	}
	if len(errors) == 0 && v.Failure != nil && v.Failure.Errors != nil {
		blamed = append(blamed, mostMentioned(c.Base.Text, fixed, v.Failure.Output)...)
	}
	if len(blamed) == 0 {
		blamed = lists.Filter(fixed, func(f findings.Finding) bool {
			return slices.ContainsFunc(v.Unproved, func(c record.Change) bool { return slices.Contains(c.Rules, f.Rule) })
		})
	}
	if len(blamed) == 0 {
		return lists.Filter(fixed, func(f findings.Finding) bool { return f.Fix != findings.SafeFix })
	}
	return blamed
}

// innermost leaves out the findings that span another, as one about a whole function does. If the
// autofix fails again, they are the next to be blamed.
func innermost(list []findings.Finding) []findings.Finding {
	return lists.Filter(list, func(f findings.Finding) bool {
		return f.Line == f.EndLine || !slices.ContainsFunc(list, func(inner findings.Finding) bool {
			return f.Line <= inner.Line && inner.EndLine <= f.EndLine && inner.EndLine-inner.Line < f.EndLine-f.Line
		})
	})
}

// resume starts a trial from the sound part of its earlier round. What cannot stay of that in one step is left
// for the passes to make again.
func (g *Gate) resume(t *trial) {
	earlier := t.candidate.earlier
	if earlier == nil || t.Outcome != record.Undecided {
		return
	}
	c := g.step(t, t.base, earlier.sound, "")
	c.Findings = earlier.fixed
	result := changes.FromAutofix(c)
	t.keep(t.Text, result)
	t.setText(result.Text)
	t.lastLinted = earlier.failed
}
