package agents

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lintburn/supervisor/project"

	"lintburn/sandbox"
	"lintburn/testdata/mockmodel"
)

// pinned is the folder of the real programs.
var pinned string

// TestMain empties the environment, so that no test can find a real login or another copy of an agent.
func TestMain(m *testing.M) {
	pinned, _ = filepath.Abs("../testdata/agents/node_modules/.bin")
	tools, err := os.MkdirTemp("", "tools")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(tools)
	for name := range strings.FieldsSeq("node sh bash cat cp env grep mv rm sed sleep touch tr true head mktemp ls git mount unshare") {
		if path, err := exec.LookPath(name); err == nil {
			_ = os.Symlink(path, filepath.Join(tools, name))
		}
	}
	os.Clearenv()
	os.Setenv("PATH", pinned+":"+tools)
	m.Run()
}

const (
	before = "var a = 1;\n"
	after  = "const a = 1;\n"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o700))
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// newTask makes a project under /tmp, with a name that tests every kind of quoting, and an attempt at one file of it.
func newTask(t testing.TB, file string) Task {
	t.Helper()
	base := t.TempDir()
	project := filepath.Join(base, `my app (v2), [id] {a,b} größe 🙂`+"e\u0301"+`\*?!#'"$x`)
	write(t, filepath.Join(project, file), before)
	folder, err := sandbox.NewFolder(base, file, []byte(before))
	must(t, err)
	diagnostics, err := folder.Attach("diagnostics.json", []byte(`{"rule":"no-var"}`))
	must(t, err)
	return Task{
		Folder: folder, Project: project, File: file, Diagnostics: diagnostics, Attempt: 1,
		System: "You fix lint findings.", Prompt: "Fix no-var in " + file + ":\n" + before, Timeout: time.Minute,
	}
}

// serve points both programs at a new mock model, from a scratch home.
func serve(t testing.TB, script mockmodel.Script) *mockmodel.Server {
	t.Helper()
	for _, program := range []string{claudeName, codexName} {
		if _, err := os.Stat(filepath.Join(pinned, program)); err != nil {
			t.Fatalf("%v; run `npm ci` in testdata/agents", err)
		}
	}
	model := mockmodel.Start(script)
	t.Cleanup(model.Close)
	env, err := model.Home(t.TempDir())
	must(t, err)
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return model
}

// standIn puts a script of that name first on PATH.
func standIn(t *testing.T, name, script string) (dir string) {
	dir = t.TempDir()
	write(t, filepath.Join(dir, name), "#!/bin/sh\n"+script+"\n")
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return dir
}

var realAgents = map[string]func() Agent{claudeName: Claude, codexName: Codex}

func withEach(t *testing.T, test func(t *testing.T, agent Agent)) {
	for name, agent := range realAgents {
		t.Run(name, func(t *testing.T) { test(t, agent()) })
	}
}

// withEachRelease also runs the test with the earlier release of each program.
func withEachRelease(t *testing.T, test func(t *testing.T, agent Agent)) {
	withEach(t, test)
	t.Run("old", func(t *testing.T) {
		useOld(t)
		withEach(t, test)
	})
}

// withBothReleases runs the test with the pinned release of one program, and with the earlier one.
func withBothReleases(t *testing.T, test func(t *testing.T)) {
	t.Run("new", test)
	t.Run("old", func(t *testing.T) {
		useOld(t)
		test(t)
	})
}

func useOld(t *testing.T) {
	old := filepath.Join(pinned, "../../old/node_modules/.bin")
	if !project.Exists(old) {
		t.Fatal("the earlier releases are missing; run `make tools`")
	}
	t.Setenv("PATH", old+":"+os.Getenv("PATH"))
}

// claudeAttempting is the real program, with a script in place of each attempt.
func claudeAttempting(t *testing.T, script string) (dir string) {
	serve(t, mockmodel.Play())
	return standIn(t, claudeName, `case "$*" in *--system-prompt*) ;; *) exec `+sandbox.Quote(pinned+"/claude")+` "$@";; esac`+"\n"+script)
}

// heard runs the task with a model that takes the steps, and returns the result of each.
func heard(t *testing.T, agent Agent, model *mockmodel.Server, task Task) []string {
	t.Helper()
	_, err := agent.Run(t.Context(), task)
	must(t, err)
	requests := model.Requests()
	if len(requests) == 0 {
		t.Fatal("the model got no request")
	}
	return requests[len(requests)-1].Results
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Sample", "-c", "user.email=sample@example.com"}, args...)...)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func fix(path string) mockmodel.Edit { return mockmodel.Edit{Path: path, Old: before, New: after} }

func wantFixed(t *testing.T, task Task) {
	t.Helper()
	if candidate, err := task.Folder.Candidate(); err != nil || string(candidate) != after {
		t.Errorf("the candidate is %q, %v", candidate, err)
	}
	if original := read(t, filepath.Join(task.Project, task.File)); original != before {
		t.Errorf("the project's file became %q", original)
	}
}

func kindOf(err error) string {
	switch {
	case err == nil:
		return "none"
	case errors.As(err, new(*Unusable)):
		return "unusable"
	case errors.As(err, new(*RateLimited)):
		return "limited"
	case errors.As(err, new(*Failed)):
		return "failed"
	}
	return "other"
}

func wantError(t *testing.T, err error, kind, words string) {
	t.Helper()
	if kindOf(err) != kind || err != nil && !strings.Contains(err.Error(), words) {
		t.Errorf("got %s (%v), want %s with %q", kindOf(err), err, kind, words)
	}
}
