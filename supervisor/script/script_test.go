package script_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/script"
)

type texts map[string]string

func read(t *testing.T, scripts texts) script.Scripts {
	t.Helper()
	root := t.TempDir()
	manifest, _ := json.Marshal(map[string]any{"scripts": scripts, "workspaces": []string{"packages/*"}})
	for name, text := range (texts{"package.json": "\ufeff" + string(manifest), "src/a/a.js": "", "conf/biome.json": "",
		"packages/a/package.json": `{"scripts": {"lint": "eslint lib", "check-types": "tsc"}}`}) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return script.Read(root, ".", nil)
}

func spell(list []script.Invocation) string {
	var lines []string
	for _, i := range list {
		words := slices.Concat([]string{i.Dir + ":", i.Tool, i.Subcommand}, i.Arguments(), i.Paths)
		lines = append(lines, strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " "))
	}
	return strings.Join(lines, "; ")
}

func TestLintScript(t *testing.T) {
	for line, want := range (texts{
		"eslint --fix --quiet --cache --max-warnings 0 -f json src": ".: eslint src",
		"oxlint -c .config/ox.json -D no-var --react-plugin src/":   ".: oxlint --config=./.config/ox.json --deny=no-var --react-plugin src",
		`eslint --ext .js,.ts --rule 'no-var: 2' "my src"`:          ".: eslint --ext=.js,.ts --rule=no-var: 2 my src",
		"eslint --new-flag value src":                               ".: eslint src",
		"tsc && eslint src; eslint test":                            ".: eslint src test",
		"cross-env A=1 npx -y eslint@9 src":                         ".: eslint src",
		"A=$B node --max-old-space-size=9 node_modules/.bin/eslint": ".: eslint",
		"pnpm dlx @biomejs/biome ci --config-path conf":             ".: biome ci --config=./conf/biome.json",
		"biome check --indent-style space --skip=style":             ".: biome check --skip=style",
		"(cd packages/a && eslint -c ../../e.js .) && oxlint":       "packages/a: eslint --config=../../e.js packages/a; .: oxlint",
		"npm --prefix packages/a run lint":                          "packages/a: eslint packages/a/lib",
		"npm run -s x:js -- test":                                   ".: eslint src test",
		"yarn x:js && bun run x:css":                                ".: eslint src; .: stylelint **/*.{css,scss}",
		"yarn eslint lib":                                           ".: eslint lib",
		"node --run x:js":                                           ".: eslint src",
		"run-p -c x:*":                                              ".: eslint src; .: stylelint **/*.{css,scss}",
		`pnpm run "/^x:js$/"`:                                       ".: eslint src",
		`concurrently -n a,b "npm:x:*(!deep|css)" "oxlint lib"`:     ".: eslint src; .: oxlint lib",
		"turbo run //#x:js":                                         ".: eslint src",
		"next lint":                                                 ".: next lint app components lib pages src",
		"next lint --fix --dir pages -d layouts":                    ".: next lint pages layouts",
		"eslint src/**/*.js lib/**/*.js 'src/**/*.ts'":              ".: eslint src/*/*.js lib/**/*.js src/**/*.ts",
		"uv run ruff check --select E,F api":                        ".: ruff check --select=E,F api",
	}) {
		s := read(t, texts{"lint": line, "x:js": "eslint src", "x:css": `stylelint "**/*.@(css|scss)"`, "x:js:deep": "eslint deep"})
		if got := strings.Replace(spell(s.Linters), "--config-path", "--config", 1); got != want || s.LintUnread != "" {
			t.Errorf("%s\n got %s (%s)\nwant %s", line, got, s.LintUnread, want)
		}
	}
}

func TestWhatCannotBeRead(t *testing.T) {
	for _, line := range []string{"node scripts/lint.js", "./lint.sh", "eslint $(git ls-files)", `eslint -c "$CONFIG" .`, "git ls-files | xargs eslint",
		"npm run lint", "vue-cli-service lint", "tsc", "eslint 'src", "for d in a b; do eslint $d; done", "nx run-many -t lint", "turbo run lint:none", "turbo run check-types", "bun lint.ts"} {
		if s := read(t, texts{"lint": line}); len(s.Linters) > 0 || s.Delegates || !strings.Contains(s.LintUnread, `"lint" script of package.json`) {
			t.Errorf("%s: got %+v", line, s)
		}
	}
}

func TestMembersLintThemselves(t *testing.T) {
	for _, line := range []string{"turbo lint", "turbo run lint --continue", "pnpm -r lint", "pnpm --filter './packages/*' run lint",
		"npm run lint --workspaces --if-present", "yarn workspaces foreach -A run lint", "lerna run lint"} {
		if s := read(t, texts{"lint": line}); len(s.Linters) > 0 || !s.Delegates || s.LintUnread != "" {
			t.Errorf("%s: got %+v", line, s)
		}
	}
}

func TestOtherScriptsFillWhatIsOpen(t *testing.T) {
	s := read(t, texts{"lint": "oxlint src", "lint:old": "eslint .", "lint:css": "stylelint css", "generate": "prettier --write gen",
		"format:check": "prettier -c --no-semi src"})
	if got, want := spell(s.Linters)+" | "+spell(s.Formatters), ".: oxlint src; .: stylelint css | .: prettier --no-semi src"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := spell(read(t, texts{"test": "xo && ava"}).Linters); got != ".: xo" {
		t.Errorf("got %s", got)
	}
}

func TestCovers(t *testing.T) {
	i := read(t, texts{"format": `prettier --write "src/**/*.{js,ts}" "app/[id]" "packages/*/lib" "!**/*.gen.ts"`}).Formatters[0]
	for file, want := range map[string]bool{"src/a.ts": true, "src/a/b.js": true, "src/a.css": false, "src/a.gen.ts": false,
		"app/[id]/page.tsx": true, "packages/a/lib/x/a.js": true, "srcs/a.ts": false} {
		if i.Covers(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
