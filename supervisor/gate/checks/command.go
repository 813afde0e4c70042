package checks

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/linters"
)

// outputLimit is how much of a command's output is kept, in bytes.
const outputLimit = 64 << 10

func commandName(command string) string { return "`" + command + "`" }

// mustPass fails unless a command passes with no edit in the mirror. The links to the installed
// packages may be what it fails on, so its further tries get copies.
func (s *Suite) mustPass(ctx context.Context, command string) error {
	failure, err := s.command(ctx, s.mirror, command)
	for try := 0; failure != nil && !failure.TimedOut && try < failure.Retries(); try++ {
		if err := s.mirror.CopyPackages(ctx); err != nil {
			return err
		}
		failure, err = s.command(ctx, s.mirror, command)
	}
	if failure != nil {
		return fmt.Errorf("the check %s fails in a copy of the project, without any edit of lintburn's; make it pass first:\n%s", failure.Check, failure.Output)
	}
	return err
}

// RunCommands runs the user's commands in order, up to the first that fails.
func (s *Suite) RunCommands(ctx context.Context) (*Failure, error) {
	for _, command := range s.scope.Commands {
		if failure, err := s.command(ctx, s.mirror, command); failure != nil || err != nil {
			return failure, err
		}
	}
	return nil, nil
}

func (s *Suite) command(ctx context.Context, m *linters.Mirrored, command string) (*Failure, error) {
	limited, cancel := context.WithTimeout(ctx, s.scope.Timeout)
	defer cancel()
	output := sandbox.NewExcerpt(outputLimit)
	code, err := m.Run(limited, command, s.scope.Targets, output)
	failure := &Failure{Check: commandName(command), TimedOut: errors.Is(err, context.DeadlineExceeded)}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case failure.TimedOut:
		fmt.Fprintf(output, "\n(ended after %s; --check-timeout sets that limit)", s.scope.Timeout)
	case err != nil:
		return nil, fmt.Errorf("the check %s cannot be used: %w", failure.Check, err)
	case code == 0:
		return nil, nil
	default:
		fmt.Fprintf(output, "\n(exit code %d)", code)
	}
	failure.Output = m.AsProject(strings.TrimSpace(output.String()))
	return failure, nil
}
