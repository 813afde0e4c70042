package linters_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"lintburn/supervisor/linters"
)

// withTools is a sample that has the pinned npm tools.
func withTools(t *testing.T, files texts) *sample { return withInstall(t, newest, files) }

// newest is the folder of testdata/tools that holds the newest releases.
const newest = "."

// withInstall is a sample that has the npm tools of one folder of testdata/tools.
func withInstall(t *testing.T, folder string, files texts) *sample {
	s := newSample(t, files)
	tools, err := filepath.Abs(filepath.Join("../../testdata/tools", folder, "node_modules"))
	s.must(err)
	if _, err := os.Stat(tools); err != nil {
		t.Fatal("the pinned tools are not installed; run `make tools`")
	}
	s.must(os.Symlink(tools, filepath.Join(s.root, "node_modules")))
	s.RateFixes, s.KeepRaw = true, true
	return s
}

// One process for many workspaces must find and change exactly what each one's own would.
func TestAPoolTreatsEachWorkspaceAsItsOwn(t *testing.T) {
	for _, formatter := range []string{".oxfmtrc.json", ".prettierrc"} {
		files := texts{".oxlintrc.json": `{"ignorePatterns": ["p0", "b.js"], "rules": {"no-var": "error"}}`, ".prettierignore": "p3/\n", formatter: "{}"}
		var all []string
		for n, config := range []string{
			`{}`, `{"ignorePatterns": ["/b.js", "*.min.js"]}`, `{"extends": ["../.oxlintrc.json"]}`, `{"plugins": ["promise"], "categories": {"style": "warn"}}`,
			`{"overrides": [{"files": ["./a.js"], "rules": {"no-var": "error"}}]}`, `{"rules": {"no-debugger": "off"}}`,
		} {
			dir := fmt.Sprintf("p%d/", n)
			files[dir+".oxlintrc.json"], files[dir+formatter] = config, fmt.Sprintf(`{"semi": %v}`, n%2 == 0)
			for _, name := range []string{"a.js", "b.js", "c.min.js"} {
				files[dir+name], all = "export var a = new Promise(() => {});\ndebugger;\n", append(all, dir+name)
			}
		}
		s := withTools(t, files)
		alone, unformatted := eachAlone(t, s, all, 3)
		together, err := s.Lint(t.Context(), all)
		s.must(err)
		describe := func(r linters.Result) (lines []string) {
			for _, f := range r.All() {
				lines = append(lines, f.Position()+" "+f.Rule)
			}
			return append(lines, r.Files()...)
		}
		if got, want := describe(together), describe(alone); !slices.Equal(got, want) {
			t.Errorf("together %q\nalone    %q", got, want)
		}
		s.unformatted(all, unformatted...)

		s.must(os.WriteFile(filepath.Join(s.root, "p5/.oxlintrc.json"), []byte("{"), 0o600))
		if _, err := s.Lint(t.Context(), all); err == nil || !strings.Contains(err.Error(), "configured by p5/.oxlintrc.json") {
			t.Errorf("a broken workspace in a pool gave %v", err)
		}
	}
}

func TestABiomePoolTreatsEachWorkspaceAsItsOwn(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"lint", "check"} {
		files := texts{"biome.json": `{"linter": {"rules": {"style": {"noNestedTernary": "error"}}}}`, "package.json": `{"workspaces": ["p*"]}`}
		var all []string
		for n, settings := range []string{
			``, `, "extends": "//"`, `, "files": {"includes": ["**", "!b.jsx"]}`, `, "linter": {"rules": {"suspicious": {"noDebugger": "off"}}}`,
			`, "overrides": [{"includes": ["a.jsx"], "linter": {"enabled": false}}]`, `, "formatter": {"enabled": true, "indentStyle": "space"}`,
		} {
			dir := fmt.Sprintf("p%d/", n)
			files[dir+"biome.json"] = `{"root": false` + settings + "}"
			files[dir+"package.json"] = fmt.Sprintf(`{"scripts": {"lint": "biome %s"}, "dependencies": {%q: "19.0.0"}}`, command, []string{"react", "other"}[n%2])
			for _, name := range []string{"a.jsx", "b.jsx"} {
				files[dir+name] = "import { z, y } from \"x\";\n\nif (y) {\n\tdebugger;\n}\nexport const a = y ? 1 : z ? 2 : [1].map(() => <p />);\n"
				all = append(all, dir+name)
			}
		}
		s := withTools(t, files)
		s.KeepRaw = false // a record names its file from where Biome starts
		alone, unformatted := eachAlone(t, s, all, 2)
		together, err := s.Lint(t.Context(), all)
		s.must(err)
		if !reflect.DeepEqual(together, alone) || len(alone.All()) == 0 {
			t.Errorf("biome %s\ntogether %v\nalone    %v", command, together, alone)
		}
		s.unformatted(all, unformatted...)

		s.must(os.WriteFile(filepath.Join(s.root, "p5/biome.json"), []byte(`{"root": false, "nonsense": 1}`), 0o600))
		if _, err := s.Lint(t.Context(), all); err == nil {
			t.Error("a broken workspace in a pool was linted")
		}
	}
}

func TestALongOxlintReportIsReadWhole(t *testing.T) {
	t.Parallel()
	const count = 5000 // whose records take several pieces
	text := strings.Repeat("debugger;\n", count)
	s := withTools(t, texts{".oxlintrc.json": "{}", "a.js": text, "b.js": text})
	var want []string
	for n := range 2 * count {
		want = append(want, fmt.Sprintf("%c.js:%d:1 no-debugger", 'a'+n/count, n%count+1))
	}
	s.finds([]string{"a.js", "b.js"}, want...)
}

func TestABOMThatOxlintCannotReadIsNamed(t *testing.T) {
	withTools(t, texts{".oxlintrc.json": "\ufeff{}", "a.js": ""}).fails("a.js", "byte order mark")
}

func TestEqualFindingsShareTheirTexts(t *testing.T) {
	t.Parallel()
	for name, config := range (texts{".oxlintrc.json": "{}", "biome.json": "{}", "eslint.config.cjs": `module.exports = [{ rules: { "no-debugger": 2 } }];`}) {
		s := withTools(t, texts{name: config, "a.js": "debugger;\n", "b.js": "debugger;\n"})
		s.KeepRaw = false
		result, err := s.Lint(t.Context(), []string{"a.js", "b.js"})
		s.must(err)
		a, b := result["a.js"][0], result["b.js"][0]
		if unsafe.StringData(a.Message) != unsafe.StringData(b.Message) || unsafe.StringData(a.URL) != unsafe.StringData(b.URL) || a.Raw != nil {
			t.Errorf("%s: %+v holds texts of its own", name, a)
		}
	}
}

// eachAlone asks the linter and the formatter about one workspace at a time. Each has size files.
func eachAlone(t *testing.T, s *sample, all []string, size int) (alone linters.Result, unformatted []string) {
	t.Helper()
	alone, unformatted = linters.Result{}, []string{}
	for own := range slices.Chunk(all, size) {
		result, err := s.Lint(t.Context(), own)
		s.must(err)
		maps.Copy(alone, result)
		differ, err := s.Unformatted(t.Context(), own)
		s.must(err)
		unformatted = append(unformatted, slices.Sorted(maps.Keys(differ))...)
	}
	return alone, unformatted
}
