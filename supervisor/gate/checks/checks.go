// Package checks looks beyond the edited files: the project's compiler, its type-aware lint, and
// the user's own commands.
package checks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/typecheck"
)

// Suite is the checks of one run.
type Suite struct {
	root     string
	compiler *typecheck.Compiler
	compared []*compared
	commands []string
	timeout  time.Duration
}

// Scope says which checks a run has.
type Scope struct {
	Root      string
	All       []string // the project's files
	Targets   []string // those that the run may change
	Tools     *linters.Set
	Typecheck bool
	Commands  []string
	Timeout   time.Duration // for each command
}

// New finds the checks. It starts none of them.
func New(ctx context.Context, scope Scope) *Suite {
	s := &Suite{root: scope.Root, commands: scope.Commands, timeout: scope.Timeout}
	if scope.Typecheck {
		s.compiler = typecheck.Find(scope.Root, scope.All, scope.Targets)
	}
	if s.compiler != nil {
		s.compared = append(s.compared, &compared{name: "the type check", measure: s.compiler.Errors})
	}
	var everything []linters.Batch
	for _, targets := range linters.Batches(scope.Targets, scope.Tools.LintersOf) {
		if !targets.CrossFile(ctx) {
			continue
		}
		if everything == nil {
			everything = linters.Batches(scope.All, scope.Tools.LintersOf)
		}
		whole := everything[slices.IndexFunc(everything, func(b linters.Batch) bool { return b.Workspace == targets.Workspace })]
		s.compared = append(s.compared, &compared{name: whole.Name + ", across files", files: whole.Files,
			measure: func(ctx context.Context) ([]findings.Finding, error) {
				result, err := whole.Lint(ctx)
				return findings.Selection{}.Of(result.All()), err
			}})
	}
	return s
}

// Close ends the compiler.
func (s *Suite) Close() {
	if s.compiler != nil {
		s.compiler.Close()
	}
}

// Names says what the checks are, for the user.
func (s *Suite) Names() []string {
	var names []string
	for _, c := range s.compared {
		if !slices.Contains(names, c.name) {
			names = append(names, c.name)
		}
	}
	for _, command := range s.commands {
		names = append(names, "`"+command+"`")
	}
	return names
}

// Failure is a check that edits have broken.
type Failure struct {
	Check  string
	Output string
	// Errors are the new errors of a check that compares before and after. A command has none, and
	// may fail by chance.
	Errors   []findings.Finding
	TimedOut bool

	imports map[string]bool
}

// Reset takes the tree as it stands, with no unverified edit in it, for the one to compare with.
// It reports whether that tree has errors that the last one had not, which only the user can have
// made. A command that fails on it is an error.
func (s *Suite) Reset(ctx context.Context) (worse bool, err error) {
	now, err := measure(ctx, s.compared)
	if err != nil {
		return false, err
	}
	for i, c := range s.compared {
		worse = worse || len(c.news(now[i], nil)) > 0
		c.before = now[i]
	}
	for _, command := range s.commands {
		failure, err := s.command(ctx, command)
		for tries := 1; failure != nil && !failure.TimedOut && tries < flakyTries; tries++ {
			failure, err = s.command(ctx, command)
		}
		if err != nil {
			return false, err
		} else if failure != nil {
			return false, fmt.Errorf("the check %s fails without any edit of lintburn's; make it pass first:\n%s", failure.Check, failure.Output)
		}
	}
	return worse, nil
}

// flakyTries is how often a command has to fail on the verified tree before that is believed.
const flakyTries = 3

// Run checks the tree with edits of these files in it, cheapest check first. A tree that passes
// becomes the one to compare with.
func (s *Suite) Run(ctx context.Context, edited []string) (*Failure, error) {
	due := slices.DeleteFunc(slices.Clone(s.compared), func(c *compared) bool { return !c.concerns(edited) })
	now, err := measure(ctx, due)
	if err != nil {
		return nil, err
	}
	for i, c := range due {
		if errors := c.news(now[i], edited); len(errors) > 0 {
			return &Failure{Check: c.name, Output: Describe(errors), Errors: errors, imports: importsOf(s.root, errors)}, nil
		}
	}
	for _, command := range s.commands {
		if failure, err := s.command(ctx, command); failure != nil || err != nil {
			return failure, err
		}
	}
	for i, c := range due {
		c.before = now[i]
	}
	return nil, nil
}

func measure(ctx context.Context, checks []*compared) ([][]findings.Finding, error) {
	now := make([][]findings.Finding, len(checks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2) // each holds a whole program's types in memory
	for i, c := range checks {
		group.Go(func() (err error) {
			now[i], err = c.measure(ctx)
			return err
		})
	}
	return now, group.Wait()
}

// outputLimit is how much of a command's output is kept, in bytes.
const outputLimit = 64 << 10

func (s *Suite) command(ctx context.Context, command string) (*Failure, error) {
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	output := sandbox.NewExcerpt(outputLimit)
	code, err := sandbox.Run(limited, sandbox.Command{Argv: []string{"sh", "-c", command}, Dir: s.root,
		Env: []string{"NO_COLOR=1"}, Stdout: output, Stderr: output})
	failure := &Failure{Check: "`" + command + "`"}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && limited.Err() != nil:
		failure.TimedOut = true
		fmt.Fprintf(output, "\n(ended after %s; --check-timeout sets that limit)", s.timeout)
	case err != nil:
		return nil, fmt.Errorf("run the check %s: %w", failure.Check, err)
	case code == 0:
		return nil, nil
	default:
		fmt.Fprintf(output, "\n(exit code %d)", code)
	}
	failure.Output = strings.TrimSpace(output.String())
	return failure, nil
}
