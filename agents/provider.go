package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"lintburn/sandbox"
)

const (
	answerTimeout = 30 * time.Second // for a command that asks no model
	exitTimeout   = time.Second      // for a program to exit after its last event
	// Codex is silent until the model has finished thinking, long after the login is refreshed.
	firstLaunchTimeout = 10 * time.Second
)

// turn is what a program's events have shown so far.
type turn struct {
	Result
	began   bool  // the program accepted its arguments and settings
	reached bool  // the model answered
	ended   bool  // the last event has come
	giveUp  bool  // the program is retrying to no purpose
	failure error // why it ended or should be given up
}

// eventReader follows one program's output, a line at a time.
type eventReader interface {
	read(line []byte) turn
}

// decodeEvent accepts a field of another type than we expect: events of other kinds, and later versions, reuse names.
func decodeEvent(line []byte, event any) bool {
	err := json.Unmarshal(line, event)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// provider is what the attempts of one run know about the service behind an agent.
type provider struct {
	agent string
	// healthy says that the model answered lately, so that a failure is likelier to pass.
	healthy atomic.Bool

	// Copies that refresh one login at the same moment can log the user out, so
	// launches go one at a time until one has reached the model.
	first    chan struct{} // held by the launch that goes alone
	opened   chan struct{}
	open     func()
	unusable atomic.Pointer[Unusable]
}

func newProvider(agent string) *provider {
	p := &provider{agent: agent, first: make(chan struct{}, 1), opened: make(chan struct{})}
	p.open = sync.OnceFunc(func() { close(p.opened) })
	return p
}

// admit runs the attempt when its turn has come, unless the first launch showed it to be hopeless.
func (p *provider) admit(ctx context.Context, attempt func() (Result, error)) (Result, error) {
	select {
	case <-ctx.Done():
		return Result{}, context.Cause(ctx)
	case <-p.opened:
	case p.first <- struct{}{}:
		defer func() { <-p.first }()
		defer time.AfterFunc(firstLaunchTimeout, p.open).Stop()
	}
	if unusable := p.unusable.Load(); unusable != nil {
		return Result{}, unusable
	}
	result, err := attempt()
	if unusable, ok := errors.AsType[*Unusable](err); ok {
		p.unusable.Store(unusable)
	}
	return result, err
}

// errTurnOver ends a program whose events have said all that we need.
var errTurnOver = errors.New("the agent's turn is over")

// runTurn runs the program and follows its events to the end of the turn.
func (p *provider) runTurn(ctx context.Context, task Task, c sandbox.Command, events eventReader) (Result, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var seen turn
	output := &lines{each: func(line []byte) {
		if seen.ended {
			return
		}
		before := seen
		seen = events.read(line)
		if before.giveUp { // Its answer to our signal tells what was spent, and nothing else.
			before.Usage, before.ended = seen.Usage, seen.ended
			seen = before
			return
		}
		if seen.reached && !before.reached {
			p.healthy.Store(true)
			p.open()
		}
		if seen.giveUp {
			stop(errTurnOver)
		} else if seen.ended {
			time.AfterFunc(exitTimeout, func() { stop(errTurnOver) })
		}
	}}
	c.Stdout = output
	code, stderr, err := launch(running, p.agent, task, c)
	output.flush()

	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, ErrTimeout): // Any last event only answers our signal.
	case seen.ended || seen.giveUp:
		err = seen.failure
		if err != nil {
			p.healthy.Store(false)
		}
		if failed, ok := errors.AsType[*Failed](err); ok && code > 0 {
			failed.Code = code
		}
	case err == nil && code != 0:
		err = p.crashed(seen, code, stderr)
	}
	return seen.Result, err
}

// crashed explains a program that exited in error without its last event.
func (p *provider) crashed(seen turn, code int, stderr string) error {
	const signalled = 128
	err := classify(p.agent, code, cmp.Or(stderr, seen.Said))
	if failed, ok := errors.AsType[*Failed](err); ok && !seen.began && code < signalled && !p.healthy.Load() {
		return cannotStart(p.agent, cmp.Or(failed.Words, failed.Error()))
	}
	return err
}
