package levels

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// lint returns the moves whose results have a finding that neither of their ends has.
func (v *Verifier) lint(ctx context.Context, moves, open []*move) ([]*move, error) {
	open = lists.Filter(open, func(m *move) bool { return !m.atStart() && !m.atEnd() })
	if len(open) == 0 {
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
		m.now.Findings = result[m.path]
		if m.proved && m.inSteps && !m.provesOnward() {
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
func (v *Verifier) check(ctx context.Context, moves []*move) ([]*move, error) {
	moved := lists.Filter(moves, func(m *move) bool { return !m.atStart() })
	if len(moved) == 0 || maps.EqualFunc(v.after(moves), v.last, bytes.Equal) { // the gate has passed that
		return nil, nil
	}
	errors, untyped, err := v.newErrors(ctx, moves)
	if len(errors) == 0 {
		for _, m := range untyped {
			m.untyped = true
		}
		return untyped, err
	}
	for _, m := range moved {
		if m.unblamed == nil {
			m.unblamed = new(*m)
		}
	}
	blamed := map[*move]bool{}
	for _, e := range errors {
		for _, m := range blame(moved, e.Finding, e.text, v.Checks.Imports(e.File, e.text)) {
			blamed[m] = true
		}
	}
	return lists.Filter(moved, func(m *move) bool { return blamed[m] }), nil
}

// newError comes with the text of its file.
type newError struct {
	findings.Finding
	text []byte
}

// newErrors runs the checks on the state that some moves lead to. It also returns the moves whose proofs should not have
// believed their files' types, for an old error that only a later change mends.
func (v *Verifier) newErrors(ctx context.Context, moves []*move) (errors []newError, untyped []*move, err error) {
	if err := v.Mirror.Stage(ctx, v.after(moves)); err != nil {
		return nil, nil, err
	}
	now, err := v.Checks.Measure(ctx)
	if err != nil {
		return nil, nil, err
	}
	landed := v.Checks.Landed()
	for i, files := range now.Checks {
		for _, file := range slices.Sorted(maps.Keys(files)) {
			if len(brought(files[file], landed.Checks[i][file])) == 0 {
				continue
			}
			if err := v.measureFirst(ctx); err != nil {
				return nil, nil, err
			}
			for _, e := range brought(files[file], landed.Checks[i][file], v.firstErrors.Checks[i][file]) {
				errors = append(errors, newError{e, files[file].Text})
			}
		}
	}
	return errors, lists.Filter(moves, func(m *move) bool {
		return m.proved && !m.whole && !m.untyped && !m.atStart() && now.Uncompiled[m.path] && !landed.Uncompiled[m.path]
	}), nil
}

// maxAppeals bounds the runs of the checks that go to files which may have been blamed wrongly.
const maxAppeals = 8

// appeal gives back what blame has taken from a file, if the checks pass with that now. Blame is a guess, and the true
// cause of an error may have been found only later. The files that have lost most go first.
func (v *Verifier) appeal(ctx context.Context, moves []*move) error {
	lost := map[*move]int{}
	for _, m := range moves {
		if m.unblamed != nil {
			lost[m] = ChangedLines(m.now.Text, m.unblamed.now.Text)
		}
	}
	blamed := lists.Filter(moves, func(m *move) bool { return lost[m] > 0 })
	if len(blamed) < 2 { // A lone one was the cause.
		return nil
	}
	slices.SortStableFunc(blamed, func(a, b *move) int { return lost[b] - lost[a] })
	for _, m := range blamed[:min(len(blamed), maxAppeals)] {
		passing := *m
		*m = *m.unblamed
		errors, untyped, err := v.newErrors(ctx, moves)
		if err != nil {
			return err
		}
		if len(errors)+len(untyped) > 0 {
			*m = passing
			m.unblamed = nil
		}
	}
	return nil
}

// proveAgain returns the moves that are not proved with the facts of a state.
func (v *Verifier) proveAgain(ctx context.Context, moves []*move, state map[string][]byte) []*move {
	facts := v.Facts(state)
	return failing(ctx, lists.Filter(moves, func(m *move) bool { return m.proved && !m.atStart() }), func(m *move) bool {
		m.know(facts)
		if m.judge().object(m.from.Text, m.now.Text) == nil {
			return false
		}
		m.refuse(notAlone)
		return true
	})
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
