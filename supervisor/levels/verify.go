package levels

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/linters"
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

	first, last map[string][]byte // each file before the run and after it
	state       map[string][]byte // and as the moves so far have left it
	firstErrors *checks.Errors    // measured when first needed
}

func (v *Verifier) start(ctx context.Context, files []File) error {
	v.first, v.last = map[string][]byte{}, map[string][]byte{}
	for _, f := range files {
		v.first[f.Path], v.last[f.Path] = f.First.Text, f.Last.Text
	}
	v.state = maps.Clone(v.first)
	return v.Mirror.Sync(ctx)
}

// maxRounds is how often one state is tried in the mirror. If it still fails, no file moves.
const maxRounds = 12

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
			eachAtOnce(ctx, len(open), func(i int) { step(open[i]) })
			if err := v.format(ctx, moves, open); err != nil {
				return err
			}
		}
		open = filter(open, func(m *move) bool {
			if m.wasFormatted && m.format && !m.isFormatted {
				m.refuse("it cannot be formatted without the other changes")
			}
			return !m.atStart() && m.refused[string(m.now.Text)]
		})
		for _, m := range open {
			m.caution++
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
	if open = filter(open, (*move).needsFormat); len(open) == 0 {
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
	open = filter(open, func(m *move) bool { return !slices.Contains(failed, m.path) })
	written := make([][]byte, len(open))
	for i, m := range open {
		if written[i], err = v.Mirror.Read(m.path); err != nil {
			return fmt.Errorf("take back %s from the formatter: %w", m.path, err)
		}
	}
	eachAtOnce(ctx, len(open), func(i int) { open[i].takeLayout(source.MatchLineEndings(written[i], open[i].now.Text)) })
	return nil
}

// lint returns the moves whose results have a finding that neither of their ends has.
func (v *Verifier) lint(ctx context.Context, moves, open []*move) ([]*move, error) {
	if open = filter(open, func(m *move) bool { return !m.atStart() && !m.atEnd() }); len(open) == 0 {
		return nil, nil
	}
	if err := v.Mirror.Stage(ctx, v.after(moves)); err != nil {
		return nil, err
	}
	result, err := v.Mirror.Lint(ctx, paths(open))
	if err != nil {
		return nil, err
	}
	return failing(ctx, open, func(m *move) (fails bool) {
		if m.now.Findings = result[m.path]; m.proved && m.inSteps && !m.provesOnward() {
			m.caution = stay
			return true
		}
		for _, f := range brought(m.now, m.from, m.to) {
			if f.Severity.AtLeast(findings.Warning) || v.Selection.Has(f) {
				fails = true
				if reason := "without the other changes it brings in " + f.Rule; !m.barAt(f, reason) && !m.barNamed(f, m.now.Text, reason) {
					m.refuse(reason)
				}
			}
		}
		return fails
	}), nil
}

// brought returns the findings of a version that none of some others has.
func brought(now findings.Version, others ...findings.Version) (list []findings.Finding) {
	isOld := make([]bool, len(now.Findings))
	for _, other := range others {
		if !slices.Contains(isOld, false) {
			break
		}
		for i, origin := range findings.Compare(other, now).Origin {
			isOld[i] = isOld[i] || origin >= 0
		}
	}
	for i, f := range now.Findings {
		if !isOld[i] || f.IsLintFailure() {
			list = append(list, f)
		}
	}
	return list
}

// check returns the moves that are blamed for an error which the project had neither before the run nor after it.
func (v *Verifier) check(ctx context.Context, moves []*move) (failed []*move, err error) {
	moved := filter(moves, func(m *move) bool { return !m.atStart() })
	if len(moved) == 0 || maps.EqualFunc(v.after(moves), v.last, bytes.Equal) { // the gate has passed that
		return nil, nil
	}
	if err := v.Mirror.Stage(ctx, v.after(moves)); err != nil {
		return nil, err
	}
	now, err := v.Checks.Measure(ctx)
	if err != nil {
		return nil, err
	}
	landed, blamed := v.Checks.Landed(), map[*move]bool{}
	for i, files := range now.Checks {
		for _, file := range slices.Sorted(maps.Keys(files)) {
			if len(brought(files[file], landed.Checks[i][file])) == 0 {
				continue
			}
			if err := v.measureFirst(ctx); err != nil {
				return nil, err
			}
			for _, e := range brought(files[file], landed.Checks[i][file], v.firstErrors.Checks[i][file]) {
				for _, m := range blame(moved, e, files[file].Text, v.Checks.Imports(file, files[file].Text)) {
					blamed[m] = true
				}
			}
		}
	}
	if len(blamed) > 0 {
		return filter(moved, func(m *move) bool { return blamed[m] }), nil
	}
	// An old error that a later change mends also keeps a proof from believing the file's types.
	failed = filter(moved, func(m *move) bool {
		return m.proved && !m.whole && !m.untyped && now.Uncompiled[m.path] && !landed.Uncompiled[m.path]
	})
	for _, m := range failed {
		m.untyped = true
	}
	return failed, nil
}

// proveAgain returns the moves that are not proved with the facts of a state.
func (v *Verifier) proveAgain(ctx context.Context, moves []*move, state map[string][]byte) []*move {
	facts := v.Facts(state)
	return failing(ctx, filter(moves, func(m *move) bool { return m.proved && !m.atStart() }), func(m *move) bool {
		m.know(facts)
		if m.judge().object(m.from.Text, m.now.Text) == nil {
			return false
		}
		m.refuse(notAlone)
		return true
	})
}

// failing tests moves side by side, and returns those that fail.
func failing(ctx context.Context, moves []*move, fails func(*move) bool) (failed []*move) {
	isFailed := make([]bool, len(moves))
	eachAtOnce(ctx, len(moves), func(i int) { isFailed[i] = fails(moves[i]) })
	for i, m := range moves {
		if isFailed[i] {
			failed = append(failed, m)
		}
	}
	return failed
}

func (v *Verifier) measureFirst(ctx context.Context) error {
	if v.firstErrors != nil {
		return nil
	}
	if err := v.Mirror.Stage(ctx, v.first); err != nil {
		return err
	}
	first, err := v.Checks.Measure(ctx)
	if err == nil {
		v.firstErrors = &first
	}
	return err
}

// eachAtOnce does some work for each index below n, on all cores, until ctx ends.
func eachAtOnce(ctx context.Context, n int, work func(i int)) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		workers.Go(func() error {
			if ctx.Err() == nil {
				work(i)
			}
			return nil
		})
	}
	_ = workers.Wait() // none fails
}

func filter(moves []*move, keep func(*move) bool) []*move {
	return slices.DeleteFunc(slices.Clone(moves), func(m *move) bool { return !keep(m) })
}

func paths(moves []*move) []string {
	names := make([]string, len(moves))
	for i, m := range moves {
		names[i] = m.path
	}
	return names
}
