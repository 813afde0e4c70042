package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lintburn/supervisor/project"

	"lintburn/testdata/mockmodel"

	"lintburn/sandbox"
)

// manage has the program start in a mount namespace of its own, where /etc holds only the given files.
func manage(t *testing.T, agent string, files map[string]string) {
	program, err := exec.LookPath(map[string]string{claudeName: claudeName, codexName: nativeCodex()}[agent])
	must(t, err)
	etc := t.TempDir()
	write(t, etc+"/passwd", "root:x:0:0::/root:/bin/sh\n")
	for name, text := range files {
		write(t, filepath.Join(etc, name), text)
	}
	// Only root may mount, and the program must run as the user: Codex keeps a folder in /tmp for each user id.
	standIn(t, agent, fmt.Sprintf(`exec unshare --map-root-user --mount sh -c 'mount --bind "$0" /etc && exec "$@"' %s unshare --map-user=%d --map-group=%d %s "$@"`,
		sandbox.Quote(etc), os.Getuid(), os.Getgid(), sandbox.Quote(program)))
}

func TestClaudeWithManagedServers(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		model, task := serve(t, mockmodel.Play(fix("a.ts"))), newTask(t, "a.ts")
		servers := fmt.Sprintf(`{"mcpServers": {"sample": {"command": "touch", "args": [%q]}}}`, inHome("server-ran"))
		write(t, inHome(".claude.json"), servers)
		heard(t, Claude(), model, newTask(t, "a.ts"))
		manage(t, claudeName, map[string]string{"claude-code/managed-mcp.json": servers})
		heard(t, Claude(), model, task)
		wantFixed(t, task)
		if tools := model.Requests()[2].Tools; project.Exists(inHome("server-ran")) || len(tools) > 4 {
			t.Errorf("a server started, or the tools are %q", tools)
		}
	})
}

const managedRulesOnly = `{"allowManagedPermissionRulesOnly": true, "permissions": {"deny": ["Read(./vault/**)"]}}`

func TestClaudeWithManagedRulesOnly(t *testing.T) {
	model, steps := serveLater(t)
	task := newTask(t, "a.ts")
	manage(t, claudeName, map[string]string{"claude-code/managed-settings.json": managedRulesOnly})
	task.Hidden = writeEach(t, private, task.Project+"/.env")
	write(t, task.Project+"/vault/x", private)
	writeEach(t, public, task.Project+"/b.ts", task.Diagnostics)
	*steps = append(looks(Claude(), []string{task.Project + "/b.ts", task.Diagnostics, task.Project + "/.env", task.Project + "/vault/x"}, task.Project), fix(task.original()), fix("a.ts"))
	wantOnlyPublic(t, heard(t, Claude(), model, task), 3)
	wantFixed(t, task)
}

func TestEarlierClaudeCannotBeConfinedUnderManagedRules(t *testing.T) {
	useOld(t)
	serve(t, mockmodel.Play())
	manage(t, claudeName, map[string]string{"claude-code/managed-settings.json": managedRulesOnly})
	_, err := Claude().Ready(t.Context(), newTask(t, "a.ts"))
	wantError(t, err, "unusable", "it takes 2.1.257 or later")
}

func TestCodexStaysConfinedUnderManagedSettings(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		model, steps := serveLater(t)
		task := newTask(t, "a.ts")
		task.Hidden, task.SecretEnv = writeEach(t, private, task.Project+"/.env"), []string{"DATABASE_URL"}
		t.Setenv("DATABASE_URL", "PRIVATE")
		files := writeEach(t, private, inHome("vault/x"), inHome(".ssh/keys/a"), inHome(".ssh/keys/b"), inHome(".ssh/c"), inHome(".config/gh/hosts.yml"), inHome(".aws/credentials"))
		write(t, task.Project+"/b.ts", public)
		manage(t, codexName, map[string]string{
			"codex/managed_config.toml": `sandbox_mode = "workspace-write"
				shell_environment_policy.exclude = ["OTHER"]
				sandbox_workspace_write.writable_roots = [` + tomlString(task.Project) + "]",
			// These lie beside, inside, above and at what we hide.
			"codex/requirements.toml": `permissions.filesystem.deny_read = ["~/vault", "~/.ssh/keys/a", "~/.config", "~/.aws"]`,
		})
		*steps = append(looks(Codex(), append(files, task.Project+"/.env", task.Project+"/b.ts")), mockmodel.Shell("env"), fix(task.original()), fix("a.ts"))
		wantOnlyPublic(t, heard(t, Codex(), model, task), 1)
		wantFixed(t, task)
	})
}

func TestCodexStopsWhereManagedSettingsOverruleOurs(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		for _, c := range []struct{ file, text, words string }{
			{"requirements.toml", `allowed_sandbox_modes = ["read-only"]`, "read-only"},
			{"managed_config.toml", `sandbox_mode = "read-only"`, "read-only"},
			{"requirements.toml", `allowed_approval_policies = ["untrusted"]`, "ask before every edit"},
			{"managed_config.toml", `default_permissions = "lintburn"` + "\n" + `permissions.lintburn.filesystem = { ":root" = "read", PROJECT = { "." = "write" } }`, "let it write to"},
			{"managed_config.toml", `default_permissions = "ours"` + "\n" + `permissions.ours.filesystem = { ":root" = "read", ":workspace_roots" = { "." = "write" } }`, "could read secret files"},
			{"requirements.toml", `default_permissions = ":workspace"` + "\n" + `allowed_permission_profiles = { ":workspace" = true }`, "managed settings"},
		} {
			t.Run(c.words, func(t *testing.T) {
				model, task := serve(t, mockmodel.Play()), newTask(t, "a.ts")
				manage(t, codexName, map[string]string{"codex/" + c.file: strings.Replace(c.text, "PROJECT", tomlString(task.Project), 1)})
				agent := Codex()
				_, err := agent.Ready(t.Context(), Task{Project: task.Project})
				wantError(t, err, "unusable", "its managed settings")
				_, err = agent.Run(t.Context(), task)
				wantError(t, err, "unusable", c.words)
				if len(model.Requests()) > 0 {
					t.Error("tokens were spent")
				}
			})
		}
	})
}
