package checks

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
)

// compared is a check that may have errors to begin with. Only new ones fail it.
type compared struct {
	name   string
	errors func(context.Context) ([]findings.Finding, error) // sorted
	// files, sorted, is set for a linter. Edits elsewhere do not concern it, and the gate has
	// compared an edited file's own findings already.
	files  []string
	before state
}

// state holds each file that has errors.
type state map[string]findings.Version

func (s *Suite) measure(ctx context.Context, checks []*compared) ([]state, error) {
	now := make([]state, len(checks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2) // each holds a whole program's types in memory
	for i, c := range checks {
		group.Go(func() error {
			errors, err := c.errors(ctx)
			now[i] = s.stateOf(errors)
			return s.scope.Mirror.Explain(err)
		})
	}
	return now, group.Wait()
}

func (s *Suite) stateOf(errors []findings.Finding) state {
	now := state{}
	for _, e := range errors {
		version, known := now[e.File]
		if !known {
			version.Text, _ = s.scope.Mirror.Read(e.File) // an error about the whole project has none
		}
		e.Message = s.scope.Mirror.AsProject(e.Message)
		version.Findings = append(version.Findings, e)
		now[e.File] = version
	}
	return now
}

func (c *compared) concerns(edited []string) bool {
	return c.files == nil || slices.ContainsFunc(edited, func(file string) bool {
		_, found := slices.BinarySearch(c.files, file)
		return found
	})
}

// introduced returns the errors that the last state did not have, sorted.
func (c *compared) introduced(now state, edited []string) []findings.Finding {
	compared := maps.Clone(now)
	if c.files != nil {
		for _, file := range edited {
			delete(compared, file)
		}
	}
	var errors []findings.Finding
	for _, file := range slices.Sorted(maps.Keys(compared)) {
		errors = append(errors, findings.Compare(c.before[file], now[file]).Introduced...)
	}
	return errors
}
