package record

import (
	"slices"

	"lintburn/supervisor/lists"
)

// Coverage is how many of some changed files a check has covered.
type Coverage struct {
	Check string
	Files int
}

// CoverageOf counts, given the checks of each file.
func CoverageOf(files [][]string) (list []Coverage) {
	for _, checks := range files {
		for _, check := range checks {
			i := slices.IndexFunc(list, func(c Coverage) bool { return c.Check == check })
			if i < 0 {
				i, list = len(list), append(list, Coverage{Check: check})
			}
			list[i].Files++
		}
	}
	return list
}

// ChecksByFile returns the checks that have covered each changed file. A record of 0.1.0 has only the run's.
func (r *Run) ChecksByFile() (files [][]string) {
	for _, f := range r.Files {
		if f.Diff != "" {
			files = append(files, union(slices.Clone(f.Checks), r.Checks...))
		}
	}
	return files
}

// KeepChecksOf takes from the run's checks those that have not covered a file, if that is changed.
func (r *Run) KeepChecksOf(f File) {
	if f.Diff != "" {
		r.Checks = lists.Filter(r.Checks, func(name string) bool { return slices.Contains(f.Checks, name) })
	}
}
