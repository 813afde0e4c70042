package changes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/prove/python"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

func fixable(line int, rule string) findings.Finding {
	return findings.Finding{Line: line, EndLine: line, Rule: rule, Fix: findings.SafeFix}
}

// toolCandidate makes a candidate of lines such as "old ==> new". Either side may be empty, for no line.
func toolCandidate(path string, lines ...string) Candidate {
	c := Candidate{Path: path, Python: calmPython{},
		Facts: func(_, _ *syntax.File) prove.Facts { return prove.Facts{Unpublished: true, Acyclic: true} }}
	for _, line := range lines {
		old, now, changes := strings.Cut(line, " ==> ")
		if !changes {
			now = old
		}
		if old != "" {
			c.Before = append(c.Before, old+"\n"...)
		}
		if now != "" {
			c.After = append(c.After, now+"\n"...)
		}
	}
	return c
}

type calmPython struct{}

func (calmPython) InertInPython(_ string, i python.Import) bool {
	return !strings.HasPrefix(i.Module, "plugin")
}
func (calmPython) TakenInPython(_, name string) bool { return name == "taken" }

func wantText(t *testing.T, r Result, evidence record.Evidence, lines ...string) {
	t.Helper()
	if want := strings.Join(lines, "\n") + "\n"; string(r.Text) != want || r.Evidence() != evidence {
		t.Errorf("got %q:\n%s\nwant %q:\n%s\ndropped: %+v", r.Evidence(), r.Text, evidence, want, r.Dropped)
	}
}

func TestAnAutofixThatIsNotProvedIsHeldAlone(t *testing.T) {
	c := toolCandidate("a.js",
		`export const a = ('a'); ==> export const a = "a";`,
		`export const b = (x) => x.slice(); ==> export const b = (x) => [...x];`,
		`export const c = 0XF; ==> export const c = 0xf;`)
	c.Findings = []findings.Finding{fixable(1, "quotes"), fixable(2, "unicorn/prefer-spread")}
	r := FromAutofix(c)
	wantText(t, r, record.Proved, `export const a = "a";`, `export const b = (x) => x.slice();`, `export const c = 0xf;`)
	if len(r.Dropped) != 1 || len(r.Dropped[0].Findings) != 1 || r.Dropped[0].Findings[0].Rule != "unicorn/prefer-spread" ||
		!strings.Contains(r.Dropped[0].Suggestion[0], "[...x]") || r.Dropped[0].Reason == "" {
		t.Errorf("held: %+v", r.Dropped)
	}

	c.Unproved = Release
	r = FromAutofix(c)
	if string(r.Text) != string(c.After) || len(r.Kept) != 3 || r.Kept[0].Evidence != record.Proved || r.Kept[1].Evidence != record.Review {
		t.Errorf("released: %+v", r)
	}
}

func TestNoAutofixLandsCodeThatDoesNotLoad(t *testing.T) {
	for _, broken := range []string{`var b = b || {}; ==> const b = b || {};`, `f(1); ==> f(1;`} {
		c := toolCandidate("a.js", `export const a = "UTF-8"; ==> export const a = "utf8";`, "g();", broken, "h();")
		c.Unproved = Release
		old, _, _ := strings.Cut(broken, " ==> ")
		wantText(t, FromAutofix(c), record.Review, `export const a = "utf8";`, "g();", old, "h();")
	}
}

func TestTheNumberOfTestsDoesNotGrowWithTheFile(t *testing.T) {
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("function f%d() { return %[1]d; } ==> function f%[1]d() { return %s; }", i, []string{"good", "good", "bad"}[i%3]))
	}
	c := toolCandidate("a.js", lines...)
	s, tests := newSelection(syntax.Split(c.Path, c.Before, c.After)), 0
	s.admit(s.open(), nil, record.Proved, func(text []byte) (objections []Objection) {
		tests++
		at := 0
		for line := range strings.Lines(string(text)) {
			if strings.Contains(line, "bad") { // As a proof may, it also blames the line above.
				objections = append(objections, Objection{New: &syntax.Span{Start: at - 5, End: at + len(line)}})
			}
			at += len(line)
		}
		return objections
	})
	if kept := s.staying(); len(kept) != 2000 || slices.Contains(kept, 2) || tests > 6 {
		t.Errorf("%d changes stay, after %d tests", len(kept), tests)
	}
}

func TestOneBadChangeIsFoundAmongThousandsWithNoPlaceToGoBy(t *testing.T) {
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("function f%d() { return 0; } ==> function f%[1]d() { return %[1]d + 1; }", i))
	}
	c := toolCandidate("a.js", lines...)
	s := newSelection(syntax.Split(c.Path, c.Before, c.After))
	s.admit(s.open(), nil, record.Review, func(text []byte) []Objection {
		if strings.Contains(string(text), "return 1234 ") {
			return []Objection{{Reason: "bad"}}
		}
		return nil
	})
	if held := s.open(); !slices.Equal(held, []int{1234}) {
		t.Errorf("%d changes are held", len(held))
	}
}

func TestPythonImportsGoOnlyWhereNothingCanTell(t *testing.T) {
	c := toolCandidate("a.py", "import os ==> ", "import plugin ==> ", "from re import taken ==> ", "import sys",
		`print(f"a", sys) ==> print("a", sys)`, "x = 1", "y = x == None ==> y = x is None", "z = 2", "w = ( 1 ) ==> w = 1")
	c.Findings = []findings.Finding{fixable(1, "F401"), fixable(2, "F401"), fixable(3, "F401"), fixable(5, "F541"), fixable(7, "E711")}
	wantText(t, FromAutofix(c), record.Review, "import plugin", "from re import taken", "import sys", `print("a", sys)`, "x = 1", "y = x == None", "z = 2", "w = 1")
	for _, kept := range FromAutofix(c).Kept {
		if kept.Evidence == record.Review && kept.Reason != notProved {
			t.Errorf("another change's Reason: %+v", kept)
		}
	}

	c.Unproved = Hold
	if r := FromAutofix(c); len(r.Kept) != 1 || r.Evidence() != record.Proved {
		t.Errorf("under --require proved: %+v", r.Kept)
	}
}

func TestPythonImportsAreSortedOnlyWhereOrderCannotMatter(t *testing.T) {
	for first, lands := range map[string]bool{"sys": true, "plugin_b": false} {
		c := Candidate{Path: "a.py", Python: calmPython{}, Findings: []findings.Finding{{Line: 1, EndLine: 2, Rule: "I001", Fix: findings.SafeFix}},
			Before: []byte("import " + first + "\nimport plugin_a\n"), After: []byte("import plugin_a\nimport " + first + "\n")}
		if r := FromAutofix(c); string(r.Text) != string(map[bool][]byte{true: c.After, false: c.Before}[lands]) {
			t.Errorf("%s: %s %+v", first, r.Text, r.Dropped)
		}
	}
}

func TestASoundFixBringsTheImportThatItNeeds(t *testing.T) {
	c := toolCandidate("a.go", "package a", "import (", `	"os"`, ` ==> 	"strings"`, ")", "func f() bool {",
		`	return g(os.Args) != -1 ==> 	return strings.Contains(os.Args[0], "a")`, "}", "func g() {", "	x = x ==> ", "}")
	sound, unsound := fixable(6, "staticcheck"), fixable(9, "govet")
	sound.Message, unsound.Message = "S1003: use strings.Contains", "assign: self-assignment"
	c.Findings = []findings.Finding{sound, unsound}
	r := FromAutofix(c)
	if text := string(r.Text); !strings.Contains(text, `"strings"`) || !strings.Contains(text, "Contains") || !strings.Contains(text, "x = x") {
		t.Errorf("%s%+v", text, r.Dropped)
	}
}

func TestTheFormatterMayDoAllButReorder(t *testing.T) {
	wantText(t, FromFormatter(toolCandidate("a.ts", `f( 'a' ) ==> f("a");`)), record.Proved, `f("a");`)
	wantText(t, FromFormatter(toolCandidate("a.json", `[ 1 ] ==> [1]`)), record.Proved, `[1]`)
	wantText(t, FromFormatter(toolCandidate("a.md", `* a ==> - a`)), record.Review, `- a`)
	classes := toolCandidate("a.jsx", `f(<a className="b a" />); ==> f(<a className="a b" />);`)
	wantText(t, FromFormatter(classes), record.Review, `f(<a className="a b" />);`)
	classes.Unproved = Hold
	wantText(t, FromFormatter(classes), "", `f(<a className="b a" />);`)

	moved := toolCandidate("a.ts", ` ==> import { a } from "./a";`, `import "./setup";`, `import { a } from "./a"; ==> `, "g();", `f( a ) ==> f(a);`)
	r := FromFormatter(moved)
	wantText(t, r, record.Proved, `import "./setup";`, `import { a } from "./a";`, "g();", `f(a);`)
	if len(r.Dropped) != 1 || !strings.Contains(r.Dropped[0].Reason, `"./a" moves above "./setup"`) {
		t.Errorf("held: %+v", r.Dropped)
	}
	moved.Unproved = Release
	if r := FromFormatter(moved); string(r.Text) != string(moved.After) {
		t.Errorf("released: %s", r.Text)
	}
	wantText(t, FromFormatter(toolCandidate("a.js", `"use strict"; ==> `, "f(this);")), "", `"use strict";`, "f(this);")
}
