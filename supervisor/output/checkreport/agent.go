package checkreport

import (
	"io"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
)

// agentReport is alint's "agent" format, so that what reads one tool's output reads the other's.
type agentReport struct {
	SchemaVersion int                 `json:"schema_version"`
	Format        string              `json:"format"`
	Summary       agentSummary        `json:"summary"`
	Violations    lazyList[violation] `json:"violations"`
}

type agentSummary struct {
	Total        int        `json:"total_violations"`
	BySeverity   bySeverity `json:"by_severity"`
	Fixable      int        `json:"fixable_violations"`
	PassingRules int        `json:"passing_rules"`
	FailingRules int        `json:"failing_rules"`
}

type violation struct {
	Rule         string            `json:"rule_id"`
	Severity     findings.Severity `json:"severity"`
	File         string            `json:"file,omitzero"`
	Line         int               `json:"line,omitzero"`
	Column       int               `json:"column,omitzero"`
	Message      string            `json:"human_message"`
	Instruction  string            `json:"agent_instruction"`
	FixAvailable bool              `json:"fix_available"`
	FixCommand   []string          `json:"fix_command,omitzero"`
	URL          string            `json:"policy_url,omitzero"`
}

func writeAgent(w io.Writer, r Report) error {
	summary := agentSummary{Total: len(r.Findings), BySeverity: countSeverities(r.Findings),
		PassingRules: r.AcceptedRules, FailingRules: len(findings.ByRule(r.Findings))}
	for _, f := range r.Findings {
		if r.FixCommand(f) != nil {
			summary.Fixable++
		}
	}
	return encode(w, agentReport{1, "agent", summary, lazyList[violation]{r.Findings, func(f findings.Finding) violation {
		fix := r.FixCommand(f)
		return violation{f.Rule, f.Severity, f.File, f.Line, column(f), f.Message, instruction(f, fix), fix != nil, fix, f.URL}
	}}})
}

func instruction(f findings.Finding, fix []string) string {
	action := "edit " + f.Position()
	if f.File == "" {
		action = "this rule is about the repository and not one file, so change the repository to meet it"
	}
	if fix != nil {
		action += " — or run `lintburn " + output.Command(fix...) + "` to apply the auto-fix"
	}
	if f.URL != "" {
		action += ". See " + f.URL + " for the policy this rule enforces"
	}
	return string(f.Severity) + ": " + f.Message + " To resolve: " + action + "."
}
