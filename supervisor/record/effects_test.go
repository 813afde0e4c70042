package record

import (
	"fmt"
	"strings"
	"testing"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
)

func TestRecountGivesOneSetOfTotals(t *testing.T) {
	gap := strings.Repeat("\n", 9)
	original := "if a\n" + gap + "var b\n" + gap + "var c\n" + gap + "let d\n" + gap + "any\n" + gap + "any\n"
	autofixed := strings.NewReplacer("if a\n", "if a {\n"+gap+"}\n", "var", "let").Replace(original)
	edited := strings.NewReplacer("let b", "const b", "any", "one\ntwo").Replace(autofixed)
	at := func(rule string, lines ...int) (list []findings.Finding) {
		for _, line := range lines {
			list = append(list, findings.Finding{Rule: rule, Line: line})
		}
		return list
	}
	run := &Run{Rules: []Rule{{Rule: "curly", Found: 1}, {Rule: "var", Found: 2}, {Rule: "const", Found: 1, Remaining: 2}, {Rule: "any", Found: 2}},
		Files: []File{{Autofixed: 1, Fixed: 3, Cleared: ByEvidence{Proved: 3, Review: 1}, Diff: diff.Unified("a", []byte(original), []byte(edited)),
			Unproved:  []Change{{Rules: []string{"any"}, Places: []Lines{{First: 60, Last: 61}}}},
			Remaining: []Left{{Finding: at("const", 31)[0]}, {Finding: at("const", 41)[0]}},
			Autofix:   []Attempt{{Outcome: Landed, Fixed: append(at("curly", 1), at("var", 11, 21)...), Introduced: at("const", 21, 31)}},
			Attempts: []Attempt{{Outcome: Introduced, Introduced: at("empty", 1)},
				{Outcome: Landed, Fixed: append(at("const", 21), at("any", 51, 61)...),
					Diff: diff.Unified("a", []byte(autofixed), []byte(edited))}}}}}
	run.Recount()
	run.Recount()

	left, s := run.Files[0].Remaining, run.Summary
	got := fmt.Sprintf("%+v; new: %v %v; %d traded, %d new, %d introduced", run.Rules, left[0].New, left[1].New, s.Traded, s.New, s.Introduced)
	want := "[{Rule:const Found:1 Fixed:1 Proved:1 Traded:0 New:2 Remaining:2} {Rule:any Found:2 Fixed:2 Proved:1 Traded:0 New:0 Remaining:0} " +
		"{Rule:var Found:2 Fixed:0 Proved:0 Traded:2 New:0 Remaining:0} {Rule:curly Found:1 Fixed:1 Proved:1 Traded:0 New:0 Remaining:0}]; " +
		"new: true false; 2 traded, 2 new, 3 introduced"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
