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
	covers func(edited []string) []string                    // those that the last call of errors has looked at
	reads  map[string]bool                                   // the files whose edits concern it; nil stands for all
	own    map[string]bool                                   // a linter's files
	writes bool                                              // in the mirror, so it runs alone
	before state
}

// state holds each file that has errors.
type state map[string]findings.Version

func (s *Suite) measure(ctx context.Context, checks []*compared) ([]state, error) {
	now := make([]state, len(checks))
	run := func(ctx context.Context, i int) error {
		errors, err := checks[i].errors(ctx)
		now[i] = s.stateOf(errors)
		return s.mirror.Explain(err)
	}
	for i, c := range checks { // first, since the others may read the types that these generate
		if !c.writes {
			continue
		}
		if err := run(ctx, i); err != nil {
			return nil, err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2) // each holds a whole program's types in memory
	for i, c := range checks {
		if !c.writes {
			group.Go(func() error { return run(ctx, i) })
		}
	}
	return now, group.Wait()
}

func (s *Suite) stateOf(errors []findings.Finding) state {
	return s.stateWith(errors, func(file string) []byte {
		text, _ := s.mirror.Read(file) // an error about the whole project has none
		return text
	})
}

func (s *Suite) stateWith(errors []findings.Finding, textOf func(file string) []byte) state {
	now := state{}
	for _, e := range errors {
		version, known := now[e.File]
		if !known {
			version.Text = textOf(e.File)
		}
		e.Message = s.mirror.AsProject(e.Message)
		version.Findings = append(version.Findings, e)
		now[e.File] = version
	}
	return now
}

func (c *compared) concerns(edited []string) bool {
	return c.reads == nil || holdsAny(c.reads, edited)
}

// introduced returns the errors that the last state did not have, sorted. Of the linter's own files, it leaves
// out those that are judged already.
func (c *compared) introduced(now state, isJudged func(findings.Finding) bool) []findings.Finding {
	var errors []findings.Finding
	for _, file := range slices.Sorted(maps.Keys(now)) {
		errors = append(errors, findings.Compare(c.before[file], now[file]).Introduced...)
	}
	return slices.DeleteFunc(errors, func(e findings.Finding) bool { return c.own[e.File] && isJudged(e) })
}

func noneJudged(findings.Finding) bool { return false }
