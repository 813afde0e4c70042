package typecheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

const (
	classic = "../../testdata/tools/node_modules/typescript"
	native  = "../../testdata/tools/native/node_modules/typescript"
)

// files maps a name to its text, to "-> TARGET" for a link, or to "" to remove it.
type files map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, root string, content files) {
	t.Helper()
	for name, text := range content {
		file := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(file), 0o755)
		if target, link := strings.CutPrefix(text, "-> "); link {
			err = cmp.Or(err, os.Symlink(target, file))
		} else if text == "" {
			err = cmp.Or(err, os.Remove(file))
		} else {
			err = cmp.Or(err, os.WriteFile(file, []byte(text), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// sample writes a project, and lists its files as git would with dist ignored.
func sample(t testing.TB, typescript string, content files) (root string, listed []string) {
	t.Helper()
	if _, err := os.Stat(typescript); err != nil {
		t.Fatalf("%v; run testdata/tools/install.sh", err)
	}
	root = filepath.Join(t.TempDir(), "my [é] project")
	write(t, root, content)
	write(t, root, files{"node_modules/typescript": "-> " + must(filepath.Abs(typescript))})
	return root, slices.DeleteFunc(slices.Sorted(maps.Keys(content)), func(name string) bool {
		return strings.Contains(name, "node_modules/") || strings.Contains(name, "dist/")
	})
}

func everyName(root string) (names []string) {
	_ = filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	return names
}

// options keeps the standard library small, which is most of a test's time.
func options(more string) string {
	return `"compilerOptions": {"strict": true, "lib": ["es5"], "types": [], "module": "node16"` + more + `}`
}

const (
	number     = "export const value: number = 1;\n"
	text       = "export const value: string = '';\n"
	usesByName = "import { value } from 'a';\nexport const n: number = value;\n"
	usesNear   = "import { value } from './a';\nexport const n: number = value;\n"
	stale      = "export declare const value: number;\n"

	firstOverload  = "export interface F { (): string }\n"
	secondOverload = "export interface F { (): number }\n"
	overloaded     = "export declare const value: ReturnType<F>;\n"
)

var plain = "{" + options("") + "}"

func workspaces(more files) files {
	all := files{
		"a/package.json":   `{"name": "a", "types": "dist/index.d.ts"}`,
		"a/tsconfig.json":  `{"include": ["src"], ` + options(`, "composite": true, "rootDir": "src", "outDir": "dist"`) + `}`,
		"a/src/index.ts":   number,
		"b/package.json":   `{"name": "b"}`,
		"b/tsconfig.json":  `{` + options(`, "composite": true, "outDir": "dist"`) + `}`,
		"b/b.ts":           usesByName,
		"b/node_modules/a": "-> ../../a",
	}
	maps.Copy(all, more)
	return all
}

type step struct {
	edit files
	want string // every error, as "file:line:column rule"
}

var breaksB = []step{{nil, ""}, {files{"a/src/index.ts": text}, "b/b.ts:2:14 TS2322"}, {files{"a/src/index.ts": number}, ""}}

var scenarios = map[string]struct {
	files files
	steps []step
}{
	"edits, new files and removed ones": {
		files{"tsconfig.json": "{" + options(`, "incremental": true, "outDir": "out"`) + "}", "a.ts": number, "b.ts": usesNear},
		[]step{
			{nil, ""},
			{files{"a.ts": text}, "b.ts:2:14 TS2322"},
			{files{"a.ts": text + "value.nothing;\n"}, "a.ts:2:7 TS2339, b.ts:2:14 TS2322"},
			{files{"a.ts": ""}, "b.ts:1:23 TS2307"},
			{files{"a.ts": number, "new/c.ts": "missing;"}, "new/c.ts:1:1 TS2304"},
			{files{"tsconfig.json": `{"exclude": ["new"], ` + options("") + "}"}, ""},
		},
	},
	"a type inferred two imports away": {
		files{
			"tsconfig.json": plain, "a.ts": "export const f = () => 1;", "b.ts": "import { f } from './a';\nexport const value = f();",
			"c.ts": strings.Replace(usesNear, "./a", "./b", 1),
		},
		[]step{{nil, ""}, {files{"a.ts": "export const f = () => '';"}, "c.ts:2:14 TS2322"}},
	},
	"declarations that change places": {
		files{"tsconfig.json": plain, "a.ts": firstOverload + secondOverload + overloaded, "b.ts": usesNear, "c.ts": number},
		[]step{
			{nil, ""},
			{files{"a.ts": overloaded + "// moved\n" + firstOverload + secondOverload}, ""},
			{files{"a.ts": overloaded + secondOverload + firstOverload}, "b.ts:2:14 TS2322"},
		},
	},
	"declarations that differ by a sign": {
		files{"tsconfig.json": plain, "a.d.ts": "export const value: (number | string) & number;", "b.ts": usesNear, "c.ts": number},
		[]step{
			{nil, ""},
			{files{"a.d.ts": "export const value:\n  & (number | string)\n  & number"}, ""},
			{files{"a.d.ts": "export const value: (number | string) | number;"}, "b.ts:2:14 TS2322"},
			{files{"a.d.ts": "export const value: string & (boolean | number);"}, ""},
			{files{"a.d.ts": "export const value: string | boolean & number;"}, "b.ts:2:14 TS2322"},
		},
	},
	"an addition to a module, by way of one that exports it again": {
		files{
			"tsconfig.json": plain, "a.ts": "export interface I {}", "all.ts": "export * from './a';", "named.ts": "export { I as J } from './a';", "value.ts": number,
			"adds.ts": "import { value } from './value';\ndeclare module './all' { interface I { p: typeof value } }",
			"b.ts":    "import { I } from './a';\nexport const n: I['p'] = 1;",
		},
		[]step{
			{nil, ""},
			{files{"value.ts": text}, "b.ts:2:14 TS2322"},
			{files{"adds.ts": "export {};\ndeclare module './named' { interface J { p: number } }"}, ""},
			{files{"adds.ts": "export {};\ndeclare module './named' { interface J { p: string } }"}, "b.ts:2:14 TS2322"},
		},
	},
	"additions to one module under two names that change places": {
		files{
			"tsconfig.json": plain, "a.ts": "export interface F {}\n" + overloaded, "all.ts": "export * from './a';", "b.ts": usesNear,
			"adds.ts": "export {};\ndeclare module './a' {" + firstOverload + "}\ndeclare module './all' {" + secondOverload + "}",
		},
		[]step{
			{nil, ""},
			{files{"adds.ts": "export {};\ndeclare module './all' {" + secondOverload + "}\ndeclare module './a' {" + firstOverload + "}"}, "b.ts:2:14 TS2322"},
		},
	},
	"an addition to a module that is only declared": {
		files{
			"tsconfig.json": plain, "a.d.ts": "declare module 'a' { interface I {} }", "b.ts": "import { I } from 'a';\nexport const n: I['p'] = 1;",
			"adds.ts": "export {};\ndeclare module 'a' { interface I { p: number } }",
		},
		[]step{{nil, ""}, {files{"adds.ts": "export {};\ndeclare module 'a' { interface I { p: string } }"}, "b.ts:2:14 TS2322"}},
	},
	"a global": {
		files{"tsconfig.json": plain, "a.ts": number, "g.ts": "import { value } from './a';\ndeclare global { var g: typeof value }", "u.ts": "export const n: number = g;"},
		[]step{{nil, ""}, {files{"a.ts": text}, "u.ts:1:14 TS2322"}},
	},
	"a private member": {
		files{"tsconfig.json": plain, "a.ts": "export class A { private p: any }", "b.ts": "import { A } from './a';\nexport const n: number = new A()['p'];"},
		[]step{
			{nil, ""},
			{files{"a.ts": "export class A { private p: unknown }"}, "b.ts:2:14 TS2322"},
			{files{"a.ts": "export class A { private p: any }\nexport class B { private p: unknown }"}, ""},
			{files{"a.ts": "export class B { private p: any }\nexport class A { private p: unknown }"}, "b.ts:2:14 TS2322"},
		},
	},
	"an error that only declarations have": {
		files{"tsconfig.json": "{" + options(`, "declaration": true`) + "}", "a.ts": "export const A = class { p = 1 };"},
		[]step{{nil, ""}, {files{"a.ts": "export const A = class { private p = 1 };"}, "a.ts:1:14 TS4094"}},
	},
	"old errors in syntax and options": {
		files{"tsconfig.json": "{\n\"compilerOptions\": {\n\"nonsense\": 1, \"lib\": [\"es5\"]}}", "old.ts": "let x = ;", "a.ts": number, "b.ts": usesNear},
		[]step{
			{nil, "old.ts:1:9 TS1109, tsconfig.json:3:1 TS5023"},
			{files{"a.ts": text}, "b.ts:2:14 TS2322, old.ts:1:9 TS1109, tsconfig.json:3:1 TS5023"},
		},
	},
	"files as people save them": {
		files{
			"tsconfig.json": "\ufeff// why\r\n{\"extends\": \"./base\", \"include\": [\"[id]/**/*\",],} // end",
			"base.json":     plain, "[id]/a.ts": number, "[id]/-é (1).ts": "\ufeff/*😀*/ missing;\r\n" + usesNear,
		},
		[]step{{nil, "[id]/-é (1).ts:1:7 TS2304"}, {files{"[id]/a.ts": text}, "[id]/-é (1).ts:1:7 TS2304, [id]/-é (1).ts:3:14 TS2322"}},
	},
	"a solution whose projects share a file": {
		files{
			"tsconfig.json":      `{"files": [], "references": [{"path": "./tsconfig.app.json"}, {"path": "./tsconfig.node.json"}]}`,
			"tsconfig.app.json":  `{"files": ["a.ts", "b.ts"], ` + options(`, "noEmit": true`) + `}`,
			"tsconfig.node.json": `{"files": ["a.ts"], ` + options(`, "noEmit": true`) + `}`,
			"a.ts":               number, "b.ts": usesNear,
		},
		[]step{{nil, ""}, {files{"a.ts": text + "missing;"}, "a.ts:2:1 TS2304, b.ts:2:14 TS2322"}},
	},
	"a reference that was never built": {
		workspaces(files{"b/tsconfig.json": `{"references": [{"path": "../a"}], ` + options("") + `}`}), breaksB,
	},
	"a reference by path, with a stale build": {
		workspaces(files{
			"b/tsconfig.json":   `{"references": [{"path": "../a"}], ` + options("") + `}`,
			"b/b.ts":            strings.Replace(usesByName, "'a'", "'../a/src'", 1),
			"a/dist/index.d.ts": stale,
		}), breaksB,
	},
	"a workspace that was never built": {workspaces(nil), breaksB},
	"a workspace with a stale build":   {workspaces(files{"a/dist/index.d.ts": stale}), breaksB},
	"a workspace that a bundler builds": {
		workspaces(files{
			"a/package.json":  `{"name": "a", "exports": {".": {"types": "./dist/types/index.d.cts"}}}`,
			"a/tsconfig.json": "{" + options(`, "noEmit": true`) + "}",
		}), breaksB,
	},
	"a workspace that is judged by its own options": {
		workspaces(files{"b/tsconfig.json": "{" + options(`, "noUnusedLocals": true`) + "}"}),
		[]step{{nil, ""}, {files{"a/src/index.ts": number + "const unused = 1;"}, ""}},
	},
}

func TestErrors(t *testing.T) {
	compilers := []string{classic, native}
	if others := os.Getenv("TEST_TYPESCRIPT"); others != "" { // folders of other versions to try
		compilers = filepath.SplitList(others)
	}
	for _, typescript := range compilers {
		var manifest struct{ Version string }
		readJSON(filepath.Join(typescript, "package.json"), &manifest)
		for name, scenario := range scenarios {
			t.Run(manifest.Version+"/"+name, func(t *testing.T) {
				t.Parallel()
				play(t, typescript, scenario.files, scenario.steps)
			})
		}
	}
}

func TestAWorkspaceKeepsItsOwnAliases(t *testing.T) {
	play(t, classic, workspaces(files{
		"a/tsconfig.json": "{" + options(`, "outDir": "dist", "paths": {"@/*": ["./src/*"]}`) + "}",
		"a/src/index.ts":  "export * from '@/inner';", "a/src/inner.ts": number,
	}), []step{{nil, ""}, {files{"a/src/inner.ts": text}, "b/b.ts:2:14 TS2322"}})
}

// play takes for targets only what the first edit touches, so Find must see the rest.
func play(t *testing.T, typescript string, content files, steps []step) {
	t.Helper()
	root, listed := sample(t, typescript, content)
	c := Find(root, listed, slices.Collect(maps.Keys(steps[1].edit)))
	if c == nil {
		t.Fatal("no compiler was found")
	}
	defer c.Close()
	for i, step := range steps {
		write(t, root, step.edit)
		before := everyName(root)
		file, _, _ := strings.Cut(cmp.Or(step.want, listed[0]), ":")
		file, _, _ = strings.Cut(file, " ")
		some, someErr := c.ErrorsIn(t.Context(), []string{file})
		list, err := c.Errors(t.Context())
		if err := cmp.Or(err, someErr); err != nil {
			t.Fatal(err)
		}
		if want := lists.Filter(list, func(f findings.Finding) bool { return f.File == file }); fmt.Sprint(some) != fmt.Sprint(want) {
			t.Errorf("step %d: %s alone has %v, want %v", i, file, some, want)
		}
		var got []string
		for _, f := range list {
			got = append(got, f.Position()+" "+f.Rule)
		}
		if strings.Join(got, ", ") != step.want {
			t.Errorf("step %d: got %q, want %q\n%v", i, got, step.want, list)
		}
		if after := everyName(root); !slices.Equal(before, after) {
			t.Errorf("step %d wrote into the tree: %q", i, after)
		}
	}
}

func TestWhatWasReadIsCheckedWhateverTheDiskHoldsThen(t *testing.T) {
	for _, typescript := range []string{classic, native} {
		root, listed := sample(t, typescript, files{"tsconfig.json": plain, "a.ts": text, "b.ts": usesNear})
		c := Find(root, listed, listed)
		defer c.Close()
		if err := c.Read(t.Context()); err != nil {
			t.Fatal(err)
		}
		write(t, root, files{"a.ts": number, "b.ts": "// moved\n" + usesNear})
		for _, only := range [][]string{{"b.ts"}, {"a.ts", "b.ts"}, nil} {
			list, texts, err := c.ErrorsAsRead(t.Context(), only)
			if err != nil || len(list) != 1 || list[0].Position() != "b.ts:2:14" || texts["b.ts"] != usesNear {
				t.Errorf("%v: got %v, %q, %v", only, list, texts, err)
			}
			if list := must(c.ErrorsIn(t.Context(), only)); len(list) > 0 {
				t.Errorf("%v: the next call got %v", only, list)
			}
		}
	}
}

// The compiler gives up on a type that is 100 deep, unless it has met the inner half before.
func TestAnErrorThatAWholeCheckLacksIsNoOldOne(t *testing.T) {
	deep := []string{"export type T0<X> = X;"}
	for i := range 70 {
		deep = append(deep, fmt.Sprintf("export type T%d<X> = X extends 1 ? T%d<X> | 2 : 0;", i+1, i))
	}
	uses := func(depth int) string {
		return fmt.Sprintf("import { T%d as T } from './deep';\nexport let v: T<1>;\n", depth)
	}
	root, listed := sample(t, classic, files{"tsconfig.json": plain, "deep.ts": strings.Join(deep, "\n"), "a.ts": uses(25), "b.ts": uses(45), "c.ts": uses(70)})
	c := Find(root, listed, listed)
	defer c.Close()
	if alone := must(c.ErrorsIn(t.Context(), []string{"c.ts"})); len(alone) == 0 {
		t.Fatal("the file has no error alone")
	}
	if err := c.Read(t.Context()); err != nil {
		t.Fatal(err)
	}
	if list, _, err := c.ErrorsAsRead(t.Context(), []string{"c.ts"}); err != nil || len(list) > 0 {
		t.Errorf("got %v, %v", list, err)
	}
}

func TestFailuresNameTheirCauseAndTheRemedy(t *testing.T) {
	for cause, code := range map[string]string{
		"failed on tsconfig.json: half installed": "throw new Error('half installed')",
		"ended with code 7: dying":                "console.error('dying'); process.exit(7)",
	} {
		root := t.TempDir()
		write(t, root, files{
			"tsconfig.json": plain, "a.ts": number,
			"node_modules/typescript/package.json": `{"version": "5.0.0"}`, "node_modules/typescript/index.js": code,
		})
		c := Find(root, []string{"a.ts", "tsconfig.json"}, []string{"a.ts"})
		_, err := c.Errors(t.Context())
		if message := fmt.Sprint(err); !strings.Contains(message, cause) || !strings.Contains(message, "--no-typecheck") {
			t.Errorf("got %q, want %q and the remedy", message, cause)
		}
	}
}

func TestACancelledCallLeavesTheCompilerUsable(t *testing.T) {
	root, listed := sample(t, classic, files{"tsconfig.json": plain, "a.ts": text, "b.ts": usesNear})
	c := Find(root, listed, listed)
	defer c.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Errors(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	if list, err := c.Errors(t.Context()); err != nil || len(list) != 1 {
		t.Errorf("got %v, %v; want one finding", list, err)
	}
}

func TestTheScriptIsWellTyped(t *testing.T) {
	config := filepath.Join("script", "tsconfig.json")
	if out, err := exec.Command("node", filepath.Join(classic, "bin/tsc"), "-p", config).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
