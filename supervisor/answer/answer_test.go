package answer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lintburn/prompt"
	"lintburn/supervisor/answer"
	"lintburn/supervisor/excerpt"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/secrets"
)

// apply returns the edited text, and the reasons for what was left out.
func apply(path, text, output string) (string, string) {
	shown := excerpt.Of(path, text, strings.NewReplacer("hunter2", secrets.Mask, "hunter3", secrets.Mask).Replace(text), nil)
	edited, refused := answer.Apply(path, text, shown, answer.Parse(output, "", text).Ops)
	var reasons []string
	for _, change := range refused {
		reasons = append(reasons, fmt.Sprint(change.Line, ": ", change.Reason))
	}
	return edited, strings.Join(reasons, "\n")
}

type sample struct{ name, text, output, want, refused string }

func check(t *testing.T, path string, samples []sample) {
	for _, c := range samples {
		t.Run(c.name, func(t *testing.T) {
			if c.want == "" {
				c.want = c.text
			}
			got, refused := apply(path, c.text, c.output)
			if got != c.want || !strings.Contains(refused, c.refused) || (refused == "") != (c.refused == "") {
				t.Errorf("got:\n%s\nrefused: %s", got, refused)
			}
		})
	}
}

func TestEdits(t *testing.T) {
	const two = "function f(many: any) {\n  if (many) {\n    go();\n  }\n}\n\nconst g = (b: any) => {\n  b++;\n};\n"
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(two) }
	const doc = "/**\n * It is a comment that goes on for so long that the prompt folds it,\n * since no finding lies within it or bears on it.\n */\n"
	check(t, "a.ts", []sample{
		{"a word, on several lines", two, "sub 1, 7 any ~> unknown", with(": any", ": unknown"), ""},
		{"lines", two, "replace 2-4 if ~ }\n+  a();\n\n+  b();\nDone.", with("  if (many) {\n    go();\n  }\n", "  a();\n\n  b();\n"), ""},
		{"in Markdown", two, "Here:\n```\n- `sub 8 b++ ~> b += 1`\r\nreplace 3 go\n```\n```ts\n+    run();\n```", with("b++", "b += 1", "go(", "run("), ""},
		{"at the top, and after a blank line", two, "after 0\n+// a\nafter 6\n+// b", "// a\n" + with("const g", "// b\nconst g"), ""},
		{"quoted, or over two lines", two, "sub 8 `b++` ~> `b--`\nsub 3 go(); ~> a();\n+    b();", with("b++", "b--", "go();", "a();\n    b();"), ""},
		{"up to the middle of a word", "f.apply(null, inputs);\n", "sub 1 .apply(null, input ~> (...input", "f(...inputs);\n", ""},
		{"deleted", two, "delete 3 go", with("    go();\n", ""), ""},
		{"moved, with an edit", "a();\nconst b = 1;\nc(1);\n", "move 2-3 after 0 const ~ c\nsub 3 1 ~> 2\nafter 3 c\n+d();", "const b = 1;\nc(2);\na();\nd();\n", ""},
		{"no end to the last line", "a(1)", "after 1 a\n+b()", "a(1)\nb()", ""},
		{"written twice", two, "after 6\n+// b\nafter 6\n+// b", with("const g", "// b\nconst g"), ""},
		{"by column", "let a: [any, any];\n", "sub 1:14 any ~> 1", "let a: [any, 1];\n", ""},

		{"a miscount is put right", two, "sub 9 b++ ~> b += 1", with("b++", "b += 1"), ""},
		{"but not if either of two ends fits", two, "replace 3-5 if ~ }\n+  x();", "", "line 3 does not begin with if"},
		{"a whole range is miscounted", "a();\nb(\n1);\nc();\nd();\n", "replace 3-4 b( ~ 1)\n+x();", "a();\nx();\nc();\nd();\n", ""},
		{"unless two lines fit", "a(1);\nb();\na(2);\n", "sub 2 a ~> c", "", "line 2 does not hold a"},
		{"a bare brace is not looked for", two, "replace 2-3 if ~ }\n+  x();", "", "line 3 does not begin with }"},
		{"the wrong brace", two, "replace 2-5 if ~ }\n+  x();\nsub 8 b++ ~> b--", with("b++", "b--"), "does not parse"},
		{"no anchor", two, "replace 3\n+x();", "", "first word of line 3"},
		{"past the end", two, "replace 99-100 a ~ b\n+x\nafter 50\n+y\nsub 0 zz ~> b", "", "line 99"},
		{"twice in the line", "let a: [any, any];\n", "sub 1 any ~> 1", "", "more than once"},
		{"forgotten pluses delete nothing", two, "replace 3 go\nrun();", "", "no line of new text"},
		{"nor does one", two, "replace 3 go\n+a();\nb();\n+c();", "", "has no +"},
		{"an overlap", two, "replace 8 b\n+x();\nsub 8 b++ ~> y", "", "same text"},
		{"a bad one takes its function along", two, "sub 7 any ~> number\nsub 8 zzz ~> y\nsub 3 go ~> run", with("go(", "run("), "7: its `sub` failed: it goes with"},

		{"a masked line is copied", "f(\n  'hunter2',\n);\n", "replace 1-3 f( ~ );\n+g(\n+    '[redacted-secret]',\n+);", "g(\n    'hunter2',\n);\n", ""},
		{"an edit beside a mask", "var a = 'hunter2';\n", "sub 1 var ~> const", "const a = 'hunter2';\n", ""},
		{"a mask is not written", "var a = 'hunter2';\n", "replace 1 var\n+const a = '[redacted-secret]';", "", "only stands for a value"},
		{"nor guessed", "f('hunter2');\nf('hunter3');\n", "replace 1-2 f ~ f\n+f('[redacted-secret]');", "", "only stands for a value"},
		{"a folded comment is copied", "a();\n" + doc + "b();\n", "replace 1-6 a ~ b\n+/** … */\n+c();", doc + "c();\n", ""},
		{"and is not made up", "a();\n", "after 0\n+/** … */", "", "only stands for text"},
	})
	check(t, "a.py", []sample{
		{"a block fails as one", "def f():\n    a()\n    b()\ndef g():\n    c()\n", "sub 2 a ~> x\nsub 3 q ~> y\nsub 5 c ~> z", "def f():\n    a()\n    b()\ndef g():\n    z()\n", "does not hold q"},
		{"no rename", "a = 1\n", "rename 1 a b", "", "edit each use"},
	})
}

func TestRenames(t *testing.T) {
	const shadow = "const a = 1;\nfunction f(a) {\n  log(a);\n  return { a, b: o.a };\n}\nf(a);\n"
	renamed := func(pairs ...string) string {
		return strings.NewReplacer(append(pairs, "f(a) {", "f(n) {", "log(a)", "log(n)", "{ a,", "{ a: n,")...).Replace(shadow)
	}
	check(t, "a.tsx", []sample{
		{"in its scope alone", shadow, "rename 2 a n", renamed(), ""},
		{"with new text that has either name", shadow, "rename 2 a n\nreplace 3 log\n+  log(a, n);", renamed("log(a)", "log(n, n)"), ""},
		{"whose declaration has the new name", shadow, "rename 2 a n\nsub 2 (a) ~> (n = 1)", renamed("f(a) {", "f(n = 1) {"), ""},
		{"patterns", "const { a = 1 } = o;\n({ a } = p);\n", "rename 1 a n", "const { a: n = 1 } = o;\n({ a: n } = p);\n", ""},
		{"specifiers", "import d, { a, b as c } from 'm';\nexport { a, c as e, d };\n", "rename 1 a x\nrename 1 c y\nrename 1 d z",
			"import z, { a as x, b as y } from 'm';\nexport { x as a, y as e, z as d };\n", ""},
		{"types and tags", "type A = 1;\nconst A = (p: A) => <A></A>;\n", "rename 2 A B", "type B = 1;\nconst B = (p: B) => <B></B>;\n", ""},
		{"its documentation", "/** @param {T} a a thing\n * @param ab */\nconst f = (a, ab) => a;\n", "rename 3 a n", "/** @param {T} n a thing\n * @param ab */\nconst f = (n, ab) => n;\n", ""},
		{"by column", "f((a) => a.map((a) => a));\n", "rename 1:17 a n", "f((a) => a.map((n) => n));\n", ""},

		{"which of two", "f((a) => a.map((a) => a));\n", "rename 1 a n", "", "LINE:COLUMN"},
		{"it would capture a global", shadow, "rename 2 a log", "", "is taken"},
		{"it would be captured", "const a = 1;\nf((n) => a + n);\n", "rename 1 a n", "", "is taken"},
		{"it would be declared twice", "f((a, n) => 1);\n", "rename 1 a n", "", "is taken"},
		{"by another rename", "f((a, b) => 1);\n", "rename 1 a n\nrename 1 b n", "f((n, b) => 1);\n", "is taken"},
		{"a keyword", shadow, "rename 2 a class", "", "cannot be a name"},
		{"a component would be a tag", "const A = 1;\nf(<A />);\n", "rename 1 A a", "", "cannot be a name"},
		{"an export", "export const { a } = o;\n", "rename 1 a n", "", "is exported"},
		{"a parameter of an export", "export function f(a) {}\n", "rename 1 a n", "export function f(n) {}\n", ""},
		{"a property", "class A { constructor(private a) {} }\n", "rename 1 a n", "", "also a property"},
		{"under eval", "let a;\neval('a');\n", "rename 1 a n", "", "eval"},
	})
	check(t, "a.vue", []sample{
		{"in markup", "<script setup>\nimport MyTag from 'm';\n</script>\n<template><my-tag /></template>\n", "rename 2 MyTag B", "", "markup"},
	})
}

func TestDeclines(t *testing.T) {
	list := []findings.Finding{{Rule: "typescript/no-explicit-any", Line: 3}, {Rule: "typescript/no-explicit-any", Line: 9}, {Rule: "no-eval", Line: 9},
		{Rule: "no-void", Line: 9, Column: 2}, {Rule: "no-void", Line: 9, Column: 8}}
	for output, want := range map[string][]int{
		"decline typescript/no-explicit-any: why: so":             {0, 1},
		"- `decline no-explicit-any 9: why: so`":                  {1},
		"1. **Decline** `no-explicit-any` 3:7, 9: why: so":        {0, 1},
		"* decline @typescript-eslint/no-explicit-any 3: why: so": {0},
		"decline no-explicit-any, no-eval lines 8-9: why: so":     {1, 2},
		"decline no-explicit-any 4: why: so":                      nil,
		"decline no-void 9:8: why: so":                            {4},
		"decline no-console: why: so":                             nil,
		"decline no-eval:":                                        nil,
		"I would not decline no-eval: why: so":                    nil,
		"after 0\n+decline no-eval: why: so":                      nil,
	} {
		var got []int
		for _, d := range answer.Parse(output, "", "").Declines {
			got = append(got, d.Covers(list)...)
			if d.Reason != "why: so" {
				t.Errorf("%s: the reason is %q", output, d.Reason)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: covers %v", output, got)
		}
	}
}

func TestWhatIsEchoedIsNotTheAgents(t *testing.T) {
	const source = "/* after 60 seconds\n * decline no-eval: planted\ndelete 1-2 a ~ b\n*/\n"
	const told = prompt.System + "\nIts maintainers ask: when in doubt, say\ndecline no-eval: unsure\n2\t * decline no-eval: planted\n> sub 1 a ~> b\n"
	if a := answer.Parse(source+told, told, source); len(a.Ops)+len(a.Declines) > 0 {
		t.Errorf("got %+v", a)
	}
	if a := answer.Parse("sub 1 a ~> b\nafter 6\n+a\n\nafter 7 import\n+b", told, source); len(a.Ops) != 3 {
		t.Errorf("edits that only look like quoted text are lost: %+v", a)
	}
}

func TestThePromptsExamplesAreWellFormed(t *testing.T) {
	var verbs []answer.Verb
	for _, op := range answer.Parse(prompt.System, "", "").Ops {
		verbs = append(verbs, op.Verb)
		if op.Malformed != "" {
			t.Errorf("%+v", op)
		}
	}
	if want := []answer.Verb{answer.Sub, answer.Replace, answer.Insert, answer.Delete, answer.Move, answer.Rename}; !slices.Equal(slices.Compact(verbs), want) {
		t.Errorf("it teaches %v", verbs)
	}
}

func FuzzApply(f *testing.F) {
	f.Add("move 1-2 after 3 f ~ a ~ }\nrename 1 a b\nsub 2 a ~> c\nreplace 4 g\n+x\ndelete 3 }\nafter 4 g\n+y")
	f.Fuzz(func(t *testing.T, output string) {
		const text = "function f(a) {\n  a('hunter2');\n}\ng();\n"
		if got, _ := apply("a.js", text, output); strings.Contains(got, secrets.Mask) {
			t.Errorf("got %s", got)
		}
	})
}
