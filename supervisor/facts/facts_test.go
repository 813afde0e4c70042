package facts

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/prove/python"
	"lintburn/supervisor/syntax"
)

type tree map[string]string

const compiler = "node_modules/typescript/package.json"

var compiled = Options{Compiles: func(string) bool { return true }}

func (files tree) open(t *testing.T, options Options) *Project {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	ignored := func(name string) bool {
		return strings.HasPrefix(name, "node_modules/") || strings.HasPrefix(name, ".venv/")
	}
	return New(root, slices.DeleteFunc(slices.Sorted(maps.Keys(files)), ignored), options)
}

func parsed(t *testing.T, file, text string) *syntax.File {
	t.Helper()
	version, err := syntax.Parse(file, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return version
}

func (files tree) of(t *testing.T, file string) prove.Facts {
	t.Helper()
	return files.open(t, compiled).Of(file, parsed(t, file, files[file]))
}

func TestOptionsComeThroughExtendsAndComments(t *testing.T) {
	facts := tree{
		compiler:                              `{"version": "5.9.3"}`,
		"node_modules/@acme/ts/tsconfig.json": `{"compilerOptions": {"strict": true, "target": "ES2020", "emitDecoratorMetadata": true, "jsxFactory": "m.h"}}`,
		"base.json":                           `{"compilerOptions": {"target": "ES2022", "noUncheckedIndexedAccess": true}}`,
		"tsconfig.json": "\ufeff{ // ours\r\n\"extends\": [\"@acme/ts\", \"./base\"],\r\n" +
			`"compilerOptions": {"verbatimModuleSyntax": true, "emitDecoratorMetadata": null,}}`,
		"src/é a.ts": "export {};",
	}.of(t, "src/é a.ts")
	want := &prove.Emit{VerbatimModuleSyntax: true, IsolatedModules: true, UseDefineForClassFields: true, JSXNames: []string{"m"}}
	if !reflect.DeepEqual(facts.Emit, want) || !facts.Checked || !facts.StrictNullChecks || !facts.NoUncheckedIndexedAccess {
		t.Errorf("%+v %+v", facts, facts.Emit)
	}
}

func TestEmitIsUnknownUnlessEveryBuildAgrees(t *testing.T) {
	for name, files := range map[string]tree{
		"no tsconfig":  {},
		"lost base":    {"tsconfig.json": `{"extends": "./.nuxt/tsconfig.json"}`},
		"malformed":    {"tsconfig.json": `{"compilerOptions": `},
		"second build": {"tsconfig.json": `{}`, "tsconfig.build.json": `{"compilerOptions": {"verbatimModuleSyntax": true}}`},
		"left out":     {"tsconfig.json": `{"include": ["src"], "compilerOptions": {"target": "esnext", "verbatimModuleSyntax": true}}`},
		"run by Node":  {"tsconfig.json": `{"compilerOptions": {"erasableSyntaxOnly": true}}`},
	} {
		files["a.ts"] = ""
		if emit := files.of(t, "a.ts").Emit; emit != nil {
			t.Errorf("%s: %+v", name, emit)
		}
	}
}

func TestTypesAreBelievedOnlyWhereTheCompilerChecksThem(t *testing.T) {
	files := tree{compiler: `{"version": "5.9.3"}`, "tsconfig.json": `{"include": ["src"], "compilerOptions": {"allowJs": true}}`,
		"src/a.ts": "", "src/b.js": "", "src/c.ts": "// @ts-nocheck", "test/d.ts": ""}
	for file, want := range map[string]bool{"src/a.ts": true, "src/b.js": false, "src/c.ts": false, "test/d.ts": false} {
		if got := files.of(t, file).Checked; got != want {
			t.Errorf("%s: checked is %v", file, got)
		}
	}
	if files.open(t, Options{}).Of("src/a.ts").Checked {
		t.Error("checked, though no compiler runs")
	}
	if facts := files.open(t, Options{Hook: true}).Of("src/a.ts"); facts.Checked || facts.Unpublished || !facts.NoCompiler {
		t.Errorf("the hook may change types: %+v", facts)
	}
	delete(files, compiler)
	if files.of(t, "src/a.ts").Checked {
		t.Error("checked, though no compiler is installed")
	}
}

func TestFormat(t *testing.T) {
	files := tree{"package.json": `{"type": "module"}`, "a.js": "export {};", "b.js": "var a;", "c.js": "module.exports = 1;",
		"d.js": `if (typeof module) module.exports = 1;`, "e.cjs": "", "f.mjs": ""}
	for file, want := range map[string]prove.Format{"a.js": prove.ESModule, "b.js": prove.UnknownFormat, "c.js": prove.CommonJS,
		"d.js": prove.UnknownFormat, "e.cjs": prove.CommonJS, "f.mjs": prove.ESModule} {
		if got := files.of(t, file).Format; got != want {
			t.Errorf("%s: %v", file, got)
		}
	}
}

func TestTypeScriptIsAnESModuleOnlyIfItIsCompiledToOne(t *testing.T) {
	for _, c := range []struct {
		module, kind string
		want         bool
	}{{"ESNext", "", true}, {"preserve", "", true}, {"nodenext", "module", true}, {"nodenext", "", false}, {"commonjs", "module", false}} {
		files := tree{"a.ts": "export {};", "package.json": `{"type": "` + c.kind + `"}`, "tsconfig.json": `{"compilerOptions": {"module": "` + c.module + `"}}`}
		if got := files.of(t, "a.ts").Format == prove.ESModule; got != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestPublishedTypes(t *testing.T) {
	const entry, all = "src/index.ts src/types.ts", "src/index.ts src/types.ts src/unused.ts"
	for manifest, want := range map[string]string{
		`{"name": "a", "exports": "./src/index.ts"}`:                         entry,
		`{"name": "a", "types": "build/index.d.ts"}`:                         entry,
		`{"name": "a", "exports": {".": {"import": "./dist/es/index.mjs"}}}`: entry,
		`{"name": "a", "exports": {"./*": "./build/*.js"}}`:                  all,
		`{"name": "a", "main": "dist/bundle.js"}`:                            all,
		`{"name": "a", "private": true, "main": "src/index.ts"}`:             "",
		`{"main": "src/index.ts"}`:                                           "",
	} {
		files := tree{"package.json": manifest, "tsconfig.json": `{"include": ["src"], "compilerOptions": {"outDir": "build", "paths": {"@/*": ["./src/*"]}}}`,
			"src/index.ts": `export type { A } from "@/types";`, "src/types.ts": "", "src/unused.ts": ""}
		p := files.open(t, compiled)
		got := slices.DeleteFunc(strings.Fields(all), func(file string) bool { return p.Of(file).Unpublished })
		if strings.Join(got, " ") != want {
			t.Errorf("%s publishes %v", manifest, got)
		}
	}
}

func TestCycles(t *testing.T) {
	files := tree{
		"tsconfig.json": `{"compilerOptions": {"paths": {"@/*": ["./*"]}}}`, "package.json": `{"dependencies": {"listed": "1"}}`,
		"a.ts": `import "./b.js";`, "b.ts": `export * from "@/c";`, "c/index.js": `const f = () => require("../a");`,
		"above.ts": `import "./a"; import "node:fs"; import "listed"; import "./a.css";`, "a.css": "", "above.test.ts": `import "./above";`,
		"typed.ts": `import "./user";`, "user.ts": `import type { A } from "./typed"; import("./typed");`,
		"lost.ts": `import "~/somewhere";`, "computed.js": "require(name);", "trusting.js": `require("./computed");`,
	}
	p := files.open(t, compiled)
	var all sync.WaitGroup
	for file, want := range map[string]bool{"a.ts": false, "b.ts": false, "c/index.js": false, "above.ts": true, "typed.ts": true,
		"user.ts": true, "lost.ts": false, "trusting.js": false} {
		all.Go(func() {
			if got := p.Of(file, parsed(t, file, files[file])).Acyclic; got != want {
				t.Errorf("%s: acyclic is %v", file, got)
			}
		})
	}
	all.Wait()

	closing := `import "./typed";`
	if p.Of("user.ts", parsed(t, "user.ts", files["user.ts"]), parsed(t, "user.ts", closing)).Acyclic {
		t.Error("a cycle that the candidate closes went unseen")
	}
	if err := os.WriteFile(p.abs("user.ts"), []byte(closing), 0o644); err != nil {
		t.Fatal(err)
	}
	p.Changed("user.ts")
	if p.Of("typed.ts", parsed(t, "typed.ts", files["typed.ts"])).Acyclic {
		t.Error("a cycle that has landed went unseen")
	}
}

func TestInertModules(t *testing.T) {
	beside := tree{"main.ts": "", "config.ts": "export const config = {}; export class Base {}", "loud.ts": "console.log(1);",
		"live.ts": "export let n = 0; export const set = () => n++;", "data.json": "{}", "a.css": "",
		"ring.ts": `import { A } from "./m"; export class B {}`}
	for text, want := range map[string]bool{
		`export const a = 1, b = { c: [a], d: () => run() }, e = new Map(), f = Symbol("f"); export function g() { run(); }`: true,
		`import { Base } from "./config"; export class A extends Base { x = run(); static y = 1; }`:                          true,
		`import type { A } from "./loud"; import data from "./data.json"; import fs from "node:fs"; enum E { A = 1 }`:        true,
		`function A() {} A.prototype.b = function () {}; module.exports = A;`:                                                true,
		`export * from "./config";`: true,
		`export * from "./loud";`:   false,
		`import "./a.css";`:         false,
		`import "./main";`:          false,
		`import "./absent";`:        false,
		`import { B } from "./ring"; export class A extends B {}`:            false,
		`import { config } from "./config"; export const a = config.region;`: false,
		`import { config } from "./config"; export const a = { ...config };`: false,
		`import { config } from "./config"; config.region = 1;`:              false,
		`import { n } from "./live"; export const a = n;`:                    false,
		`export const a = process.env.A;`:                                    false,
		`declare const region: string; export const a = region;`:             false,
		`export const a = Date.now();`:                                       false,
		`const proto = Array.prototype; proto.last = 1;`:                     false,
		`class A { @inject b; }`:                                             false,
		`class A { static { run(); } }`:                                      false,
		`class A { static b = run(); }`:                                      false,
		`const a = { [run()]() {} };`:                                        false,
		`globalThis.a = 1;`:                                                  false,
		`await 1;`:                                                           false,
		`export const = ;`:                                                   false,
	} {
		beside["m.ts"] = text
		if got := beside.of(t, "main.ts").Inert("./m.js"); got != want {
			t.Errorf("inert is %v for %s", got, text)
		}
	}
}

func TestDependencies(t *testing.T) {
	files := tree{
		"a.js": `import "aliased";`, "package.json": `{"dependencies": {"listed": "1"}}`, "b/index.ts": "",
		"node_modules/promised/package.json": `{"sideEffects": false}`,
		"node_modules/@a/read/package.json":  `{"exports": {".": {"types": "./a.d.ts", "default": "./a.js"}, "./auto": "./auto.js"}}`,
		"node_modules/@a/read/a.js":          `module.exports = require("./b");`,
		"node_modules/@a/read/b.js":          `exports.b = function () {};`,
		"node_modules/@a/read/auto.js":       `require("./b").b();`,
	}
	p := files.open(t, compiled)
	for name, want := range map[string]struct{ inert, exists bool }{
		"promised": {true, true}, "promised/a.css": {false, true}, "@a/read": {true, true}, "@a/read/auto": {false, true}, "@a/read/b": {},
		"node:path": {true, true}, "fs/promises": {true, true}, "domain": {false, true}, "listed": {false, true}, "aliased": {false, true},
		"virtual:icons": {false, true}, "./b": {true, true}, "./invented.js": {}, "invented": {},
	} {
		if inert, exists := p.Of("a.js").Inert(name), p.Exists("a.js", name); inert != want.inert || exists != want.exists {
			t.Errorf("%s: inert is %v, exists is %v", name, inert, exists)
		}
	}
}

func TestTheHookReadsOnlySoMuch(t *testing.T) {
	files := tree{"a.ts": `import "./b";`, "b.ts": strings.Repeat(" ", hookBytes+1)}
	if !files.of(t, "a.ts").Acyclic || files.open(t, Options{Hook: true}).Of("a.ts", parsed(t, "a.ts", files["a.ts"])).Acyclic {
		t.Error("only the hook should give up")
	}
}

func TestPythonImports(t *testing.T) {
	p := tree{
		"src/app/__init__.py": "start()\n", "src/app/main.py": "",
		"src/app/plain.py":   "\"\"\"Doc.\"\"\"\nimport re\nA = re.compile('a')\n@dataclass\nclass B(Exception):\n    c: int = 1\n    def d(self):\n        run()\n",
		"src/app/plugin.py":  "from .plain import B\n@register\ndef f():\n    pass\n",
		"src/app/model.py":   "class User(models.Model):\n    pass\n",
		"src/app/setting.py": "import os\nos.environ['A'] = '1'\n",
		"src/app/through.py": "from . import plugin\n",
		"json.py":            "run()\n",
		".venv/lib/python3.12/site-packages/calm/__init__.py": "A = 1\n",
		".venv/lib/python3.12/site-packages/calm/hooks.py":    "run()\n",
	}.open(t, Options{})
	for i, want := range map[python.Import]bool{
		{Module: "os.path"}: true, {Module: "typing", Name: "Any"}: true, {Module: "app.plain", Name: "B"}: true, {Module: ".", Name: "plain"}: true,
		{Module: "calm", Name: "A"}: true, {Module: "calm", Name: "hooks"}: false, {Module: "app", Name: "plugin"}: false, {Module: ".model"}: false,
		{Module: "app.setting"}: false, {Module: "app.through"}: false, {Module: "json"}: false, {Module: "readline"}: false, {Module: "absent"}: false,
		{Module: "__future__", Name: "annotations"}: false,
	} {
		if got := p.InertInPython("src/app/main.py", i); got != want {
			t.Errorf("%+v: inert is %v", i, got)
		}
	}
}

func TestPythonNamesThatOtherFilesTake(t *testing.T) {
	p := tree{"app/util.py": "import a, b, c, d, e\n", "app/one.py": "from .util import a\n", "two.py": "from app import util as u\nu.b()\n",
		"three.py": "from app.util import *\nc()\n", "test.py": "patch('app.util.d.run')\n", "other.py": "import e\n"}.open(t, Options{})
	for name, want := range map[string]bool{"a": true, "b": true, "c": true, "d": true, "e": false} {
		if got := p.TakenInPython("app/util.py", name); got != want {
			t.Errorf("%s: taken is %v", name, got)
		}
	}
}
