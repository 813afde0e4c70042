package linters

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
	"lintburn/supervisor/suppressions"
)

// readsSuppressions is a feature of the tools that have a list of accepted debt.
const readsSuppressions = "reads " + suppressions.Name

// suppressionPlaces returns the lists that cover the workspace. One in a folder above counts too,
// since the project may start the linter there.
func (w *Workspace) suppressionPlaces() (places []suppressions.Place) {
	if w.since[readsSuppressions] == "" || !w.has(readsSuppressions) {
		return nil
	}
	exists := func(file string) bool {
		return filepath.IsLocal(file) && project.Exists(filepath.Join(w.set.root, file))
	}
	for _, flag := range w.arguments() {
		if file, named := strings.CutPrefix(flag, "--suppressions-location="); named && exists(path.Join(w.Dir, file)) {
			return []suppressions.Place{{Path: path.Join(w.Dir, file), Dir: w.Dir}}
		}
	}
	for dir := w.Dir; ; dir = path.Dir(dir) {
		if file := path.Join(dir, suppressions.Name); exists(file) {
			places = append(places, suppressions.Place{Path: file, Dir: dir})
		}
		if dir == "." {
			return places
		}
	}
}

// markSuppressed applies the lists of the folders above. The linter has applied that of its own.
func (w *Workspace) markSuppressed(result Result) error {
	for _, place := range w.suppressionPlaces() {
		if place.Dir == w.Dir {
			continue
		}
		list, err := suppressions.Load(w.set.root, place)
		if err != nil {
			return err
		}
		for file, found := range result {
			list.Mark(path.Join(w.Dir, file), found)
		}
	}
	return nil
}

// Suppressions reads the lists of accepted debt that the linters of these files have.
func (s *Set) Suppressions(files []string) (all []*suppressions.List, err error) {
	for _, b := range Batches(files, s.LintersOf) {
		for _, place := range b.suppressionPlaces() {
			if !slices.ContainsFunc(all, func(l *suppressions.List) bool { return l.Path == place.Path }) {
				list, err := suppressions.Load(s.root, place)
				if err != nil {
					return nil, err
				}
				all = append(all, list)
			}
		}
	}
	return all, nil
}

// Prune lowers a list to what its linter has found in these files now. The user's own arguments
// can turn a rule off, so with any, only a rule that reported before counts as having run.
func (s *Set) Prune(list *suppressions.List, before, now Result) *suppressions.List {
	own := Result{}
	for file, found := range now {
		for _, w := range s.LintersOf(file) {
			if list.Has(file) && slices.Contains(w.suppressionPlaces(), list.Place) {
				own[file] = lists.Filter(found, func(f findings.Finding) bool { return f.Linter == w.Name })
			}
		}
	}
	return list.Prune(own, func(file, rule string) bool {
		return len(s.options.LinterArgs) == 0 || findings.ByRule(before[file])[rule] > 0
	})
}

// suppressedFiles is the files of a mirror that have suppressions, each as it was when it was last linted.
type suppressedFiles struct {
	lists []*suppressions.List
	texts map[string][]byte
	now   Result // of those that have been edited
}

func (s *Set) suppressedFiles(files []string) (d suppressedFiles, err error) {
	d.texts, d.now = map[string][]byte{}, Result{}
	d.lists, err = s.Suppressions(files)
	for _, file := range files {
		if slices.ContainsFunc(d.lists, func(l *suppressions.List) bool { return l.Has(file) }) {
			d.texts[file], _ = os.ReadFile(filepath.Join(s.root, file)) // one that is gone will not be edited
		}
	}
	return d, err
}

// Run is Mirror.Run with the suppressions pruned to fit the edits, since the command may be the
// project's own lint. The mirror puts them back afterwards, like all that a command has changed.
func (m *Mirrored) Run(ctx context.Context, command string, files []string, output io.Writer) (exitCode int, err error) {
	edited := slices.DeleteFunc(slices.Sorted(maps.Keys(m.debt.texts)), func(file string) bool {
		return source.Holds(filepath.Join(m.Root, file), m.debt.texts[file])
	})
	result, err := m.Lint(ctx, edited)
	if err != nil {
		return 0, err
	}
	for _, file := range edited {
		m.debt.texts[file], _ = m.Read(file) // if it is gone, it is linted again
		m.debt.now[file] = result[file]
	}
	for _, list := range m.debt.lists {
		if next := m.Prune(list, nil, m.debt.now); next.Size() < list.Size() {
			// It may be a link to the user's file, so it is replaced and not written to.
			if err := renameio.WriteFile(filepath.Join(m.Root, list.Path), next.Text, 0o600); err != nil {
				return 0, fmt.Errorf("prune %s for a check: %w", list.Path, err)
			}
		}
	}
	return m.Mirror.Run(ctx, command, files, output)
}
