package linters_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
)

type texts map[string]string

// sample is a project on disk, with its tools.
type sample struct {
	*testing.T
	*linters.Set
	root string
	disk texts // what it should hold
}

func newSample(t *testing.T, files texts, change ...func(*config.Options)) *sample {
	t.Helper()
	temp, err := filepath.EvalSymlinks(t.TempDir())
	s := &sample{T: t, root: filepath.Join(temp, "my project"), disk: maps.Clone(files)}
	s.must(err)
	for name, text := range files {
		s.must(os.MkdirAll(filepath.Dir(filepath.Join(s.root, name)), 0o755))
		s.must(os.WriteFile(filepath.Join(s.root, name), []byte(text), 0o755))
	}
	options, err := config.Load(s.root)
	s.must(err)
	for _, apply := range change {
		apply(&options)
	}
	s.Set = linters.New(s.root, options)
	return s
}

func (s *sample) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// finds lints the files, and compares "position rule" of each finding, or "file clean".
func (s *sample) finds(files []string, want ...string) linters.Result {
	s.Helper()
	result, err := s.Lint(s.Context(), files)
	s.must(err)
	var got []string
	for _, file := range slices.Sorted(maps.Keys(result)) {
		if len(result[file]) == 0 {
			got = append(got, file+" clean")
		}
		for _, f := range result[file] {
			got = append(got, f.Position()+" "+f.Rule)
		}
	}
	if !slices.Equal(got, want) {
		s.Errorf("got  %q\nwant %q", got, want)
	}
	return result
}

func (s *sample) fails(file, words string) {
	s.Helper()
	if result, err := s.Lint(s.Context(), []string{file}); err == nil || !strings.Contains(err.Error(), words) {
		s.Errorf("got %v, %v; want an error that says %q", result, err, words)
	}
}

func (s *sample) fix(result linters.Result, file string, rules ...string) {
	s.Helper()
	wanted := func(f findings.Finding) bool { return slices.Contains(rules, f.Rule) }
	s.must(s.Fix(s.Context(), []linters.File{{
		Path: file, Text: []byte(s.disk[file]),
		Wanted: lists.Filter(result[file], wanted),
		Others: lists.Filter(result[file], func(f findings.Finding) bool { return !wanted(f) }),
	}}))
}

func (s *sample) unformatted(files []string, want ...string) {
	s.Helper()
	differ, err := s.Unformatted(s.Context(), files)
	s.must(err)
	if got := slices.Sorted(maps.Keys(differ)); !slices.Equal(got, want) {
		s.Errorf("unformatted: got %q, want %q", got, want)
	}
}

// changed checks that these files, and no others, were changed or added since the last call.
func (s *sample) changed(files texts) {
	s.Helper()
	maps.Copy(s.disk, files)
	got := texts{}
	s.must(fs.WalkDir(os.DirFS(s.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(s.root, name))
			got[name] = string(text)
		}
		return err
	}))
	if !maps.Equal(got, s.disk) {
		s.Errorf("the tree holds\n%q\nwant\n%q", got, s.disk)
	}
}

func (s *sample) knows(result linters.Result, known, unknown string) {
	s.Helper()
	s.must(s.CheckRules(s.Context(), []string{known}, result))
	if s.CheckRules(s.Context(), []string{unknown}, result) == nil {
		s.Errorf("the rule %q was taken for a real one", unknown)
	}
}

func (s *sample) formatsAllBut(files []string, failing string) {
	s.Helper()
	err := s.Format(s.Context(), files)
	if failed, _ := errors.AsType[linters.Unformattable](err); !slices.Equal(failed, []string{failing}) {
		s.Errorf("got %v; want it to fail on %s alone", err, failing)
	}
}
