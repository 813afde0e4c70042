package linters_test

import (
	"testing"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
)

func TestRuffLooksAndChangesNothing(t *testing.T) {
	s := newSample(t, texts{
		"pyproject.toml": "[tool.ruff]\nfix = true\nfix-only = true\nexclude = ['old']\nlint.select = ['F', 'T20']\n",
		"-a [é].py":      "\ufeffx = '😀'; import os\r\nprint(x)\r\n",
		"bad.py":         "x = )\n", "latin.py": "x = '\xe9'\n", "clean.py": "x = 1\n", "old/o.py": "import os\n",
	})
	result := s.finds([]string{"-a [é].py", "latin.py", "clean.py", "old/o.py"},
		"-a [é].py:1:17 F401", "-a [é].py:2:1 T201", "clean.py clean", "latin.py not-linted")
	if list := result["-a [é].py"]; list[0].Fix != findings.SafeFix || list[1].Fix != findings.UnsafeFix {
		t.Errorf("the fixes are rated %v", list)
	}
	if broken, err := s.Lint(t.Context(), []string{"bad.py"}); err != nil || broken["bad.py"][0].Rule != findings.ParseError {
		t.Errorf("got %v, %v; want a parse error", broken, err)
	}
	s.knows(result, "B006", "F4O1")
	s.must(s.Format(t.Context(), []string{"-a [é].py"})) // The project has not chosen ruff's formatter.
	s.changed(nil)
}

func TestRuffFixesOnlyWhatIsWanted(t *testing.T) {
	files := texts{
		"ruff.toml": "unsafe-fixes = true\n[lint]\nselect = ['F', 'T20']\nextend-fixable = ['F541']\n",
		"a.py":      "import os\nx = f'a'\nprint(x)\n", "b.py": "import os\n",
	}
	want := []string{"a.py:1:8 F401", "a.py:2:5 F541", "a.py:3:1 T201"}
	s := newSample(t, files)
	s.fix(s.finds([]string{"a.py"}, want...), "a.py", "F401", "T201")
	s.changed(texts{"a.py": "x = f'a'\nprint(x)\n"})

	s = newSample(t, files, func(o *config.Options) { o.Unsafe = true })
	s.fix(s.finds([]string{"a.py"}, want...), "a.py", "T201")
	s.changed(texts{"a.py": "import os\nx = f'a'\n"})
}

func TestRuffFormatsWhereItWasChosen(t *testing.T) {
	for name, text := range (texts{
		"ruff.toml": "[format]\n", "pyproject.toml": "[tool.ruff.format]\n", ".pre-commit-config.yaml": "    - id: ruff-format\n",
	}) {
		s := newSample(t, texts{name: text, "a b.py": "x=1\n", "neat.py": "x = 1\n", "bad.py": "x = )\n"})
		files := []string{"a b.py", "neat.py", "bad.py"}
		s.unformatted(files, "a b.py")
		s.must(s.Format(t.Context(), files))
		s.changed(texts{"a b.py": "x = 1\n"})
	}
}

func TestRuffIsNeverCleanWhenBroken(t *testing.T) {
	newSample(t, texts{"ruff.toml": "nonsense = 1\n", "a.py": "x = 1\n"}).fails("a.py", "nonsense")
	newSample(t, texts{"pyproject.toml": "[project]\nname = 'a'\n", "a.py": "import os\n"}).finds([]string{"a.py"})
	newSample(t, texts{"ruff.toml": "\n", "a.py": "\n", ".venv/bin/ruff": "#!/bin/sh\necho our own; exit 2\n"}).fails("a.py", "our own")
}

func TestRuffNamesARuleThatHasNoCode(t *testing.T) {
	s := newSample(t, texts{"ruff.toml": "preview = true\nlint.select = ['pytest-fixture-autouse']\n", "bad.py": "x = )\n",
		"a.py": "import pytest\n\n@pytest.fixture(autouse=True)\ndef f(): ...\n"})
	s.finds([]string{"a.py"}, "a.py:3:17 pytest-fixture-autouse")
	if broken, err := s.Lint(t.Context(), []string{"bad.py"}); err != nil || broken["bad.py"][0].Rule != findings.ParseError {
		t.Errorf("got %v, %v; want a parse error", broken, err)
	}
}
