package agents

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"lintburn/sandbox"
)

// ask runs one of the program's own commands that spend no tokens. Unless the command has a folder,
// it gets an empty one, where the program finds the same settings as it does in an attempt.
func ask(ctx context.Context, agent string, c sandbox.Command) (sandbox.Output, error) {
	stdout, stderr := &strings.Builder{}, sandbox.NewExcerpt(maxWords)
	c.Stdout, c.Stderr = stdout, stderr
	code, err := askStreaming(ctx, agent, c)
	return sandbox.Output{Stdout: []byte(stdout.String()), Stderr: []byte(stderr.String()), Code: code}, err
}

func askStreaming(ctx context.Context, agent string, c sandbox.Command) (code int, err error) {
	if c.Dir == "" {
		folder, err := emptyFolder()
		if err != nil {
			return 0, err
		}
		defer folder.Close()
		c = inFolder(c, folder)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, &Unusable{
		Agent:  agent,
		Words:  fmt.Sprintf("`%s %s` gave no answer in %v", agent, c.Argv[1], answerTimeout),
		Remedy: "Start it yourself to see what it waits for.",
	})
	defer cancel()
	code, err = sandbox.Run(ctx, c)
	return code, notInstalled(agent, err)
}

func emptyFolder() (*sandbox.Folder, error) { return sandbox.NewFolder("", "empty", nil) }

func inFolder(c sandbox.Command, folder *sandbox.Folder) sandbox.Command {
	c.Dir, c.Env = folder.Dir, append(c.Env, "TMPDIR="+folder.Temp)
	return c
}

func gistOf(out sandbox.Output) string {
	return cmp.Or(shorten(string(out.Stderr)), shorten(string(out.Stdout)), fmt.Sprintf("exit %d", out.Code))
}

// oldest holds the earliest release of each program that is known to be confined.
var oldest = map[string]string{claudeName: "2.1.198", codexName: "0.142.5"}

// askVersion returns the program's version, even where it is too old.
func askVersion(ctx context.Context, agent, program string) (string, error) {
	out, err := ask(ctx, agent, sandbox.Command{Argv: []string{program, "--version"}})
	if err != nil {
		return "", err
	}
	if out.Code != 0 {
		return "", &Unusable{Agent: agent, Words: gistOf(out), Remedy: installRemedies[agent]}
	}
	for word := range strings.FieldsSeq(shorten(string(out.Stdout))) {
		if '0' <= word[0] && word[0] <= '9' {
			return word, needVersion(agent, word, oldest[agent], "to be confined")
		}
	}
	return "unknown", nil
}

// isOlder takes a version that it cannot read for a new one, and so 0.0.0, which is a build from source.
func isOlder(version, than string) bool {
	have, err := semver.NewVersion(version)
	return err == nil && version != "0.0.0" && have.LessThan(semver.MustParse(than))
}

func needVersion(agent, version, needed, purpose string) error {
	if !isOlder(version, needed) {
		return nil
	}
	return &Unusable{Agent: agent, Words: fmt.Sprintf("version %s is too old: it takes %s or later %s", version, needed, purpose), Remedy: installRemedies[agent]}
}

// flagValues returns the values that args give a flag under any of its names, such as "-p" and "--profile".
func flagValues(args []string, names ...string) (values []string) {
	for i, arg := range args {
		for _, name := range names {
			rest, found := strings.CutPrefix(arg, name)
			isShort := !strings.HasPrefix(name, "--")
			switch {
			case found && rest == "" && i+1 < len(args):
				values = append(values, args[i+1])
			case found && rest != "" && (rest[0] == '=' || isShort):
				values = append(values, strings.TrimPrefix(rest, "="))
			}
		}
	}
	return values
}

// cachedSetup holds what was found out about a program's set-up, which depends on the project and the user's arguments.
type cachedSetup[T any] struct {
	mu    sync.Mutex
	key   []string
	value T
}

// get calls find until it has given an answer that is not an error.
func (r *cachedSetup[T]) get(ctx context.Context, task Task, find func(context.Context, Task) (T, error)) (T, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := append([]string{task.Project}, task.Args...)
	if slices.Equal(key, r.key) {
		return r.value, nil
	}
	value, err := find(ctx, task)
	if err == nil {
		r.key, r.value = key, value
	}
	return value, err
}
