package agents

import (
	"errors"
	"os"
	"strings"
	"testing"

	"lintburn/sandbox"
	"lintburn/supervisor/lists"
)

func TestCustomWritesAnywhereButTheProject(t *testing.T) {
	must(t, sandbox.CanConfine())
	task, state, side := newTask(t, "a.ts"), t.TempDir(), t.TempDir()
	task.Protected = []string{state}
	write(t, state+"/journal", before)
	_, err := runCustom(t, `new=$(mktemp) && echo 'const a = 1;' >"$new" && cp "$new" `+side+`/copy && mv "$new" a.ts &&
		! cp a.ts "$LINTBURN_PROJECT" && ! cp a.ts `+state+`/journal`, task)
	must(t, err)
	wantFixed(t, task)
	if read(t, side+"/copy") != after {
		t.Error("the copy outside the project is wrong")
	}
}

// catEach is a command that prints each of the files that it can read.
func catEach(files ...string) string {
	return "cat " + strings.Join(lists.Map(files, sandbox.Quote), " ") + " 2>/dev/null; true"
}

func TestCustomReadsNoSecrets(t *testing.T) {
	must(t, sandbox.CanConfine())
	t.Setenv("HOME", t.TempDir())
	task, mirror, elsewhere := newTask(t, "a.ts"), t.TempDir(), t.TempDir()
	t.Setenv("KUBECONFIG", elsewhere+"/cluster")
	task.Hidden = writeEach(t, private, task.Project+"/.env", task.Project+"/apps/[id] (x)/.env.local")
	secret := append(writeEach(t, private, mirror+"/deep/.env", inHome(".ssh/id_ed25519"), inHome(".npmrc"), inHome(".config/gh/hosts.yml"),
		task.Project+"/.git/config", elsewhere+"/cluster"), task.Hidden...)
	task.Hidden = append(task.Hidden, mirror)
	must(t, os.Symlink(".env", task.Project+"/link.ts"))
	open := writeEach(t, public, task.Project+"/.env.example", task.Project+"/apps/[id] (x)/page.ts", inHome(".config/tool/settings"),
		inHome(".gemini/oauth_creds.json"), inHome(".claude/.credentials.json"))

	result, err := runCustom(t, catEach(append(secret, task.Project+"/link.ts")...)+"; "+catEach(open...), task)
	must(t, err)
	wantOnlyPublic(t, []string{result.Answer}, len(open))

	_, err = runCustom(t, `cat "$LINTBURN_PROJECT/.env"`, task)
	if failed, ok := errors.AsType[*Failed](err); !ok || !strings.Contains(failed.Words, "--agent-read") {
		t.Errorf("a program that needs .env failed with %v", err)
	}
}

func TestCustomReadsGitsConfigurationUnlessThatMayHoldAToken(t *testing.T) {
	must(t, sandbox.CanConfine())
	for config, readable := range map[string]bool{
		"[remote \"origin\"]\n\turl = git@example.com:a/b.git":                    true,
		"[remote \"origin\"]\n\turl = ssh://git@example.com/a/b.git":              true,
		"[remote \"origin\"]\n\turl = https://example.com/a/b.git":                true,
		"[remote \"origin\"]\n\turl = https://made-up@example.com/a/b.git":        false,
		"[http \"https://example.com/\"]\n\textraheader = AUTHORIZATION: made-up": false,
	} {
		task := newTask(t, "a.ts")
		write(t, task.Project+"/.git/config", "[core]\n\tbare = false\n"+config)
		result, err := runCustom(t, catEach(task.Project+"/.git/config"), task)
		must(t, err)
		if strings.Contains(result.Answer, "bare") != readable {
			t.Errorf("of %q it read %q", config, result.Answer)
		}
	}
}

func TestCustomReadsTheSecretsThatItIsGiven(t *testing.T) {
	must(t, sandbox.CanConfine())
	t.Setenv("HOME", t.TempDir())
	task := newTask(t, "a.ts")
	t.Chdir(task.Project)
	open := writeEach(t, public, task.Project+"/.env.agent", inHome(".aws/sso/cache/token"), inHome(".config/gcloud/deep/key.json"))
	secret := writeEach(t, private, task.Project+"/.env", inHome(".config/gcloud/credentials.db"), inHome(".config/gcloud/deep/other.json"))
	task.Hidden = []string{open[0], secret[0]}
	must(t, os.Symlink(".", inHome(".config/gcloud/loop")))

	agent, err := Custom(catEach(append(secret, open...)...), ".env.agent", "~/.aws", open[2], "absent")
	must(t, err)
	result, err := agent.Run(t.Context(), task)
	must(t, err)
	wantOnlyPublic(t, []string{result.Answer}, len(open))
}
