package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"lintburn/supervisor/config"
	"lintburn/supervisor/declines"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/project"
)

// repeated is a finding on each of some lines of some files, which all hold the code.
func repeated(f findings.Finding, code string, files, lines int) (map[string][]byte, []rated) {
	texts := map[string][]byte{}
	var all []rated
	for i := range files * lines {
		x := f
		x.File, x.Line = fmt.Sprint(i/lines, ".ts"), i%lines+1
		texts[x.File] = []byte(strings.Repeat(code+"\n", lines))
		all = append(all, rated{Finding: &x, effort: Effort{Agent: 1}})
	}
	return texts, all
}

func TestTellsConventionsFromDebt(t *testing.T) {
	for _, c := range []struct {
		rule, message, code string
		files, lines        int
		want                string
	}{
		{"house/spelling", `Unknown word "colour".`, "let colour", 10, 10, "colour"},
		{"unicorn/prevent-abbreviations", "The variable `props` should be named `properties`.", "f(props)", 10, 10, "props"},
		{"house/spelling", `Unknown word "colour".`, "let colour", 2, 500, ""},
		{"house/spelling", `Unknown word "colour".`, "let colour", 10, 1, ""},
		{"typescript/no-explicit-any", "Unexpected `any`.", "x as any", 10, 10, ""},
		{"prefer-rest-params", "Use the rest parameters instead of `arguments`.", "arguments", 10, 10, ""},
		{"require-unicode-regexp", "Use the 'u' flag.", "/a/.test(url)", 10, 10, ""},
		{"no-restricted-globals", "Unexpected use of 'event'.", "event", 10, 10, ""},
		{"no-dupe-keys", "Duplicate key 'id'.", "({ id, id })", 10, 10, ""},
		{"no-nested-ternary", "Don't nest ternaries, it's hard to read.", "t ? s : t ? s : t", 10, 10, ""},
	} {
		texts, all := repeated(findings.Finding{Rule: c.rule, Message: c.message}, c.code, c.files, c.lines)
		got := ""
		for _, convention := range takeConventions(all, func(file string) []byte { return texts[file] }) {
			got = strings.Join(convention.Names, " ")
		}
		if got != c.want || (all[0].effort.Convention == 1) != (c.want != "") {
			t.Errorf("%s in %d files: %q, %+v", c.rule, c.files, got, all[0].effort)
		}
	}
}

// Each linter is given the lines that the plan has for it, and must then find nothing.
func TestTheLinesOfConfigurationWork(t *testing.T) {
	const script = "function f(t, acc) { acc.n = t._id * 42; describe((t) => t); }"
	const both = `"no-shadow": "error", "no-underscore-dangle": "warn", "no-magic-numbers": "error", "no-undef": "error", ` +
		`"no-param-reassign": ["error", { "props": true }], `
	covered := map[string]bool{}
	for _, c := range []struct {
		config, code, file string
		form, before       string // <KEY> stands for the lines under that key
	}{
		{".oxlintrc.json", "/** @category a */\nrequire(" + script + ");", "a.js",
			`{ <> "plugins": ["jsdoc", "unicorn"], "categories": { "correctness": "off" }, "rules": { <rules> } }`,
			both + `"jsdoc/check-tag-names": "error", "unicorn/prefer-module": "error",`},
		{"eslint.config.mjs", "{ let user_id = " + script + " }", "a.js",
			`export default [{ files: ["*.js"], languageOptions: { <languageOptions> }, rules: { <rules> } }];`, both + `camelcase: 2, "id-length": 2,`},
		{"biome.json", "describe();", "a.js", `{ "javascript": { <javascript> }, "linter": { "rules": { "correctness": { "noUndeclaredVariables": "error" } } } }`, ""},
		{"biome.json", "@house base;", "a.css", `{ "linter": { "rules": { "suspicious": { <linter.rules.suspicious> } } } }`, ""},
		{".stylelintrc.json", "@tailwind base; page:global { colr: red; color: theme(x); width: 1rpx }", "a.css", `{ "rules": { <rules> } }`,
			`"at-rule-no-unknown": true, "function-no-unknown": true, "property-no-unknown": true, "selector-pseudo-class-no-unknown": true, ` +
				`"selector-type-no-unknown": true, "unit-no-unknown": [true, { "severity": "warning" }],`},
		{"pyproject.toml", "def setUpAll(X):\n    Y = _(X)\n    return Y", "a.py",
			"[tool.ruff]\nlint.select = ['N80', 'F821']\n<tool.ruff>\n[tool.ruff.lint.pep8-naming]\n<tool.ruff.lint.pep8-naming>", ""},
	} {
		root := withTools(t)
		for i := range conventionFiles {
			write(t, fmt.Sprintf("%s/%d%s", root, i, c.file), strings.Repeat(c.code+"\n", leastConvention/conventionFiles))
		}
		write(t, root+"/"+c.config, filled(c.form, map[string][]string{"rules": {strings.TrimSuffix(c.before, ",")}}))
		lines := map[string][]string{}
		for _, convention := range planOf(t, root, nil).Conventions {
			lines[convention.Under], covered[findings.Base(convention.Rule)] = append(lines[convention.Under], convention.Line), true
		}
		if strings.Contains(c.before, "no-undef") {
			lines["rules"] = append(lines["rules"], `"no-undef": "error"`)
		}
		write(t, root+"/"+c.config, filled(c.form, lines))
		if after := planOf(t, root, nil); after.Summary.Found > 0 || after.Summary.FilesLinted < conventionFiles {
			t.Errorf("%s with %q: %+v", c.config, lines, after)
		}
	}
	for _, a := range allowances {
		if !covered[a.rule] {
			t.Errorf("no convention of %s was found", a.rule)
		}
	}
}

// filled puts lines in their places. In TOML, it merges those that set the same list.
func filled(form string, lines map[string][]string) string {
	for key, list := range lines {
		text := strings.Join(list, ", ")
		if form[0] == '[' {
			text = strings.ReplaceAll(text, "], extend-ignore-names = [", ", ")
		} else if key == "" {
			text += ","
		}
		form = strings.Replace(form, "<"+key+">", text, 1)
	}
	return regexp.MustCompile(`<[\w.-]*>`).ReplaceAllString(form, "")
}

var tools, _ = filepath.Abs("../../testdata/tools/node_modules")

func withTools(t *testing.T) (root string) {
	t.Helper()
	root = t.TempDir()
	if err := os.Symlink(tools, root+"/node_modules"); err != nil {
		t.Fatal(err)
	}
	return root
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func planOf(t *testing.T, root string, book *declines.Book) *Plan {
	t.Helper()
	t.Chdir(root)
	found, err := project.Find(root)
	if err != nil {
		t.Fatal(err)
	}
	made, err := Make(t.Context(), Request{Project: found, Options: config.Defaults(), Declines: book})
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func TestNoStepPaysForAConvention(t *testing.T) {
	for found, want := range map[int]string{500: "fix --claude --exclude-rule curly,tags", 5000: "fix --claude --rule no-shadow"} {
		p := planner{Request: Request{Options: config.Options{ExcludeRules: []string{"curly"}}}, plan: &Plan{
			Summary: Summary{Found: found + 9000, FilesLinted: 1}, Effort: Effort{Agent: found, Convention: 9000}, Conventions: []Convention{{Rule: "tags"}},
			Rules: []Rule{{"tags", Reading, Tally{Effort: Effort{Convention: 9000, Agent: 300}}}, {"no-shadow", Reading, Tally{Effort: Effort{Agent: 200}}}}}}
		steps := p.recommend().Steps
		if got := steps[len(steps)-1].Command; got != "lintburn "+want {
			t.Errorf("with %d findings: %s", found, got)
		}
	}
}
