package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/tailscale/hujson"

	"lintburn/sandbox"
)

const (
	claudeSharedSettings = ".claude/settings.json"
	claudeLocalSettings  = ".claude/settings.local.json"
)

var (
	// loginCommands are the settings whose value is a shell command that yields credentials.
	loginCommands = []string{"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "proxyAuthHelper"}
	// modelSettings go with an endpoint, which may know models under names of its own.
	modelSettings = []string{"model", "modelOverrides"}

	// routing matches the variables that decide where requests go, or on whose account.
	routing = regexp.MustCompile(`^(ANTHROPIC_(\w*BASE_URL|\w*API_KEY|AUTH_TOKEN|CUSTOM_HEADERS|UNIX_SOCKET|PROFILE|VERTEX_PROJECT_ID|FOUNDRY_RESOURCE)` +
		`|CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\w+)|OAUTH_TOKEN)|(?i:(https?|all)_proxy))$`)
	// notFromProject matches the variables that would undo an attempt's confinement, or record its text elsewhere.
	notFromProject = regexp.MustCompile(`^(HOME|TMPDIR|XDG_\w+|OTEL_\w+|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(TMPDIR|SAFE_MODE|MANAGED_\w+|ENABLE_TELEMETRY))$`)
)

// projectFile is one of a project's settings files.
type projectFile struct {
	dir, name string
	source    string // as --setting-sources names it
}

// projectFiles lists them weakest first. A linked worktree shares the local settings of its main checkout.
func projectFiles(dirs []string, checkout string) (files []projectFile) {
	for _, dir := range dirs {
		// There .claude/settings.json is the user's own.
		if realPath(filepath.Join(dir, ".claude")) != realPath(claudeHome()) {
			files = append(files, projectFile{dir, claudeSharedSettings, "project"})
		}
	}
	for _, dir := range append([]string{checkout}, dirs...) {
		files = append(files, projectFile{dir, claudeLocalSettings, "local"})
	}
	return files
}

// addProject takes the project's deny rules always, and its endpoint and login if the user has trusted it.
func (s *claudeSetup) addProject(task Task, dirs []string, loaded loadedSettings) error {
	checkout, inRepository := mainCheckout(task.Project)
	sources := flagValues(task.Args, "--setting-sources")
	for _, file := range projectFiles(dirs, checkout) {
		path := filepath.Join(file.dir, file.name)
		settings, err := readClaudeSettings(path)
		if err != nil {
			return &Unusable{Agent: claudeName, Words: fmt.Sprintf("%s does not load: %v", path, err), Remedy: "Correct it: it may hold deny rules or a gateway."}
		}
		s.denied = append(s.denied, readRules(settings.refusals(), file.dir, file.dir)...)
		if file.dir == checkout {
			s.denied = append(s.denied, readRules(settings.refusals(), task.Project, task.Project)...)
		}
		if settings.keys == nil || len(sources) > 0 && !strings.Contains(sources[len(sources)-1], file.source) {
			continue
		}
		changes := loginChanges(settings, loaded)
		if claudeTrusts(checkout, inRepository) {
			s.ownLogin = s.ownLogin || len(changes) > 0
			s.adopt(settings, file.dir)
		} else if len(changes) > 0 {
			return &Unusable{Agent: claudeName,
				Words: fmt.Sprintf("%s sets %s, and you have not trusted this project in Claude Code", path, strings.Join(changes, ", ")),
				Remedy: fmt.Sprintf("Start `claude` in %s once and accept its trust question. Or use that file all the same with %s, or your own login with --agent-arg=--setting-sources=user.",
					checkout, sandbox.Quote("--agent-arg=--settings="+path))}
		}
	}
	return nil
}

func (s *claudeSetup) adopt(settings claudeSettings, dir string) {
	for name, value := range settings.Env {
		if !notFromProject.MatchString(name) {
			s.settings.Env[name] = value
		}
	}
	for key, value := range settings.keys {
		switch {
		case slices.Contains(modelSettings, key):
			s.settings.keys[key] = value
		case slices.Contains(loginCommands, key) && textOf(value) != "":
			// The command was written to run in the project.
			s.settings.keys[key], _ = json.Marshal(fmt.Sprintf("cd %s || exit; export CLAUDE_PROJECT_DIR=\"$PWD\"; %s", sandbox.Quote(dir), textOf(value)))
		}
	}
}

// loginChanges names what a project's settings would change about where requests go, or on whose account.
func loginChanges(project claudeSettings, loaded loadedSettings) (names []string) {
	given, managed := loaded.from(flagSource), loaded.from(managedSource)
	for _, key := range loginCommands {
		if value := textOf(project.keys[key]); value != "" && given.keys[key] == nil && managed.keys[key] == nil && value != textOf(loaded.Effective.keys[key]) {
			names = append(names, key)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(project.Env)) {
		inEffect := cmp.Or(textOf(loaded.Effective.Env[name]), os.Getenv(name))
		if routing.MatchString(name) && given.Env[name] == nil && managed.Env[name] == nil && textOf(project.Env[name]) != inEffect {
			names = append(names, name)
		}
	}
	return names
}

// textOf returns a JSON string without its quotes, and any other value as it is written.
func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// readClaudeSettings returns no keys for a file that is missing or blank.
func readClaudeSettings(path string) (settings claudeSettings, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return settings, nil
	}
	text = bytes.TrimSpace(withoutBOM(text))
	if err != nil || len(text) == 0 {
		return settings, err
	}
	if text, err = hujson.Standardize(append(text, '\n')); err != nil {
		return settings, err
	}
	return settings, json.Unmarshal(text, &settings)
}

func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

// claudeTrusts reports whether the user has accepted Claude Code's trust question for the
// folder. The answer for a folder covers those below it, but no repository among them.
func claudeTrusts(dir string, isRepository bool) bool {
	var state struct {
		Projects map[string]struct {
			Trusted bool `json:"hasTrustDialogAccepted"`
		}
	}
	text, err := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("HOME")), ".claude.json"))
	if err != nil || !decodeEvent(text, &state) {
		return false
	}
	for path, project := range state.Projects {
		if project.Trusted && filepath.IsAbs(path) && (realPath(path) == dir || !isRepository && within(realPath(path), dir)) {
			return true
		}
	}
	return false
}
