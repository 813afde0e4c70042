package rules

import "lintburn/supervisor/findings"

// Policy is the one answer to "may this finding be fixed, and by what?".
type Policy struct {
	Selection findings.Selection
	Unsafe    bool // the user takes the linter's unsafe fixes, and risky rules
	Checked   bool // a command of the user's checks each edit
}

// Remedy is the cheapest means by which a finding may be fixed. An agent may take on whatever a
// cheaper means leaves.
type Remedy uint8

// The remedies, from the dearest.
const (
	Person       Remedy = iota // no edit of the one file can fix it
	Risky                      // its fix can change behaviour unseen, and the policy does not allow that
	Agent                      // the linter has no fix that the policy allows
	MaybeAutofix               // the linter fixes some findings of the rule
	Autofix                    // the linter fixes it
)

// Remedy says what may fix a finding, whether or not it is selected.
func (p Policy) Remedy(f findings.Finding) Remedy {
	switch {
	case f.Undone, NeedsPerson(f) != "":
		return Person
	case Risk(f.Rule) != "" && !p.Unsafe && !p.Checked && !p.Selection.Names(f.Rule):
		return Risky
	case f.Fix == findings.SafeFix:
		return Autofix
	case f.Fix == findings.MaybeFix, f.Fix == findings.UnsafeFix && p.Unsafe:
		return MaybeAutofix
	}
	return Agent
}

// MayAutofix reports whether the linter may try its own fix of a finding.
func (p Policy) MayAutofix(f findings.Finding) bool { return p.Remedy(f) >= MaybeAutofix }

// MaySuggest reports whether a fix that the linter only offers may be tried, to land if it is proved. That is so
// for a rule about form. For any other, a fix that changes nothing could only placate the rule.
func (p Policy) MaySuggest(f findings.Finding) bool {
	if !f.Suggested || p.Remedy(f) < Agent || p.Unsafe && p.MayAutofix(f) {
		return false
	}
	rule := Of(f)
	return rule.Known() && rule.Licence == 0
}

// ForAgent reports whether a finding is selected, and an agent may be given it.
func (p Policy) ForAgent(f findings.Finding) bool {
	return p.Selection.Has(f) && p.Remedy(f) >= Agent && !f.IsInPatch()
}

// WhySkipped says why nothing may fix a finding, or "" if something may.
func (p Policy) WhySkipped(f findings.Finding) string {
	if f.Undone {
		return "you took its fix back; --ask-again offers one anew"
	} else if p.Remedy(f) == Risky {
		return "a risky rule: " + Risk(f.Rule)
	}
	return NeedsPerson(f)
}
