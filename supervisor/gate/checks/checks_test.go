package checks

import (
	"context"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/project"
	"lintburn/supervisor/typecheck"
)

func TestAnEditedFileFailsTheLintAcrossFilesOnlyForWhatTheGateHasNotJudged(t *testing.T) {
	floating := findings.Finding{File: "a.ts", Line: 1, Column: 1, Rule: "no-floating-promises"}
	for name, c := range map[string]struct {
		judged []findings.Finding
		fails  bool
	}{
		"a trade that the gate allowed":     {[]findings.Finding{floating}, false},
		"hidden by an edit that is now out": {nil, true},
	} {
		t.Run(name, func(t *testing.T) {
			m, err := mirror.Open(t.Context(), &project.Project{Root: t.TempDir()}, mirror.Options{Purpose: "test"})
			if err != nil {
				t.Fatal(err)
			}
			defer m.Close()
			s := &Suite{mirror: &linters.Mirrored{Mirror: m}, scope: Scope{Imports: typecheck.NewImports(m.Dir(), nil)}}
			s.compared = []*compared{{own: map[string]bool{"a.ts": true}, covers: func([]string) []string { return nil },
				errors: func(context.Context) ([]findings.Finding, error) { return []findings.Finding{floating}, nil }}}
			if failure, err := s.Run(t.Context(), linters.Result{"a.ts": c.judged}); err != nil || (failure != nil) != c.fails {
				t.Errorf("got %v, %v", failure, err)
			}
		})
	}
}
