package probe

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lintburn/supervisor/syntax"
)

// sample is an edit of one file, with code that executes every change and code that does not.
type sample struct {
	name, before, after string
	enough, tooLittle   string // "" if there is no such code
}

// plan takes the sample's whole edit for one change.
func (s sample) plan(t *testing.T, file string) *File {
	t.Helper()
	change := Change{Before: []byte(s.before), After: []byte(s.after)}
	for _, each := range syntax.Split(file, change.Before, change.After).Changes {
		for _, part := range each.Parts {
			change.Places = append(change.Places, Place{part.Old, part.New, part.New})
		}
	}
	if len(change.Places) == 0 {
		t.Fatal("the sample changes nothing")
	}
	return Plan(file, change.After, []Change{change})
}

// ran runs a command, which must pass, on a probed file and some others.
func ran(t *testing.T, f *File, others map[string]string, command string) bool {
	t.Helper()
	root, helpers := t.TempDir(), t.TempDir()
	write := func(path string, text []byte) {
		if err := os.WriteFile(path, text, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range others {
		write(filepath.Join(root, name), []byte(text))
	}
	run, err := NewRun(root, t.TempDir(), []*File{f})
	if err != nil {
		t.Fatal(err)
	}
	write(filepath.Join(root, f.Path), run.Texts[f.Path])
	for name, text := range run.Helpers {
		write(filepath.Join(helpers, name), text)
	}
	c := exec.Command("sh", "-c", command)
	c.Dir, c.Env = root, append(append(os.Environ(), run.Env...), "PATH="+helpers+":"+os.Getenv("PATH"), "PYTHONPATH="+helpers)
	if output, err := c.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, output, run.Texts[f.Path])
	}
	if err := run.Collect(); err != nil {
		t.Fatal(err)
	}
	return f.Ran(0)
}

// try runs each sample with the files that project makes of a piece of code.
func try(t *testing.T, file, command string, project func(code string) map[string]string, samples []sample) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			f := s.plan(t, file)
			if s.enough == "" && f.Testable(0) {
				t.Error("a run could test it")
			}
			if s.enough != "" && !ran(t, f, project(s.enough), command) {
				t.Errorf("%s did not test it", s.enough)
			}
			if s.tooLittle != "" && ran(t, f, project(s.tooLittle), command) {
				t.Errorf("%s tested it", s.tooLittle)
			}
		})
	}
}

func function(body string) string { return "export function f(a, b) {\n" + body + "\n}\n" }

func TestAScriptIsTestedOnlyWhereEachChangedPlaceRan(t *testing.T) {
	in := func(name, before, after, enough, tooLittle string) sample {
		return sample{name, function(before), function(after), enough, tooLittle}
	}
	try(t, "a.mjs", "node test.mjs", func(code string) map[string]string {
		return map[string]string{"test.mjs": `import * as m from "./a.mjs"; import { equal } from "node:assert"; const { f } = m;` + code}
	}, []sample{
		in("statement", "if (b) return 0\nreturn a == 1", "if (b) return 0\nreturn a === 1", "f(1)", "f(1, 1)"),
		in("deletion", "if (b) return;\nconsole.log(a);\nreturn a;", "if (b) return;\nreturn a;", "f(1)", "f(1, 1)"),
		in("deletion at the end", "if (b) {\n  a++\n  console.log(a)\n}", "if (b) {\n  a++\n}", "f(1, 1)", "f(1)"),
		in("deletion in a case", "switch (a) {\ncase 1:\n  b++;\n  console.log(a);\ncase 2:\n  b++;\n}", "switch (a) {\ncase 1:\n  b++;\ncase 2:\n  b++;\n}", "f(1)", "f(2)"),
		in("deleted else", "if (a) b++; else console.log(a);", "if (a) b++;", "f(0)", "f(1)"),
		in("deleted case", "switch (a) {\ncase 1: break;\ndefault: b++;\n}", "switch (a) {\ndefault: b++;\n}", "", ""),
		in("new branches", "return a ? 1 : 2;", "if (a) return 1;\nelse return 2;", "equal(f(0) + f(1), 3)", "f(1)"),
		in("new guard", "b.push(a);", "if (a) b.push(a);", "f(0, []); f(1, [])", "f(1, [])"),
		in("dangling else", "if (a) b++; else return 2;", "if (a) if (b) return 1; else return 3; else return 2;", "equal(f(1, 1) + f(1, 0) + f(0), 6)", "f(1, 1)"),
		in("new else if", "if (a) return 1;", "if (a) return 1; else if (b) return 2;", "equal(f(0, 1), 2); f()", "f(0, 1)"),
		in("branch of a ternary", "return a ? b == 1 : 2;", "return a ? b === 1 : 2;", "f(1)", "f(0)"),
		in("new operator", "return a || b;", "return a ?? b;", "equal(f(null, 2), 2)", "f(1)"),
		in("logical assignment", "a ||= b == 1;", "a ||= b === 1;", "f(0)", "f(1)"),
		in("optional member", "return a && a.trim();", "return a?.trim();", "equal(f(' x'), 'x')", "f()"),
		in("optional call", "return a && a(b) + a();", "return a?.(b) + a?.();", "equal(f((x = 1) => x, 2), 3)", "f()"),
		in("past an optional link", "return a?.at(b == 1);", "return a?.at(b === 1);", "f([])", "f()"),
		in("callback", "return a.map((x) => x == 1);", "return a.map((x) => x === 1);", "f([1])", "f([])"),
		in("catch", "try { a(); } catch (e) { b++; }", "try { a(); } catch { b++; }", "f()", "f(() => {})"),
		in("loop", "a.forEach((x) => b.push(x));", "for (const x of a) b.push(x);", "f([1], [])", "f([], [])"),
		in("step of a loop", "l: for (let i = 0; i < a; i++) continue l;", "l: for (let i = 0; i < a; i += 1) continue l;", "f(1)", "f(0)"),
		in("default", "const { x = 1 } = a;", "const { x = 2 } = a;", "f({})", "f({ x: 1 })"),
		in("order of keys", "return { b() {}, a };", "return { a, b() {} };", "f()", ";"),
		in("comment", "// one\nreturn a;", "return a;", "", ""),
		{"parameters", function(""), strings.Replace(function(""), ", b", "", 1), "f()", ";"},
		{"style of a function", "export function f() { return 1; }\n", "export const f = () => 1;\n", "equal(f.name, 'f'); f()", ";"},
		{"field", "export class A {\n  x = 1\n}\n", "export class A {\n  x = 2\n}\n", "equal(Object.keys(new m.A()).length, 1)", ";"},
		{"import", "import os from 'node:os'\nexport const f = 1\n", "export const f = 1\n", ";", ""},
		{"a function that is run from its text", function("return a == 1;"), function("return a === 1;"), "f()", "eval(`(${f})`)()"},
	})
}

func TestProbesKeepWhatMustComeFirst(t *testing.T) {
	const script = "#!/usr/bin/env node\r\n'use strict'\r\nexports.f = function () {\r\n  'use strict'\r\n  LOGreturn this\r\n}\r\n"
	try(t, "a.cjs", "node test.cjs", func(code string) map[string]string {
		return map[string]string{"test.cjs": `const { f } = require("./a.cjs"); ` + code}
	}, []sample{
		{"directives", strings.Replace(script, "LOG", "console.log(1)\r\n  ", 1), strings.Replace(script, "LOG", "", 1), "if (f() !== undefined) throw 1", ";"},
		{"worker", "exports.f = () => 1;\n", "exports.f = () => 2;\n", `new (require("worker_threads").Worker)("require('./a.cjs').f()", { eval: true })`, ";"},
	})
}

func TestTypesCannotBeTested(t *testing.T) {
	try(t, "a.ts", "", nil, []sample{
		{name: "annotation", before: "export function f(a: any) {\n  return a as any;\n}\n", after: "export function f(a?: A) {\n  return a!;\n}\n"},
		{name: "with its import", before: "export const a: any = 1;\n", after: "import { A } from './a';\nexport const a: A = 1;\n"},
		{name: "declaration", before: "type A = { a: 1 };\n", after: "interface A { a: 1 }\n"},
	})
	try(t, "a.vue", "", nil, []sample{
		{name: "markup", before: "<script>\nf();\n</script>\n<template><p>a</p></template>\n", after: "<script>\ng();\n</script>\n<template><p>b</p></template>\n"},
	})
}

func TestPythonIsTestedByItsLines(t *testing.T) {
	in := func(name, before, after, enough, tooLittle string) sample {
		return sample{name, "def f(a, b=0):\n" + before, "def f(a, b=0):\n" + after, enough, tooLittle}
	}
	try(t, "a.py", "python3 -B test.py", func(code string) map[string]string {
		return map[string]string{"test.py": "import lintburn_lines\nfrom a import f\n" + code}
	}, []sample{
		in("statement", "    if b:\n        return (\n            a == None)\n", "    if b:\n        return (\n            a is None)\n", "f(1, 1)", "f(1)"),
		in("deletion", "    if b:\n        a += 1\n        print(a)\n    return a\n", "    if b:\n        a += 1\n    return a\n", "f(1, 1)", "f(1)"),
		in("handler", "    try:\n        1 / a\n    except:\n        pass\n", "    try:\n        1 / a\n    except Exception:\n        pass\n", "f(0)", "f(1)"),
		in("new branch", "    return a\n", "    if b:\n        return b\n    return a\n", "f(1, 1)", "f(1)"),
		in("branch within a line", "    return b or a == None\n", "    return b or a is None\n", "", ""),
		{"parameters", "def f(a=[]):\n    \"Doc.\"\n    return a\n", "def f(a=()):\n    \"Doc.\"\n    return a\n", "f()", "pass"},
		{name: "types", before: "from typing import List\n\n\ndef f(a: List[int] = 1) -> List[int]:\n    b: List[int] = a\n", after: "def f(a: list[int] = 1) -> list[int]:\n    b: list[int] = a\n"},
	})
}

func TestGoIsTestedByItsCoverage(t *testing.T) {
	in := func(name, before, after, enough, tooLittle string) sample {
		const head = "package a\n\nfunc f(a int) int {\n"
		return sample{name, head + before + "\treturn a\n}\n", head + after + "\treturn a\n}\n", enough, tooLittle}
	}
	try(t, "a.go", "go test -vet=off ./...", func(code string) map[string]string {
		return map[string]string{"go.mod": "module example.com/a\n", "a_test.go": "package a\nimport \"testing\"\nfunc TestF(*testing.T) {" + code + "}"}
	}, []sample{
		in("new branch", "", "\tif a > 0 {\n\t\treturn 0\n\t}\n", "f(1)", "f(0)"),
		in("deletion", "\tif a > 0 {\n\t\ta++\n\t\tprintln(a)\n\t}\n", "\tif a > 0 {\n\t\ta++\n\t}\n", "f(1)", "f(0)"),
		in("branch within a line", "\t_ = a > 0 && a == 1\n", "\t_ = a > 0 && a != 1\n", "", ""),
		in("comment", "\t// one\n", "\t// One.\n", "", ""),
	})
}

func TestProbesAtEveryPlaceStillParse(t *testing.T) {
	const code = `import { a, type A } from "a"
@a export class B<T> extends a { @a x?: T; static y = a?.(); #z = () => this?.x!; constructor(private p = 1) { super() } }
export function f(x: 1): void
export function f({ x = 1 }: any) { for (const y of x) if (y) continue; else if (a) do a++; while (a); else l: for (;;) break l }
namespace N { export const n = (a as any) ? a?.[1]?.b : async () => ({}) }
switch (a) { case 1: case 2: a ||= 1 }
`
	for file, text := range map[string]string{
		"a.ts":  "\uFEFF" + code + "// last",
		"a.vue": "<script lang=\"ts\">a()</script>\n<script setup lang=\"ts\">\n" + code + "</script>\n",
	} {
		tree, err := syntax.Parse(file, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		change := Change{After: []byte(text)}
		for _, statement := range tree.Statements() {
			change.Places = append(change.Places, Place{New: statement.Span, Now: statement.Span})
		}
		f := Plan(file, change.After, []Change{change})
		run, _ := NewRun("/", t.TempDir(), []*File{f})
		if _, err := syntax.Parse(file, run.Texts[file]); err != nil || len(f.allSites()) < 20 {
			t.Errorf("%s has %d sites: %v\n%s", file, len(f.allSites()), err, run.Texts[file])
		}
	}
}
