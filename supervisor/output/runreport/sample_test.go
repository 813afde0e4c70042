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
	change := record.Change{Line: 2, Rules: []string{text}, Reason: text, Said: "so " + text, Places: []record.Lines{{First: 1, Last: 100}}}
	published := change
	published.PublishedType = true
	for i := range files {
		run.Decisions = append(run.Decisions, record.Decision{Rule: text, Message: text, Reason: text})
		name := fmt.Sprint(text, i)
		x := findings.Finding{File: name, Line: 2, Rule: name, Message: text}
		run.Rules = append(run.Rules, record.Rule{Rule: name, Found: 3, Remaining: 2})
		run.Files = append(run.Files, record.File{Path: name, Status: record.Improved, Found: 3, Fixed: 1, Diff: patch,
			Evidence: record.Review, Cleared: record.ByEvidence{Proved: 1}, Unproved: []record.Change{change, published},
			Remaining: []record.Left{{Finding: x, Held: text}, {Finding: x, Skipped: text}, {Finding: x, Declined: "for " + text}},
			Autofix:   []record.Attempt{{Outcome: record.Landed, Introduced: []findings.Finding{{File: name, Line: 1, Rule: name, Message: text}}}},
			Attempts: []record.Attempt{
				{Number: 1, Outcome: record.Outcome(text), Model: text, Guard: text, Reason: text, Output: text, Said: text, Diff: patch,
					Introduced: []findings.Finding{x}, Discarded: []string{text}, Dropped: []record.Change{change}},
				{Number: 2, Outcome: record.Landed, Fixed: []findings.Finding{x}, Diff: patch},
			}})
	}
	run.Recount()
	return run
}

// nightRun has something of every kind, in files below dir.
func nightRun(dir, shard string) *record.Run {
	gap := strings.Repeat("same\n", 9)
	patch := func(before, after string) string { return diff.Unified("a", []byte(before), []byte(after)) }
	at := func(file, rule string, line int) findings.Finding {
		return findings.Finding{File: dir + file, Line: line, Column: 1, Rule: rule, Message: "No."}
	}
	change := func(rule string, line int, evidence record.Evidence, reason string) record.Change {
		return record.Change{Line: line, Rules: []string{rule}, Reason: reason, Evidence: evidence, Places: []record.Lines{{First: line, Last: line}}, Said: "I kept the order."}
	}
	changes := []record.Change{change("no-loop", 1, record.Tested, "the calls overlap"), change("no-console", 11, record.Review, "a call is gone"),
		change("no-any", 31, record.Tested, "the type Id differs")}
	changes[2].PublishedType = true
	api := patch("loop\n"+gap+"console\n"+gap+"nested\n"+gap+"export type Id = any\n", "all\n"+gap+"quiet\n"+gap+"flat\n"+gap+"export type Id = unknown\n")
	run := &record.Run{ID: dir + "id", Shard: shard, Seconds: 12, Ended: record.Finished, Checks: []string{"the type check"},
		Summary: record.Summary{Found: 9, Autofixed: 1, Fixed: 4, Remaining: 4, Skipped: 1, Declined: 1, FilesLinted: 9, FilesChanged: 4, Attempts: 4,
			Evidence: record.ByEvidence{Proved: 2, Tested: 2, Review: 1}, Lines: record.ByEvidence{Proved: 406, Tested: 2, Review: 4}},
		Rules:     []record.Rule{{Rule: "no-any", Found: 3, Remaining: 2}, {Rule: "prefer-const", Remaining: 1}, {Rule: "tags", Found: 1, Remaining: 1}},
		Decisions: []record.Decision{{Rule: "tags", Message: "No.", Reason: "the docs need them", Findings: 1, Files: 1}},
		Files: []record.File{
			{Path: dir + "auto.ts", Autofixed: 1, Evidence: record.Proved, Cleared: record.ByEvidence{Proved: 1}, Diff: patch("if\n"+gap, "if {}\n"+gap),
				Autofix: []record.Attempt{{Outcome: record.Landed, Fixed: []findings.Finding{at("auto.ts", "curly", 1)}}}},
			{Path: dir + "api.ts", Fixed: 4, Evidence: record.Review, Cleared: record.ByEvidence{Proved: 1, Tested: 2, Review: 1}, Diff: api, Unproved: changes,
				Attempts: []record.Attempt{{Number: 1, Outcome: record.Refused, Reason: "It cheats.", Diff: patch("loop\n", "cheat\n")},
					{Number: 2, Outcome: record.Landed, Diff: api, Unproved: changes, Fixed: []findings.Finding{
						at("api.ts", "no-loop", 1), at("api.ts", "no-console", 11), at("api.ts", "no-nested", 21), at("api.ts", "no-any", 31)}}}},
			{Path: dir + "stuck.ts", Remaining: []record.Left{{Finding: at("stuck.ts", "no-any", 1)}, {Finding: at("stuck.ts", "tags", 2), Declined: "the docs need them"}},
				Attempts: []record.Attempt{{Number: 1, Outcome: record.Declined}, {Number: 2, Outcome: record.Unchanged, Reason: "It made no edit."}}},
			{Path: dir + "long.ts", Evidence: record.Proved, Diff: patch(strings.Repeat("a\n", 200), strings.Repeat("b\n", 200))},
			{Path: dir + "trade.ts", Evidence: record.Proved, Diff: patch("var\n", "let\n"), Remaining: []record.Left{{Finding: at("trade.ts", "prefer-const", 1)}},
				Autofix: []record.Attempt{{Outcome: record.Landed, Fixed: []findings.Finding{at("trade.ts", "no-var", 1)}, Introduced: []findings.Finding{at("trade.ts", "prefer-const", 1)}}}},
			{Path: dir + "idle.ts", Status: record.Skipped, Remaining: []record.Left{{Finding: at("idle.ts", "no-any", 1), Skipped: "it is generated"}}},
		}}
	for i := range 216 {
		run.Rules = append(run.Rules, record.Rule{Rule: fmt.Sprint("filler-", i)})
	}
	run.Recount()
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
