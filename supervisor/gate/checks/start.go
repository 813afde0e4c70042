package checks

import (
	"context"
	"slices"
	"sync"

	"lintburn/supervisor/findings"
)

// A proof believes the types of a file only if that compiles, and the compiler takes about as long to say
// so as the first fixes take to make. So the two run side by side: until Settle, Compiles guesses yes.

// firstCompile is the compiler's check of the project as the user left it.
type firstCompile struct {
	wait    func() (state, error)
	settled bool
	guessed sync.Map // the files that were said to compile
}

// Start is the first Reset. It returns once the mirror may be changed, and the compiler goes on.
func (s *Suite) Start(ctx context.Context) error {
	checks := slices.Clone(s.compared)
	if s.compiler != nil {
		checks[0] = &compared{errors: func(reading context.Context) ([]findings.Finding, error) {
			check, err := s.compiler.Read(reading)
			if err != nil {
				return nil, err
			}
			s.first = &firstCompile{wait: sync.OnceValues(func() (state, error) {
				errors, texts, err := check(ctx)
				return s.stateWith(errors, func(file string) []byte { return []byte(texts[file]) }), s.mirror.Explain(err)
			})}
			go s.first.wait() //nolint:errcheck // Wait and Settle get the error
			return nil, nil
		}}
	}
	_, err := s.reset(ctx, checks)
	return err
}

// Wait returns when all that Start began has ended. It is safe for concurrent use.
func (s *Suite) Wait() (err error) {
	if s.first != nil {
		_, err = s.first.wait()
	}
	return err
}

// Settle waits for the compiler, and returns the files about which Compiles has guessed wrongly. It must come
// before any check, and before anything is done that rests on a guess.
func (s *Suite) Settle() (wrong map[string]bool, err error) {
	if !s.isGuessing() {
		return nil, nil
	}
	if s.compared[0].before, err = s.first.wait(); err != nil {
		return nil, err
	}
	s.first.settled, wrong = true, map[string]bool{}
	for file := range s.first.guessed.Range {
		if name := file.(string); !s.Compiles(name) {
			wrong[name] = true
		}
	}
	return wrong, nil
}

func (s *Suite) isGuessing() bool { return s.first != nil && !s.first.settled }

// Compiles reports whether the compiler has checked a file, and found no error in it.
func (s *Suite) Compiles(file string) bool {
	if s.isGuessing() {
		s.first.guessed.Store(file, nil)
		return true
	}
	return s.compiler != nil && len(s.compiler.Covers([]string{file})) > 0 && len(s.compared[0].before[file].Findings) == 0
}
