// Package sandbox gives an agent its private folder, and is the only place that
// starts, limits and ends a process.
//
// A program runs under a keeper: this executable, started again as the leader of
// a new session whose terminal is a pty that we hold. However we die, the kernel
// hangs that terminal up, and the keeper ends the program with all that it
// started. Input and output travel on pipes, never on the terminal.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Command describes one run of a program.
type Command struct {
	// Argv[0] is looked up on our own PATH, unless it holds a slash: then it is relative to Dir.
	Argv  []string
	Dir   string
	Env   []string // KEY=VALUE pairs added to our own environment
	Unset []string // names removed from our own environment
	Stdin []byte
	// Feed, in place of Stdin, is the reading end of a pipe that the caller writes to while the program runs.
	Feed *os.File
	// Stdout and Stderr may be one writer, and nil discards. A failed write ends the program.
	Stdout, Stderr io.Writer
	// ReadOnly lists folders that the program and its descendants must not write; see CanConfine.
	// The rest stays writable, except that no entry can be added to or removed from their ancestors.
	ReadOnly []string
	// Unreadable lists files, and folders whose files, they must not read. It is enforced as ReadOnly is.
	// A file that appears in one of their ancestors after the start cannot be read either.
	Unreadable []string
	// Mounts change what they find at some paths, in order. Run fails unless CanMount.
	Mounts []Mount
	// Brief marks a trusted, read-only, short-lived program, which needs no keeper.
	Brief bool
	// Interrupt asks a program that is not Brief to stop with SIGINT instead of SIGTERM.
	Interrupt bool
}

// Run starts the command and returns once it and all its descendants are gone.
// Death by signal N is exit code 128+N. The error says why the program could not
// start or why its output could not be written, or is context.Cause(ctx).
func Run(ctx context.Context, c Command) (exitCode int, err error) {
	if ctx.Err() != nil {
		return -1, context.Cause(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	cmd, err := c.prepare(ctx)
	if err != nil {
		return -1, err
	}
	pipes, err := connect(cmd, c, cancel)
	if err != nil {
		return -1, fmt.Errorf("start %s: %w", c.Argv[0], err)
	}
	if c.Brief && len(c.ReadOnly)+len(c.Unreadable)+len(c.Mounts) == 0 {
		err = runDirectly(cmd)
	} else {
		err = runUnderKeeper(cmd, c)
	}
	pipes.finish()

	switch {
	case ctx.Err() != nil:
		return -1, context.Cause(ctx)
	case err != nil:
		return -1, fmt.Errorf("start %s: %w", c.Argv[0], err)
	}
	return codeOf(cmd.ProcessState.Sys().(syscall.WaitStatus)), nil
}

func (c Command) prepare(ctx context.Context) (*exec.Cmd, error) {
	if len(c.Argv) == 0 {
		return nil, errors.New("start a command: no program is named")
	}
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	if c.Dir != "" {
		// Otherwise a missing folder is reported as a missing program.
		if _, err := os.Stat(c.Dir); err != nil {
			return nil, fmt.Errorf("start %s in its folder: %w", filepath.Base(c.Argv[0]), err)
		}
	}
	cmd.Dir = c.Dir
	inherited := slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(c.Unset, name)
	})
	cmd.Env = slices.Concat(inherited, c.Env)
	return cmd, nil
}

func runDirectly(cmd *exec.Cmd) error {
	// A session of its own spares it the user's Ctrl-C, which would read as the program's failure.
	cmd.SysProcAttr = dieWithParent(&syscall.SysProcAttr{Setsid: true})
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return withoutPath(err)
	}
	return wait(cmd)
}

// wait leaves a nonzero exit to be read from cmd.ProcessState.
func wait(cmd *exec.Cmd) error {
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return err
	}
	return nil
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err
	}
	return err
}

func codeOf(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// Quote makes a text one word for sh.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
