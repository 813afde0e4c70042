package facts

import (
	"testing"

	"lintburn/supervisor/prove"
)

// A function of a.ts becomes a constant, which breaks if b.ts can call it while the two are loading.
func TestAFunctionOnACycleBecomesAConstantOnlyIfItIsIdle(t *testing.T) {
	const rest = "\nexport function viaA() { return f(); }\nexport { f as alias };\nexport default function main() { return f(); }\n"
	const before, after = `import "./b"; export function f() { return 1; }` + rest, `import "./b"; export const f = () => 1;` + rest
	for b, want := range map[string]prove.Verdict{
		`import { f } from "./a"; export const g = () => f();`:                       prove.Proved,
		`import { f } from "./a"; export class C { n = f(); } console.log(1);`:       prove.Proved,
		`import * as a from "./a"; export function g() { return a.f(); }`:            prove.Proved,
		`import { f } from "./a"; f();`:                                              prove.Unknown,
		`import { f as h } from "./a"; export const kept = { h };`:                   prove.Unknown,
		`import { f } from "./a"; const g = () => f(), n = g();`:                     prove.Unknown,
		`import { f } from "./a"; [1].map(() => f());`:                               prove.Unknown,
		`import { f } from "./a"; export class C { static n = f(); }`:                prove.Unknown,
		`import { f } from "./a"; class C { n = f(); } new C();`:                     prove.Unknown,
		`import { f } from "./a"; export default f;`:                                 prove.Unknown,
		`import { viaA } from "./a"; viaA();`:                                        prove.Unknown,
		`import { alias } from "./a"; alias();`:                                      prove.Unknown,
		`import start from "./a"; start();`:                                          prove.Unknown,
		`import * as a from "./a"; a[name]();`:                                       prove.Unknown,
		`import { renamed } from "./c"; renamed();`:                                  prove.Unknown,
		`import { whole } from "./c"; whole.f();`:                                    prove.Unknown,
		`require("./a").f();`:                                                        prove.Unknown,
		`import a = require("./a"); import "./a"; a.f();`:                            prove.Unknown,
		`import { f } from "./a"; eval("f()");`:                                      prove.Unknown,
		`import { f } from "./a"; import "~/somewhere"; export const g = () => f();`: prove.Unknown,
	} {
		files := tree{"tsconfig.json": `{"compilerOptions": {"module": "esnext"}}`, "package.json": `{"private": true}`,
			"a.ts": before, "b.ts": b, "c.ts": `export { f as renamed } from "./a"; export * as whole from "./a";`}
		old, now := parsed(t, "a.ts", before), parsed(t, "a.ts", after)
		if got := prove.Compare(old, now, files.open(t, compiled).Of("a.ts", old, now)); got.Verdict != want {
			t.Errorf("got %v beside %s", got, b)
		}
	}
}
