package levels

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/source"
	"lintburn/supervisor/syntax"
)

// Mirror is a private copy of the project, with the tools that work in it.
type Mirror interface {
	Sync(ctx context.Context) error
	// Stage makes the mirror hold these texts, and the user's version of every other file.
	Stage(ctx context.Context, texts map[string][]byte) error
	Read(file string) ([]byte, error)
	Lint(ctx context.Context, files []string) (linters.Result, error)
	Format(ctx context.Context, files []string) error
	Formatter(file string) string
}

// Checks look at the mirror as a whole.
type Checks interface {
	Measure(ctx context.Context) (checks.Errors, error)
	// Landed returns the errors of the project with all that the run has landed.
	Landed() checks.Errors
	Imports(file string, text []byte) []string
}

// Facts is what a proof may know about the project.
type Facts interface {
	Of(file string, versions ...*syntax.File) prove.Facts
}

// Verifier finds states of the project between a run's start and its end, and tries them in the mirror.
type Verifier struct {
	Mirror Mirror
	Checks Checks
	// Facts returns those of the project with other texts in some files.
	Facts     func(texts map[string][]byte) Facts
	Selection findings.Selection
	// Others are the texts that the commits will have of files which they leave out, where the user has other ones.
	Others map[string][]byte

	first, last map[string][]byte // each file before the run and after it
	state       map[string][]byte // and as the moves so far have left it
	firstErrors *checks.Errors    // measured when first needed
}

func (v *Verifier) start(ctx context.Context, files []File) error {
	v.first, v.last = map[string][]byte{}, map[string][]byte{}
	maps.Copy(v.first, v.Others)
	for _, f := range files {
		v.first[f.Path], v.last[f.Path] = f.First.Text, f.Last.Text
	}
	v.state = maps.Clone(v.first)
	return v.Mirror.Sync(ctx)
}

// maxRounds is how often one state is tried in the mirror. If it still fails, no file moves.
const maxRounds = 20

// settle takes each move as far as passes the linter and the checks, with the others.
func (v *Verifier) settle(ctx context.Context, moves []*move) error {
	// `lintburn prove` knows the other files as the commit has them, so the search starts from a guess at that.
	guess := maps.Clone(v.state)
	for _, m := range moves {
		if m.whole {
			guess[m.path] = m.to.Text
		} else if m.via != nil {
			guess[m.path] = m.via
		}
	}
	facts := v.Facts(guess)
	for _, m := range moves {
		m.now, m.refused = m.from, map[string]bool{}
		m.know(facts)
	}
	for round, open := 1, moves; len(open) > 0; round++ {
		if round > maxRounds {
			for _, m := range moves {
				m.setText(m.from.Text)
				m.why = "the changes beside it could not be made to pass the checks alone"
			}
			break
		}
		err := v.search(ctx, moves, open)
		if err == nil {
			open, err = v.lint(ctx, moves, open)
		}
		if err == nil && len(open) == 0 {
			open, err = v.check(ctx, moves)
		}
		if err == nil && len(open) == 0 {
			err = v.appeal(ctx, moves)
		}
		if found := v.after(moves); err == nil && len(open) == 0 && !maps.EqualFunc(found, guess, bytes.Equal) {
			open, guess = v.proveAgain(ctx, moves, found), found
		}
		if err != nil {
			return err
		}
	}
	v.state = v.after(moves)
	return context.Cause(ctx)
}

// search gives each open move a result that has not failed before.
func (v *Verifier) search(ctx context.Context, moves, open []*move) error {
	for len(open) > 0 && ctx.Err() == nil {
		for _, step := range []func(*move){(*move).begin, (*move).refine} {
			each(ctx, open, step)
			if err := v.format(ctx, moves, open); err != nil {
				return err
			}
		}
		open = lists.Filter(open, func(m *move) bool {
			if m.wasFormatted && m.format && !m.isFormatted {
				m.refuse("it cannot be formatted without the other changes")
			}
			return !m.atStart() && m.refused[string(m.now.Text)]
		})
		for _, m := range open {
			m.retreat()
		}
	}
	return context.Cause(ctx)
}

// after returns the state that some moves lead to.
func (v *Verifier) after(moves []*move) map[string][]byte {
	texts := maps.Clone(v.state)
	for _, m := range moves {
		texts[m.path] = m.now.Text
	}
	return texts
}

func (v *Verifier) format(ctx context.Context, moves, open []*move) error {
	for _, m := range open {
		m.isFormatted = m.isFormatted || m.format && v.Mirror.Formatter(m.path) == ""
	}
	open = lists.Filter(open, (*move).needsFormat)
	if len(open) == 0 {
		return nil
	}
	if err := v.Mirror.Stage(ctx, v.after(moves)); err != nil {
		return err
	}
	err := v.Mirror.Format(ctx, paths(open))
	failed, onlySome := errors.AsType[linters.Unformattable](err)
	if err != nil && !onlySome {
		return err
	}
	open = lists.Filter(open, func(m *move) bool { return !slices.Contains(failed, m.path) })
	written := map[*move][]byte{}
	for _, m := range open {
		if written[m], err = v.Mirror.Read(m.path); err != nil {
			return fmt.Errorf("take back %s from the formatter: %w", m.path, err)
		}
	}
	each(ctx, open, func(m *move) { m.takeLayout(source.MatchLineEndings(written[m], m.now.Text)) })
	return nil
}

// failing tests moves side by side until ctx ends, and returns those that fail.
func failing(ctx context.Context, moves []*move, fails func(*move) bool) (failed []*move) {
	for i, isFailed := range lists.MapParallel(moves, func(m *move) bool { return ctx.Err() == nil && fails(m) }) {
		if isFailed {
			failed = append(failed, moves[i])
		}
	}
	return failed
}

// each is lists.EachParallel until ctx ends.
func each[T any](ctx context.Context, list []T, work func(T)) {
	lists.EachParallel(list, func(item T) {
		if ctx.Err() == nil {
			work(item)
		}
	})
}

func paths(moves []*move) []string { return lists.Map(moves, func(m *move) string { return m.path }) }
