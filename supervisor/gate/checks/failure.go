package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// Failure is a check that edits have broken.
type Failure struct {
	Check  string
	Output string
	// Errors are the new errors of a check that compares before and after, and Imported the files that
	// their files import. A command has neither.
	Errors   []findings.Finding
	Imported map[string]bool
	TimedOut bool
}

// Names reports whether the failure points at a file.
func (f *Failure) Names(file string) bool {
	if f.Errors != nil {
		return slices.ContainsFunc(f.Errors, func(e findings.Finding) bool { return e.File == file })
	}
	// A command in a workspace prints paths from there, so the last folder and the name have to do.
	return strings.Contains(f.Output, path.Join(path.Base(path.Dir(file)), path.Base(file)))
}

// In narrows a failure to its errors in one file.
func (f *Failure) In(file string) *Failure {
	own := lists.Filter(f.Errors, func(e findings.Finding) bool { return e.File == file })
	return &Failure{Check: f.Check, Errors: own, Output: describe(own)}
}

// Files returns those that have errors, sorted.
func (f *Failure) Files() []string {
	return slices.Compact(lists.Map(f.Errors, func(e findings.Finding) string { return e.File }))
}

// Retries is how often the failure must come again before it is believed: a command may fail by chance.
func (f *Failure) Retries() int {
	switch {
	case f.Errors != nil:
		return 0
	case f.TimedOut:
		return 1
	}
	return 2
}

// describe lists the first few errors, one a line.
func describe(errors []findings.Finding) string {
	const most = 10
	var lines []string
	for _, f := range errors[:min(len(errors), most)] {
		lines = append(lines, f.String())
	}
	if len(errors) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(errors)-most))
	}
	return strings.Join(lines, "\n")
}
