package runreport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
)

func TestFindingsStandBesideTheirChange(t *testing.T) {
	filler := func(name string) string {
		var b strings.Builder
		for i := range 10 {
			fmt.Fprintln(&b, name, i)
		}
		return b.String()
	}
	original := "var\n" + filler("x") + "any\n" + filler("y") + "nested\nits body\n"
	autofixed := strings.Replace(original, "var\n", filler("grown")+filler("more"), 1)
	first := strings.Replace(autofixed, "its body\n", "flat\n", 1)
	second := strings.Replace(first, "any\n", filler("typed"), 1)
	patch := func(before, after string) string { return diff.Unified("a.ts", []byte(before), []byte(after)) }
	landed := func(rule string, line int, patch string) record.Attempt {
		return record.Attempt{Outcome: record.Landed, Diff: patch, Fixed: []findings.Finding{{Rule: rule, Line: line}}}
	}
	var got []string
	for _, s := range slices.Concat(annotate(record.File{Diff: patch(original, second), Autofix: []record.Attempt{landed("no-var", 1, "")},
		Attempts: []record.Attempt{landed("no-nested", 42, patch(autofixed, first)), landed("no-any", 31, patch(first, second))}})...) {
		for _, x := range s.Notes {
			got = append(got, x.Rule+" at "+s.lines[0].Text)
		}
	}
	if want := []string{"no-var at var", "no-any at any", "no-nested at its body"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParsePatch(f *testing.F) {
	f.Add("a\n-- a/b\nc", "a\n++ b/b\n@@ -1,1 +1,1 @@\n", 2)
	f.Add("@@ -1,2 +0,0 @@\n-a\n", "", -1)
	f.Fuzz(func(t *testing.T, before, after string, line int) {
		fixed := []record.Attempt{{Outcome: record.Landed, Diff: after, Fixed: []findings.Finding{{Line: line}}}}
		annotate(record.File{Diff: before, Autofix: fixed, Attempts: fixed}) // a saved report may hold anything

		old, cur := diff.Lines([]byte(before)), diff.Lines([]byte(after))
		grown := 0
		for _, l := range diff.Parse(diff.Unified("a", []byte(before), []byte(after))) {
			if l.Mark == '-' && strings.TrimRight(old[l.Old-1], "\r\n") != l.Text || l.Mark == '+' && strings.TrimRight(cur[l.New-1], "\r\n") != l.Text {
				t.Fatalf("%+v is not that line", l)
			}
			grown += map[byte]int{'+': 1, '-': -1}[l.Mark]
		}
		if grown != len(cur)-len(old) {
			t.Fatalf("the patch adds %d lines, and the text has grown by %d", grown, len(cur)-len(old))
		}
	})
}

func TestANotedChangeIsABlockOfItsOwn(t *testing.T) {
	lines := func(text string) []byte { return []byte(strings.ReplaceAll(text, " ", "\n") + "\n") }
	f := record.File{Autofixed: 1, Diff: diff.Unified("a", lines("a 1 b 2 3 4 var 5 c"), lines("a; 1 b; 2 3 4 let 5 c;")),
		Autofix: []record.Attempt{{Outcome: record.Landed, Fixed: []findings.Finding{{Rule: "no-var", Line: 7}}}}}
	var got strings.Builder
	for _, block := range annotate(f) {
		for _, s := range block {
			for _, line := range s.lines {
				fmt.Fprintf(&got, "%c%.3s", line.Mark, line.Text)
			}
			fmt.Fprintf(&got, "(%d)", len(s.Notes))
		}
		got.WriteString("|")
	}
	if want := "@@@ -a+a; 1-b+b; 2(0)| 3 4(0)-var+let 5(1)|-c+c;(0)|"; got.String() != want {
		t.Errorf("got %q", &got)
	}
}
