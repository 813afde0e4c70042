package serve

import (
	"context"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"lintburn/supervisor/hooks"
)

func deeper(n int) int { return deeper(n+1) + 1 } //nolint:staticcheck // it is to overflow the stack

var faults = map[string]func(){
	"panic":     func() { panic("here") },
	"goroutine": func() { go panic("elsewhere"); select {} },
	"overflow":  func() { debug.SetMaxStack(1 << 20); os.Exit(deeper(0)) },
	"fatal":     func() { new(sync.Mutex).Unlock() },
}

// TestMain is the hook, with a fault in its review, when FAULT names one.
func TestMain(m *testing.M) {
	fault := faults[os.Getenv("FAULT")]
	if fault == nil {
		os.Exit(m.Run())
	}
	agent, _ := hooks.Named("claude")
	_ = Call{Agent: agent, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.answer(context.Background(),
		func(context.Context, hooks.Event, time.Time) (hooks.Answer, error) {
			fault()
			return hooks.Answer{}, nil
		})
}

func TestACrashIsNoBlock(t *testing.T) {
	for name, want := range map[string]string{"panic": "exit status 0", "goroutine": "signal: abort", "overflow": "signal: abort", "fatal": "signal: abort"} {
		hook := exec.Command(os.Args[0])
		hook.Env = append(os.Environ(), "FAULT="+name)
		hook.Stdin = strings.NewReader(`{"hook_event_name": "Stop", "session_id": "s"}`)
		reply, _ := hook.Output()
		if got := hook.ProcessState.String(); !strings.HasPrefix(got, want) || strings.Contains(string(reply), `"decision"`) {
			t.Errorf("%s: %s, with the reply %s", name, got, reply)
		}
		if name == "panic" && !strings.Contains(string(reply), `"systemMessage":"lintburn hook: lintburn has a bug`) {
			t.Errorf("the user is not told: %s", reply)
		}
	}
}
