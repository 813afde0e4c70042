package typecheck

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var monorepo = files{
	"tsconfig.json":      `{"include": ["scripts"]}`,
	"tsconfig.base.json": `{"compilerOptions": {"paths": {"~lib/*": ["./lib/*"]}}}`,
	"scripts/run.ts":     "import '../shared/near.js'",
	"scripts/plain.js":   "1",
	"shared/near.ts":     "import data from './data.json'",
	"shared/data.json":   "{}",
	"lib/aliased.ts":     "1",
	"README.md":          "text",

	"a/package.json":        `{"name": "@x/a"}`,
	"a/tsconfig.json":       `{"include": ["src"], "exclude": ["**/*.test.ts"]}`,
	"a/tsconfig.build.json": `{"extends": "./tsconfig.json"}`,
	"a/tsconfig.test.json":  `{"include": ["src/*.test.ts"]}`,
	"a/src/a.ts":            "1",
	"a/src/a.test.ts":       "1",
	"b/package.json":        `{"name": "b"}`,
	"b/tsconfig.json":       `{"extends": ["../tsconfig.base.json"], "compilerOptions": {"allowJs": true}}`,
	"b/b.js":                "require('@x/a/sub'); import('~lib/aliased')",
	"c/tsconfig.json":       `{"extends": "./tsconfig.json"}`,
	"c/c.ts":                `export * from "b"`,
	"fixture/tsconfig.json": "{ broken",
	"fixture/f.ts":          "1",
	"js/jsconfig.json":      "{}",
	"js/j.js":               "1",
}

func TestFindTakesOnlyWhatATargetCanAffect(t *testing.T) {
	root, listed := sample(t, classic, monorepo)
	for target, want := range map[string]string{
		"a/src/a.ts":       "a/tsconfig.json b/tsconfig.json",
		"a/src/a.test.ts":  "a/tsconfig.test.json b/tsconfig.json",
		"b/b.js":           "b/tsconfig.json",
		"c/c.ts":           "c/tsconfig.json",
		"lib/aliased.ts":   "b/tsconfig.json",
		"shared/data.json": "tsconfig.json",
		"fixture/f.ts":     "fixture/tsconfig.json",
		"scripts/plain.js": "",
		"js/j.js":          "",
		"README.md":        "",
	} {
		var got []string
		if c := Find(root, listed, []string{target}); c != nil {
			for _, p := range c.plan.Projects {
				got = append(got, must(filepath.Rel(c.plan.Root, p.Config)))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
}

func TestInstalls(t *testing.T) {
	root, content := t.TempDir(), files{
		"none/tsconfig.json": "{}", "none/a.ts": "1",
		"npm/deep/tsconfig.json": "{}", "npm/deep/a.ts": "1", "npm/node_modules/typescript/package.json": `{"version": "5.1.6"}`,
		"yarn/tsconfig.json": "{}", "yarn/a.ts": "1",
		"yarn/.pnp.cjs": `["typescript", "patch:typescript@npm%3A5.9.3#optional!builtin<compat/typescript>"]`,
	}
	write(t, root, content)
	listed := slices.Collect(maps.Keys(content))
	want := []Install{{"none/tsconfig.json", ""}, {"npm/deep/tsconfig.json", "5.1.6"}, {"yarn/tsconfig.json", "5.9.3"}}
	if got := Installs(root, listed); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if Find(root, listed, []string{"none/a.ts"}) != nil {
		t.Error("found a compiler where none is installed")
	}
}

func FuzzImportedNames(f *testing.F) {
	f.Add("/// <reference path='g.d.ts' />\nconst s = \"it's\";")
	f.Fuzz(func(t *testing.T, before string) {
		if names := importedNames([]byte(before + "\nimport x from \"./it's\"")); !slices.Contains(names, "./it's") {
			t.Errorf("the last import is not among %q", names)
		}
	})
}

func FuzzTsconfig(f *testing.F) {
	f.Add(`{"extends": ["./tsconfig", "x"], "files": ["../a.ts"], "include": ["**/[*"], "compilerOptions": {"outDir": "..", "paths": {"*": ["*"]}}}`)
	f.Fuzz(func(t *testing.T, config string) {
		root, listed := sample(t, classic, files{"tsconfig.json": config + " ", "a.ts": "import 'b'"})
		if c := Find(root, listed, listed); c != nil && len(c.plan.Projects) == 0 {
			t.Error("a compiler with nothing to check")
		}
	})
}

func TestYarnStartsThePageCheckersOfItsWorkspaces(t *testing.T) {
	root, content := t.TempDir(), files{
		".pnp.cjs": "1", "package.json": `{"devDependencies": {"vue-tsc": "3"}}`,
		"yarn.lock":        `resolution: "own@workspace:own"` + "\n" + `resolution: "shared@workspace:shared"`,
		"own/package.json": `{"devDependencies": {"vue-tsc": "3"}}`, "shared/package.json": "{}", "example/package.json": "{}",
	}
	for _, dir := range []string{"own", "shared", "example"} {
		content[dir+"/tsconfig.json"], content[dir+"/a.vue"] = `{"include": ["*.vue"]}`, "<template/>"
	}
	write(t, root, content)
	got := map[string]string{}
	for _, c := range FindPageCheckers(root, slices.Collect(maps.Keys(content))) {
		got[c.Dir] = c.call("vue-tsc")
	}
	want := map[string]string{"own": "yarn run --binaries-only vue-tsc", "shared": "yarn run --binaries-only --top-level vue-tsc"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
