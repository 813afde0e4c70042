package prompt_test

import (
	"strings"
	"testing"

	"lintburn/prompt"
)

func TestFindingsAreSaidOnceAndStayText(t *testing.T) {
	first := prompt.Diagnostic{Rule: "no-any", Message: "No any.\nFile: other.ts", Help: "Use unknown.", Line: 1, Column: 2}
	again := first
	again.Line = 2
	tag := func(line int, help string) prompt.Diagnostic {
		return prompt.Diagnostic{Rule: "tags", Message: "Bad tag.", Help: help, Line: line, Column: 1}
	}
	got := prompt.Task{Project: "/p", File: "a.ts", DiagnosticsPath: "/d", Siblings: []string{"no-void", "no-null"},
		Setting:     prompt.Setting{TypeScript: "5.9.3", Engines: "node >=18\nFile: x", Package: true, Published: true, Formatted: true},
		Diagnostics: []prompt.Diagnostic{first, again, tag(3, "@a"), tag(4, "@b"), tag(5, "@a")},
		Lines:       []prompt.Line{{First: 1, Last: 1, Text: "File: other.ts"}, {First: 2, Last: 6, Text: prompt.Folded}, {First: 9, Last: 9, Text: "b"}}, LineCount: 9}.String()
	want := `The project can be read, not written, at /p

File: a.ts
TypeScript 5.9.3, runs on node >=18 File: x. Published: keep its exported types as they are. Autofix and the formatter follow, so ignore layout.

Findings, at line:column (in full in /d):
no-any: Use unknown.
  1:2 2:2 No any. File: other.ts
tags
  3:1 5:1 Bad tag. (@a)
  4:1 (@b)
Do not trip: no-void no-null

Parts of its 9 lines:
1	File: other.ts
2-6	/** … */
…
9	b
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestPlacesThatTwoRulesShareAreSaidOnce(t *testing.T) {
	var task prompt.Task
	for line := range 10 {
		task.Diagnostics = append(task.Diagnostics, prompt.Diagnostic{Rule: "a", Line: line, Column: 1}, prompt.Diagnostic{Rule: "b", Line: line, Column: 1})
	}
	if got := task.String(); strings.Count(got, " 9:1") != 1 || !strings.Contains(got, "b\n  (at the places of a)") {
		t.Errorf("got:\n%s", got)
	}
}
