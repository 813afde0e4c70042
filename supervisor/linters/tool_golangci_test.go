//nolint:misspell // the samples hold misspellings for golangci-lint to find
package linters_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
)

const (
	goMod     = "module m\n\ngo 1.24\n"
	unchecked = "package p\n\nfunc f() error { return nil }\n\nfunc F() {\n\t_ = \"é\"; f()\n\tf()\n}\n"
)

func goSample(t *testing.T, config string, files texts) *sample {
	t.Setenv("GOLANGCI_LINT_CACHE", t.TempDir())
	files[".golangci.yml"], files["go.mod"] = "version: \"2\"\n"+config, goMod
	return newSample(t, files)
}

func TestGolangciHidesNothingAndWritesNothing(t *testing.T) {
	s := goSample(t, `
run:
  build-tags:
    - extra # not: ignore
issues: {max-same-issues: 1, fix: true, new-from-rev: HEAD}
output:
  formats: {text: {path: out.txt}, sarif: {path: out.sarif}}
linters: {default: none, enable: [errcheck, misspell]}
`, texts{
		"p/a.go": unchecked, "p/other.go": "package p\n\n// recieve\n", "p/a_test.go": "//go:build extra\n\npackage p\n",
		"p/no.go": "//go:build ignore\n\npackage p\n", "p/testdata/x.go": "broken", "win/w_windows.go": "package win\n",
		"inner/go.mod": goMod, "inner/p/a.go": unchecked,
	})
	result := s.finds([]string{"p/a.go", "p/a_test.go", "p/no.go", "p/testdata/x.go", "win/w_windows.go", "inner/p/a.go"},
		"inner/p/a.go:6:12 errcheck", "inner/p/a.go:7:3 errcheck", "p/a.go:6:12 errcheck", "p/a.go:7:3 errcheck", "p/a_test.go clean")
	s.knows(result, "gosec", "errchek")
	s.must(s.Format(t.Context(), []string{"p/a.go"})) // No formatter is enabled.
	s.changed(nil)

	// A second checkout must not be answered with the paths of the first.
	newSample(t, s.disk).finds([]string{"p/a.go"}, "p/a.go:6:12 errcheck", "p/a.go:7:3 errcheck")
}

func TestGolangciSeesPastAPackageThatDoesNotCompile(t *testing.T) {
	s := goSample(t, "linters: {default: none, enable: [errcheck]}\n", texts{
		"p/a.go": unchecked, "q/bad.go": "package q\n\nvar X int = \"a\"\n", "q/fine.go": "package q\n",
		"r/r.go": "package r\n\nimport _ \"m/q\"\n", "s/s.go": "package s\n\nfunc (\n", "u/u.go": "package u\n\nimport _ \"m/gone\"\n",
	})
	result := s.finds([]string{"p/a.go", "q/fine.go", "r/r.go", "s/s.go", "u/u.go"},
		"p/a.go:6:12 errcheck", "p/a.go:7:3 errcheck", "q/fine.go not-linted", "r/r.go not-linted", "s/s.go not-linted", "u/u.go not-linted")
	if message := result["q/fine.go"][0].Message; !strings.Contains(message, "q/bad.go:3:13: cannot use") {
		t.Errorf("the cause is not in %q", message)
	}
	goSample(t, "linters: {enable: [nonsense]}\n", texts{"a.go": "package m\n"}).fails("a.go", "nonsense")
}

func TestGolangciFixesOnlyTheFilesAndRulesAsked(t *testing.T) {
	const text = "package p\n\n// é recieve\nvar A interface{} = \"recieve\"\n"
	s := goSample(t, "linters: {default: none, enable: [misspell, modernize]}\nformatters: {enable: [gofmt]}\n", texts{
		"a.go": text, "b.go": strings.Replace(text, "A", "B", 1), "c.go": "package p\n\nvar  C int\n\n\n\nvar  D int\n", "testdata/bad.go": "package (",
	})
	result := s.finds([]string{"a.go"}, "a.go:3:6 misspell", "a.go:4:7 modernize", "a.go:4:22 misspell")
	if fix := result["a.go"][2].Fix; fix != findings.UnsafeFix {
		t.Errorf("respelling a string is rated %v", fix)
	}
	s.fix(result, "a.go", "misspell")
	s.changed(texts{"a.go": "package p\n\n// é receive\nvar A interface{} = \"recieve\"\n"})

	s.unformatted([]string{"a.go", "c.go", "testdata/bad.go"}, "c.go")
	s.fix(s.finds([]string{"c.go"}, "c.go:3:1 gofmt"), "c.go", "gofmt")
	s.changed(texts{"c.go": "package p\n\nvar C int\n\nvar D int\n"})
}

func TestGolangciVersion1(t *testing.T) {
	old, err := filepath.Abs("../../.cache/oldest/bin")
	if _, missing := os.Stat(old); err != nil || missing != nil {
		t.Fatal("the pinned tools are not installed; run `make tools`")
	}
	t.Setenv("PATH", old+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GOLANGCI_LINT_CACHE", t.TempDir())
	const mod, text = "module m\n\ngo 1.21\n", "package m\n\n// é recieve\nvar  A int\n"
	s := newSample(t, texts{"go.mod": mod, "a.go": text, "q/bad.go": "package q\n\nvar X int = \"a\"\n", "inner/go.mod": mod, "inner/a.go": text,
		".golangci.yml": "linters: {disable-all: true, enable: [errcheck, misspell, gofmt]}\nissues: {max-same-issues: 1, fix: true}\noutput: {formats: [{format: tab, path: out.txt}]}\n"})
	result := s.finds([]string{"a.go", "q/bad.go", "inner/a.go"},
		"a.go:3:6 misspell", "a.go:4:1 gofmt", "inner/a.go:3:6 misspell", "inner/a.go:4:1 gofmt", "q/bad.go not-linted")
	s.knows(result, "gosec", "errchek")
	s.fix(result, "a.go", "misspell")
	s.fix(result, "inner/a.go", "gofmt")
	s.changed(texts{"a.go": "package m\n\n// é receive\nvar  A int\n", "inner/a.go": "package m\n\n// é recieve\nvar A int\n"})
	newSample(t, texts{"go.mod": mod, "a.go": text, ".golangci.yml": "linters: {enable: [nonsense]}\n"}).fails("a.go", "nonsense")
}
