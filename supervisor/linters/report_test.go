package linters

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"lintburn/sandbox"
	"lintburn/supervisor/config"
)

const sarifLog = `checking...
{"runs": [{
  "tool": {"driver": {"rules": [{"id": "r0", "defaultConfiguration": {"level": "note"}, "messageStrings": {"m": {"text": "no {0}"}}}]}},
  "originalUriBaseIds": {"HERE": {"uri": "./", "uriBaseId": "UNSET"}, "LOOP": {"uriBaseId": "LOOP"}},
  "artifacts": [{"location": {"uri": "a%20b", "uriBaseId": "HERE"}}],
  "invocations": [{"executionSuccessful": false, "toolExecutionNotifications": [
    {"level": "error", "message": {"text": "too big"}, "locations": [{"physicalLocation": {"artifactLocation": {"uri": "a b"}}}]}]}],
  "results": [
    {"ruleIndex": 0, "message": {"id": "m", "arguments": ["x"]}, "locations": [{"physicalLocation": {"artifactLocation": {"index": 0}, "region": {"startLine": 1, "startColumn": 3}}}]},
    {"ruleId": "lost", "level": "error", "message": {"text": "m"}, "locations": [{"physicalLocation": {"artifactLocation": {"uri": "else/where", "uriBaseId": "LOOP"}}}]},
    {"ruleId": "refused", "message": {"text": "m"}, "suppressions": [{"status": "rejected"}]},
    {"ruleId": "suppressed", "suppressions": [{"kind": "inSource"}]},
    {"ruleId": "passed", "kind": "pass"},
    {"ruleId": "gone", "baselineState": "absent"}
  ]}]}`

const agentReport = `{"schema_version": 1, "format": "agent", "added_later": true,
  "violations": [{"rule_id": "r", "severity": "info", "file": "./a b", "line": 1, "column": 2, "human_message": "m"}],
  "analysis_failures": [{"rule_id": "x"}]}`

func reportWorkspace(t testing.TB) *Workspace {
	w := newWorkspace(New(t.TempDir(), config.Defaults()), &Tool{Name: "tool"}, ".", config.Name)
	if err := os.WriteFile(w.abs("a b"), []byte("😀x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestReadReport(t *testing.T) {
	for _, test := range []struct {
		format, text string
		want         []string
	}{
		{"sarif", sarifLog, []string{
			" 0:0 error lost: else/where: m", " 0:0 warning refused: m", "a b 0:0 error not-linted: too big", "a b 1:2 info r0: no x",
		}},
		{"agent", "\ufeff" + agentReport, []string{
			` 0:0 error not-linted: the linter could not finish its analysis: {"rule_id": "x"}`, "a b 1:2 info r: m",
		}},
	} {
		result, err := reportWorkspace(t).readReport(sandbox.Output{Stdout: []byte(test.text), Code: 1}, test.format, []string{"a b"})
		var got []string
		for _, file := range []string{"", "a b"} {
			for _, f := range result[file] {
				got = append(got, fmt.Sprintf("%s %d:%d %s %s: %s", file, f.Line, f.Column, f.Severity, f.Rule, f.Message))
			}
		}
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: %v\ngot  %q\nwant %q", test.format, err, got, test.want)
		}
	}
}

func FuzzSARIF(f *testing.F)       { fuzzReport(f, "sarif", sarifLog) }
func FuzzAgentFormat(f *testing.F) { fuzzReport(f, "agent", agentReport) }

func fuzzReport(f *testing.F, format, seed string) {
	w := reportWorkspace(f)
	f.Add([]byte(seed))
	f.Fuzz(func(t *testing.T, text []byte) {
		result, _ := w.readReport(sandbox.Output{Stdout: text}, format, []string{"a b"})
		for file, list := range result {
			for _, found := range list {
				if file != "" && file != "a b" || found.Rule == "" || found.Line < 0 || found.Column < 0 {
					t.Errorf("%q has %+v", file, found)
				}
			}
		}
	})
}
