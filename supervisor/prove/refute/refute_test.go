package refute

import (
	"os"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/syntax"
)

// An edit replaces the first `from` in `code` by `to`. Its rule, if any, is reported where `from` starts.
type sample struct{ path, rule, code, from, to, want string }

func (e sample) search(t *testing.T) string {
	t.Helper()
	at := strings.Index(e.code, e.from)
	before, err := syntax.Parse(e.path, []byte(e.code))
	if err != nil || at < 0 {
		t.Fatal(e.code, err)
	}
	after, err := syntax.Parse(e.path, []byte(strings.Replace(e.code, e.from, e.to, 1)))
	if err != nil {
		t.Fatal(err)
	}
	var options Options
	if line := before.Line(at); e.rule != "" {
		options.Findings = []findings.Finding{{Rule: e.rule, Line: line, Column: at - before.LineSpan(line).Start + 1}}
	}
	if found := Search(before, after, options); found != nil {
		return found.Function + ": " + found.String()
	}
	return ""
}

const saveEach = "export async function f(xs: number[], save: (n: number) => Promise<void>) {\n  for (const x of xs) await save(x);\n}"

func TestADifferenceIsShownWithItsInput(t *testing.T) {
	for _, e := range []sample{
		{"a.ts", "eqeqeq", "export const f = (x?: string | null) => x == null;", "==", "===", "f: for `undefined` this returned true, and now returns false"},
		{"a.js", "", "function hidden(n) { return n > 40; }", ">", ">=", "hidden: for `40` this returned false, and now returns true"},
		{"a.js", "", "let id = 0;\nexport const f = () => id++;", "id++", "(id += 1)", "f: with no arguments this returned 0, and now returns 1"},
		{"a.ts", "", "export const LIMIT = 30;", "30", "3", "as the module loads, this left `LIMIT` as 30, and now leaves it as 3"},
		{"a.js", "", "export const t = [1].map((n) => d(n));\nfunction d(n) { return n; }", "function d(n) {", "const d = (n) => {", "it now throws ReferenceError"},
		{"a.ts", "", `export const f = (s: string) => s.replace(/a.?/g, "");`, "/g", "/u", "f: for `\""},
		{"a.ts", "", "export const f = (a: () => number, b: () => number) => a() > b();", "a() > b()", "b() < a()", "`b()`"},
		{"a.js", "", "export function f(list) { list.push(1); }", "list.push(1)", "list.concat(1)", "this left `list` as [1], and now leaves it as []"},
		{"a.ts", "no-await-in-loop", saveEach, "await save", "save", "now does not wait for it"},
		{"a.ts", "", saveEach, "for (const x of xs) await save(x)", "await Promise.all(xs.map((x) => save(x)))", "f: "},
		{"a.ts", "", "export async function f(p: () => Promise<number>) { try { return await p(); } catch { return 0; } }", "await ", "", "(where `p()` fails) this resolved to 0, and now rejects"},
		{"a.js", "", "import { send } from 'mail';\nexport const f = () => send('a', 1);", ", 1", "", `returned mail.send("a", 1), and now returns mail.send("a")`},
		{"a.cjs", "", "const app = require('web')();\napp.on('x', (n) => n * 2);", "* 2", "* 3", "the callback: for `2` this returned 4, and now returns 6"},
		{"a.ts", "", "class A { constructor(private n: number) {}\n #m() { return this.n + 1; }\n k() { return this.#m(); } }", "+ 1", "+ 2", "A.k: with no arguments (after `new A("},
		{"a.js", "", "import B from 'b';\nclass A extends B {\n m() { this.emit('a'); } }", "'a'", "'b'", "ran `this.emit(\"a\")`"},
		{"a.js", "", "function A() { this.n = 1; }\nA.prototype.m = function () { return this.n; };", "return this.n", "return -this.n", "this returned 1, and now returns -1"},
		{"a.js", "", "export const make = () => {\n return { get: (k) => k + 'x' }; };", "'x'", "'y'", "(after `make()`) this returned"},
		{"a.tsx", "", "export const A = (p: { n: number }) => <b id='x'>\n {p.n} left</b>;", "left", "over", `returned <b { children: ["`},
		{"a.ts", "", "enum E { A, B }\nnamespace N { export const k = 1; }\nexport const f = (e: E) => e === E.B ? N.k : 5;", "E.B ?", "E.A ?", "for `"},
		{"a.ts", "", "export function* f(n: number) { yield n; yield 2; }", "yield 2;", "", "a generator of"},
		{"a.js", "", "export function f() { let i = 0; while (i < 3) i++; }", "i++", "i--", "now never ends"},
		{"a.ts", "", "const T = [1] as const;\nexport const f = <A,>(a?: A) => (T satisfies object)![0];", "[1]", "[2]", "this returned 1, and now returns 2"},
		{"a.js", "", "export function make() {\n function inner(n) { return n * 2; }\n return { run: (n) => inner(n) };\n}", "* 2", "* 3", "run: for `"},
		{"a.js", "no-throw-literal", "export function f(n) {\n if (n > 3) throw 'a'; return n + 1; }", "'a'; return n +", "new Error('a'); return n -", "and now returns"},
		{"a.vue", "", "<script setup>\nconst half = (n) => n / 2;\n</script>\n<template><b/></template>", "/ 2", "/ 4", "half: for"},
		{"a.js", "no-console", "export function f(x, go) {\n if (x) { console.log(1); return; }\n go(); }", "console.log(1); return;", "", "did not run `go()`"},
	} {
		if got := e.search(t); !strings.Contains(got, e.want) {
			t.Errorf("%s\n%s => %s\n got %q\nwant %q", e.code, e.from, e.to, got, e.want)
		} else if again := e.search(t); again != got {
			t.Errorf("%q became %q", got, again)
		}
	}
}

func TestNothingIsReportedThatIsAllowedOrNotReal(t *testing.T) {
	for _, e := range []sample{
		{"a.ts", "no-await-in-loop", saveEach, "for (const x of xs) await save(x)", "await Promise.all(xs.map((x) => save(x)))", ""},
		{"a.js", "no-console", "export function f(n) {\n console.log(n);\n return n; }", "console.log(n);", "", ""},
		{"a.ts", "no-non-null-assertion", "export const f = (xs: string[]) => xs.at(0)!;", "xs.at(0)!", "xs.at(0) ?? ''", ""},
		{"a.js", "use-isnan", "export const f = (n) => n === NaN;", "n === NaN", "!n", ""},
		{"a.js", "", "export const f = (n) => { n++; return n; };", "n++", "n += 1", ""},
		{"a.js", "", "export const f = (xs) => Array.from(xs);", "Array.from(xs)", "[...xs]", ""},
		{"a.ts", "", "import type { T } from 't';\nexport const f = (x: T) => x ? 1 : 2;", "x ?", "x === true ?", ""},
		{"a.ts", "", "import type { T } from 't';\nexport const f = (x: T) => x ? 1 : 2;", "x ?", "x !== null ?", ""},
		{"a.ts", "", "import type { T } from 't';\nexport const f = (x: T) => x === 'a' ? 1 : x === 'b' ? 2 : 3;", "x === 'a' ? 1 : x === 'b' ? 2 : 3", "({ a: 1, b: 2, c: 3 })[x]", ""},
		{"a.js", "", "export const f = (o) => JSON.parse(JSON.stringify({ o }));", "JSON.parse(JSON.stringify({ o }))", "structuredClone({ o })", ""},
		{"a.js", "", "export const f = () => [1].concat(2);", "concat(2)", "methodOfALaterYear(2)", ""},
		{"a.js", "", "export const f = () => window.open('a');", "window", "globalThis", ""},
		{"a.js", "", "import { area } from 'a';\nexport const f = (s) => area(s) * area(s);", "area(s) * area(s)", "area(s) ** 2", ""},
		{"a.js", "", "function d(a, b) { return a - b; }\nexport const f = (n) => d(n, 1);", "d(a, b) { return a - b; }\nexport const f = (n) => d(n, 1)", "d(b, a) { return a - b; }\nexport const f = (n) => d(1, n)", ""},
		{"a.js", "", "import { run } from 'r';\nexport function f() { let got; run((x) => { got = x; }); return 1; }", "return 1", "return got.length * 0 + 1", ""},
		{"a.js", "", "import B from 'b';\nexport class A extends B { m() { return B.prototype.m.call(this); } }", "B.prototype.m.call(this)", "super.m()", ""},
		{"a.js", "", "export const f = () => [new Error().stack.length, `${f}`.length];", "() => [", "(unused) => [", ""},
		{"a.jsx", "", "export const A = () => <b><i/></b>;", "<b><i/></b>", "<b><Part/></b>; const Part = () => <i/>", ""},
		{"a.js", "", "export const f = () => [Math.random(), Date.now()];", "Date.now()", "new Date().getTime()", ""},
	} {
		if got := e.search(t); got != "" {
			t.Errorf("%s\n%s => %s\n got %q", e.code, e.from, e.to, got)
		}
	}
}

// Each of these would take minutes or gigabytes, were the run not stopped.
func TestARunIsBounded(t *testing.T) {
	for _, body := range []string{
		"for (;;) try { for (;;); } catch {}",
		"const g = () => g(); g();",
		"let s = 'a'; for (;;) s += s;",
		"'a'.repeat(2 ** 29);",
		"new Array(2 ** 31).fill(0);",
		"Array.from({ length: 2 ** 31 });",
		"new Float64Array(2 ** 30);",
		"const a = []; a[2 ** 31] = 1; [...a];",
		"7n ** 7n ** 12n;",
		"const g = () => Promise.resolve().then(g); g();",
		"const g = () => setTimeout(g); g();",
		"/^(?=a)(a+)+$/.test('a'.repeat(60) + 'b');",
	} {
		e := sample{"a.js", "", "export function f() { " + body + " return 1; }", "return 1", "return 2", ""}
		if got := e.search(t); got != "" {
			t.Errorf("%s ran to its end: %s", body, got)
		}
	}
}

func TestNothingOutsideTheInterpreterIsReached(t *testing.T) {
	path := t.TempDir() + "/written"
	e := sample{"a.cjs", "", "require('fs').writeFileSync('" + path + "', 'a');\n//# sourceMappingURL=" + path, "'a'", "'b'", ""}
	if got := e.search(t); !strings.Contains(got, "fs.writeFileSync") {
		t.Errorf("the call was not recorded: %q", got)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was written")
	}
}
