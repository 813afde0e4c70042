package checkreport

import (
	"io"

	"lintburn/supervisor/findings"
)

type jsonReport struct {
	SchemaVersion int                   `json:"schema_version"`
	Summary       jsonSummary           `json:"summary"`
	Findings      lazyList[jsonFinding] `json:"findings"`
}

type jsonSummary struct {
	Found       int        `json:"found"` // Baselined + New
	Baselined   int        `json:"baselined"`
	New         int        `json:"new"`
	BySeverity  bySeverity `json:"by_severity"` // of the new ones
	FilesLinted int        `json:"files_linted"`
}

type jsonFinding struct {
	File     string            `json:"file"`
	Line     int               `json:"line"`
	Column   int               `json:"column"`
	Rule     string            `json:"rule"`
	Message  string            `json:"message"`
	Severity findings.Severity `json:"severity"`
	Linter   string            `json:"linter"`
	Help     string            `json:"help,omitzero"`
	URL      string            `json:"url,omitzero"`
}

func writeJSON(w io.Writer, r Report) error {
	summary := jsonSummary{Found: r.Accepted + len(r.Findings), Baselined: r.Accepted, New: len(r.Findings),
		BySeverity: countSeverities(r.Findings), FilesLinted: r.Files}
	return encode(w, jsonReport{1, summary, lazyList[jsonFinding]{r.Findings, func(f findings.Finding) jsonFinding {
		return jsonFinding{f.File, f.Line, column(f), f.Rule, f.Message, f.Severity, f.Linter, f.Help, f.URL}
	}}})
}
