// Package serve is the process that an agent starts as its hook. Agents take exit code 2 for a
// block, and Go exits with 2 when it crashes, so nothing that goes wrong here may end that way.
package serve

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	"lintburn/supervisor/config"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/hooks/review"
	"lintburn/supervisor/output"
	"lintburn/supervisor/project"
	"lintburn/supervisor/secrets"
)

// Call is one start of the hook.
type Call struct {
	Agent          *hooks.Agent
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Mistake        error // in the command line; the user is told of it in place of a review
}

var errSlow = fmt.Errorf("gave up after %s; run `lintburn check` to see what is new", review.TimeLimit)

// Answer reads the payload and replies. It fails only if ctx has ended.
func (c Call) Answer(ctx context.Context) error { return c.answer(ctx, review.Answer) }

type reviewer func(context.Context, hooks.Event, time.Time) (hooks.Answer, error)

func (c Call) answer(ctx context.Context, decide reviewer) error {
	started := time.Now()
	abortOnCrash()
	limited, cancel := context.WithTimeoutCause(ctx, review.TimeLimit, errSlow)
	defer cancel()

	event, err := c.Agent.Read(readerUntil(limited, c.Stdin))
	if os.Getenv("LINTBURN_ATTEMPT") != "" { // the gate judges that edit
		return nil
	}
	secrets.Known.Add(func() []secrets.Secret { return secretsAt(cmp.Or(event.Dir, ".")) })
	var answer hooks.Answer
	err = cmp.Or(c.Mistake, err)
	if err != nil {
		answer = review.Failure(err)
	} else {
		answer, err = recovering(limited, decide, event, started)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	output.Declare(c.Stdout, output.SyntaxJSON)
	// Agents keep a hook's stderr in their logs.
	if heard := event.Reply(c.Stdout, answer); err != nil && (!heard || answer.Notice == "") {
		fmt.Fprintln(c.Stderr, review.Failure(err).Notice)
	}
	return nil
}

// secretsAt looks where the review does: an agent may have removed the folder that it names.
func secretsAt(dir string) []secrets.Secret {
	p, err := project.Find(dir)
	if err != nil {
		if p, err = project.Find("."); err != nil {
			return nil
		}
	}
	options, _ := config.Load(p.Root) // the review reports a broken file
	return secrets.InProject(p, options)
}

// recovering turns a panic into a notice for the user.
func recovering(ctx context.Context, decide reviewer, event hooks.Event, started time.Time) (answer hooks.Answer, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("lintburn has a bug, and did not check this change: %v\n%s", value, debug.Stack())
			answer = review.Failure(err)
		}
	}()
	return decide(ctx, event, started)
}

// abortOnCrash has what cannot be recovered, such as a panic on another goroutine or a stack
// overflow, end the process by SIGABRT. It leaves no core file, which would hold the environment.
func abortOnCrash() {
	var core syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_CORE, &core) == nil {
		core.Cur = 0
		_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &core) // a limit can always be lowered
	}
	debug.SetTraceback("crash")
}

// readerUntil ends a read that would wait for ever.
func readerUntil(ctx context.Context, r io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(writer, r)
		writer.CloseWithError(err)
	}()
	return reader
}
