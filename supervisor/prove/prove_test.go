package prove

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"lintburn/supervisor/syntax"
)

func parse(t *testing.T, path, text string) *syntax.File {
	t.Helper()
	f, err := syntax.Parse(path, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// neighbours are the files that a case may import.
var neighbours = map[string]string{
	"./builders": `export * from "./curry"; export let live = 0;
		export function loud(n) { live = n; return () => n; }
		export const picky = (n) => { if (n === 0) throw null; return () => n; };`,
	"./curry": `export const curry = function (arity, body) { switch (arity) { case 2: return (a) => (b) => body(a, b); default: throw new Error(); } };`,
	"./types": `import type { Counter } from "./counter"; export interface State extends Counter { items: string[]; loose: any }
		export function size(): number { return 1; }`,
	"./counter": `export type Counter = { count: number };`,
}

// factsOf reads the words in a case's brackets: an extension, and how the case departs from a private, unchecked module
// that lies on no cycle.
func factsOf(t *testing.T, words []string) (path string, facts Facts) {
	facts = Facts{Emit: &Emit{}, Format: ESModule, Unpublished: true, Acyclic: true, Inert: func(name string) bool { return name == "inert" }}
	facts.Source = func(_ *syntax.File, specifier string) *syntax.File {
		if text, known := neighbours[specifier]; known {
			return parse(t, "/neighbour.ts", text)
		}
		return nil
	}
	for _, word := range words {
		switch word {
		case "checked":
			facts.Checked, facts.StrictNullChecks = true, true
		case "loose":
			facts.StrictNullChecks = false
		case "published":
			facts.Unpublished = false
		case "cycle":
			facts.Acyclic = false
		case "script":
			facts.Format = UnknownFormat
		case "commonjs":
			facts.Format = CommonJS
		case "verbatim":
			facts.Emit.VerbatimModuleSyntax = true
		case "define":
			facts.Emit.UseDefineForClassFields = true
		case "metadata":
			facts.Emit.EmitDecoratorMetadata = true
		default:
			path = "a" + word
			if !syntax.Supports(path) {
				t.Fatalf("unknown word %q", word)
			}
		}
	}
	return cmp.Or(path, "a.ts"), facts
}

// Each case in testdata is an old text and any number of new ones. A line "=== proved" or "=== unknown" starts a new
// text. Every pair is tried in both directions, unless the line ends in "one way".
func TestPairs(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no cases")
	}
	for _, archive := range archives {
		cases, err := txtar.ParseFile(archive)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases.Files {
			t.Run(c.Name, func(t *testing.T) {
				_, words, _ := strings.Cut(strings.TrimSuffix(c.Name, "]"), "[")
				path, facts := factsOf(t, strings.Fields(words))
				texts := strings.Split(string(c.Data), "\n=== ")
				if len(texts) < 2 {
					t.Fatal("no new text")
				}
				for _, text := range texts[1:] {
					heading, text, _ := strings.Cut(text, "\n")
					want, oneWay := strings.CutSuffix(heading, " one way")
					before, after := parse(t, path, texts[0]), parse(t, path, text)
					if got := Compare(before, after, facts); string(got.Verdict) != want || strings.Contains(got.Reason, "the proof failed") {
						t.Errorf("got %v for\n%s", got, text)
					}
					if got := Compare(after, before, facts); !oneWay && string(got.Verdict) != want {
						t.Errorf("got %v backwards for\n%s", got, text)
					}
				}
			})
		}
	}
}

func TestEachNamesOnlyWhatIsNotProved(t *testing.T) {
	before := parse(t, "a.ts", "export function f(a, b) {\n  if (a) b();\n  g(a == null);\n  h(1);\n  if (!a) x(); else y();\n}\nexport const k = 1;\n")
	after := parse(t, "a.ts", "export function f(a, b) {\n  if (a) { b(); }\n  g(a === null);\n  h(1);\n  if (a) y(); else x();\n}\nexport const k = 2;\n")
	var got []string
	for _, d := range Each(before, after, Facts{}) {
		got = append(got, fmt.Sprintf("line %d: %s to %s", d.Line, before.Text[d.Before.Start:d.Before.End], after.Text[d.After.Start:d.After.End]))
	}
	if want := []string{"line 3: a == null to a === null", "line 7: 1 to 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestATemplateInPlaceOfPlusNamesTheValueInDoubt(t *testing.T) {
	plus := parse(t, "a.ts", `export const f = (x) => "b" + x;`)
	template := parse(t, "a.ts", "export const f = (x) => `b${x}`;")
	for _, got := range []Result{Compare(plus, template, Facts{}), Compare(template, plus, Facts{})} {
		if !strings.HasPrefix(got.Reason, "line 1: `x` may be an object") {
			t.Error(got)
		}
	}
}

func TestSharedBranchesDoNotMultiplyPaths(t *testing.T) {
	branches := strings.Repeat("if (a.b) { log(a); }\n", 200)
	before := parse(t, "a.ts", "export function f(a) {"+branches+branches+"}")
	after := parse(t, "a.ts", "function g(b) {"+strings.ReplaceAll(branches, "(a", "(b")+"}\nexport function f(a) { g(a);"+branches+"}")
	if got := Compare(before, after, Facts{}); got.Verdict != Proved {
		t.Error(got)
	}
}

func TestTooManyPathsAreUnknown(t *testing.T) {
	before := parse(t, "a.ts", "export function f(a) {"+strings.Repeat("if (!a.b) { x(); } else { y(); }\n", 60)+"}")
	after := parse(t, "a.ts", "function g(a) {"+strings.Repeat("if (a.b) { y(); } else { x(); }\n", 60)+"}\nexport function f(a) { g(a); }")
	if got := Compare(before, after, Facts{}); got.Verdict != Unknown {
		t.Error(got)
	}
}

func TestDifferencesStayApartInALongList(t *testing.T) {
	var before, after strings.Builder
	after.WriteString("first();\n")
	for i := range 3000 {
		fmt.Fprintf(&before, "if (!a%d) x(); else y();\nsee(%d);\n", i, i)
		fmt.Fprintf(&after, "if (a%d) y(); else x();\nsee(%d);\n", i, i)
	}
	after.WriteString("last();\n")
	if got := Each(parse(t, "a.mjs", before.String()), parse(t, "a.mjs", after.String()), Facts{}); len(got) != 2 {
		t.Errorf("got %d differences, want the first and the last line", len(got))
	}
}
