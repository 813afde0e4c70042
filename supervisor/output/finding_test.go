package output_test

import (
	"slices"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
)

func TestFindings(t *testing.T) {
	plain := findings.Finding{File: "a.ts", Line: 3, Column: 7, Rule: "TS2322", Message: "No.\n  Not at all.", Severity: findings.Error}
	list := []findings.Finding{plain, {Rule: "x\ny", Message: "\x1b[2J"}, plain}
	want := []string{"a.ts:3:7  TS2322  No. Not at all.", `(project)  x\ny  \x1b[2J`, "… and 1 more"}
	if got := output.Findings(list, 2, false); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if plain.String() != want[0] {
		t.Errorf("String gives %q", plain)
	}
	if got := output.FindingWithSeverity(plain, false); got != "a.ts:3:7  error  TS2322  No. Not at all." {
		t.Errorf("got %q", got)
	}
}
