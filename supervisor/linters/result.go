package linters

import (
	"maps"
	"path"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// Result holds the sorted findings of each file that was linted; a clean file has an empty entry.
// Findings about the whole tree are under "".
type Result map[string][]findings.Finding

// Files lists the files that were linted, sorted.
func (r Result) Files() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(file string) bool { return file == "" })
}

// All lists every finding, sorted.
func (r Result) All() []findings.Finding {
	return slices.Concat(lists.Map(slices.Sorted(maps.Keys(r)), func(file string) []findings.Finding { return r[file] })...)
}

// rules lists those that have a finding, sorted.
func (r Result) rules() []string {
	reported := map[string]bool{}
	for _, list := range r {
		for i := range list {
			reported[list[i].Rule] = true
		}
	}
	return slices.Sorted(maps.Keys(reported))
}

// add gives a file an entry, or adds to the one that it has. It takes the list over.
func (r Result) add(file string, list []findings.Finding) {
	if earlier := r[file]; len(earlier) > 0 {
		list = slices.Concat(earlier, list)
	}
	r[file] = list
}

// adopt adds one file's findings under its project path.
func (r Result) adopt(w *Workspace, file string, list []findings.Finding) {
	if file != "" {
		file = path.Join(w.Dir, file)
	}
	for i := range list {
		list[i].File, list[i].Linter, list[i].EndLine = file, w.Name, max(list[i].EndLine, list[i].Line)
	}
	findings.Sort(list)
	r[file] = list
}

func notLinted(why string) findings.Finding {
	return findings.Finding{Rule: findings.NotLinted, Severity: findings.Error, Message: why}
}
