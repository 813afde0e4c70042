package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lintburn": main})
}

func testdata(parts ...string) string {
	path, err := filepath.Abs(filepath.Join(append([]string{"..", "..", "testdata"}, parts...)...))
	if err != nil {
		panic(err)
	}
	return path
}

// scriptCommands are the commands that scripts have beside testscript's own. Other test files add to it.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"project": layOut,
	"exits":   exits,
	"await":   await,
}

// TestScripts runs testdata/script. Each script starts in $WORK with a scratch HOME; its project is $WORK/p.
func TestScripts(t *testing.T) {
	if _, err := os.Stat(testdata("tools", "node_modules", ".bin", "oxlint")); err != nil {
		t.Fatal("the pinned tools are not installed; run `make test`")
	}
	testscript.Run(t, testscript.Params{
		Dir:                 testdata("script"),
		Cmds:                scriptCommands,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			// The pinned agents come first, so that no other claude or codex can be started.
			env.Setenv("PATH", testdata("agents", "node_modules", ".bin")+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", home)
			env.Setenv("TOOLS", testdata("tools", "node_modules"))
			env.Setenv("SAMPLES", testdata("samples"))
			env.Setenv("AGENT", "--agent-cmd="+testdata("samples", "agent"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return errors.Join(os.MkdirAll(home, 0o700), os.MkdirAll(filepath.Join(env.WorkDir, "log"), 0o700),
				os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[user]\nname = Sample\nemail = sample@example.com\n"), 0o600))
		},
	})
}

// layOut is `project [-bare] [-nogit]`. It enters $WORK/p, links the pinned tools, and commits
// all. Unless -bare, it configures Oxlint and Oxfmt where the script has not.
func layOut(ts *testscript.TestScript, _ bool, args []string) {
	root := filepath.Join(ts.Getenv("WORK"), "p")
	ts.Check(os.MkdirAll(root, 0o755))
	ts.Check(ts.Chdir(root))
	ts.Check(os.Symlink(ts.Getenv("TOOLS"), filepath.Join(root, "node_modules")))
	defaults := map[string]string{".gitignore": "node_modules\n", "package.json": "{\n  \"type\": \"module\"\n}\n"}
	if !slices.Contains(args, "-bare") {
		defaults[".oxlintrc.json"] = ts.ReadFile(testdata("samples", "oxlintrc.json"))
		defaults[".oxfmtrc.json"] = "{}\n"
	}
	for name, text := range defaults {
		if _, err := os.Stat(filepath.Join(root, name)); err != nil {
			ts.Check(os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
		}
	}
	if !slices.Contains(args, "-nogit") {
		ts.Check(ts.Exec("sh", "-c", "git init -q -b main && git add -A && git commit -qm Start"))
	}
}

// exits is `exits CODE PROGRAM ARG...`: exec, for a command that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("%s: exit %d, want %s", strings.Join(args[1:], " "), code, args[0])
	}
}

// await is `await FILE`: it waits for a program in the background to make the file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}
