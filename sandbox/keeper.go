package sandbox

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

const (
	keeperName = "lintburn-keeper"
	terminalFD = 3
	reportFD   = 4
	limitsFD   = 5

	grace       = time.Second     // between SIGTERM and SIGKILL
	killTimeout = 2 * time.Second // for a process that SIGKILL does not end, such as another user's
)

// In a keeper this never returns. It does not wait for main, since the packages above this one take
// as long to initialize as all the rest of a keeper's start.
func init() {
	if len(os.Args) == 0 || os.Args[0] != keeperName {
		return
	}
	code, err := keep(os.Args[1], os.Args[2:])
	if err != nil {
		failure := startFailure{Message: err.Error()}
		failure.Errno, _ = errors.AsType[syscall.Errno](err)
		_ = json.NewEncoder(os.NewFile(reportFD, "report")).Encode(failure)
	}
	// Under the race detector os.Exit would first sleep for a second.
	syscall.Exit(code)
}

// limits is how a keeper confines its program. It travels on a pipe, since it may name thousands of files.
type limits struct {
	ReadOnly, Unreadable []string // absolute, free of links
	Mounts               []Mount
}

// confineSelf applies the limits that the run has sent to the calling thread.
func confineSelf() error {
	pipe := os.NewFile(limitsFD, "limits")
	defer pipe.Close()
	var l limits
	if err := gob.NewDecoder(pipe).Decode(&l); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	if err := mountAll(l.Mounts); err != nil {
		return err
	}
	return confine(l.ReadOnly, l.Unreadable)
}

// startFailure is a keeper's report of why the program did not start.
type startFailure struct {
	Message string
	Errno   syscall.Errno
}

func (f startFailure) Error() string { return f.Message }
func (f startFailure) Unwrap() error { return f.Errno }

// keep runs the program until it exits or we are told to stop, and leaves nothing behind.
func keep(path string, argv []string) (exitCode int, err error) {
	// Landlock and the parent-death signal belong to the thread that starts the program.
	runtime.LockOSThread()
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	syscall.CloseOnExec(terminalFD)
	syscall.CloseOnExec(reportFD)
	if err := errors.Join(adoptOrphans(), confineSelf()); err != nil {
		return 1, err
	}
	// In a group of its own the program cannot hit us with "kill 0"; in the
	// foreground it is not stopped for touching the terminal.
	pid, err := syscall.ForkExec(path, argv, &syscall.ProcAttr{
		Env:   os.Environ(),
		Files: []uintptr{0, 1, 2},
		Sys:   dieWithParent(&syscall.SysProcAttr{Foreground: true, Ctty: terminalFD}),
	})
	if err != nil {
		return 1, err
	}

	exited := make(chan int, 1)
	go reap(pid, exited)
	select {
	case exitCode = <-exited:
	case received := <-stop:
		request := syscall.SIGTERM
		if received == syscall.SIGINT {
			request = syscall.SIGINT
		}
		exitCode = 128 + int(request)
		send(request, descendants())
		untilNoneLeft(grace, func([]int) {})
	}
	untilNoneLeft(killTimeout, func(pids []int) { send(syscall.SIGKILL, pids) })
	return exitCode, nil
}

// reap collects every child, adopted ones too, and reports the exit code of pid.
func reap(pid int, exited chan<- int) {
	for {
		var status syscall.WaitStatus
		got, err := syscall.Wait4(-1, &status, 0, nil)
		if got == pid {
			exited <- codeOf(status)
		}
		if errors.Is(err, syscall.ECHILD) {
			return
		}
	}
}

func untilNoneLeft(limit time.Duration, each func(pids []int)) {
	for start := time.Now(); time.Since(start) < limit && anyLeft(); {
		each(descendants())
		time.Sleep(time.Millisecond + time.Since(start)/8)
	}
}

func send(sig syscall.Signal, pids []int) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, sig)
	}
}

// descendants lists the processes below this one, parents first.
func descendants() []int {
	children := childrenByParent()
	family := []int{os.Getpid()}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i]]...)
		delete(children, family[i])
	}
	return family[1:]
}
