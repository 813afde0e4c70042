// Package command is `lintburn check` and `lintburn baseline`.
package command

import (
	"context"
	"fmt"
	"io"
	"slices"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output"
	"lintburn/supervisor/project"
)

// Request is what either command was asked.
type Request struct {
	Project *project.Project
	Options config.Options
	Paths   []string
	Given   Given

	Stdout, Stderr io.Writer
}

// Given holds words of the user's command line, for a suggested command to repeat.
type Given struct {
	Narrowing  []string // the flags that pick some rules or files
	View       []string // the flags that decide which findings a file has, and which files are in scope
	LinterArgs []string // "--" and what follows it
}

// lint finds what the project's own lint would, and tells the user of paths that turned out to be out of scope.
func (r Request) lint(ctx context.Context, tools *linters.Set, paths []string) (*linters.Survey, error) {
	survey, err := tools.Survey(ctx, r.Project, paths)
	if err != nil {
		return nil, err
	}
	for _, note := range survey.Notes {
		r.note(note)
	}
	return survey, tools.AddLayout(ctx, survey.Result)
}

func (r Request) note(text string) { fmt.Fprintln(r.Stderr, "note:", output.Line(text)) }

// noteUnsure says what to do about findings that only count as new for want of history.
func (r Request) noteUnsure(list []findings.Finding) {
	if len(list) > 0 {
		r.note(fmt.Sprintf("%s, such as %s:%d, may be old debt that was edited, but git lacks the text that the baseline was made from; "+
			"if so, run `lintburn baseline` in a clone with full history and commit the result, or fetch the history here (`git fetch --unshallow`)",
			output.Count(len(list), "new finding"), list[0].File, list[0].Line))
	}
}

// suggest returns a command line that sees the same findings as this one, in these paths.
func (r Request) suggest(paths []string, words ...string) string {
	return output.Command(slices.Concat([]string{"lintburn"}, words, r.Given.Narrowing, r.Given.View, paths, r.Given.LinterArgs)...)
}

func printFailed(err error) error {
	if err != nil {
		return fmt.Errorf("print the result: %w", err)
	}
	return nil
}
