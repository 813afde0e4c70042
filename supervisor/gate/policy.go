package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/guards"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
)

// runGuards refuses an agent's edit that cheats, before any tool sees it.
func (p Policy) runGuards(t *trial) {
	if !t.candidate.ByAgent || refuseSecrets(t) {
		return
	}
	edit := guards.Edit{Path: t.path, Before: t.base.Text, After: t.Text, Findings: t.base.Findings}
	if refusal := guards.Check(edit, p.GuardsOff); refusal != nil {
		t.refuse(refusal.Guard, refusal.Reason)
	}
}

// secretGuard names a refusal that no option turns off.
const secretGuard = "secret"

// refuseSecrets reports whether it has refused a text that brings a secret into the file.
func refuseSecrets(t *trial) bool {
	reason := secrets.Known.Refusal(t.base.Text, t.Text)
	if reason != "" {
		t.refuse(secretGuard, reason)
	}
	return reason != ""
}

// compareFindings decides by what the linter says of the new text and the old. It leaves undecided
// a trial that only the checks can still stop.
//
// An agent must bring in no finding, and leave fewer selected ones. Autofix may trade some findings
// for others, as when `var` becomes a `let` that should be `const`, if it loses nothing overall.
func (p Policy) compareFindings(t *trial) {
	if i := slices.IndexFunc(t.Findings, findings.Finding.IsLintFailure); i >= 0 {
		f := t.Findings[i]
		t.refuse(syntaxGuard, fmt.Sprintf("The linter cannot read the edited file (%s: %s); leave it whole and valid.", f.Position(), f.Message))
		return
	}
	if refuseSecrets(t) { // once more, for what autofix and the formatter wrote
		return
	}
	t.Comparison = findings.Compare(t.base, t.Version)
	t.Introduced = lists.Filter(t.Comparison.Introduced, func(f findings.Finding) bool {
		return f.Severity.AtLeast(findings.Warning) || p.Selection.Has(f)
	})
	gain, byAgent := len(p.Selection.Of(t.base.Findings))-len(p.Selection.Of(t.Findings)), t.candidate.ByAgent
	t.Cleared, t.Undone = t.cleared(p.Selection.Of(t.Comparison.Fixed), gain), t.undoneByAutofix()
	switch {
	case t.ignored:
		t.refuse(syntaxGuard, "The linter no longer looks at the edited file.")
	case t.unformattable && t.candidate.Layout == KeepFormatted:
		t.refuse(syntaxGuard, "The formatter crashes on the edited file; write the fix another way.")
	case t.HeldLayout != "" && t.candidate.Layout == KeepFormatted:
		t.decide(record.Refused, "Formatting the edited file could change what it does ("+t.HeldLayout+"); write it as the formatter would.")
	case t.unchanged() && t.Undone != "":
		t.decide(record.Unchanged, t.Undone)
	case t.unchanged():
		t.decide(record.Unchanged, "The edit changed nothing but the layout.")
	case len(t.Introduced) > 0 && (byAgent || p.NoTrades || gain < 0):
		t.decide(record.Introduced, "The edit brought in new findings: "+countByRule(t.Introduced)+".")
	case byAgent && gain <= 0:
		t.decide(record.NoProgress, "The edit fixed none of the findings.")
	}
}

// syntaxGuard also stands for what only the linter or the agent's folder can show.
const syntaxGuard = "syntax"

// countByRule reads like "no-empty, no-shadow (3)".
func countByRule(list []findings.Finding) string {
	counts := findings.ByRule(list)
	names := slices.Sorted(maps.Keys(counts))
	for i, rule := range names {
		if counts[rule] > 1 {
			names[i] = fmt.Sprintf("%s (%d)", rule, counts[rule])
		}
	}
	return strings.Join(names, ", ")
}
