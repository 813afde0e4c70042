package linters

import (
	"encoding/json"
	"errors"
	"fmt"

	"lintburn/supervisor/findings"
)

type agentViolation struct {
	Rule         string          `json:"rule_id"`
	Severity     string          `json:"severity"`
	File         string          `json:"file"`
	Line         int             `json:"line"`
	Column       int             `json:"column"`
	Message      string          `json:"human_message"`
	URL          string          `json:"policy_url"`
	FixAvailable bool            `json:"fix_available"`
	FixCommand   json.RawMessage `json:"fix_command"`
}

// readAgentFormat reads alint's "agent" format. It leaves out agent_instruction, which repeats the
// message and tells an agent to run a command that it cannot.
func readAgentFormat(text []byte) ([]located, error) {
	var report struct {
		Version    int               `json:"schema_version"`
		Violations []json.RawMessage `json:"violations"`
		Failures   []json.RawMessage `json:"analysis_failures"`
	}
	switch err := decodeReport(text, &report); {
	case err != nil:
		return nil, err
	case report.Violations == nil:
		return nil, errors.New(`it has no "violations"`)
	case report.Version != 1:
		return nil, fmt.Errorf("its schema_version is %d, and lintburn reads 1", report.Version)
	}
	var list []located
	for _, raw := range report.Violations {
		var v agentViolation
		if err := json.Unmarshal(raw, &v); err != nil {
			return nil, err
		}
		f := findings.Finding{File: v.File, Line: v.Line, Column: v.Column, Rule: v.Rule, Message: v.Message,
			Severity: severityOf(v.Severity), URL: v.URL, Raw: raw}
		if v.FixAvailable {
			f.Fix = findings.SafeFix
		}
		list = append(list, located{Finding: f})
	}
	for _, raw := range report.Failures {
		var about struct{ File string }
		_ = json.Unmarshal(raw, &about) // Whatever its shape, it must not read as clean.
		f := notLinted("the linter could not finish its analysis: " + string(raw))
		f.File = about.File
		list = append(list, located{Finding: f})
	}
	return list, nil
}
