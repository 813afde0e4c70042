package agents

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"

	"lintburn/sandbox"
)

const claudeName = "claude"

// Claude returns Claude Code.
func Claude() Agent { return &claude{provider: newProvider(claudeName)} }

type claude struct {
	*provider
	setup cachedSetup[claudeSetup]
}

func (*claude) Name() string        { return claudeName }
func (*claude) ReportsCost() bool   { return true }
func (*claude) ReportsTokens() bool { return true }

func (c *claude) Ready(ctx context.Context, task Task) (string, error) {
	setup, err := c.setup.get(ctx, task, findClaudeSetup)
	version := setup.version
	// The user's arguments may bring a login of their own.
	if err != nil || setup.ownLogin || len(task.Args) > 0 {
		return version, err
	}
	out, err := ask(ctx, claudeName, claudeCommand("auth", "status"))
	if err != nil || out.Code == 0 {
		return version, err
	}
	if json.Valid(out.Stdout) {
		return version, &Unusable{Agent: claudeName, Words: "Not logged in", Remedy: "Run `claude auth login`, or set ANTHROPIC_API_KEY."}
	}
	return version, cannotStart(claudeName, gistOf(out))
}

// claudeRefuses matches the paths that Claude Code may refuse to edit, whatever its rules
// allow: the settings of tools, and names that mean something else on Windows.
var claudeRefuses = regexp.MustCompile(`(?i)(^|/)\.(claude|vscode|idea|husky|devcontainer|yarn|cargo|mvn|config/git)/` +
	`|(^|/)(\.[^/]*|lefthook[^/]*|(bunfig|prek)\.toml|pyrightconfig\.json|(gradle|maven)-wrapper\.properties)$` +
	`|~\d|[. ]/`)

// The Edit tool's own description demands a Read, which only older models need.
const claudeSystem = "\nEdit needs no Read first."

func (c *claude) Run(ctx context.Context, task Task) (_ Result, err error) {
	if claudeRefuses.MatchString(task.File) {
		if task, err = underPlainName(task); err != nil {
			return Result{}, err
		}
	}
	return c.admit(ctx, func() (Result, error) {
		setup, err := c.setup.get(ctx, task, findClaudeSetup)
		if err != nil {
			return Result{}, err
		}
		unreadable := setup.unreadable(task)
		if slices.ContainsFunc(unreadable, func(rule pathRule) bool { return rule.covers(task.original()) }) {
			return notSent(claudeName), nil
		}
		args, err := setup.args(task, unreadable)
		if err != nil {
			return Result{}, err
		}
		healthy := c.healthy.Load()
		command := claudeCommand(args...)
		// Left alone it retries for minutes, even with a bad key.
		retries := "2"
		if healthy {
			retries = "5"
		}
		command.Env = append(command.Env, "CLAUDE_CODE_MAX_RETRIES="+retries)
		command.Interrupt = true // Then it reports the cost so far, which it does not on SIGTERM.
		// With our own words first, no prompt opens with the / or ! of a command.
		command.Stdin = []byte("The copy is at " + task.Folder.File + "\n\n" + task.Prompt)
		return c.runTurn(ctx, task, command, &claudeEvents{healthy: healthy})
	})
}

func claudeCommand(args ...string) sandbox.Command {
	return sandbox.Command{
		Argv: append([]string{claudeName}, args...),
		Env:  []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "ENABLE_CLAUDEAI_MCP_SERVERS=false"},
		// These tell it that it runs inside another Claude Code, or an editor.
		Unset: []string{"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT"},
	}
}

// claudeFlags are the same for every attempt. With -p, what would need the user's consent is refused.
var claudeFlags = []string{
	"-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages", "--no-session-persistence",
	"--permission-mode", "acceptEdits", "--safe-mode", "--disable-slash-commands",
}

// claudeSettingsName is that of the file which carries an attempt's settings. Any user can see a command line.
const claudeSettingsName = "lintburn-claude-settings.json"

func (s claudeSetup) args(task Task, unreadable []pathRule) ([]string, error) {
	text, err := s.settings.text()
	if err != nil {
		return nil, err
	}
	settings, err := task.Folder.Attach(claudeSettingsName, text)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(claudeFlags, s.permissions(task, unreadable), []string{"--system-prompt", task.System + claudeSystem})
	if task.Model != "" {
		args = append(args, "--model", task.Model)
	}
	return slices.Concat(args, task.Args, []string{"--settings", settings}), nil
}
