package linters_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/script"
)

// installs are the folders of testdata/tools that each hold a release of Biome, Oxlint and ESLint.
var installs = []string{"oldest", "eslint8", "eslint9", newest}

func eachInstall(t *testing.T, folders []string, test func(t *testing.T, folder string)) {
	t.Parallel()
	for _, folder := range folders {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			test(t, folder)
		})
	}
}

const (
	awkward     = "app/[id]/(g)/a b.js"
	awkwardText = "\ufeffconsole.log('é😀'); debugger;\r\n"
	twoFixable  = "let a = 1;\nif (a) console.log(a);\n"
)

// agree holds a linter to what they all do, though each counts columns, and passes over a file, in its own way.
func (s *sample) agree(debugger, quietRule string) {
	s.Helper()
	result := s.finds([]string{awkward, "-clean.js", "ignored.js", "dist/a.js", "app/[id]/gone.js", "broken.js"},
		"-clean.js clean", awkward+":1:20 "+debugger, "broken.js:2:1 parse-error")
	if f := result[awkward][0]; f.URL == "" || len(f.Raw) == 0 {
		s.Errorf("no URL or raw record: %+v", f)
	}
	s.finds([]string{"ignored.js"})
	s.knows(result, quietRule, "no-such-rule")
}

func usual(config, text string) texts {
	return texts{config: text, awkward: awkwardText, "-clean.js": "export {};\n", "ignored.js": "debugger;\n", "dist/a.js": "debugger;\n",
		"broken.js": "\n)", "two.js": twoFixable, "latin1.js": "// \xe9\n"}
}

// holds checks a file's text, in a sample whose node_modules cannot be walked.
func (s *sample) holds(file, want string) {
	s.Helper()
	if got, _ := os.ReadFile(filepath.Join(s.root, file)); string(got) != want {
		s.Errorf("%s holds %q, want %q", file, got, want)
	}
	s.disk[file] = want
}

func TestOxlintVersions(t *testing.T) {
	eachInstall(t, installs, func(t *testing.T, folder string) {
		files := usual(".oxlintrc.json", `{"ignorePatterns": ["ignored.js", "dist"], "rules": {"no-var": "error", "no-irregular-whitespace": "off", "unicorn/no-empty-file": "off"},
			"overrides": [{"files": ["*.ts"], "rules": {"typescript/array-type": "error"}}]}`)
		files["a-min.js"], files["dist/b.min.js"], files["caf\xe9.js"], files["gen/a.js"], files["gen/b.js"] = "", "", "", "", ""
		files["two.ts"], files["two.js"] = "export var a: Array<string> = [];\n", "var a = 1;\nexport default a;\ndebugger;\n"
		s := withInstall(t, folder, files)
		s.agree("no-debugger", "no-eval")
		s.finds([]string{"a-min.js", "dist/b.min.js", "latin1.js", "caf\xe9.js"}, "a-min.js not-linted", "caf\xe9.js not-linted", "latin1.js not-linted")

		s.fix(s.finds([]string{"two.ts"}, "two.ts:1:8 no-var", "two.ts:1:15 typescript/array-type"), "two.ts", "typescript/array-type")
		s.holds("two.ts", "export var a: string[] = [];\n")
		s.fix(s.finds([]string{"two.js"}, "two.js:1:1 no-var", "two.js:3:1 no-debugger"), "two.js", "no-var")
		s.holds("two.js", "const a = 1;\nexport default a;\ndebugger;\n")

		s.Set = linters.New(s.root, config.Options{LinterArgs: []string{"--ignore-pattern=b.js"}})
		s.finds([]string{"-clean.js", "gen/a.js", "gen/b.js"}, "-clean.js clean", "gen/a.js clean")
		s.finds([]string{"gen/b.js"})
		withInstall(t, folder, texts{".oxlintrc.jsonc": `{"rules": {"no-var": "error"}}`, "a.js": "export var a = 1;"}).finds([]string{"a.js"}, "a.js:1:8 no-var")
		withInstall(t, folder, texts{".oxlintrc.json": "{", "a.js": ""}).fails("a.js", "configured by .oxlintrc.json")
	})
}

func TestBiomeVersions(t *testing.T) {
	eachInstall(t, installs, func(t *testing.T, folder string) {
		ignore := `"includes": ["**", "!ignored.js", "!dist"]`
		if folder == "oldest" {
			ignore = `"ignore": ["ignored.js", "dist"]`
		}
		files := usual("biome.jsonc", `/* comment */ {"files": {"maxSize": 400, `+ignore+`}, "linter": {"rules": {"style": {"useNumberNamespace": "warn"}}}}`)
		files["big.js"], files[`q"uote.js`] = strings.Repeat("debugger;\n", 50), `export default typeof a === "str\ng";`+"\n"
		files["two.js"] = "let a = parseFloat(\"1\");\nexport default a;\n"
		s := withInstall(t, folder, files)
		s.agree("suspicious/noDebugger", "useConst")
		s.finds([]string{"big.js", "latin1.js", "-clean.js"}, "-clean.js clean", "big.js not-linted", "latin1.js not-linted")
		s.finds([]string{"big.js"}, "big.js not-linted")
		if result, err := s.Lint(t.Context(), []string{`q"uote.js`}); err != nil || len(result[`q"uote.js`]) != 1 {
			t.Errorf("quotes in a name and a message gave %v, %v", result, err)
		}

		result := s.finds([]string{"two.js"}, "two.js:1:1 style/useConst", "two.js:1:9 style/useNumberNamespace")
		if fix := result["two.js"][0].Fix; fix < findings.MaybeFix || folder == newest && fix != findings.SafeFix {
			t.Errorf("useConst is rated %v", fix)
		}
		s.fix(result, "two.js", "style/useConst")
		s.holds("two.js", "const a = parseFloat(\"1\");\nexport default a;\n")

		s.unformatted([]string{awkward, "two.js", "ignored.js"}, awkward)
		s.must(s.Format(t.Context(), []string{awkward}))
		s.unformatted([]string{awkward})
		withInstall(t, folder, texts{"biome.json": `{"lintr": {}}`, "a.js": ""}).fails("a.js", "lintr")
	})
}

func TestBiomeCheckCountsAssists(t *testing.T) {
	eachInstall(t, installs, func(t *testing.T, folder string) {
		middle := "\n" + strings.Repeat("console.log( 'é' );\n", 12)
		s := withInstall(t, folder, texts{"biome.json": "{}", "a.js": "import { b, a } from \"./lib.js\";\n" + middle + "let c = a + b;\nexport default c;\n"})
		s.finds([]string{"a.js"}, "a.js:15:1 style/useConst")
		s.LintersOf("a.js")[0].Invocation = script.Invocation{Tool: "biome", Subcommand: "check", Dir: "."}
		result := s.finds([]string{"a.js"}, "a.js:1:1 source/organizeImports", "a.js:15:1 style/useConst")
		s.must(s.CheckRules(t.Context(), []string{"organizeImports"}, linters.Result{"a.js": nil}))
		s.fix(result, "a.js", "source/organizeImports")
		s.holds("a.js", "import { a, b } from \"./lib.js\";\n"+middle+"let c = a + b;\nexport default c;\n")
	})
}

const (
	eslintRules = `"rules": {"no-debugger": 1, "prefer-const": 2, "curly": 2}`
	eslintrc    = `{"root": true, "parserOptions": {"ecmaVersion": 2020, "sourceType": "module"}, "ignorePatterns": ["ignored.js", "dist"], ` + eslintRules
)

func (s *sample) fixesOneRule() {
	s.Helper()
	s.fix(s.finds([]string{"two.js"}, "two.js:1:5 prefer-const", "two.js:2:8 curly"), "two.js", "prefer-const")
	s.holds("two.js", strings.Replace(twoFixable, "let", "const", 1))
}

func TestFlatESLintVersions(t *testing.T) {
	eachInstall(t, installs[1:], func(t *testing.T, folder string) {
		files := usual("eslint.config.mjs", `console.log("{"); export default [{ignores: ["ignored.js", "dist/"]}, {`+eslintRules+`}]`)
		files[".eslintrc.json"], files["README.md"] = "not read", "# a"
		s := withInstall(t, folder, files)
		s.agree("no-debugger", "no-var")
		s.finds([]string{"README.md"})
		s.fixesOneRule()
		withInstall(t, folder, texts{"eslint.config.mjs": `export default [{files: ["*.toml"], rules: {"no-undef": 2}}]`, "a.toml": "a = 1"}).finds([]string{"a.toml"}, "a.toml:1:1 no-undef")
		withInstall(t, folder, texts{"eslint.config.mjs": "export default [{rules: {nope: 2}}]", "a.js": ""}).fails("a.js", "nope")
	})
}

func TestEslintrcVersions(t *testing.T) {
	eachInstall(t, installs[:3], func(t *testing.T, folder string) {
		files := usual(".eslintrc.json", eslintrc+`, "overrides": [{"files": ["*.mjs"], "rules": {}}]}`)
		files["README.md"], files["a.mjs"], files["a.ts"] = "# a", "debugger;\n", "let a: 1"
		s := withInstall(t, folder, files)
		s.agree("no-debugger", "no-var")
		s.finds([]string{"README.md", "a.mjs", "a.ts"}, "a.mjs:1:1 no-debugger")
		s.LintersOf("a.ts")[0].Invocation = script.Invocation{Tool: "eslint", Dir: ".", Paths: []string{"**/*.{js,ts}"}}
		s.finds([]string{"a.ts"}, "a.ts:1:6 parse-error")
		result, err := s.Lint(t.Context(), []string{"two.js"})
		s.must(err)
		s.fix(result, "two.js", "prefer-const")
		s.holds("two.js", strings.Replace(twoFixable, "let", "const", 1))
		withInstall(t, folder, texts{"package.json": `{"eslintConfig": {"root": true, "rules": {"nope": 2}}}`, "a.js": ""}).fails("a.js", "nope")
	})
}

func TestWhichEslintrcCounts(t *testing.T) {
	t.Parallel()
	const quiet, bad = `{"rules": {"no-debugger": 0}}`, "debugger;\n"
	s := withInstall(t, "eslint8", texts{".eslintrc": eslintrc + "}", ".eslintignore": "src/out.js\n", "src/.eslintrc.yml": "rules: {semi: [2, never]}",
		"src/a.js": bad, "src/out.js": bad, "test/.eslintrc.json": quiet, "test/a.js": bad})
	s.finds([]string{"src/a.js", "src/out.js", "test/a.js"}, "src/a.js:1:1 no-debugger", "src/a.js:1:9 semi", "test/a.js clean")

	s = withInstall(t, "eslint9", texts{"eslint.config.mjs": "export default [{" + eslintRules + "}]", "old/.eslintrc.json": quiet, "old/a.js": bad,
		"web/.eslintrc.json": quiet, "web/package.json": `{"scripts": {"lint": "next lint"}}`, "web/app/a.jsx": bad})
	s.finds([]string{"old/a.js", "web/app/a.jsx"}, "old/a.js:1:1 no-debugger", "web/app/a.jsx clean")

	// What is left of a linter that has gone is no error.
	withInstall(t, "oldest", texts{"package.json": `{"xo": {}}`, "a.js": bad}).finds([]string{"a.js"})
	newSample(t, texts{".eslintrc.json": quiet, "a.js": bad}).finds([]string{"a.js"})
	withTools(t, texts{".eslintrc.json": quiet, "a.js": bad}).fails("a.js", "does not read .eslintrc.json")
}

func TestXoVersions(t *testing.T) {
	eachInstall(t, []string{"eslint7", "eslint9"}, func(t *testing.T, folder string) {
		const page = "app/[id]/(g)/a.js"
		files := texts{"package.json": `{"type": "module", "scripts": {"test": "xo && ava"}, "xo": {"ignores": ["ignored.js"]}}`, "ignored.js": "debugger\n",
			page: "let a = \"é\";\nexport default a;\n", "clean.js": "export const a = 1;\n", "broken.js": "\n)"}
		s := withInstall(t, folder, files)
		result, err := s.Lint(t.Context(), []string{page, "clean.js", "ignored.js", "broken.js", "package.json"})
		s.must(err)
		if _, ignored := result["ignored.js"]; ignored || len(result) != 3 || len(result["clean.js"]) > 0 || result["broken.js"][0].Rule != findings.ParseError {
			t.Errorf("got %v", result)
		}
		s.fix(result, page, "prefer-const")
		s.holds(page, "const a = \"é\";\nexport default a;\n")
		s.finds([]string{"ignored.js"})
		s.knows(result, "no-var", "no-such-rule")
		withInstall(t, folder, texts{"package.json": "{}", "xo.config.js": "throw new Error('nope')", "a.js": ""}).fails("a.js", "nope")
	})
}

func TestXoLintsTypeScriptThatNoTsconfigHolds(t *testing.T) {
	t.Parallel()
	s := withInstall(t, "eslint9", texts{"p/package.json": `{"type": "module", "xo": {}}`, "p/a.ts": "export const a: number = 1;\n"})
	s.finds([]string{"p/a.ts"}, "p/a.ts:1:14 @typescript-eslint/no-inferrable-types")
}

func TestStandardVersions(t *testing.T) {
	eachInstall(t, []string{"eslint7", "eslint8"}, func(t *testing.T, folder string) {
		const page = "app/[id]/a b.js"
		s := withInstall(t, folder, texts{"package.json": `{"scripts": {"lint": "standard"}, "standard": {"ignore": ["ignored.js"]}}`, "ignored.js": "debugger\n",
			page: "let a = 'é😀';\nexport default a\n", "clean.js": "export const a = 1\n", "broken.js": "\n)"})
		result := s.finds([]string{page, "clean.js", "ignored.js", "broken.js"}, page+":1:5 prefer-const", page+":1:13 semi", "broken.js:2:1 parse-error", "clean.js clean")
		s.fix(result, page, "semi")
		s.holds(page, "let a = 'é😀'\nexport default a\n")
		s.knows(result, "no-eval", "no-such-rule")
		withInstall(t, folder, texts{"package.json": `{"standard": {"plugins": ["nope"]}}`, "a.js": ""}).fails("a.js", "nope")
	})
}

func TestStylelintVersions(t *testing.T) {
	eachInstall(t, []string{"oldest", newest}, func(t *testing.T, folder string) {
		const text = "a { color: #ffffff; top: 0px; }\n"
		s := withInstall(t, folder, texts{".stylelintignore": "ignored.css\n", "ignored.css": text, "[id]/a.css": text, "clean.css": "", "broken.css": "a {",
			"package.json": `{"stylelint": {"rules": {"color-hex-length": "short"}, "overrides": [{"files": ["**/*.css"], "rules": {"length-zero-no-unit": true}}]}}`})
		result := s.finds([]string{"[id]/a.css", "ignored.css", "clean.css", "broken.css"},
			"[id]/a.css:1:12 color-hex-length", "[id]/a.css:1:27 length-zero-no-unit", "broken.css:1:1 parse-error", "clean.css clean")
		s.finds([]string{"ignored.css"})
		s.fix(result, "[id]/a.css", "color-hex-length")
		s.holds("[id]/a.css", "a { color: #fff; top: 0px; }\n")
		s.fix(s.finds([]string{"[id]/a.css"}, "[id]/a.css:1:24 length-zero-no-unit"), "[id]/a.css", "length-zero-no-unit")
		s.holds("[id]/a.css", "a { color: #fff; top: 0; }\n")
		withInstall(t, folder, texts{".stylelintrc": `{"rules": {"nope": true}}`, "a.css": "a {}"}).fails("a.css", "nope")
	})
}

func TestPrettierVersions(t *testing.T) {
	eachInstall(t, []string{"oldest", newest}, func(t *testing.T, folder string) {
		s := withInstall(t, folder, texts{".prettierrc": "{}", ".prettierignore": "ignored.js\n",
			"ignored.js": "a( )", awkward: "a( )", "clean.js": "a();\n", "broken.js": ")", "unknown.astro": "<a/>"})
		all := []string{"ignored.js", awkward, "clean.js", "broken.js", "unknown.astro"}
		s.unformatted(all, awkward)
		s.unformatted([]string{"unknown.astro"})
		s.unformatted([]string{"ignored.js"})
		s.must(s.Format(t.Context(), all))
		s.holds(awkward, "a();\n")
		s.holds("ignored.js", "a( )")
		if _, err := withInstall(t, folder, texts{".prettierrc": "{", "a.js": ""}).Unformatted(t.Context(), []string{"a.js"}); err == nil {
			t.Error("a broken configuration read as formatted")
		}
	})
}

func TestAnInstallThatCannotBeDrivenIsNoBrokenConfiguration(t *testing.T) {
	unsupported := func(s *sample, words string) {
		t.Helper()
		_, err := s.Lint(t.Context(), []string{"a.js"})
		if _, ok := errors.AsType[*linters.Unsupported](err); !ok || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	unsupported(newSample(t, texts{"biome.json": "{}", "a.js": "", "node_modules/.bin/biome": "", "node_modules/@biomejs/biome/package.json": `{"version": "1.8.3"}`}),
		"biome 1.8.3 is too old for lintburn. Upgrade @biomejs/biome to 1.9.0")
	unsupported(withInstall(t, "oldest", texts{"eslint.config.js": "", "a.js": ""}), "Upgrade eslint to 8.23.0")

	s := withInstall(t, "oldest", texts{".oxlintrc.json": "{}", "a.js": ""})
	s.Set = linters.New(s.root, config.Options{TypeAware: true})
	unsupported(s, "oxlint 1.0.0 does not take --type-aware")
	s.Set = linters.New(s.root, config.Options{LinterArgs: []string{"--type-aware"}})
	s.fails("a.js", "failed with exit code")
}

func TestADeclaredLinterInESLintsFormat(t *testing.T) {
	s := withTools(t, texts{"two.js": twoFixable, "ignored.js": twoFixable, "clean.js": "", "broken.js": "\n)",
		"rules.mjs":     `console.log("[starting]"); export default [{ignores: ["ignored.js"]}, {` + eslintRules + `}]`,
		"lintburn.toml": "[[linter]]\nname = 'own'\nfiles = ['*.js']\nlint = 'eslint -c rules.mjs -f json'\noutput = 'eslint'\n"})
	s.finds([]string{"ignored.js", "clean.js", "broken.js"}, "broken.js:2:1 parse-error", "clean.js clean")
	s.fixesOneRule()
}

func TestTheScriptsAreWellTyped(t *testing.T) {
	t.Parallel()
	if out, err := exec.Command("../../testdata/tools/native/node_modules/.bin/tsc", "-p", "node").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
