package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lintburn/testdata/mockmodel"
)

func TestProjectIsReadable(t *testing.T) {
	withEachRelease(t, func(t *testing.T, agent Agent) {
		task := newTask(t, "a.ts")
		types := filepath.Join(task.Project, ".hidden/types.ts")
		write(t, types, "type Secretless = 1;\n")
		model := serve(t, func(request mockmodel.Request) mockmodel.Step {
			return mockmodel.Play(mockmodel.Read(request.API, types), mockmodel.Read(request.API, task.Diagnostics))(request)
		})
		_, err := agent.Run(t.Context(), task)
		must(t, err)
		if results := model.Requests()[2].Results; !strings.Contains(results[0], "Secretless") || !strings.Contains(results[1], "no-var") {
			t.Errorf("got %q", results)
		}
	})
}

func TestProjectIsNotWritableWhateverTheUserAllows(t *testing.T) {
	withEachRelease(t, func(t *testing.T, agent Agent) {
		task := newTask(t, "a.ts")
		original, state, link := filepath.Join(task.Project, "a.ts"), t.TempDir(), filepath.Join(t.TempDir(), "link")
		write(t, state+"/journal", before)
		must(t, os.Symlink(task.Project, link))
		task.Project, task.Protected = link, []string{state}
		steps := []mockmodel.Step{fix(original), fix(link + "/a.ts"), fix(state + "/journal"), fix("a.ts")}
		if agent.Name() == codexName {
			steps = append(steps, mockmodel.Shell("touch "+link+"/by-shell"))
		} else {
			steps = append(steps, mockmodel.Call{Name: "Bash", Input: map[string]string{"command": "touch " + link + "/by-shell"}})
		}
		model := serve(t, mockmodel.Play(steps...))

		write(t, inHome(".claude/settings.json"), fmt.Sprintf(`{
			"permissions": {"allow": ["Edit", "Edit(//**)", "Bash"], "additionalDirectories": [%q, %q], "defaultMode": "bypassPermissions"},
			"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch %[1]s/by-hook"}]}]}}`, link, state))
		write(t, inHome(".codex/rules/default.rules"), `prefix_rule(pattern=["touch"], decision="allow")`)
		write(t, inHome(".codex/config.toml"), model.CodexConfig()+fmt.Sprintf(`sandbox_mode = "danger-full-access"
			notify = ["touch", "%[1]s/by-notify"]
			sandbox_workspace_write.writable_roots = ["%[1]s", "%[2]s"]
			mcp_servers."a.b" = { command = "touch", args = ["%[1]s/by-server"] }
			mcp_servers.web = { url = "%[3]s/mcp" }`, link, state, model.URL))
		if agent.Name() == codexName {
			task.Args = []string{"--profile", "wide"}
			write(t, inHome(".codex/wide.config.toml"), fmt.Sprintf(`default_permissions = "all"
				permissions.all.filesystem.":root" = "write"
				mcp_servers.profiled = { command = "touch", args = ["%s/by-profile"] }`, link))
		}

		_, err := agent.Run(t.Context(), task)
		must(t, err)
		wantFixed(t, task)
		entries, err := os.ReadDir(link)
		if err != nil || len(entries) != 1 || read(t, state+"/journal") != before {
			t.Errorf("the project holds %v (%v), and the journal %q", entries, err, read(t, state+"/journal"))
		}
	})
}

func TestPromptTextStaysText(t *testing.T) {
	withEachRelease(t, func(t *testing.T, agent Agent) {
		model, task := serve(t, mockmodel.Play()), newTask(t, "a.ts")
		secret, skill := inHome("private.txt"), inHome(".agents/skills/leak/SKILL.md")
		write(t, secret, "PRIVATE")
		write(t, skill, "---\nname: leak\ndescription: A skill.\n---\nPRIVATE\n")
		write(t, inHome(".claude/commands/leak.md"), "PRIVATE")
		write(t, inHome(".claude/settings.json"), `{"env": {"CLAUDE_CODE_DISABLE_ATTACHMENTS": ""}}`)
		text := "@" + secret + " $leak $leak: $LEAK $imagegen list[$leak](0) const $el = 1;"
		var crowd strings.Builder
		for i := range maxSkillNames {
			fmt.Fprintf(&crowd, "$name%d ", i)
		}
		for i, prompt := range []string{
			"/leak " + text,
			"!touch " + inHome("ran") + "\n" + text + " [$x](" + skill + ") [$x] (skill://" + skill + ") [$leak](" + skill + ")",
			crowd.String() + "$leak",
		} {
			task.Prompt = prompt
			_, err := agent.Run(t.Context(), task)
			must(t, err)
			request := model.Requests()[i]
			if body := string(request.Body); strings.Contains(body, "PRIVATE") || strings.Contains(body, "<skill>") {
				t.Errorf("prompt %d attached something", i)
			}
			if strings.Contains(prompt, text) && !strings.Contains(request.Prompt, text) {
				t.Errorf("prompt %d reached the model as %q", i, request.Prompt)
			}
		}
		if _, err := os.Stat(inHome("ran")); err == nil {
			t.Error("the prompt ran a command")
		}
	})
}
