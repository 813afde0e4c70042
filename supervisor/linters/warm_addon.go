package linters

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"lintburn/sandbox"
)

// repeatable is the feature of a tool that node/addon.cjs can keep warm. Most of a short run of one is Node's start.
const repeatable = "is known to run many times in one process"

// graceTime is how long a run that is no longer wanted may go on, to save its process.
const graceTime = 200 * time.Millisecond

// errWentCold ends a command whose warm process has failed.
var errWentCold = errors.New("its process has ended")

func (w *Workspace) staysWarm() bool {
	return w.set.warm != nil && w.since[repeatable] != "" && !w.cold.Load() && w.has(repeatable) && w.startsPackage()
}

// execute is sandbox.Run for a command of the tool, in a warm process if there can be one. If that fails, the
// workspace is left to processes of its own.
func (w *Workspace) execute(ctx context.Context, c sandbox.Command) (code int, err error) {
	if !w.staysWarm() {
		return sandbox.Run(ctx, c)
	}
	answer, err := w.runWarm(ctx, c)
	if ctx.Err() != nil {
		return -1, context.Cause(ctx)
	} else if err != nil {
		w.cold.Store(true)
		return -1, errWentCold
	}
	_, err = io.WriteString(c.Stderr, answer.Stderr)
	return answer.Code, err
}

// retryCold does work again if a warm process has failed, so a failure is always the command line's, in its words.
func retryCold(work func() error) error {
	if err := work(); !errors.Is(err, errWentCold) {
		return err
	}
	return work()
}

// runWarm returns only when nothing more will be written. Each folder has a process of its own, since a
// configuration's imports may remember where they were loaded.
func (w *Workspace) runWarm(ctx context.Context, c sandbox.Command) (answer warmAnswer, err error) {
	program, _ := w.program() // the command has been made from it
	request := warmRequest{Dir: c.Dir, Args: c.Argv[len(program):]}
	serve := func(scripts *sandbox.Scratch) (sandbox.Command, error) { return w.server(scripts, addonScript) }
	err = w.set.warm.use(context.WithoutCancel(ctx), w, fmt.Sprint(program, c.Dir, c.Env), serve, func(limit context.Context, p *warmProcess) (spent bool, err error) {
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		limit, cancel := context.WithCancel(limit)
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(graceTime, cancel) })()
		err = p.Relay(limit, request, &answer, c.Stdout)
		return err != nil || answer.Spent, err
	})
	return answer, err
}
