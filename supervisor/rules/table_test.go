package rules

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"lintburn/supervisor/findings"
)

func TestOneRowServesEverySpelling(t *testing.T) {
	for _, c := range []struct {
		rule, message string
		want          Licence
	}{
		{"no-console", "", DropLogging | DropStatement},
		{"eslint(no-console)", "", DropLogging | DropStatement},
		{"suspicious/noConsole", "", DropLogging | DropStatement},
		{"T201", "", DropLogging | DropStatement},
		{"@typescript-eslint/no-explicit-any", "", Narrow},
		{"lint/performance/noAwaitInLoops", "", Overlap},
		{"style/noNestedTernary", "", 0},
		{"jsx_a11y/alt-text", "", Markup},
		{"typescript/no-namespace", "", DropExport},
		{"import/no-namespace", "", Replace},
		{"vue/no-unused-vars", "", DropUnused},
		{"govet", "unreachable: unreachable code", DropDead},
		{"govet", "printf: fmt.Printf format %d has arg s of wrong type string", Correct},
		{"staticcheck", "SA4006: this value of err is never used", DropUnused},
		{"staticcheck", "S1002: should omit comparison to bool constant", 0},
		{"errcheck", "unreachable: a message that only looks like a check", Handle},
	} {
		if got := Of(findings.Finding{Rule: c.rule, Message: c.message}); !got.Known() || got.Licence != c.want {
			t.Errorf("%s %s: %v (known: %v), want %v", c.rule, c.message, got.Licence, got.Known(), c.want)
		}
	}
	if !Named("suspicious/noDoubleEquals").Is("eqeqeq") || Named("curly").Is("eqeqeq") || Named("ours/x").Is("ours/x") {
		t.Error("Is does not follow the rows")
	}
}

func TestARuleOutsideTheTableHasNoLicence(t *testing.T) {
	for _, f := range []findings.Finding{{Rule: "ours/no-legacy-client"}, {Rule: "govet", Message: "novel: x"}, {Rule: "staticcheck"}} {
		if rule := Of(f); rule.Known() || rule.Licence != 0 || rule.Autofix != Unsound {
			t.Errorf("%s %s: %+v", f.Rule, f.Message, rule)
		}
	}
}

func TestFindingsAboutAFilesNameNeedAPerson(t *testing.T) {
	for _, c := range []struct {
		rule, message string
		want          bool
	}{
		{"check-file/no-index", "", true},
		{"filenames/match-exported", "", true},
		{"revive", "filename-format: Filename é.go is not of the format", true},
		{"@eslint-react/naming-convention/filename-extension", "", true},
		{"angular/file-name", "", true},
		{"ours/kebab-case-files", "", true},
		{"components", `filename stem "a_b" is not PascalCase`, true},
		{"X12", "File name must be lower case.", true},
		{"security/detect-non-literal-fs-filename", "Found open with non literal argument", false},
		{"ours/filename-header", "Add the file name to the header.", false},
		{"@typescript-eslint/naming-convention", "Variable name `file_name` must match", false},
	} {
		if got := NeedsPerson(findings.Finding{File: "a", Rule: c.rule, Message: c.message}); (got != "") != c.want {
			t.Errorf("%s %s: %q", c.rule, c.message, got)
		}
	}
}

func TestLimits(t *testing.T) {
	if Risk("eslint/sort-keys") == "" || Risk("curly") != "" {
		t.Error("sort-keys is risky, and curly is not")
	}
	cycle := findings.Finding{File: "a.ts", Rule: "import/no-cycle"}
	if NeedsPerson(cycle) == "" || !SpansFiles(cycle) || SpansFiles(findings.Finding{File: "a.ts", Rule: "import/first"}) {
		t.Error("a cycle spans files and needs a person, and a late import does neither")
	}
	if Named("F401").Autofix != SoundIfInertImport || Named("F541").Autofix != Sound || Named("E711").Autofix != Unsound {
		t.Error("the autofixes of F401, F541 and E711 are not rated as the table has them")
	}
}

func TestAFaultInTheTableNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"curly":                       "t.txt:1: \"curly\" stands under no heading",
		"[form]\ncurly\n\nCurly":      "t.txt:4: Curly has a row already",
		"[drop-all]\ncurly":           "t.txt:1: \"drop-all\" is no word",
		"# comment\n[risky]\nsorting": "t.txt:2: \"risky\" is no word",
	} {
		if _, err := parse(fstest.MapFS{"table/t.txt": {Data: []byte(text)}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func printed(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = "../../testdata/tools"
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return out
}

func decoded[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func matches(pattern string, text []byte) (names []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

// Ultracite's presets for Oxlint and Biome choose among the rules that are listed here.
func TestTheTableCoversThePinnedLinters(t *testing.T) {
	fromNode := func(expression string) []string {
		return decoded[[]string](t, printed(t, "node", "-p", "JSON.stringify("+expression+")"))
	}
	sets := map[string][]string{
		"eslint": fromNode(`[...require("eslint/use-at-your-own-risk").builtinRules].filter(([, r]) => r.meta.docs.recommended).map(([name]) => name)`),
		"typescript-eslint": fromNode(`Object.entries(require("@typescript-eslint/eslint-plugin").rules)
			.filter(([, r]) => r.meta.docs.recommended).map(([name]) => "@typescript-eslint/" + name)`),
		"biome": fromNode(`["A11y", "Complexity", "Correctness", "Performance", "Security", "Style", "Suspicious"].flatMap((group) =>
			Object.keys(require("@biomejs/biome/configuration_schema.json").$defs[group].properties)
				.filter((name) => /^(no|use)/.test(name)).map((name) => group.toLowerCase() + "/" + name))`),
		"ruff": matches(`\((\w+)\),`, regexp.MustCompile(`(?s)linter.rules.enabled = \[.*?\]`).Find(
			printed(t, "ruff", "check", "--isolated", "--show-settings", "install.sh"))),
	}
	for _, rule := range decoded[[]struct{ Scope, Value string }](t, printed(t, "node_modules/.bin/oxlint", "--rules", "--format=json")) {
		sets["oxlint"] = append(sets["oxlint"], rule.Scope+"/"+rule.Value)
	}
	sets["govet"] = matches(`(?m)^    (\w+)  `, printed(t, "go", "tool", "vet", "help"))
	for linter, names := range sets {
		if len(names) < 30 {
			t.Errorf("%s lists only %d rules", linter, len(names))
		}
		for _, name := range names {
			if !Named(name).Known() && !Of(findings.Finding{Rule: linter, Message: name + ": "}).Known() {
				t.Errorf("%s: %s has no row", linter, name)
			}
		}
	}
	for _, name := range matches(`(?m)^(\w+)[^:]*:`, regexp.MustCompile(`(?s)linters:\n.*?\n\n`).Find(printed(t, "golangci-lint", "help", "linters")))[1:] {
		if !Named(name).Known() && name != "govet" && name != "staticcheck" {
			t.Errorf("golangci-lint: %s has no row", name)
		}
	}
}
