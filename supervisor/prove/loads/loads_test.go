package loads

import (
	"strings"
	"testing"

	"lintburn/supervisor/syntax"
)

func TestOnlyNewFaultsAreFound(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"var a = 1; var a = 2;", "let a = 1; let a = 2;", "declared twice"},
		{"let a = 1; a++;", "const a = 1; a++;", "is constant"},
		{"const a = 1; a++;", "const a = 2; a++;", ""},
		{"let a;", "const a;", "has no value"},
		{"var a = a || {};", "let a = a || {};", "before it has its value"},
		{"[1].map((n) => f(n)); function f() {}", "[1].map((n) => f(n)); const f = () => {};", "before it has its value"},
		{"function g() { f(); } g(); function f() {}", "function g() { f(); } g(); const f = () => {};", "before it has its value"},
		{"function g() { f(); } function f() {} g();", "function g() { f(); } const f = () => {}; g(); export { f };", ""},
		{"later(() => f()); function f() {}", "later(() => f()); const f = () => f(); class A { static a = A; }", ""},
		{"function A() {} new A();", "const A = () => {}; new A();", "cannot be constructed"},
		{`import { A } from "a"; new A();`, `import type { A } from "a"; new A();`, "imported as a type"},
		{`import { A } from "a"; let a: A;`, `import type { A } from "a"; let a: A; export { A };`, ""},
		{`import { a } from "a"; a();`, `a();`, "no longer declared"},
		{"async function f() { await 1; }", "function f() { await 1; }", "await"},
		{"__dirname; require('a');", "import.meta.dirname; require('a');", "ES module"},
		{"require('a'); exports.b = 1;", "import 'a'; exports.b = 1;", "has no exports"},
		{"export const a = 1, b = 2;", "export const a = 1;", "b is no longer exported"},
		{"export function a() {} export type B = 1;", "const a = () => {}; export { a }; export interface B {}", ""},
		{`import "a";`, `import "absent";`, "no module"},
	} {
		before, err := syntax.Parse("a.ts", []byte(c.before))
		if err != nil {
			t.Fatal(err)
		}
		after, err := syntax.Parse("a.ts", []byte(c.after))
		if err != nil {
			t.Errorf("%s: %v", c.after, err)
			continue
		}
		faults := Faults(before, after, func(name string) bool { return name != "absent" })
		if (len(faults) == 0) != (c.want == "") || c.want != "" && !strings.Contains(faults[0].Reason, c.want) {
			t.Errorf("%+v: %v", c, faults)
		}
	}
}
