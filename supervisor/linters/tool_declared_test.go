package linters_test

import (
	"strings"
	"testing"

	"lintburn/supervisor/config"
)

const declaredRuff = `
[[linter]]
name = "snake"
files = ["*.snake"]
lint = "ruff check --no-cache --select 'F401,F541' --output-format sarif"
output = "sarif"
fix = ["ruff", "check", "--no-cache", "--select=F401,F541", "--fix"]
format = "ruff format --no-cache"
`

func TestADeclaredLinter(t *testing.T) {
	const odd = "d/-$(touch x) 100% é.snake"
	s := newSample(t, texts{
		config.Name: "\ufeff" + strings.ReplaceAll(declaredRuff, "\n", "\r\n"), "ruff.toml": "format.quote-style = 'single'\n",
		odd: "import os\nx=1\n", "two.snake": "import os\n\nx = f'a'\n", "d/neat.snake": "x = 'a'\n", "bad.snake": "x = )\n", "other.txt": "import os\n",
	})
	files := []string{odd, "two.snake", "d/neat.snake", "other.txt"}
	result := s.finds(files, odd+":1:8 F401", "d/neat.snake clean", "two.snake:1:8 F401", "two.snake:3:5 F541")
	s.unformatted(append(files, "bad.snake"), "bad.snake", odd)
	s.fix(result, "two.snake", "F401") // The command would fix F541 too.
	s.changed(nil)
	s.fix(result, odd, "F401")
	s.must(s.Format(t.Context(), files))
	s.changed(texts{odd: "x = 1\n"})
}

func TestABrokenDeclaredLinterIsNotClean(t *testing.T) {
	for script, words := range (texts{
		`echo '{"runs": [{"results": []}]}'; echo crashed >&2; exit 1`: "crashed",
		`exit 0`:              "not a report in the sarif format",
		`echo '{"runs": [{'`:  "unexpected EOF",
		`echo '{"other": 1}'`: `no "runs"`,
		`echo '{"runs": [{"results": [{"ruleId": "r"}]}]}'; kill -9 $$`:        "exit code 137",
		`echo '{"runs": [{"invocations": [{"executionSuccessful": false}]}]}'`: "the run failed",
	}) {
		newSample(t, texts{
			config.Name: "[[linter]]\nname = 'x'\nfiles = '*.a'\nlint = './lint'\noutput = 'sarif'\n", "lint": "#!/bin/sh\n" + script, "a.a": "\n",
		}).fails("a.a", words)
	}
	newSample(t, texts{config.Name: strings.Replace(declaredRuff, "ruff check", "no-such-tool", 1), "a.snake": "\n"}).fails("a.snake", "no-such-tool, which is not installed")
}

func TestABadDeclarationIsRefused(t *testing.T) {
	for change, words := range map[[2]string]string{
		{`name = "snake"`, ""}:                      "needs a name",
		{`files = ["*.snake"]`, ""}:                 "needs files",
		{`"sarif"`, `"xml"`}:                        "needs output",
		{"format --no-cache", "format | cat"}:       "not one plain command",
		{`"ruff format --no-cache"`, `[""]`}:        "a program in each",
		{"output =", "outptu ="}:                    `did you mean "linter.output"`,
		{"[[linter]]", declaredRuff + "[[linter]]"}: "a name of its own",
	} {
		if _, err := config.Parse([]byte(strings.Replace(declaredRuff, change[0], change[1], 1))); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: got %v, want %q", change, err, words)
		}
	}
}
