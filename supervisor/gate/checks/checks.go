// Package checks looks beyond the edited files, in the mirror: the project's compiler, its
// type-aware lint, and the user's own commands.
package checks

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
	"lintburn/supervisor/typecheck"
)

// Suite is the checks of one run. The zero value has none.
type Suite struct {
	scope    Scope
	compiler *typecheck.Compiler
	compared []*compared // the compiler's first, if there is one
	start    *start
	mirror   *linters.Mirrored
	probed   *linters.Mirrored // made for the first run with probes
	covered  sync.Map          // by file, the names of the checks that its last edit has passed
}

// Scope says which checks a run has.
type Scope struct {
	Project   *project.Project
	Tools     *linters.Set // those of the user's tree
	Imports   *typecheck.Imports
	All       []string // the project's files
	Targets   []string // those that the run may change
	Typecheck bool
	Commands  []string
	Timeout   time.Duration // for each command
}

// New finds the checks that the targets can affect. It starts none of them.
func New(ctx context.Context, scope Scope) *Suite {
	s := &Suite{scope: scope}
	if scope.Typecheck {
		s.compiler = typecheck.Find(scope.Project.Root, scope.All, scope.Targets)
		if s.compiler != nil {
			s.compared = append(s.compared, &compared{name: "the type check", errors: s.compiler.Errors, covers: s.compiler.Covers})
		}
		for _, checker := range typecheck.FindPageCheckers(scope.Project.Root, scope.All) {
			if reads := scope.Imports.Closure(checker.Files); holdsAny(reads, scope.Targets) {
				s.compared = append(s.compared, s.pageCheck(checker, reads))
			}
		}
	}
	s.compared = append(s.compared, s.lintChecks(ctx)...)
	return s
}

// NeedsWholeMirror reports whether a check follows links, as all do but the compiler.
func (s *Suite) NeedsWholeMirror() bool {
	return len(s.scope.Commands) > 0 || slices.ContainsFunc(s.compared, func(c *compared) bool { return c.reads != nil })
}

// Use gives the checks their mirror. Call it before Start.
func (s *Suite) Use(m *linters.Mirrored) {
	s.mirror = m
	if s.compiler != nil {
		s.compiler.InMirror(m.Top())
	}
}

// Close ends the compiler, and removes the mirror of the probes.
func (s *Suite) Close() error {
	if s.compiler.Close(); s.probed == nil {
		return nil
	}
	return s.probed.Close()
}

// Names says what the checks are, for the user.
func (s *Suite) Names() []string {
	var names []string
	for _, c := range s.compared {
		if !slices.Contains(names, c.name) {
			names = append(names, c.name)
		}
	}
	for _, command := range s.scope.Commands {
		names = append(names, commandName(command))
	}
	return names
}

// Reset takes the mirror as it stands, with no unverified edit in it, for the one to compare with.
// It reports whether that has errors which the last one had not, and which only the user can have
// made. A command that fails on it is an error.
func (s *Suite) Reset(ctx context.Context) (worse bool, err error) {
	if err := s.learnOldErrors(ctx); err != nil {
		return false, err
	}
	return s.reset(ctx, s.compared)
}

func (s *Suite) reset(ctx context.Context, checks []*compared) (worse bool, err error) {
	now, err := s.measure(ctx, checks)
	if err != nil {
		return false, err
	}
	for i, c := range checks {
		worse = worse || len(c.introduced(now[i], noneJudged)) > 0
		c.before = now[i]
	}
	for _, command := range s.scope.Commands {
		if err := s.mustPass(ctx, command); err != nil {
			return false, err
		}
	}
	return worse, nil
}

// Run checks the mirror with edits of these files in it, cheapest check first. A state that passes
// becomes the one to compare with.
//
// Each file comes with the findings that the gate has judged. It linted the file beside other edits than
// are here now, so a lint that looks across files may find more.
func (s *Suite) Run(ctx context.Context, judged linters.Result) (*Failure, error) {
	edited, sites := slices.Sorted(maps.Keys(judged)), map[string]map[findings.Site]bool{}
	due := s.due(edited)
	now, failure, err := s.run(ctx, due, func(f findings.Finding) bool {
		if sites[f.File] == nil {
			sites[f.File] = findings.Sites(judged[f.File])
		}
		return sites[f.File][f.Site()]
	})
	if failure != nil || err != nil {
		return failure, err
	}
	for i, c := range due {
		c.before = now[i]
	}
	s.noteCoverage(due, edited)
	return nil, nil
}

// Try is Run for edits that will not be published, so it remembers nothing, and passes over their own findings.
func (s *Suite) Try(ctx context.Context, edited []string) (*Failure, error) {
	_, failure, err := s.run(ctx, s.due(edited), func(f findings.Finding) bool { return slices.Contains(edited, f.File) })
	return failure, err
}

// Compile is Try with the compiler alone. If files are given, it looks only for errors in those.
func (s *Suite) Compile(ctx context.Context, only []string) (*Failure, error) {
	if s.compiler == nil {
		return nil, nil
	}
	errors, err := s.compiler.ErrorsIn(ctx, only)
	if err != nil {
		return nil, s.mirror.Explain(err)
	}
	return s.failureOf(s.compared[0], s.stateOf(errors), noneJudged), nil
}

func (s *Suite) due(edited []string) []*compared {
	return lists.Filter(s.compared, func(c *compared) bool { return c.concerns(edited) })
}

func (s *Suite) run(ctx context.Context, due []*compared, isJudged func(findings.Finding) bool) (now []state, _ *Failure, err error) {
	if now, err = s.measure(ctx, due); err != nil {
		return nil, nil, err
	}
	for i, c := range due {
		if failure := s.failureOf(c, now[i], isJudged); failure != nil {
			return nil, failure, nil
		}
	}
	failure, err := s.RunCommands(ctx)
	return now, failure, err
}

// failureOf returns nil if a check finds no new error in a state.
func (s *Suite) failureOf(c *compared, now state, isJudged func(findings.Finding) bool) *Failure {
	errors := c.introduced(now, isJudged)
	if len(errors) == 0 {
		return nil
	}
	return &Failure{Check: c.name, Output: describe(errors), Errors: errors, Imported: s.importedBy(errors, now)}
}

func (s *Suite) noteCoverage(passed []*compared, edited []string) {
	names := map[string][]string{}
	for _, c := range passed {
		for _, file := range c.covers(edited) {
			if !slices.Contains(names[file], c.name) {
				names[file] = append(names[file], c.name)
			}
		}
	}
	for _, file := range edited {
		for _, command := range s.scope.Commands {
			names[file] = append(names[file], commandName(command))
		}
		s.covered.Store(file, names[file])
	}
}

// Covering names the checks that have looked at a file's last edit to pass. A command is taken to look
// at every file. It is safe for concurrent use.
func (s *Suite) Covering(file string) []string {
	names, _ := s.covered.Load(file)
	list, _ := names.([]string)
	return list
}

func (s *Suite) importedBy(errors []findings.Finding, now state) map[string]bool {
	imported := map[string]bool{}
	for i, e := range errors {
		if i == 0 || errors[i-1].File != e.File {
			for _, file := range s.scope.Imports.Of(e.File, now[e.File].Text) {
				imported[file] = true
			}
		}
	}
	return imported
}
