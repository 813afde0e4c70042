package agents

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/testdata/mockmodel"
)

func TestCodexStartsWithoutItsLauncher(t *testing.T) {
	if program := nativeCodex(); !strings.Contains(program, "/vendor/") {
		t.Errorf("got %s", program)
	}
}

func TestPinnedCodexKnowsEverySaving(t *testing.T) {
	serve(t, mockmodel.Play())
	agent, task := Codex().(*codex), newTask(t, "$a.ts")
	_, err := agent.Run(t.Context(), task)
	must(t, err)
	for key := range agent.rejected.Range {
		t.Errorf("%s was rejected", key)
	}
}

// codexRejecting stands in for a version that lacks some settings, and otherwise is the real program.
func codexRejecting(t *testing.T, keys ...string) (log string) {
	script := []string{`[ "$1" = exec ] && echo launch >>"$0.log"`}
	for _, key := range keys {
		script = append(script, `case "$*" in *" `+key+`="*) echo 'Error: unknown configuration field `+"`"+key+"`' >&2; exit 1; esac")
	}
	script = append(script, "exec "+shellQuote(nativeCodex())+` "$@"`)
	return filepath.Join(standIn(t, codexName, strings.Join(script, "\n")), "codex.log")
}

func TestRejectedSavingsAreDroppedForGood(t *testing.T) {
	model := serve(t, mockmodel.Play(fix("a.ts")))
	log := codexRejecting(t, "features.goals", instructionsKey, skillsKey)
	agent := Codex()
	for range 2 {
		task := newTask(t, "a.ts")
		task.Prompt += "$leak"
		_, err := agent.Run(t.Context(), task)
		must(t, err)
		wantFixed(t, task)
	}
	if launches := strings.Count(read(t, log), "\n"); launches != 3+2 {
		t.Errorf("%d launches, want one for each rejection and one for each attempt", launches)
	}
	if prompt := model.Requests()[0].Prompt; !strings.Contains(prompt, "You fix lint findings.") || strings.Contains(prompt, "$leak") {
		t.Errorf("the prompt lacks the instructions or can name a skill: %q", prompt)
	}
}

func TestConfinementIsNeverDropped(t *testing.T) {
	model := serve(t, mockmodel.Play())
	codexRejecting(t, "shell_environment_policy.set")
	_, err := Codex().Run(t.Context(), newTask(t, "a.ts"))
	wantError(t, err, "unusable", "shell_environment_policy.set")
	if len(model.Requests()) > 0 {
		t.Error("Codex ran all the same")
	}
}

func TestCodexSandboxThatCannotStart(t *testing.T) {
	serve(t, mockmodel.Play())
	standIn(t, codexName, `[ "$1" = sandbox ] && { echo "bwrap: No permissions to create a new namespace" >&2; exit 1; }; exec `+shellQuote(nativeCodex())+` "$@"`)
	_, err := Codex().Ready(t.Context(), newTask(t, "a.ts"))
	wantError(t, err, "unusable", "bwrap: No permissions")
	_, err = Codex().Run(t.Context(), newTask(t, "a.ts"))
	wantError(t, err, "unusable", "user namespaces")
}

func TestSavingsThatAComplaintNames(t *testing.T) {
	for complaint, want := range map[string][]string{
		"unknown configuration field `features.apps` for -c/--config.": {"features.apps"},
		"unknown configuration field `tools` for -c/--config.":         {"tools.experimental_request_user_input.enabled"},
		"expected struct AgentRoleToml\nin `agents`":                   {"agents.enabled"},
		"Unknown feature flag: goals":                                  {"features.goals"},
		"invalid type: unit variant\nin `web_search`":                  {"web_search"},
		"error: unexpected argument '--ephemeral' found":               {"--ephemeral"},
		"unknown configuration field `features.mine` for -c/--config.": nil,
		"error: unexpected argument '--ignore-rules' found":            nil,
	} {
		var got []string
		for _, saving := range namedIn(complaint, codexSavings("file")) {
			got = append(got, saving.key)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q names %q, want %q", complaint, got, want)
		}
	}
}

func FuzzWithoutSkills(f *testing.F) {
	f.Add("$a [$b](skill://x) $$c [$a]\n(/SKILL.md)", 1)
	f.Add("[$a]([$b](SKILL.md)", 5)
	f.Fuzz(func(t *testing.T, prompt string, room int) {
		got, settings := withoutSkills(prompt, room)
		if strings.ReplaceAll(got, wordJoiner, "") != strings.ReplaceAll(prompt, wordJoiner, "") {
			t.Errorf("the text became %q", got)
		}
		for _, mention := range skillMention.FindAllString(got, -1) {
			if len(settings) == 0 || !strings.Contains(settings[0].value, `"`+mention[1:]+`"`) {
				t.Errorf("%s is still live in %q", mention, got)
			}
		}
		if skillLink.MatchString(got) {
			t.Errorf("a link is still live in %q", got)
		}
	})
}
