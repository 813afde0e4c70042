package supervisor

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/guards"
	"lintburn/supervisor/record"
)

// rules are the gate's decisions about one file. They depend on bytes and findings alone.
type judging struct {
	selection findings.Selection
	guardsOff []string
	// noTrades holds autofix to the agent's standard. It is set where a baseline would fail on
	// any rule that gains a finding.
	noTrades bool
}

// screen has the guards look at an agent's candidate, before it gets near the tree.
func (r judging) screen(p *proposal) {
	if !p.byAgent {
		return
	}
	edit := guards.Edit{Path: p.Path, Before: p.base.Text, After: p.Text}
	for _, f := range p.base.Findings {
		edit.Findings = append(edit.Findings, guards.Reported{Rule: f.Rule, Line: f.Line, EndLine: f.EndLine})
		if f.OtherLine > 0 {
			edit.Findings = append(edit.Findings, guards.Reported{Rule: f.Rule, Line: f.OtherLine})
		}
	}
	if refusal := guards.Screen(edit, r.guardsOff); refusal != nil {
		p.refuse(refusal.Guard, refusal.Reason)
	}
}

// weigh compares the findings of a settled proposal with those that it started from. It leaves
// undecided a proposal that only the checks can still stop.
//
// A candidate must leave no rule with more findings, and fewer selected ones. Autofix may trade
// some findings for others, as when `var` becomes a `let` that should be `const`, if it gains overall.
func (r judging) weigh(p *proposal) {
	if p.Lost {
		p.supersede()
		return
	}
	if blinding := slices.IndexFunc(p.Findings, findings.Finding.IsLintFailure); blinding >= 0 {
		f := p.Findings[blinding]
		p.refuse(syntaxGuard, fmt.Sprintf("The linter cannot read the edited file (%s: %s); leave it whole and valid.", f.Position(), f.Message))
		return
	}
	p.change = findings.Compare(p.base, p.Version)
	p.verdict.Introduced = findings.Filter(p.change.Introduced, func(f findings.Finding) bool {
		return f.Severity.AtLeast(findings.Warning) || r.selection.Has(f)
	})
	gain := len(r.selection.Of(p.base.Findings)) - len(r.selection.Of(p.Findings))
	switch introduced := p.verdict.Introduced; {
	case p.Ignored:
		p.refuse(syntaxGuard, "The linter no longer looks at the edited file.")
	case p.unchanged():
		p.decide(record.Unchanged, "The edit changed nothing but the layout.")
	case len(introduced) > 0 && (p.byAgent || r.noTrades || gain < 0):
		p.decide(record.Introduced, "The edit brought in new findings: "+tally(introduced)+".")
	case p.byAgent && gain <= 0:
		p.decide(record.NoProgress, "The edit fixed none of the findings.")
	}
}

// tally reads like "no-empty, no-shadow (3)".
func tally(list []findings.Finding) string {
	counts := findings.ByRule(list)
	names := slices.Sorted(maps.Keys(counts))
	for i, rule := range names {
		if counts[rule] > 1 {
			names[i] = fmt.Sprintf("%s (%d)", rule, counts[rule])
		}
	}
	return strings.Join(names, ", ")
}
