package changes

import (
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

func TestAPanicInRewritesLeavesTheFileAlone(t *testing.T) {
	const text = "let i = 0;\ni++;\n"
	r, more := FromRewrites(Candidate{Path: "a.js", Before: []byte(text), Facts: func(_, _ *syntax.File) prove.Facts { panic("odd") }})
	if string(r.Text) != text || r.Kept != nil || more {
		t.Errorf("got %+v, %v", r, more)
	}
}

func TestAFaultThatWasThereBeforeStopsNoRewrite(t *testing.T) {
	const fault = "export const max: number;\n"
	list := []findings.Finding{{File: "a.ts", Rule: "no-inferrable-types", Line: 2, Column: 12}}
	private := func(_, _ *syntax.File) prove.Facts { return prove.Facts{Unpublished: true} }
	r, _ := FromRewrites(Candidate{Path: "a.ts", Before: []byte(fault + "export let n: number = 0;\n"), Findings: list, Facts: private})
	if string(r.Text) != fault+"export let n = 0;\n" {
		t.Errorf("got %s", r.Text)
	}
}
