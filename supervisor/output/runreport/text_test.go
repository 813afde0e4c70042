package runreport

import (
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
)

func declinedRun() *record.Run {
	tag := findings.Finding{File: "a.ts", Line: 1, Column: 1, Rule: "check-tag-names", Message: "Invalid tag @category."}
	loop := findings.Finding{File: "a.ts", Line: 7, Column: 3, Rule: "no-await-in-loop", Message: "Unexpected await."}
	return &record.Run{Ended: record.Finished, Summary: record.Summary{Found: 3, Remaining: 3, Declined: 3, Attempts: 1},
		Decisions: []record.Decision{{Rule: tag.Rule, Message: tag.Message, Reason: "the docs are built from it", Findings: 2, Files: 2}},
		Files: []record.File{{Path: "a.ts", Status: record.Unfixed, Found: 3,
			Remaining: []record.Left{{Finding: tag, Declined: "the docs are built from it"}, {Finding: tag, Declined: "likewise"}, {Finding: loop, Declined: "order\x1b matters"}},
			Attempts:  []record.Attempt{{Number: 1, Outcome: record.Declined}}}}}
}

func TestTextGivesEachDeclineOnce(t *testing.T) {
	got := printed(t, writeText, Page{Run: declinedRun()})
	want := `
Declined: order\x1b matters
  a.ts:7:3  no-await-in-loop  Unexpected await.

Decisions for the maintainers
  check-tag-names  Invalid tag @category.  (2 findings in 2 files)
    | the docs are built from it
`
	if !strings.HasPrefix(got, want) || !strings.Contains(got, "3 remaining (3 declined)") {
		t.Errorf("got:\n%s", got)
	}
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest, found := text, false
	for _, part := range parts {
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestTextLeadsWithWhatNeedsReading(t *testing.T) {
	got := printed(t, writeText, Page{Run: nightRun("", "")})
	want := `
Changed published types
  api.ts:31  no-any  the type Id differs
    | I kept the order.

To review
  api.ts:11  no-console  a call is gone
    | I kept the order.

Tested
  api.ts:1  no-loop  the calls overlap
    | I kept the order.

Proved
  1 curly
  1 no-nested
`
	if !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
	inOrder(t, got, "Not landed\n  api.ts, attempt 1: It cheats.\n\nAttempts with no edit\n  stuck.ts, attempt 2: It made no edit.\n",
		"New, brought in by autofix\n  trade.ts:1:1  prefer-const", "prefer-const  No.  (new)", "4 remaining (1 declined, 1 skipped)\n",
		"406 proved (99%)", "Autofix brought in 1 new finding, in trade for 1 not counted as fixed")
}

func TestARecordWithoutEvidenceSaysSo(t *testing.T) {
	run := nightRun("", "")
	run.Summary.Evidence, run.Summary.Lines = record.ByEvidence{}, record.ByEvidence{}
	for i, f := range run.Files {
		run.Files[i].Evidence, run.Files[i].Cleared, run.Files[i].Unproved = "", record.ByEvidence{}, nil
		for j := range f.Attempts {
			f.Attempts[j].Unproved = nil
		}
	}
	run.Recount()
	for _, format := range slices.Delete(slices.Clone(Formats), 1, 2) {
		got := printed(t, format.Write, Page{Run: run})
		if !strings.Contains(got, "no evidence for 4 changed files") || strings.Contains(got, "Proved") || strings.Contains(got, "To review") {
			t.Errorf("%s:\n%s", format.Name, got)
		}
	}
}

func TestAnEditThatLandedInPartShowsWhyTheRestDidNot(t *testing.T) {
	run := &record.Run{Files: []record.File{{Path: "a.ts", Attempts: []record.Attempt{{Number: 1, Outcome: record.Landed, Output: "TS2339",
		Dropped: []record.Change{{Line: 4, Reason: "it breaks the type check"}}, Introduced: []findings.Finding{{Rule: "no-empty"}}}}}}}
	for _, format := range slices.Delete(slices.Clone(Formats), 1, 2) {
		got := printed(t, format.Write, Page{Run: run})
		for _, want := range []string{"line 4 was dropped, as it breaks the type check", "TS2339", "no-empty"} {
			inOrder(t, got, want)
		}
	}
}
