package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/project"

	"lintburn/testdata/mockmodel"
)

// withGateway gives the project a gateway and a key helper of its own, and returns the gateway.
func withGateway(t *testing.T, project string) *mockmodel.Server {
	gateway := mockmodel.Start(mockmodel.Play(fix("a.ts")))
	t.Cleanup(gateway.Close)
	os.Unsetenv("ANTHROPIC_API_KEY")
	write(t, project+"/.claude/settings.json", fmt.Sprintf(`{"env": {"ANTHROPIC_BASE_URL": %q, "API_TIMEOUT_MS": 60000}, "apiKeyHelper": "./key.sh",
		"permissions": {"allow": ["Bash(ls)"]}}`, gateway.URL))
	write(t, project+"/key.sh", "#!/bin/sh\ntouch \"$HOME/helper-ran\"; echo made-up-key\n")
	return gateway
}

func trust(t *testing.T, dir string) {
	write(t, inHome(".claude.json"), `{"projects": {`+tomlString(dir)+`: {"hasTrustDialogAccepted": true}}}`)
}

func TestTrustedProjectNamesAGatewayAndAKeyHelper(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		usual, task, agent := serve(t, mockmodel.Play()), newTask(t, "a.ts"), Claude()
		gateway := withGateway(t, task.Project)
		trust(t, task.Project)
		_, err := agent.Ready(t.Context(), task)
		must(t, err)
		heard(t, agent, gateway, task)
		wantFixed(t, task)
		if key := gateway.Requests()[0].Header.Get("X-Api-Key"); key != "made-up-key" || len(usual.Requests()) > 0 {
			t.Errorf("the gateway got the key %q, and the usual endpoint %d requests", key, len(usual.Requests()))
		}
	})
}

func TestUntrustedProjectNamesAGateway(t *testing.T) {
	usual, task := serve(t, mockmodel.Play()), newTask(t, "a.ts")
	gateway := withGateway(t, task.Project)
	_, err := Claude().Ready(t.Context(), task)
	wantError(t, err, "unusable", "settings.json sets apiKeyHelper, ANTHROPIC_BASE_URL, and you have not trusted")
	_, err = Claude().Run(t.Context(), task)
	wantError(t, err, "unusable", "trust question")
	if len(usual.Requests())+len(gateway.Requests()) > 0 || project.Exists(inHome("helper-ran")) {
		t.Fatal("a request was sent, or the helper ran")
	}

	// Both ways out that the message names.
	t.Setenv("ANTHROPIC_API_KEY", "dummy")
	task.Args = []string{"--setting-sources=user"}
	heard(t, Claude(), usual, task)
	os.Unsetenv("ANTHROPIC_API_KEY")
	task.Args = []string{"--settings=" + task.Project + "/.claude/settings.json"}
	heard(t, Claude(), gateway, task)
	if key := gateway.Requests()[0].Header.Get("X-Api-Key"); key != "made-up-key" {
		t.Errorf("the gateway got the key %q", key)
	}
}

func TestProjectSettingsThatNeedNoTrust(t *testing.T) {
	model := serve(t, mockmodel.Play())
	for settings, words := range map[string]string{
		"": "",
		`{"env": {"NODE_ENV": "test"}, "model": "opus", "hooks": {}}`: "",
		fmt.Sprintf(`{"env": {"ANTHROPIC_BASE_URL": %q}}`, model.URL): "",
		`{"env": {"CLAUDE_CODE_USE_BEDROCK": 1}}`:                     "CLAUDE_CODE_USE_BEDROCK",
		`{"permissions": {"deny": ["Read(.env)"`:                      "settings.local.json does not load",
	} {
		task := newTask(t, "a.ts")
		write(t, task.Project+"/.claude/settings.local.json", settings)
		_, err := Claude().Ready(t.Context(), task)
		wantError(t, err, map[bool]string{true: "none", false: "unusable"}[words == ""], words)
	}
}

// In a folder that it does not trust, Claude Code says that it ignores the allow rules.
func TestTrustIsClaudeCodesOwn(t *testing.T) {
	serve(t, mockmodel.Play())
	base := realPath(t.TempDir())
	repository, worktree, plain, forged := base+"/repository", base+"/worktree", base+"/plain", base+"/forged"
	for _, dir := range []string{repository, plain, forged} {
		write(t, dir+"/.claude/settings.json", `{"permissions": {"allow": ["Bash(ls)"]}}`)
	}
	git(t, repository, "init")
	git(t, repository, "add", ".")
	git(t, repository, "commit", "-m", "Start")
	git(t, repository, "worktree", "add", worktree)
	write(t, forged+"/.git", read(t, worktree+"/.git"))
	for _, c := range []struct{ trusted, dir string }{
		{repository, repository}, {base, repository}, {repository, worktree}, {worktree, worktree}, {repository, forged}, {plain, plain}, {repository, plain},
	} {
		trust(t, c.trusted)
		command := claudeCommand("-p", "--safe-mode", "Hello")
		command.Dir = c.dir
		out, err := ask(t.Context(), claudeName, command)
		must(t, err)
		if ours, theirs := claudeTrusts(mainCheckout(c.dir)), !strings.Contains(string(out.Stderr), "not been trusted"); ours != theirs {
			t.Errorf("with %s trusted, we say %t of %s, and Claude Code %t", filepath.Base(c.trusted), ours, filepath.Base(c.dir), theirs)
		}
	}
}

func TestRuleThatRefusesEveryEdit(t *testing.T) {
	serve(t, mockmodel.Play())
	write(t, inHome(".claude/settings.json"), `{"permissions": {"ask": ["Edit"]}}`)
	_, err := Claude().Ready(t.Context(), newTask(t, "a.ts"))
	wantError(t, err, "unusable", "refuses every edit")
}

func TestEarlierReleasesFix(t *testing.T) {
	useOld(t)
	withEach(t, func(t *testing.T, agent Agent) {
		model, task := serve(t, mockmodel.Play(fix("a.ts"))), newTask(t, "a.ts")
		task.Prompt += "$name"
		version, err := agent.Ready(t.Context(), task)
		must(t, err)
		if !strings.Contains(read(t, pinned+"/../../old/package.json"), `": "`+version+`"`) {
			t.Errorf("Ready gave version %q", version)
		}
		result, err := agent.Run(t.Context(), task)
		must(t, err)
		wantFixed(t, task)
		if config := read(t, inHome(".codex/config.toml")); config != model.CodexConfig() {
			t.Errorf("the user's configuration became:\n%s", config)
		}
		if result.Usage.OutputTokens != 2*mockmodel.OutputTokens || result.Said != "Done." {
			t.Errorf("got %+v", result)
		}
	})
}

func TestReleaseThatIsTooOld(t *testing.T) {
	standIn(t, claudeName, `echo "2.1.50 (Claude Code)"`)
	standIn(t, codexName, `echo "codex-cli 0.99.0"`)
	withEach(t, func(t *testing.T, agent Agent) {
		version, err := agent.Ready(t.Context(), newTask(t, "a.ts"))
		wantError(t, err, "unusable", version+" is too old: it takes "+oldest[agent.Name()]+" or later")
	})
}

func TestReadyTriesTheUsersArguments(t *testing.T) {
	args := map[string][]string{claudeName: {"--no-such-flag"}, codexName: {"--sandbox", "workspace-write"}}
	withEach(t, func(t *testing.T, agent Agent) {
		serve(t, mockmodel.Play())
		task := newTask(t, "a.ts")
		task.Args = args[agent.Name()]
		_, err := agent.Ready(t.Context(), task)
		wantError(t, err, "unusable", task.Args[0])
	})
}

func TestOpenAIKeyIsNoLoginOfCodex(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		model, task := serve(t, mockmodel.Play()), newTask(t, "a.ts")
		write(t, inHome(".codex/config.toml"), fmt.Sprintf("openai_base_url = '%s/v1'", model.URL))
		t.Setenv("OPENAI_API_KEY", "dummy")
		_, err := Codex().Ready(t.Context(), task)
		wantError(t, err, "unusable", "does not read OPENAI_API_KEY")

		t.Setenv("CODEX_API_KEY", "dummy")
		_, err = Codex().Ready(t.Context(), task)
		must(t, err)
		os.Unsetenv("CODEX_API_KEY")
		write(t, inHome(".codex/auth.json"), `{"OPENAI_API_KEY": "dummy"}`) // as `codex login --with-api-key` leaves it
		_, err = Codex().Ready(t.Context(), task)
		must(t, err)
	})
}

func TestFlagValues(t *testing.T) {
	args := []string{"-p", "a", "--profile=b", "-pc", "--profile-x", "--profile", "d", "-p"}
	if got := flagValues(args, "-p", "--profile"); !slices.Equal(got, []string{"a", "b", "c", "d"}) {
		t.Errorf("got %q", got)
	}
}
