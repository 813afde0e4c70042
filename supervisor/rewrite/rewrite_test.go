package rewrite

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

var update = flag.Bool("update", false, "write what the rewrites make of each sample into testdata")

// An archive in testdata starts with a line for each linter: its name, and its rules as JSON. A sample is a file's text,
// then a line "===" and the new text unless it must be left alone. Oxlint reads all samples, and the others the first.
type archive struct {
	*txtar.Archive
	name string
}

const divider = "===\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func archives(t *testing.T) (all []archive) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, each := range paths {
		a, err := txtar.ParseFile(each)
		must(t, err)
		all = append(all, archive{a, strings.TrimSuffix(filepath.Base(each), ".txtar")})
	}
	return all
}

func (a archive) rules(linter string) string {
	for line := range strings.Lines(string(a.Comment)) {
		if rules, ok := strings.CutPrefix(line, linter+" "); ok {
			return rules
		}
	}
	return ""
}

var configs = map[string]struct{ file, whole, part string }{
	"oxlint": {".oxlintrc.json", `{"categories": {"correctness": "off"}, "overrides": [%s]}`, `{"files": ["%s/**"], "rules": %s}`},
	"eslint": {"eslint.config.mjs", `import ts from "typescript-eslint"; export default [ts.configs.base, %s]`, `{files: ["%s/*.ts"], rules: %s}`},
	"biome":  {"biome.json", `{"linter": {"rules": {"preset": "none"}}, "overrides": [%s]}`, `{"includes": ["%s/**"], "linter": {"rules": %s}}`},
}

// lint runs a real linter on texts, which are by path.
func lint(t *testing.T, linter string, all []archive, texts map[string]string) linters.Result {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	tools, err := filepath.Abs("../../testdata/tools/node_modules")
	must(t, err)
	must(t, os.Symlink(tools, filepath.Join(root, "node_modules")))
	var parts, names []string
	for _, a := range all {
		if rules := a.rules(linter); rules != "" {
			parts = append(parts, fmt.Sprintf(configs[linter].part, a.name, rules))
		}
	}
	write := func(name, text string) {
		must(t, os.MkdirAll(filepath.Join(root, path.Dir(name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	write(configs[linter].file, fmt.Sprintf(configs[linter].whole, strings.Join(parts, ",")))
	for name, text := range texts {
		write(name, text)
		names = append(names, name)
	}
	options, err := config.Load(root)
	must(t, err)
	result, err := linters.New(root, options).Lint(t.Context(), names)
	must(t, err)
	return result
}

// factsOf is for a private, checked module that lies on no cycle, unless its name says otherwise.
func factsOf(file, _ *syntax.File) prove.Facts {
	facts := prove.Facts{Emit: &prove.Emit{UseDefineForClassFields: true}, Format: prove.ESModule, Checked: file.TypeScript, StrictNullChecks: true,
		Unpublished: !strings.Contains(file.Path, "published"), Acyclic: !strings.Contains(file.Path, "cycle")}
	if path.Ext(file.Path) == ".cjs" {
		facts.Format = prove.CommonJS
	}
	return facts
}

func parse(t *testing.T, name, text string) *syntax.File {
	t.Helper()
	file, err := syntax.Parse(name, []byte(text))
	must(t, err)
	return file
}

func TestSamples(t *testing.T) {
	for linter := range configs {
		t.Run(linter, func(t *testing.T) {
			t.Parallel()
			all := archives(t)
			before, after := map[string]string{}, map[string]string{}
			for _, a := range all {
				for i, sample := range a.Files {
					if name := a.name + "/" + sample.Name; a.rules(linter) != "" && (i == 0 || linter == "oxlint") {
						old, now, changes := strings.Cut(string(sample.Data), divider)
						before[name], after[name] = old, now
						if !changes {
							if strings.HasPrefix(sample.Name, "plain.") && !*update {
								t.Errorf("%s must be rewritten", name)
							}
							after[name] = old
						}
					}
				}
			}
			found := lint(t, linter, all, before)
			if *update {
				if linter == "oxlint" {
					record(t, all, before, found)
				}
				return
			}
			left := lint(t, linter, all, after)
			for name := range before {
				t.Run(name, func(t *testing.T) { check(t, name, before[name], after[name], found[name], left[name]) })
			}
		})
	}
}

func check(t *testing.T, name, before, after string, found, left []findings.Finding) {
	if len(found) == 0 {
		t.Fatal("the linter reports nothing")
	}
	for _, f := range found {
		if !Serves(f) {
			t.Errorf("%s %s is not served: %s", f.Position(), f.Rule, f.Message)
		}
	}
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, texts := range [][2]string{{before, after}, {windows(before), windows(after)}} {
		file := parse(t, name, texts[0])
		if got, _ := Proved(file, found, factsOf); got.Text != texts[1] {
			t.Fatalf("got\n%s\nwant\n%s", got.Text, texts[1])
		}
		if result := prove.Compare(file, parse(t, name, texts[1]), factsOf(file, nil)); result.Verdict != prove.Proved {
			t.Fatal(result.Reason)
		}
	}
	// A sample that keeps some of its findings says so in its name.
	if before != after && (len(left) >= len(found) || len(left) > 0 && !strings.Contains(name, "partly")) {
		list, _ := json.Marshal(left)
		t.Errorf("%d of %d findings are left: %s", len(left), len(found), list)
	}
}

func record(t *testing.T, all []archive, before map[string]string, found linters.Result) {
	for _, a := range all {
		for i, sample := range a.Files {
			name := a.name + "/" + sample.Name
			text := before[name]
			if now, _ := Proved(parse(t, name, text), found[name], factsOf); now.Text != text {
				text += divider + now.Text
			}
			a.Files[i].Data = []byte(text)
		}
		must(t, os.WriteFile("testdata/"+a.name+".txtar", txtar.Format(a.Archive), 0o644))
	}
}

func TestEachRuleIsInTheTable(t *testing.T) {
	for _, each := range rewrites {
		for _, name := range each.rules {
			if !rules.Named(name).Known() {
				t.Errorf("%s has no row", name)
			}
		}
	}
}

func TestServesOnlyScripts(t *testing.T) {
	for file, want := range map[string]bool{"a.ts": true, "a.vue": true, "a.md": false, "": false} {
		if got := Serves(findings.Finding{File: file, Line: 1, Rule: "no-plusplus"}); got != want {
			t.Errorf("%q: got %v", file, got)
		}
	}
}
