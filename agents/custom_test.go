package agents

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

func runCustom(t *testing.T, command string, task Task) (Result, error) {
	t.Helper()
	agent, err := Custom(command)
	must(t, err)
	if _, err := agent.Ready(t.Context(), Task{}); err != nil {
		return Result{}, err
	}
	return agent.Run(t.Context(), task)
}

func TestCustomContract(t *testing.T) {
	task := newTask(t, "src/a.ts")
	task.Model, task.Args, task.Attempt = "small", []string{"two words", "$HOME"}, 2
	result, err := runCustom(t, `cat; printf '%s|' "$PWD" "$LINTBURN_FILE" "$LINTBURN_DIAGNOSTICS" "$LINTBURN_ATTEMPT" "$LINTBURN_PROJECT" "$LINTBURN_MODEL"`, task)
	want := fmt.Sprintf("%s\n\n%s%s|src/a.ts|%s|2|%s|small|two words|$HOME|", task.System, task.Prompt, task.Folder.Dir, task.Diagnostics, task.Project)
	if err != nil || result.Said != want {
		t.Errorf("got %q, %v\nwant %q", result.Said, err, want)
	}
}

func TestCustomCommandsAsUsersTypeThem(t *testing.T) {
	const script = `printf 'const a = 1;\n' >"$LINTBURN_FILE"`
	for _, command := range []string{
		"./agent.sh", "my tools (new)/agent", "'./my tools (new)/agent' --fast", `my\ tools\ \(new\)/agent`, "sh agent.sh", "sh fix",
		"MODE=1 ./agent.sh", "true && sh -e ./agent.sh | cat", "cp good.txt src/a.ts", `cp good.txt "./$LINTBURN_FILE"`,
		"sed -i.bak --file=fix.sed ./src/a.ts", "src/../agent.sh", "if true; then ./agent.sh; fi",
	} {
		task := newTask(t, "src/a.ts")
		for _, name := range []string{"agent.sh", "fix", "my tools (new)/agent"} {
			write(t, filepath.Join(task.Project, name), script)
		}
		write(t, filepath.Join(task.Project, "good.txt"), after)
		write(t, filepath.Join(task.Project, "fix.sed"), "s/var/const/")
		t.Chdir(task.Project)
		if _, err := runCustom(t, command, task); err != nil {
			t.Errorf("%s: %v", command, err)
		}
		wantFixed(t, task)
	}
	for _, command := range []string{"", " ", "# nothing", "echo 'open"} {
		if _, err := Custom(command); err == nil {
			t.Errorf("%q was accepted", command)
		}
	}
}

func TestCustomFailures(t *testing.T) {
	for _, c := range []struct{ command, kind, words string }{
		{"echo rate limit handling fixed", "none", ""},
		{"no-such-agent --fix", "unusable", "no-such-agent"},
		{"./missing.sh", "unusable", "missing.sh"},
		{"true; no-such-agent", "unusable", "no-such-agent"},
		{`"$LINTBURN_DIAGNOSTICS"`, "unusable", "diagnostics.json"},
		{"echo Not logged in >&2; exit 1", "unusable", "Not logged in"},
		{"echo warning >&2; echo Invalid API key; exit 1", "unusable", "Invalid API key"},
		{"echo 429 Too Many Requests >&2; exit 1", "limited", "429"},
		{"cat; exit 3", "failed", "exit 3"},
		{"head -c 50000000 /dev/zero | tr '\\0' x; echo gave up; exit 1", "failed", "gave up"},
	} {
		task := newTask(t, "a.ts")
		task.Prompt = "throw new Error('Unauthorized');"
		_, err := runCustom(t, c.command, task)
		wantError(t, err, c.kind, c.words)
	}
}

func TestCustomIsEnded(t *testing.T) {
	task := newTask(t, "a.ts")
	task.Timeout = 50 * time.Millisecond
	if _, err := runCustom(t, "sleep 600", task); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
	agent, err := Custom("sleep 600")
	must(t, err)
	budget := errors.New("the budget is spent")
	ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, budget)
	defer cancel()
	if _, err := agent.Run(ctx, newTask(t, "a.ts")); !errors.Is(err, budget) {
		t.Errorf("got %v", err)
	}
}

func TestCustomIsNotSentASecretFile(t *testing.T) {
	task := newTask(t, "credentials.json")
	task.Hidden = []string{task.original()}
	if result, err := runCustom(t, "cat", task); err != nil || result != notSent(customTitle) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func FuzzCustom(f *testing.F) {
	f.Add(`A=1 sh ./custom.go --file=agent.go "$(cat 'x')" ~/y <<<z`)
	f.Fuzz(func(t *testing.T, command string) {
		if agent, err := Custom(command); err == nil && len(agent.(*custom).script(Task{})) < len(agent.(*custom).command) {
			t.Errorf("%q lost text", command)
		}
	})
}
