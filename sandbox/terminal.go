package sandbox

import (
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// runUnderKeeper runs cmd by way of a keeper, whose exit code is the program's.
func runUnderKeeper(cmd *exec.Cmd, c Command) error {
	self, err := executable()
	if err != nil {
		return err
	}
	limits, err := sendLimits(c)
	if err != nil {
		return err
	}
	defer limits.Close()
	master, terminal, err := pty.Open()
	if err != nil {
		return fmt.Errorf("open a terminal: %v", err) //nolint:errorlint // Must not read as a missing program.
	}
	defer master.Close()
	defer terminal.Close()
	report, reporter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer report.Close()

	cmd.Args = append([]string{keeperName, cmd.Path}, cmd.Args...)
	cmd.Path = self
	cmd.ExtraFiles = []*os.File{terminal, reporter, limits}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: terminalFD}
	if len(c.Mounts) > 0 {
		ownMounts(cmd.SysProcAttr)
	}
	cmd.Cancel = func() error {
		if c.Interrupt {
			return cmd.Process.Signal(syscall.SIGINT)
		}
		return cmd.Process.Signal(syscall.SIGTERM)
	}
	cmd.WaitDelay = grace + 2*killTimeout
	err = cmd.Start()
	reporter.Close()
	if err != nil {
		return withoutPath(err)
	}
	defer answerTerminal(master)()
	if err := wait(cmd); err != nil {
		return err
	}
	var failure startFailure
	if json.NewDecoder(report).Decode(&failure) == nil {
		return failure
	}
	return nil
}

// sendLimits returns a pipe from which a keeper reads the command's limits. It is empty if there are none.
func sendLimits(c Command) (*os.File, error) {
	readOnly, err := resolve(c.ReadOnly)
	if err != nil {
		return nil, err
	}
	unreadable, err := resolve(c.Unreadable)
	if err != nil {
		return nil, err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		defer w.Close()
		if len(readOnly)+len(unreadable)+len(c.Mounts) > 0 {
			_ = gob.NewEncoder(w).Encode(limits{readOnly, unreadable, c.Mounts}) // a keeper that is gone starts nothing
		}
	}()
	return r, nil
}

// answerTerminal keeps a program that uses /dev/tty from waiting for a person: what it
// writes is dropped, and what it reads is Ctrl-D.
func answerTerminal(master *os.File) (stop func()) {
	const endOfInput = "\x04"
	done := make(chan struct{})
	go func() { _, _ = io.Copy(io.Discard, master) }()
	go func() {
		for tick := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-tick:
				_, _ = master.WriteString(endOfInput)
			}
		}
	}()
	return func() { close(done) }
}
