package runreport

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
)

// runOf makes a run with the text in every field that other people's text can reach.
func runOf(text string, files int) *record.Run {
	run := &record.Run{ID: text, Command: text, Agent: text, Shard: text, Checks: []string{text}, Ended: record.Failed, Why: text,
		Commits: []string{text}, Notes: []string{text}, Summary: record.Summary{Found: 3 * files, Fixed: files, Remaining: 2 * files, FilesChanged: files}}
	patch := diff.Unified(text, []byte(text+"\nold "+text+"\n"), []byte(text+"\nnew "+text+"\n"))
	for i := range files {
		name := fmt.Sprint(text, i)
		x := findings.Finding{File: name, Line: 2, Rule: name, Message: text}
		run.Rules = append(run.Rules, record.Rule{Rule: name, Found: 3, Remaining: 2})
		run.Files = append(run.Files, record.File{Path: name, Status: record.Improved, Found: 3, Fixed: 1, Diff: patch,
			Remaining: []record.Left{{Finding: x}, {Finding: x, Skipped: text}},
			Attempts: []record.Attempt{
				{Number: 1, Outcome: record.Outcome(text), Model: text, Guard: text, Reason: text, Output: text, Said: text, Diff: patch,
					Introduced: []findings.Finding{x}, Discarded: []string{text}},
				{Number: 2, Outcome: record.Landed, Fixed: []findings.Finding{x}, Diff: patch},
			}})
	}
	return run
}

func printed(t *testing.T, write func(io.Writer, Page) error, page Page) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, page); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
