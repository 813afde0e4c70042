package checks

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/typecheck"
)

// pageCheck runs the project's own checker of .vue, .svelte or .astro files.
func (s *Suite) pageCheck(checker *typecheck.PageChecker, reads map[string]bool) *compared {
	var last typecheck.PageRun
	return &compared{name: checker.Name, reads: reads, writes: true,
		errors: func(ctx context.Context) ([]findings.Finding, error) {
			limited, cancel := context.WithTimeout(ctx, s.scope.Timeout)
			defer cancel()
			var output strings.Builder
			code, err := s.mirror.Run(limited, "exec 2>&1; "+checker.Command(s.mirror.Dir()), s.scope.Targets, &output)
			if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
				return nil, fmt.Errorf("%s did not end within %s; raise --check-timeout, or pass --no-typecheck", checker.Name, s.scope.Timeout)
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", checker.Name, err)
			}
			last, err = checker.Parse(s.mirror.Root, output.String(), code)
			return last.Errors, err
		},
		covers: func(edited []string) []string { return checker.Covers(s.mirror.Root, last, edited) }}
}
