package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"lintburn/agents"
	"lintburn/supervisor/config"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// pace decides when an attempt may start. Each needs one of --jobs slots. A slot is withheld, and
// not given back, by an attempt that met a rate limit or that failed like those before it.
type pace struct {
	slots   *semaphore.Weighted
	options config.Options
	started time.Time

	mu     sync.Mutex
	taken  int // slots in use
	spend  record.Spend
	budget string // the one that has kept an attempt from starting

	throttled    int // slots withheld for rate limits
	notBefore    time.Time
	backoff      time.Duration
	limitedSince time.Time

	withheld int             // slots withheld for failures
	failing  map[string]bool // the files of the failures since the last attempt that worked
	failure  error
	worked   bool
}

const (
	firstBackoff = 2 * time.Second
	maxBackoff   = time.Minute
	// maxLimited is how long a provider may turn every attempt away before the run gives up.
	maxLimited = 30 * time.Minute
	// failingFiles is on how many files in a row an agent may fail before it, and not the file, is in doubt.
	failingFiles = 3
)

var errSpent = errors.New("a budget is spent")

func newPace(options config.Options, started time.Time) *pace {
	return &pace{slots: semaphore.NewWeighted(int64(options.Jobs)), options: options, started: started, failing: map[string]bool{}}
}

// start waits for a slot. It fails with errSpent once a budget is.
func (p *pace) start(ctx context.Context) error {
	if p.slots.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	p.mu.Lock()
	p.taken++
	p.mu.Unlock()
	for {
		wait, err := p.waitTime()
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			p.cancel()
			return err
		} else if wait <= 0 {
			return nil
		}
		select {
		case <-time.After(min(wait, time.Second)): // a budget may run out meanwhile
		case <-ctx.Done():
		}
	}
}

func (p *pace) waitTime() (wait time.Duration, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch o := p.options; {
	case o.MaxTime.Duration > 0 && time.Since(p.started) >= o.MaxTime.Duration:
		p.budget = "--max-time " + o.MaxTime.String()
	case o.MaxTokens > 0 && p.spend.Tokens() >= o.MaxTokens:
		p.budget = "--max-tokens " + output.Number(o.MaxTokens)
	case o.MaxCost > 0 && p.spend.Cost >= o.MaxCost:
		p.budget = fmt.Sprintf("--max-cost %g", o.MaxCost)
	default:
		return time.Until(p.notBefore), nil
	}
	return 0, errSpent
}

// cancel gives back a slot that was not used.
func (p *pace) cancel() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taken--
	p.slots.Release(1)
}

// finish takes back an attempt's slot, with how the attempt went. An attempt that met a rate limit
// does not count. It fails if the run cannot go on.
func (p *pace) finish(path string, a attempt) (rateLimited bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taken--
	p.spend.Add(a.Spend)
	_, failed := errors.AsType[*agents.Failed](a.agentErr)
	switch limited, isLimited := errors.AsType[*agents.RateLimited](a.agentErr); {
	case isLimited:
		return true, p.slowDown(limited)
	case failed && a.verdict.Outcome == record.AgentFailed:
		return false, p.countFailure(path, a.agentErr)
	case a.agentErr != nil && !failed && !errors.Is(a.agentErr, agents.ErrTimeout):
		return false, a.agentErr
	}
	// It worked: the failures are forgotten, and one slot of those that a rate limit took comes back.
	regained := min(p.throttled, 1)
	p.slots.Release(int64(1 + p.withheld + regained))
	p.throttled, p.withheld, p.backoff, p.limitedSince, p.worked = p.throttled-regained, 0, 0, time.Time{}, true
	clear(p.failing)
	return false, nil
}

func (p *pace) slowDown(limited *agents.RateLimited) error {
	now := time.Now()
	if p.limitedSince.IsZero() {
		p.limitedSince = now
	}
	if !now.Before(p.notBefore) { // the attempts that meet one limit together count once
		p.backoff = min(max(2*p.backoff, firstBackoff), maxBackoff)
	}
	if until := now.Add(max(p.backoff, limited.Wait)); until.After(p.notBefore) {
		p.notBefore = until
	}
	if p.notBefore.Sub(p.limitedSince) > maxLimited {
		return fmt.Errorf("the rate limit lasts more than %s; run again later: %w", maxLimited, limited)
	}
	if p.throttled+p.withheld+1 < p.options.Jobs {
		p.throttled++
	} else {
		p.slots.Release(1)
	}
	return nil
}

// countFailure lets the attempts under way show whether the agent can work at all, and starts few others meanwhile.
func (p *pace) countFailure(path string, failure error) error {
	p.failing[path], p.failure = true, failure
	switch {
	case len(p.failing) < failingFiles:
		p.slots.Release(1)
	case p.taken > 0:
		p.withheld++
	default:
		return fmt.Errorf("the agent failed on %d files in a row: %w", len(p.failing), failure)
	}
	return nil
}

// neverWorked fails if there were attempts, and the agent failed in all of them.
func (p *pace) neverWorked() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.worked || p.failure == nil {
		return nil
	}
	return fmt.Errorf("the agent failed in every attempt: %w", p.failure)
}

// spentBudget names the budget that has kept an attempt from starting, if any.
func (p *pace) spentBudget() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.budget
}
