package checkreport

import (
	"cmp"
	"io"
	"net/url"

	"lintburn/supervisor/findings"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind string            `json:"columnKind"`
	Results    each[sarifResult] `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID      string `json:"id"`
	HelpURI string `json:"helpUri,omitzero"`
}

type sarifResult struct {
	RuleID    string `json:"ruleId"`
	RuleIndex int    `json:"ruleIndex"`
	Level     string `json:"level"`
	Message   struct {
		Text string `json:"text"`
	} `json:"message"`
	Locations []sarifLocation `json:"locations,omitzero"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI  string `json:"uri"`
			Base string `json:"uriBaseId"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
}

var sarifLevels = map[findings.Severity]string{findings.Error: "error", findings.Warning: "warning", findings.Info: "note"}

func writeSARIF(w io.Writer, r Report) error {
	driver, index := sarifDriver{Name: "lintburn", Version: r.Version}, map[string]int{}
	for _, f := range r.Findings {
		if _, listed := index[f.Rule]; !listed {
			rule := sarifRule{ID: f.Rule}
			if link, err := url.Parse(f.URL); err == nil && link.IsAbs() {
				rule.HelpURI = link.String()
			}
			index[f.Rule], driver.Rules = len(driver.Rules), append(driver.Rules, rule)
		}
	}
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: each[sarifResult]{r.Findings, func(f findings.Finding) sarifResult {
		result := sarifResult{RuleID: f.Rule, RuleIndex: index[f.Rule], Level: sarifLevels[f.Severity]}
		result.Message.Text = cmp.Or(f.Message, f.Rule)
		if f.File != "" {
			var at sarifLocation
			at.Physical.Artifact.URI, at.Physical.Artifact.Base = (&url.URL{Path: f.File}).String(), "%SRCROOT%"
			at.Physical.Region.StartLine, at.Physical.Region.StartColumn = f.Line, column(f)
			result.Locations = []sarifLocation{at}
		}
		return result
	}}}
	run.Tool.Driver = driver
	return encode(w, sarifLog{sarifSchema, "2.1.0", []sarifRun{run}})
}
