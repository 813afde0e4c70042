package supervisor

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lintburn/agents"
	"lintburn/supervisor/config"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/record"
)

var (
	limited = attempt{agentErr: &agents.RateLimited{}, verdict: gate.Verdict{Outcome: record.AgentFailed}}
	failed  = attempt{agentErr: &agents.Failed{Code: 1}, verdict: gate.Verdict{Outcome: record.AgentFailed}}
)

// startAll starts as many attempts as may start within a minute of the fake clock.
func startAll(t *testing.T, p *pace) (started int) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for p.start(ctx) == nil {
		started++
	}
	return started
}

func TestARateLimitTakesSlotsAndSuccessGivesThemBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPace(config.Options{Jobs: 4}, time.Now())
		for range startAll(t, p) {
			if free, err := p.finish("a", limited); !free || err != nil {
				t.Fatalf("got %v, %v", free, err)
			}
		}
		for _, want := range []int{1, 2, 4, 4} {
			got := startAll(t, p)
			if got != want {
				t.Fatalf("%d started, want %d", got, want)
			}
			for range got {
				_, _ = p.finish("a", attempt{})
			}
		}
	})
}

func TestARateLimitIsWaitedOutButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		p, tries := newPace(config.Options{Jobs: 1}, began), 0
		var err error
		for ; err == nil && p.start(t.Context()) == nil; tries++ {
			_, err = p.finish("a", limited)
		}
		if waited := time.Since(began); err == nil || waited < maxLimited-maxBackoff || waited > maxLimited || tries > 40 {
			t.Errorf("%v after %s and %d tries", err, waited, tries)
		}
	})
}

func TestNoAttemptStartsOnceABudgetIsSpent(t *testing.T) {
	for flag, options := range map[string]config.Options{
		"--max-cost":   {Jobs: 2, MaxCost: 1},
		"--max-tokens": {Jobs: 2, MaxTokens: 100},
		"--max-time":   {Jobs: 2, MaxTime: config.Duration{Duration: time.Hour}},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := newPace(options, time.Now())
			if err := p.start(t.Context()); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Hour)
			_, _ = p.finish("a", attempt{Attempt: record.Attempt{Spend: record.Spend{Cost: 1, OutputTokens: 100}}})
			if err := p.start(t.Context()); !errors.Is(err, errSpent) || !strings.HasPrefix(p.spentBudget(), flag) {
				t.Errorf("%s: got %v, %q", flag, err, p.spentBudget())
			}
		})
	}
}

func TestFailuresEndTheRunOnlyAcrossFiles(t *testing.T) {
	for files, ends := range map[string]bool{"a a a a": false, "a b c": true, "a b works c d": false} {
		p := newPace(config.Options{Jobs: 2}, time.Now())
		var err error
		for file := range strings.FieldsSeq(files) {
			a := failed
			if file == "works" {
				a = attempt{}
			}
			if err = p.start(t.Context()); err == nil {
				_, err = p.finish(file, a)
			}
		}
		if (err != nil) != ends || (p.neverWorked() == nil) != strings.Contains(files, "works") {
			t.Errorf("%s: got %v and %v", files, err, p.neverWorked())
		}
	}
}
