package agents

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// claudeSetup is how the user has set Claude Code up for the project. An attempt starts
// outside the project, so it would not find the project's part by itself.
type claudeSetup struct {
	version string
	denied  []pathRule // by the user, for reading
	// settings are those for an attempt's --settings. They may hold secrets.
	settings claudeSettings
	// ownLogin says that they name an endpoint or a key, of which `claude auth status` knows nothing.
	ownLogin bool
	// addDirs says that allow rules open no folder for reading, and only --add-dir does.
	addDirs bool
}

// claudeSettings is a settings.json.
type claudeSettings struct {
	Env         map[string]json.RawMessage
	Permissions struct {
		Deny, Ask        []string
		OnlyAddedFolders bool `json:"blockReadsOutsideWorkingDirectories"`
	}
	ManagedRulesOnly bool `json:"allowManagedPermissionRulesOnly"`

	keys map[string]json.RawMessage // all at the top level
}

func (s *claudeSettings) UnmarshalJSON(text []byte) error {
	type fields claudeSettings
	if err := json.Unmarshal(text, (*fields)(s)); err != nil {
		return err
	}
	return json.Unmarshal(text, &s.keys)
}

func (s claudeSettings) text() ([]byte, error) {
	env, err := json.Marshal(s.Env)
	if err != nil {
		return nil, err
	}
	keys := maps.Clone(s.keys)
	keys["env"] = env
	return json.Marshal(keys)
}

// refusals returns the rules that refuse a tool. With nobody to ask, "ask" does too.
func (s claudeSettings) refusals() []string {
	return slices.Concat(s.Permissions.Deny, s.Permissions.Ask)
}

// loadedSettings is what Claude Code loads outside the project.
type loadedSettings struct {
	Effective claudeSettings
	Sources   []struct {
		Source   string
		Settings claudeSettings
	}
}

// The sources of settings, weakest first. The project's own stand between the first two.
const (
	userSource    = "userSettings"
	flagSource    = "flagSettings"
	managedSource = "policySettings"
)

func (l loadedSettings) from(source string) claudeSettings {
	for _, each := range l.Sources {
		if each.Source == source {
			return each.Settings
		}
	}
	return claudeSettings{}
}

// keepsDenyRules is the first release that is known to keep them. In 2.1.220 Grep shows a denied file that lies in a folder
// such as app/[id] or behind a link, and under managed rules a change to any settings file lifts ours.
const keepsDenyRules = "2.1.257"

func findClaudeSetup(ctx context.Context, task Task) (setup claudeSetup, err error) {
	if setup.version, err = askVersion(ctx, claudeName, claudeName); err != nil {
		return setup, err
	}
	loaded, err := askSettings(ctx, task.Args)
	if err != nil {
		return setup, err
	}
	managedOnly := loaded.from(managedSource).ManagedRulesOnly
	if managedOnly {
		if err := needVersion(claudeName, setup.version, keepsDenyRules, "to stay confined under allowManagedPermissionRulesOnly"); err != nil {
			return setup, err
		}
	}
	setup.addDirs = managedOnly || loaded.Effective.Permissions.OnlyAddedFolders

	dirs := startingFolders(task.Project)
	for _, each := range loaded.Sources {
		if slices.Contains(each.Settings.refusals(), "Edit") && (!managedOnly || each.Source == managedSource) {
			return setup, &Unusable{Agent: claudeName, Words: "a rule in its " + each.Source + " refuses every edit, or asks for each",
				Remedy: "Narrow the rule \"Edit\" to the paths that it is meant for, or use another agent."}
		}
		for _, dir := range dirs {
			setup.denied = append(setup.denied, readRules(each.Settings.refusals(), anchorOf(each.Source, task.Args, dir), dir)...)
		}
	}

	// A second --settings replaces the first, so ours start from the user's.
	given := loaded.from(flagSource)
	setup.settings = claudeSettings{Env: map[string]json.RawMessage{}, keys: map[string]json.RawMessage{}}
	if err := setup.addProject(task, dirs, loaded); err != nil {
		return setup, err
	}
	maps.Copy(setup.settings.keys, given.keys)
	maps.Copy(setup.settings.Env, given.Env)
	if dir := filepath.Dir(settingsFile(task.Args)); filepath.Base(dir) == ".claude" { // The user has named a project's own file.
		setup.adopt(given, filepath.Dir(dir))
	}
	// Settings outrank the environment, and @path would send any file to the model.
	setup.settings.Env["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = json.RawMessage(`"1"`)
	return setup, nil
}

// askSettings starts Claude Code as an attempt does, which tests the arguments too, and sends a question in place of a prompt.
func askSettings(ctx context.Context, userArgs []string) (loadedSettings, error) {
	command := claudeCommand(slices.Concat(claudeFlags, userArgs, []string{"--input-format", "stream-json"})...)
	command.Stdin = []byte(`{"type":"control_request","request_id":"1","request":{"subtype":"get_settings"}}` + "\n")
	out, err := ask(ctx, claudeName, command)
	if err != nil {
		return loadedSettings{}, err
	}
	for line := range bytes.Lines(out.Stdout) {
		var event struct {
			Response struct{ Response *loadedSettings }
		}
		if json.Unmarshal(line, &event) == nil && event.Response.Response != nil {
			return *event.Response.Response, nil
		}
	}
	// Its standard output may hold the settings' secrets.
	out.Stdout = nil
	return loadedSettings{}, cannotStart(claudeName, fmt.Sprintf("it did not tell its settings: %s", gistOf(out)))
}

// startingFolders returns where the user would start Claude Code: at the project's root, and where they stand in it.
func startingFolders(project string) []string {
	here, err := os.Getwd()
	here = realPath(here)
	if err != nil || here == realPath(project) || !within(realPath(project), here) {
		return []string{project}
	}
	return []string{project, here}
}

// anchorOf returns the folder that a rule such as Read(/private) starts from, in settings from that source.
func anchorOf(source string, userArgs []string, dir string) string {
	if source == userSource {
		return claudeHome()
	}
	if file := settingsFile(userArgs); source == flagSource && file != "" {
		return filepath.Dir(file)
	}
	return dir
}

// settingsFile returns the file that the user's --settings names, or "".
func settingsFile(userArgs []string) string {
	if given := flagValues(userArgs, "--settings"); len(given) > 0 && filepath.IsAbs(given[len(given)-1]) {
		return given[len(given)-1]
	}
	return ""
}
