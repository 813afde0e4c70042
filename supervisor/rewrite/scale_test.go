package rewrite

import (
	"fmt"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

// A linter may point anywhere, and a plugin may give a known name to another rule.
func TestAFindingMayBeAnywhere(t *testing.T) {
	for _, a := range archives(t) {
		for _, sample := range a.Files {
			file := parse(t, sample.Name, strings.Split(string(sample.Data), divider)[0])
			var all []findings.Finding
			for _, each := range rewrites {
				for n, line := range strings.Split(file.Text+"\n", "\n") {
					for column := range len(line) + 2 {
						all = append(all, findings.Finding{Line: n + 1, Column: column, Rule: each.rules[0], Message: []string{"'_'", "declaration"}[n%2]})
					}
				}
			}
			got, _ := Proved(file, all, factsOf)
			if result := prove.Compare(file, got, factsOf(file, nil)); result.Verdict != prove.Proved {
				t.Errorf("%s/%s: %s", a.name, sample.Name, result.Reason)
			}
		}
	}
}

// Each function calls the next, so all of them move. One in ten has a fix that is not proved.
func TestALongFileTakesFewProofs(t *testing.T) {
	const count = 700
	var text strings.Builder
	var all []findings.Finding
	for i := range count {
		counter := []string{"a", "n"}[min(i%10, 1)]
		fmt.Fprintf(&text, "export function f%d(a) {\n  let n = 0;\n  %s++;\n  return f%d(a + n);\n}\n", i, counter, i+1)
		all = append(all, findings.Finding{Line: 5*i + 1, Column: 8, Rule: funcStyle}, findings.Finding{Line: 5*i + 3, Column: 3, Rule: "no-plusplus"},
			findings.Finding{Line: 5*i + 4, Column: 10, Rule: useBeforeDefine})
	}
	proofs := 0
	got, more := Proved(parse(t, "a.js", text.String()), all, func(before, after *syntax.File) prove.Facts {
		if after != before {
			proofs++
		}
		return factsOf(before, after)
	})
	if !strings.HasPrefix(got.Text, fmt.Sprintf("export const f%d ", count-1)) || strings.Contains(got.Text, "function") || strings.Count(got.Text, "++") != count/10 {
		t.Errorf("got %.300s", got.Text)
	}
	if proofs > 4 || more {
		t.Errorf("%d proofs, more = %v", proofs, more)
	}
}

func TestAFixThatOverlapsWaitsForTheNextPass(t *testing.T) {
	file := parse(t, "a.js", "export const f = (a, run) => {\n  a == null && run();\n};\n")
	got, more := Proved(file, []findings.Finding{{Line: 2, Column: 3, Rule: "no-unused-expressions"}, {Line: 2, Column: 3, Rule: "no-eq-null"}}, factsOf)
	if !more || !strings.Contains(got.Text, "if (a == null) {") {
		t.Errorf("more = %v, got %s", more, got.Text)
	}
}
