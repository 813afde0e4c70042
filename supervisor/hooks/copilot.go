package hooks

import (
	"encoding/json"
	"slices"

	"lintburn/prompt"
)

var copilot = Agent{
	Name:      "copilot",
	Title:     "Copilot",
	Limit:     7000, // with a notice, of 10 KB
	File:      ".github/hooks/lintburn.json",
	Skills:    ".github/skills",
	Versioned: true,
	Approval: "Copilot runs the hook only in a folder that you trust: start `copilot` here, and have it remember the folder. " +
		"Elsewhere, as in CI, `copilot -p` needs GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true.",
	Entries: func(command string) []Entry {
		entry := func(matcher string) any {
			return struct {
				Type    string `json:"type"`
				Matcher string `json:"matcher,omitempty"`
				Bash    string `json:"bash"`
				Timeout int    `json:"timeoutSec"`
			}{"command", matcher, command, timeoutSeconds}
		}
		return []Entry{
			{"preToolUse", entry("bash")},
			{"postToolUse", entry("create|edit|str_replace_editor|apply_patch|bash")},
			{"agentStop", entry("")},
		}
	},
	read:  readCopilot,
	reply: replyAsCopilot,
}

// readCopilot takes both of Copilot's formats. The native one does not name its event.
func readCopilot(payload []byte) (Event, error) {
	var p struct {
		envelope
		SessionID, ToolName, StopReason string
		ToolArgs                        toolInput
		ToolResult                      *struct{ ResultType string }
	}
	if err := json.Unmarshal(payload, &p); err != nil {
		return Event{}, err
	}
	if p.Name == "" {
		p.Session, p.Tool, p.Input = p.SessionID, p.ToolName, p.ToolArgs
		switch isShell := slices.Contains(shellTools, p.Tool); {
		case p.StopReason != "":
			p.Name = "Stop"
		case isShell && p.ToolResult == nil:
			p.Name = "PreToolUse"
		case !isShell && p.ToolResult != nil && p.ToolResult.ResultType != "success":
			return Event{}, nil
		case p.Tool != "":
			p.Name = "PostToolUse"
		}
	}
	return p.event(claudeMoments)
}

// replyAsCopilot has the agent pass a notice on, since no field reaches the user.
func replyAsCopilot(e Event, a Answer) any {
	var reply struct {
		Decision string `json:"decision,omitempty"`
		Reason   string `json:"reason,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
	}
	switch {
	case a == Answer{}, e.Moment == Stop && !a.Block:
		return nil
	case e.Moment == Stop:
		reply.Decision, reply.Reason = "block", prompt.Relay(a.Text, a.Notice)
	default:
		reply.Context = prompt.Relay(a.Text, a.Notice)
	}
	return reply
}
