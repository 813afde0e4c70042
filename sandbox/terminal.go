package sandbox

import (
	"encoding/json"
	"errors"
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
	if !initialized {
		return errors.New("sandbox.Init was not called")
	}
	self, err := executable()
	if err != nil {
		return err
	}
	readOnly, err := resolve(c.ReadOnly)
	if err != nil {
		return err
	}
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

	cmd.Args = order{readOnly: readOnly, path: cmd.Path, argv: cmd.Args}.args()
	cmd.Path = self
	cmd.ExtraFiles = []*os.File{terminal, reporter}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: terminalFD}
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
	defer attend(master)()
	if err := wait(cmd); err != nil {
		return err
	}
	var failure startFailure
	if json.NewDecoder(report).Decode(&failure) == nil {
		return failure
	}
	return nil
}

// attend keeps a program that uses /dev/tty from waiting for a person: what it
// writes is dropped, and what it reads is Ctrl-D.
func attend(master *os.File) (stop func()) {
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
