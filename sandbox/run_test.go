package sandbox

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// hostScript makes the test binary stand in for lintburn: it runs that script and exits.
const hostScript = "SANDBOX_TEST_HOST_SCRIPT"

func TestMain(m *testing.M) {
	if script := os.Getenv(hostScript); script != "" {
		if os.Getenv("SANDBOX_TEST_DELETE_SELF") != "" {
			os.Remove(os.Args[0])
		}
		code, _ := Run(context.Background(), Command{Argv: sh(script)})
		os.Exit(code)
	}
	os.Exit(m.Run())
}

func sh(script string) []string { return []string{"bash", "-c", script} }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run fails the test, rather than hanging it, if the command never ends.
func run(t *testing.T, c Command) Output {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	out, err := Capture(ctx, c)
	must(t, err)
	return out
}

func TestStreamsEnvironmentAndExitCode(t *testing.T) {
	t.Setenv("KEPT", "kept")
	t.Setenv("DROPPED", "dropped")
	dir, err := realPath(t.TempDir())
	must(t, err)
	for _, brief := range []bool{false, true} {
		out := run(t, Command{
			Argv: append(sh(`cat; echo "$KEPT ${DROPPED-unset} $ADDED $0 $1 $PWD"; echo oops >&2; exit 3`), "--", "a b"),
			Dir:  dir, Env: []string{"ADDED=added"}, Unset: []string{"DROPPED"}, Stdin: []byte("in\r\n"), Brief: brief,
		})
		if want := "in\r\nkept unset added -- a b " + dir + "\n"; string(out.Stdout) != want || string(out.Stderr) != "oops\n" || out.Code != 3 {
			t.Errorf("brief=%v: got %q, %q, exit %d", brief, out.Stdout, out.Stderr, out.Code)
		}
		if out := run(t, Command{Argv: sh("kill -KILL 0"), Brief: brief, Stdin: make([]byte, 1<<20)}); out.Code != 137 {
			t.Errorf("brief=%v: exit %d after SIGKILL", brief, out.Code)
		}
	}
}

func TestProgramThatCannotStart(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(dir+"/plain", nil, 0o600))
	for program, want := range map[string]error{"no-such-program": exec.ErrNotFound, "./gone": fs.ErrNotExist, "./plain": fs.ErrPermission} {
		for _, brief := range []bool{false, true} {
			_, err := Run(t.Context(), Command{Argv: []string{program}, Dir: dir, Brief: brief})
			if !errors.Is(err, want) || !strings.Contains(err.Error(), program) {
				t.Errorf("%s, brief=%v: got %v, want %v", program, brief, err, want)
			}
		}
	}
}

func TestOneWriterGetsBothStreamsInOrder(t *testing.T) {
	var both bytes.Buffer
	_, err := Run(t.Context(), Command{Argv: sh("echo 1; echo 2 >&2; echo 3"), Stdout: &both, Stderr: &both})
	if err != nil || both.String() != "1\n2\n3\n" {
		t.Errorf("got %q, %v", &both, err)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestSlowWriterLosesNothing(t *testing.T) {
	var got string
	slow := writerFunc(func(p []byte) { got += string(p); time.Sleep(2 * pipeSilence) })
	_, err := Run(t.Context(), Command{Argv: sh("echo 1; sleep 0.05; echo 2"), Stdout: slow, Stderr: writerFunc(func([]byte) {})})
	if err != nil || got != "1\n2\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTerminalNeverBlocks(t *testing.T) {
	out := run(t, Command{Argv: sh(`head -c 500000 /dev/zero >/dev/tty && cat /dev/tty && { read -rsn1 </dev/tty; echo done; }`)})
	if string(out.Stdout) != "done\n" {
		t.Errorf("got %q, %q", out.Stdout, out.Stderr)
	}
}

func TestEndlessOutputIsRefused(t *testing.T) {
	if _, err := capture(t.Context(), Command{Argv: []string{"yes"}}, Run, 1<<20); !errors.Is(err, ErrTooMuchOutput) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	for name, c := range map[string]Command{"brief": {Brief: true}, "keeper": {}, "confined": {ReadOnly: []string{b.TempDir()}}} {
		c.Argv = []string{"true"}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := Run(b.Context(), c)
				must(b, err)
			}
		})
	}
}
