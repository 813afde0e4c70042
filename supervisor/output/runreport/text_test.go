package runreport

import (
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
			Remaining: []record.Left{{Finding: tag, Declined: "the docs are built from it"}, {Finding: tag}, {Finding: loop, Declined: "order\x1b matters"}},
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
