package checkreport

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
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
	Invocations []sarifInvocation     `json:"invocations,omitzero"`
	ColumnKind  string                `json:"columnKind"`
	Results     lazyList[sarifResult] `json:"results"`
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
	RuleID    string          `json:"ruleId"`
	RuleIndex int             `json:"ruleIndex"`
	Level     string          `json:"level"`
	Message   sarifMessage    `json:"message"`
	Locations []sarifLocation `json:"locations"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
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
		} `json:"region"`
	} `json:"physicalLocation"`
}

var sarifLevels = map[findings.Severity]string{findings.Error: "error", findings.Warning: "warning", findings.Info: "note"}

// GitHub refuses a file beyond these.
const (
	mostResults = 25_000
	mostBytes   = 7_500_000 // compressed; base64 makes that its 10 MB
	longestRule = 255       // characters
)

// writeSARIF writes as many of the findings as GitHub takes, and leaves out the least severe.
func writeSARIF(w io.Writer, r Report) error {
	for limit := mostResults; ; limit = min(limit, len(r.Findings)) * 3 / 4 {
		log := newSARIF(r, limit)
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		if err := errors.Join(encode(packer, log), packer.Close()); err != nil {
			return err
		}
		if packed.Len() <= mostBytes {
			return encode(w, log)
		}
	}
}

func newSARIF(r Report, limit int) sarifLog {
	run, list := sarifRun{ColumnKind: "unicodeCodePoints"}, r.Findings
	if len(list) > limit {
		rank := map[findings.Severity]int{findings.Warning: 1, findings.Info: 2}
		list = slices.SortedStableFunc(slices.Values(list), func(a, b findings.Finding) int { return rank[a.Severity] - rank[b.Severity] })[:limit]
		findings.Sort(list)
		text := fmt.Sprintf("To keep GitHub's limits, this file has the %s most severe of %s. `lintburn check --format json` lists all.",
			output.Number(limit), output.Count(len(r.Findings), "finding"))
		run.Invocations = []sarifInvocation{{Successful: true, Notifications: []sarifNotification{{"warning", sarifMessage{text}}}}}
	}
	driver, index := sarifDriver{Name: "lintburn", Version: r.Version}, map[string]int{}
	for _, f := range list {
		if _, listed := index[ruleID(f)]; !listed {
			rule := sarifRule{ID: ruleID(f)}
			if link, err := url.Parse(f.URL); err == nil && link.IsAbs() {
				rule.HelpURI = link.String()
			}
			index[rule.ID], driver.Rules = len(driver.Rules), append(driver.Rules, rule)
		}
	}
	run.Tool.Driver = driver
	run.Results = lazyList[sarifResult]{list, func(f findings.Finding) sarifResult {
		// GitHub refuses a whole file for one result with no location.
		var at sarifLocation
		at.Physical.Artifact.URI = (&url.URL{Path: cmp.Or(f.File, r.Configs[f.Linter], ".")}).String()
		at.Physical.Artifact.Base = "%SRCROOT%"
		at.Physical.Region.StartLine, at.Physical.Region.StartColumn = max(f.Line, 1), max(column(f), 1)
		return sarifResult{RuleID: ruleID(f), RuleIndex: index[ruleID(f)], Level: sarifLevels[f.Severity],
			Message: sarifMessage{cmp.Or(f.Message, f.Rule)}, Locations: []sarifLocation{at}}
	}}
	return sarifLog{sarifSchema, "2.1.0", []sarifRun{run}}
}

func ruleID(f findings.Finding) string { return fmt.Sprintf("%.*s", longestRule, f.Rule) }
