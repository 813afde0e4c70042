// Package checkreport prints the result of `lintburn check`, one file a format.
package checkreport

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// Report is what a check found.
type Report struct {
	Findings []findings.Finding // beyond the baseline, sorted
	Files    int                // how many were linted

	// Configs has a configuration file of each linter, by name. In SARIF, findings about the whole project stand there.
	Configs map[string]string

	Baseline bool // whether the project has one
	Accepted int  // findings that it hides
	// AcceptedRules counts the rules that have findings, none of which is beyond the baseline.
	AcceptedRules int

	// FixCommand returns the arguments with which lintburn fixes a finding, or nil.
	FixCommand func(findings.Finding) []string
	Next       []record.Step
	Version    string // lintburn's
}

// Format is one way to print a report.
type Format struct {
	Name  string
	Write func(io.Writer, Report) error
	Fixes bool // it needs Finding.Fix, which costs a further start of some linters
}

// Formats lists them; the first is the default.
var Formats = []Format{
	{Name: "text", Write: writeText},
	{Name: "json", Write: writeJSON},
	{Name: "sarif", Write: writeSARIF},
	{Name: "github", Write: writeGitHub},
	{Name: "agent", Write: writeAgent, Fixes: true},
	{Name: "agentic", Write: writeAgent, Fixes: true},
	{Name: "ai", Write: writeAgent, Fixes: true},
}

// lazyList is a JSON list with an item for each finding. Items are made as they are written, so that a
// report of any length takes little memory.
type lazyList[T any] struct {
	list []findings.Finding
	item func(findings.Finding) T
}

func (e lazyList[T]) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for _, f := range e.list {
		item := e.item(f)
		if err := json.MarshalEncode(out, &item); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndArray)
}

func encode(w io.Writer, value any) error {
	output.Declare(w, output.SyntaxJSON)
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)), value)
}

// bySeverity counts findings.
type bySeverity struct {
	Error   int `json:"error"`
	Warning int `json:"warning"`
	Info    int `json:"info"`
}

func countSeverities(list []findings.Finding) bySeverity {
	counts := map[findings.Severity]int{}
	for _, f := range list {
		counts[f.Severity]++
	}
	return bySeverity{counts[findings.Error], counts[findings.Warning], counts[findings.Info]}
}

// column is from 1, or 0 for a finding that has no line.
func column(f findings.Finding) int {
	if f.Line == 0 {
		return 0
	}
	return max(f.Column, 1)
}
