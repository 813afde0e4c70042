package linters_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/config"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/project"
)

func scripts(lines string) string { return `{"type": "module", "scripts": {` + lines + `}}` }

func TestScriptsChooseTheTools(t *testing.T) {
	for name, c := range map[string]struct {
		files texts
		want  texts // for a file, its linters and then its formatter, each as tool@folder
	}{
		"members lint themselves": {
			texts{"package.json": `{"workspaces": ["p/*"], "scripts": {"lint": "turbo lint"}}`, "eslint.config.js": "",
				"p/a/package.json": scripts(`"lint": "eslint src"`), "p/b/package.json": scripts(`"lint": "node lint.js"`), "p/c/.oxlintrc.json": ""},
			texts{"p/a/src/a.js": "eslint@p/a |", "p/a/test/a.js": "|", "p/b/a.js": "eslint@. |", "p/c/a.js": "oxlint@p/c |", "a.js": "|"},
		},
		"a script covers the configurations below it": {
			texts{"package.json": scripts(`"lint": "oxlint src && eslint src/app"`), "src/old/biome.json": `{"formatter": {"enabled": false}}`,
				"eslint.config.js": "", ".stylelintrc": ""},
			texts{"src/old/a.js": "oxlint@. |", "src/app/a.js": "oxlint@. eslint@. |", "lib/a.css": "stylelint@. |"},
		},
		"an example that is not installed": {
			texts{"package.json": scripts(`"lint": "oxlint src"`), "demo/eslint.config.js": "",
				"demo/package.json": `{"scripts": {"lint": "eslint ."}, "devDependencies": {"absent": "1"}}`},
			texts{"demo/a.js": "|"},
		},
		"next lint":               {texts{"package.json": scripts(`"lint": "next lint --dir app"`), "eslint.config.js": ""}, texts{"app/a.js": "eslint@. |", "lib/a.js": "|"}},
		"prettier for the editor": {texts{"package.json": `{"devDependencies": {"@changesets/cli": "2"}}`, ".prettierrc": ""}, texts{"a.js": "|"}},
		"Yarn's files":            {texts{"eslint.config.js": ""}, texts{".yarn/releases/yarn.cjs": "|", ".pnp.cjs": "|"}},
		"biome check":             {texts{"package.json": scripts(`"check": "ultracite check"`), "biome.json": "{}", ".prettierrc": ""}, texts{"a.js": "biome@. | biome@."}},
		"biome lint alone":        {texts{"package.json": scripts(`"lint": "biome lint"`), "biome.json": "{}"}, texts{"a.js": "biome@. |"}},
		"prettier on its defaults": {
			texts{"package.json": scripts(`"format": "prettier --check src"`), "biome.json": "{}"},
			texts{"src/a.js": "biome@. | prettier@.", "a.js": "biome@. |"},
		},
		"Biome's formatter is off": {
			texts{"package.json": scripts(`"lint": "biome check"`), "biome.json": `{"formatter": {"enabled": false}}`, ".prettierrc": ""},
			texts{"a.js": "biome@. | prettier@."},
		},
	} {
		s := withTools(t, c.files)
		for file, want := range c.want {
			var got []string
			for _, w := range s.LintersOf(file) {
				got = append(got, w.Name+"@"+w.Dir)
			}
			got = append(got, "|")
			for _, w := range s.FormattersOf(file) {
				got = append(got, w.Name+"@"+w.Dir)
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s, %s: got %q, want %q", name, file, got, want)
			}
		}
	}
}

func TestIgnoredFolderStaysOut(t *testing.T) {
	const flat = `export default [{ rules: { "no-debugger": 2 } }];`
	const rc = `{"root": true, "rules": {"no-debugger": 2}}`
	ignoring := `export default [{ ignores: ["out/**", "**/*.js", "p/**"] }];`
	for name, files := range map[string]texts{
		"eslint":               {"eslint.config.js": ignoring, "out/x/eslint.config.js": flat, "in/eslint.config.js": flat},
		"eslint, by a script":  {"package.json": scripts(`"lint": "eslint --ignore-pattern out"`), "eslint.config.js": flat, "out/x/eslint.config.js": flat},
		"eslintrc of oldest":   {".eslintrc.json": `{"ignorePatterns": ["out/"]}`, "out/x/.eslintrc.json": rc, "in/.eslintrc.json": rc},
		"eslintrc of eslint8":  {".eslintrc.json": "{}", ".eslintignore": "out", "out/x/package.json": "{}", "out/x/.eslintrc.json": rc, "in/.eslintrc.json": rc},
		"biome of oldest":      {"biome.json": `{"files": {"ignore": ["out"]}}`, "out/x/biome.json": "{}", "in/biome.json": "{}"},
		"a broken one":         {"eslint.config.js": ignoring, "out/x/eslint.config.js": "nonsense(", "in/eslint.config.js": flat},
		"biome":                {"biome.json": `{"files": {"includes": ["**", "!out"]}}`, "out/x/biome.json": "{}", "in/biome.json": `{"root": false}`},
		"biome above eslint":   {"biome.json": `{"linter": {"includes": ["**", "!out/**"]}}`, "out/x/eslint.config.js": flat, "in/eslint.config.js": flat},
		"oxlint":               {".oxlintrc.json": "{}", ".eslintignore": "out", "out/x/.oxlintrc.json": "{}", "in/.oxlintrc.json": "{}"},
		"oxlint above biome":   {".oxlintrc.json": `{"ignorePatterns": ["out"]}`, "out/x/biome.json": "{}", "in/biome.json": "{}"},
		"ruff":                 {"ruff.toml": `exclude = ["out"]`, "out/x/ruff.toml": "", "in/ruff.toml": ""},
		"a member with a lint": {"package.json": `{"type": "module", "workspaces": ["in"]}`, "eslint.config.js": `export default [{ ignores: ["in", "out"] }];`, "in/package.json": scripts(`"lint": "eslint"`), "in/eslint.config.js": flat, "out/x/package.json": scripts(`"lint": "eslint"`), "out/x/eslint.config.js": flat},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file, text := "a.js", "debugger;\n"
			if name == "ruff" {
				file, text = "a.py", "import os\n"
			}
			all := texts{"package.json": scripts(""), "in/" + file: text, "out/x/" + file: text}
			maps.Copy(all, files)
			both := []string{"in/" + file, "out/x/" + file}
			_, folder, _ := strings.Cut(name, " of ")
			s := withInstall(t, cmp.Or(folder, newest), all)
			both = append(both, slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(file string) bool { return file != "out/x/biome.json" })...)
			result, err := s.Lint(t.Context(), both[:2])
			s.must(err)
			if scope := s.Scope(t.Context(), both); !slices.Equal(result.Files(), both[:1]) || !slices.Equal(scope.Files, both[:1]) {
				t.Errorf("linted %q, and took %q to be in scope", result.Files(), scope.Files)
			}
		})
	}
}

func TestRuleThatIsOff(t *testing.T) {
	for name, c := range map[string]struct {
		files   texts
		on, off string
	}{
		"eslint":               {texts{"eslint.config.mjs": `export default [{ rules: { "no-var": 0 } }, { files: ["z/*.js"], rules: { curly: 1 } }];`}, "curly", "no-var"},
		"oxlint":               {texts{".oxlintrc.json": `{"rules": {"no-eval": "off"}, "overrides": [{"files": ["z/*"], "rules": {"curly": "warn"}}]}`}, "curly", "no-eval"},
		"biome":                {texts{"biome.json": `{"linter": {"rules": {"suspicious": {"noDebugger": "off"}}}}`}, "useConst", "noDebugger"},
		"oxlint without types": {texts{".oxlintrc.json": "{}"}, "no-eval", "no-floating-promises"},
		"golangci-lint":        {texts{".golangci.yml": `version: "2"`, "go.mod": "module a\n", "a.go": "package a\n"}, "errcheck", "gocyclo"},
		"stylelint":            {texts{".stylelintrc.json": `{"rules": {"block-no-empty": true, "color-named": null}}`}, "block-no-empty", "color-named"},
		"ruff":                 {texts{"ruff.toml": `lint.select = ["F"]`}, "F401", "E711"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			maps.Copy(c.files, texts{"a.js": "export const a = 1;\n", "z/a.js": "export const a = 1;\n", "a.css": "a { top: 0; }\n", "a.py": ""})
			for _, rule := range []string{c.on, c.off} {
				s := withTools(t, c.files)
				s.Set = linters.New(s.root, config.Options{Rules: []string{rule}})
				_, err := s.Survey(t.Context(), &project.Project{Root: s.root, Here: s.root}, nil)
				if isOff := err != nil && strings.Contains(err.Error(), "is off"); isOff != (rule == c.off) || !isOff && err != nil {
					t.Errorf("%s: got %v", rule, err)
				}
			}
		})
	}
}

func TestEachFileGetsTheStartThatIsMeantForIt(t *testing.T) {
	s := withTools(t, texts{"package.json": scripts(`"lint": "eslint . && eslint -c ts.js --ext .ts ."`), "eslint.config.js": ""})
	for file, want := range (texts{"a.js": "eslint.config.js", "a.ts": "ts.js"}) {
		if got := s.LintersOf(file); len(got) != 1 || got[0].Config != want {
			t.Errorf("%s is not linted under %s alone", file, want)
		}
	}
}
