package checks

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// lintChecks returns a check for each workspace whose lint looks across files, and can see a target:
// as one of its own files, or in a package that it depends on.
func (s *Suite) lintChecks(ctx context.Context) (list []*compared) {
	for _, b := range s.scope.Tools.CrossFile(ctx, s.scope.All) {
		own := lists.Set(b.Files)
		reads := own
		if slices.ContainsFunc(s.scope.Targets, func(file string) bool { return !own[file] }) {
			reads = s.scope.Imports.Closure(slices.Concat(b.Files, s.goDependencies(b.Files)))
		}
		if !holdsAny(reads, s.scope.Targets) {
			continue
		}
		if !holdsAny(own, s.scope.Targets) {
			if _, err := b.Version(ctx); err != nil { // an example whose packages nobody has installed
				continue
			}
		}
		var linted linters.Result
		list = append(list, &compared{name: b.Name + ", across files", reads: reads, own: own,
			errors: func(ctx context.Context) (_ []findings.Finding, err error) {
				mirrored := linters.Batches(b.Files, s.mirror.LintersOf)
				same := slices.IndexFunc(mirrored, func(m linters.Batch) bool { return m.Name == b.Name && m.Config == b.Config })
				if same < 0 {
					return nil, &os.PathError{Op: "lint across files", Path: b.Config, Err: os.ErrNotExist}
				}
				linted, err = mirrored[same].Lint(ctx)
				return findings.Selection{}.Of(linted.All()), err
			},
			covers: func(edited []string) []string {
				return lists.Filter(edited, func(file string) bool {
					_, looked := linted[file]
					return looked
				})
			}})
	}
	return list
}

var goModule = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// goDependencies returns the project's Go files in the modules that the modules of these files require.
func (s *Suite) goDependencies(files []string) []string {
	texts, required := map[string]string{}, map[string]bool{}
	manifestOf := func(file string) string {
		if path.Ext(file) != ".go" {
			return ""
		}
		manifest := project.Above(filepath.Join(s.scope.Project.Root, path.Dir(file)), "go.mod")
		if _, read := texts[manifest]; !read {
			text, _ := os.ReadFile(manifest) // without one, a file is in no module
			texts[manifest] = string(text)
		}
		return manifest
	}
	for _, file := range files {
		manifestOf(file)
	}
	for _, text := range texts {
		for word := range strings.FieldsSeq(text) {
			required[strings.Trim(word, `"`)] = true
		}
	}
	if len(required) == 0 {
		return nil
	}
	return lists.Filter(s.scope.All, func(file string) bool {
		name := goModule.FindStringSubmatch(texts[manifestOf(file)])
		return name != nil && required[name[1]]
	})
}

func holdsAny(set map[string]bool, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return set[file] })
}
