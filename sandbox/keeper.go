package sandbox

import (
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"
)

const (
	keeperName = "lintburn-keeper"
	terminalFD = 3
	reportFD   = 4

	grace       = time.Second     // between SIGTERM and SIGKILL
	killTimeout = 2 * time.Second // for a process that SIGKILL does not end, such as another user's
)

var initialized bool

// Init must be called first in main and in TestMain. In a keeper it never returns.
func Init() {
	initialized = true
	if len(os.Args) == 0 || os.Args[0] != keeperName {
		return
	}
	code, err := keep(parseOrder(os.Args))
	if err != nil {
		failure := startFailure{Message: err.Error()}
		failure.Errno, _ = errors.AsType[syscall.Errno](err)
		_ = json.NewEncoder(os.NewFile(reportFD, "report")).Encode(failure)
	}
	// Under the race detector os.Exit would first sleep for a second.
	syscall.Exit(code)
}

// order is what a keeper is to do. It travels as the keeper's arguments.
type order struct {
	readOnly []string // absolute paths
	path     string
	argv     []string
}

func (o order) args() []string {
	return slices.Concat([]string{keeperName}, o.readOnly, []string{"--", o.path}, o.argv)
}

func parseOrder(args []string) order {
	split := slices.Index(args, "--")
	return order{readOnly: args[1:split], path: args[split+1], argv: args[split+2:]}
}

// startFailure is a keeper's report of why the program did not start.
type startFailure struct {
	Message string
	Errno   syscall.Errno
}

func (f startFailure) Error() string { return f.Message }
func (f startFailure) Unwrap() error { return f.Errno }

// keep runs the program until it exits or we are told to stop, and leaves nothing behind.
func keep(o order) (exitCode int, err error) {
	// Landlock and the parent-death signal belong to the thread that starts the program.
	runtime.LockOSThread()
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	syscall.CloseOnExec(terminalFD)
	syscall.CloseOnExec(reportFD)
	if err := errors.Join(adoptOrphans(), confine(o.readOnly)); err != nil {
		return 1, err
	}
	// In a group of its own the program cannot hit us with "kill 0"; in the
	// foreground it is not stopped for touching the terminal.
	pid, err := syscall.ForkExec(o.path, o.argv, &syscall.ProcAttr{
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
