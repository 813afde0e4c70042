package checks

import (
	"context"
	"slices"

	"lintburn/supervisor/findings"
)

// Errors is what the compiler and the lint across files say of one state of the mirror. The user's commands have no part in it.
type Errors struct {
	// Checks has, for each check, the files with errors.
	Checks []map[string]findings.Version
	// Uncompiled are the files in which the compiler finds an error.
	Uncompiled map[string]bool
}

// Measure looks at the mirror as it stands, and does not take that for the state to compare with.
func (s *Suite) Measure(ctx context.Context) (Errors, error) {
	now, err := s.measure(ctx, s.compared)
	return s.errorsOf(now), err
}

// Landed returns the errors of the last state that has passed.
func (s *Suite) Landed() Errors {
	states := make([]state, len(s.compared))
	for i, c := range s.compared {
		states[i] = c.before
	}
	return s.errorsOf(states)
}

func (s *Suite) errorsOf(states []state) Errors {
	e := Errors{Uncompiled: map[string]bool{}}
	for i, files := range states {
		e.Checks = append(e.Checks, files)
		for file := range files {
			e.Uncompiled[file] = e.Uncompiled[file] || i == 0 && s.compiler != nil
		}
	}
	return e
}

// Imports returns the files that a text imports.
func (s *Suite) Imports(file string, text []byte) []string { return s.scope.Imports.Of(file, text) }

// IsCommand reports whether a check's name is that of one of the user's commands.
func (s *Suite) IsCommand(name string) bool {
	return slices.ContainsFunc(s.scope.Commands, func(command string) bool { return commandName(command) == name })
}
