package supervisor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/packed"
	"lintburn/supervisor/record"
)

// version makes a file of these lines, in which each that starts with "bad" has a finding of its own rule.
func version(lines string) findings.Version {
	v := findings.Version{Text: []byte(strings.ReplaceAll(lines, " ", "\n"))}
	for i, line := range strings.Fields(lines) {
		if strings.HasPrefix(line, "bad") {
			v.Findings = append(v.Findings, findings.Finding{File: "f", Line: i + 1, Rule: line, Severity: findings.Error})
		}
	}
	return v
}

// step is what one run of the agent comes to.
type step struct {
	text    string
	outcome record.Outcome
	limited bool
	save    string // what the user saves meanwhile
	whole   string // the edit, if a new finding has kept all but text from landing
}

// script plays the agent, the gate and the user, and notes what each attempt was given.
type script struct {
	mu    sync.Mutex // slices run side by side
	steps []step
	saved string
	given []string
}

func (s *script) launch(_ context.Context, _ *file, b brief) attempt {
	s.mu.Lock()
	defer s.mu.Unlock()
	given := fmt.Sprintf("%d: %s, %d to do", b.number, strings.Join(strings.Fields(string(b.Text)), " "), len(b.todo))
	if b.last != nil && b.last.Output != "" {
		given += ", told " + b.last.Output
	}
	s.given = append(s.given, given)
	if s.step().limited {
		return limited
	}
	s.saved = s.step().save
	return attempt{base: b.base, verdict: gate.Verdict{Version: version(s.step().text)}}
}

func (s *script) step() step { return s.steps[min(len(s.given), len(s.steps))-1] }

func (s *script) verify(c gate.Candidate) gate.Verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := gate.Verdict{Outcome: s.step().outcome, Version: version(s.step().text), Failure: &checks.Failure{Output: "why"}}
	v.Comparison = findings.Compare(c.Base, v.Version)
	if whole := version(s.step().whole); len(whole.Text) > 0 {
		v.Dropped = []record.Change{{Line: 2}}
		v.Whole = &gate.Verdict{Outcome: record.Introduced, Version: whole, Comparison: findings.Compare(c.Base, whole)}
	}
	return v
}

func (s *script) isCurrent(*file) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.saved == ""
}

func (s *script) reread(_ context.Context, f *file, slice int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved := version(s.saved)
	f.landed, f.slices, s.saved = packed.Pack(saved), f.slices.follow(findings.Compare(f.landed.Unpack(), saved), slice), ""
	return nil
}

func (*script) ended(attempt, bool) {}

func (*script) attempted(f *file, a attempt) error {
	f.addAttempt(a.Attempt, a, 0)
	return nil
}

func (s *script) run(t *testing.T, f *file, options config.Options) {
	synctest.Test(t, func(t *testing.T) {
		f.declines = bookOf(t, "m")
		r := &retrier{attempts: 3, pace: newPace(options, time.Now()), tree: s, launch: s.launch, verify: s.verify, log: s,
			stop: func(err error) { t.Error(err) }}
		r.work(t.Context(), f, func() {})
	})
}

func TestWhereARetryStarts(t *testing.T) {
	const first = "1: badA badB, 2 to do"
	done := step{text: "a b", outcome: record.Landed}
	for name, c := range map[string]struct {
		steps []step
		want  []string
	}{
		"a fix needs none":     {[]step{done}, []string{first}},
		"from what landed":     {[]step{{text: "a badB", outcome: record.Landed}, done}, []string{first, "2: a badB, 1 to do"}},
		"from a new finding":   {[]step{{text: "a badC", outcome: record.Introduced}, done}, []string{first, "2: a badC, 1 to do"}},
		"from the whole edit":  {[]step{{text: "a badB", whole: "a badC", outcome: record.Landed}, done}, []string{first, "2: a badC, 1 to do"}},
		"not from a cheat":     {[]step{{text: "x y", outcome: record.Refused}, done}, []string{first, "2: badA badB, 2 to do"}},
		"after a failed check": {[]step{{text: "x y", outcome: record.CheckFailed}, done}, []string{first, "2: badA badB, 2 to do, told why"}},
		"a rate limit is free": {[]step{{limited: true}, {limited: true}, {limited: true}, done}, slices.Repeat([]string{first}, 4)},
		"from the user's save": {[]step{{text: "a b", outcome: record.Superseded, save: "badA mine"}, done}, []string{first, "2: badA mine, 1 to do"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, f := &script{steps: c.steps}, &file{path: "f", landed: packed.Pack(version("badA badB")), status: taken}
			s.run(t, f, config.Options{Jobs: 1})
			if !slices.Equal(s.given, c.want) || f.status != taken || len(f.landed.Findings()) > 0 {
				t.Errorf("the attempts were given %q, and left %v", s.given, f.landed.Findings())
			}
		})
	}
}

func TestABigFileIsGivenUpAfterBarrenSlices(t *testing.T) {
	s := &script{steps: []step{{text: "x", outcome: record.Refused}}}
	f := &file{path: "f", landed: packed.Pack(version(strings.Repeat("bad ", 10*sliceSize))), status: taken}
	s.run(t, f, config.Options{Jobs: 1})
	if len(s.given) < 3*maxBarrenSlices || len(s.given) >= 2*3*maxBarrenSlices || f.status != exhausted || !strings.HasSuffix(s.given[0], fmt.Sprint(sliceSize, " to do")) {
		t.Errorf("%d attempts, and status %d", len(s.given), f.status)
	}
}
