package checks

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"lintburn/supervisor/findings"
)

// Only new errors fail the type check, and a proof believes the types of a file only if that compiles. To check
// the project as the user left it would say both, but would double the compiler's work in a run that changes most
// files. So the compiler only reads it at the start, and Compiles guesses yes. Settle then checks the first
// fixes, and asks about the old errors of just those files that have any now.

// start is what is known of the compiler's errors in the project as the user left it.
type start struct {
	all      func() (state, error) // checks all of it, once
	checking atomic.Bool           // all has been called
	known    atomic.Bool           // the compiler's check has a state to compare with
	guessed  sync.Map              // the files that were said to compile until then
}

// Start is the first Reset. It returns once the mirror may be changed.
func (s *Suite) Start(ctx context.Context) error {
	checks := slices.Clone(s.compared)
	if s.compiler != nil {
		s.start = &start{all: sync.OnceValues(func() (state, error) { return s.stateAtStart(ctx, nil) })}
		checks[0] = &compared{errors: func(ctx context.Context) ([]findings.Finding, error) { return nil, s.compiler.Read(ctx) }}
	}
	_, err := s.reset(ctx, checks)
	return err
}

// stateAtStart is for some files, or for all if none is given.
func (s *Suite) stateAtStart(ctx context.Context, files []string) (state, error) {
	errors, texts, err := s.compiler.ErrorsAsRead(ctx, files)
	return s.stateWith(errors, func(file string) []byte { return []byte(texts[file]) }), s.mirror.Explain(err)
}

func (s *Suite) isGuessing() bool { return s.start != nil && !s.start.known.Load() }

// CheckAll has the compiler check the whole project as the user left it, unless a check has come first. It is
// for a time when the gate is idle, and is safe for concurrent use.
func (s *Suite) CheckAll() (err error) {
	if s.isGuessing() {
		s.start.checking.Store(true)
		_, err = s.start.all()
	}
	return err
}

// Settle takes the mirror with the first edits in it, and returns the files about which Compiles has guessed
// wrongly. It must come before the compiler's check, and before anything is done that rests on a guess.
func (s *Suite) Settle(ctx context.Context) (wrong map[string]bool, err error) {
	if s.start == nil {
		return nil, nil
	}
	if err := s.learnOldErrors(ctx); err != nil {
		return nil, err
	}
	wrong = map[string]bool{}
	for file := range s.start.guessed.Range {
		if name := file.(string); !s.Compiles(name) {
			wrong[name] = true
		}
	}
	s.start.guessed.Clear()
	return wrong, nil
}

// learnOldErrors misses an error that the edits in the mirror have cleared. If that comes back, it is
// taken for a new one until a Reset.
func (s *Suite) learnOldErrors(ctx context.Context) (err error) {
	if !s.isGuessing() {
		return nil
	}
	compiler := s.compared[0]
	defer s.start.known.Store(true)
	if s.start.checking.Load() {
		compiler.before, err = s.start.all()
		return err
	}
	now, err := s.measure(ctx, []*compared{compiler})
	if err == nil && len(now[0]) > 0 {
		compiler.before, err = s.stateAtStart(ctx, slices.Sorted(maps.Keys(now[0])))
	}
	return err
}

// Compiles reports whether the compiler has checked a file, and found no error in it.
func (s *Suite) Compiles(file string) bool {
	if s.isGuessing() {
		s.start.guessed.Store(file, nil)
		return true
	}
	return s.compiler != nil && len(s.compiler.Covers([]string{file})) > 0 && len(s.compared[0].before[file].Findings) == 0
}
