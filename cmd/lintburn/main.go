// Command lintburn burns down lint debt with coding agents, and lands only what it can verify.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"lintburn/supervisor/output"
	"lintburn/supervisor/secrets"
)

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, rawOut, rawErr io.Writer) int {
	stdout, stderr := output.NewStream(rawOut), output.NewStream(rawErr)
	defer stderr.Flush()
	secrets.Known.Add(func() []secrets.Secret {
		return append(secrets.InEnv(os.Environ()), secrets.InCommand(strings.Join(args, " "), "a value on the command line")...)
	})
	ctx, stop := untilSignal()
	defer stop()
	err := cmp.Or(execute(ctx, args, stdin, stdout, stderr), printed(stdout.Flush()))
	if cause := context.Cause(ctx); cause != nil && !errors.Is(err, cause) {
		err = cause
	}
	code := exitCode(err)
	if code > 1 {
		first, rest, _ := strings.Cut(err.Error(), "\n")
		fmt.Fprintf(stderr, "lintburn: %s\n%s", output.Line(first), output.Block("  | ", rest))
	}
	return code
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	if agent := hookAgent(args, stdin); agent != nil {
		return answerHook(ctx, agent, args, stdin, stdout, stderr)
	}
	root := newRoot(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addBuiltIns(root)
	return root.ExecuteContext(ctx)
}

// errFindings ends a command that did its job, and has reported findings.
var errFindings = errors.New("findings remain")

// signalled ends a command that was told to stop.
type signalled struct{ syscall.Signal }

func (s signalled) Error() string { return "ended by a signal: " + s.String() }

// exitCode is the one table of exit codes.
func exitCode(err error) int {
	s, bySignal := errors.AsType[signalled](err)
	switch {
	case err == nil:
		return 0
	case bySignal:
		return 128 + int(s.Signal)
	case errors.Is(err, errFindings):
		return 1
	}
	return 2
}

// untilSignal returns a context that ends with the first signal to stop. Later ones are ignored,
// since cleaning up takes a moment and must not be cut short.
func untilSignal() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// With a handler, a closed stdout or stderr is an error from a write, and not sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		select {
		case s := <-signals:
			cancel(signalled{s.(syscall.Signal)})
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

// printed explains an error from writing a command's result.
func printed(err error) error {
	if err != nil {
		return fmt.Errorf("print the result: %w", err)
	}
	return nil
}
