package gate

import (
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// earlierRound is a round of autofix that failed for only some of its changes.
type earlierRound struct {
	failed findings.Version
	sound  []byte // its text without those changes
}

// retreat returns the candidate for the round after a failed autofix. If none is worth trying, it bans all rules.
func (p Policy) retreat(c Candidate, v Verdict) Candidate {
	errors := v.Introduced
	if v.Failure != nil {
		errors = v.Failure.In(c.Path).Errors
	}
	fixed := findings.Filter(v.Comparison.Fixed, func(f findings.Finding) bool {
		return slices.ContainsFunc(fixers, func(fixer findings.Fixer) bool { return p.serves(fixer, c, f) })
	})
	sound, blamed := withoutCauses(c.Path, c.Base.Text, v.Text, errors, fixed)
	if c.earlier = nil; blamed != nil {
		c.earlier, c.Bans = &earlierRound{v.Version, sound}, c.Bans.with(blamed)
		return c
	}
	// No fix is near the new findings, so they come from the layout.
	if v.Outcome == record.Introduced && c.Layout == Reformat {
		c.Layout, c.Bans = LeaveLayout, Bans{}
		return c
	}
	blamed = suspects(c, v, errors, findings.Filter(fixed, func(f findings.Finding) bool { return !c.Bans.Has(f.Rule) }))
	c.Bans = c.Bans.with(blamed)
	c.Bans.all = len(blamed) == 0
	return c
}

// withoutCauses takes out of a text the changes that have caused some errors, and returns the findings that those had
// fixed. It blames the fixes at an error, or else those of the declarations that its line names. If an error has
// neither, it returns nothing.
func withoutCauses(path string, before, after []byte, errors, fixed []findings.Finding) (sound []byte, blamed []findings.Finding) {
	if len(errors) == 0 {
		return nil, nil
	}
	edit := syntax.Split(path, before, after)
	causes := changes.FindingsIn(edit, fixed)
	fixesAt := func(lines ...int) (at []int) {
		for i, change := range edit.Changes {
			holds := func(part syntax.Part) bool {
				return slices.ContainsFunc(lines, func(line int) bool { return part.NewLines.First <= line && line <= part.NewLines.Last })
			}
			if causes[i] != nil && slices.ContainsFunc(change.Parts, holds) {
				at = append(at, i)
			}
		}
		return at
	}
	var culprits []int
	for _, e := range errors {
		at := fixesAt(e.Line, e.OtherLine)
		if at == nil {
			at = fixesAt(declarationsNamedAt(edit.New, e.Line)...)
		}
		if at == nil {
			return nil, nil
		}
		culprits = append(culprits, at...)
	}
	for _, i := range culprits {
		blamed = append(blamed, causes[i]...)
	}
	return edit.Apply(edit.Without(culprits...)), blamed
}

// declarationsNamedAt returns the lines that declare the names which one line uses.
func declarationsNamedAt(file *syntax.File, line int) (lines []int) {
	if file == nil {
		return nil
	}
	span := file.LineSpan(line)
	file.Root.Walk(func(n *syntax.Node) bool {
		if n.Binding != nil && span.Start <= n.Start && n.End <= span.End {
			lines = append(lines, file.Line(n.Binding.Decl().Start))
		}
		return n.Start < span.End && span.Start < n.End
	})
	return lines
}

// suspects puts a failed autofix down to the fixes closest to the new errors, and to the risky ones. If the
// errors are all elsewhere, it blames the unproved fixes, or else those that the linter does not vouch for in every case.
func suspects(c Candidate, v Verdict, errors, fixed []findings.Finding) []findings.Finding {
	blamed := findings.Filter(fixed, func(f findings.Finding) bool { return rules.Risk(f.Rule) != "" })
	back := diff.MapLines(v.Text, c.Base.Text)
	for _, e := range errors {
		first, last := back.Follow(e.Line)
		for _, lines := range []int{0, 1, 10, 50} {
			near := findings.Filter(fixed, func(f findings.Finding) bool { return f.Line <= last+lines && f.EndLine >= first-lines })
			if len(near) > 0 {
				blamed = append(blamed, near...)
				break
			}
		}
	}
	if len(blamed) == 0 {
		blamed = findings.Filter(fixed, func(f findings.Finding) bool {
			return slices.ContainsFunc(v.Unproved, func(c record.Change) bool { return slices.Contains(c.Rules, f.Rule) })
		})
	}
	if len(blamed) == 0 {
		return findings.Filter(fixed, func(f findings.Finding) bool { return f.Fix != findings.SafeFix })
	}
	return blamed
}

// resume starts a trial from the sound part of its earlier round. What is not proved of that in one step is left
// for the passes to make again.
func (g *Gate) resume(t *trial) {
	earlier := t.candidate.earlier
	if earlier == nil || t.Outcome != record.Undecided {
		return
	}
	c := g.step(t, t.base, earlier.sound, "")
	c.Findings, c.Unproved = findings.Compare(t.base, earlier.failed).Fixed, changes.Hold
	result := changes.FromAutofix(c)
	t.keep(t.Text, result)
	t.setText(result.Text)
	t.lastLinted = earlier.failed
}
