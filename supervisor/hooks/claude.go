package hooks

import (
	"encoding/json"
)

var claude = Agent{
	Name:     "claude",
	Title:    "Claude Code",
	Limit:    9000, // of 10,000 characters
	File:     ".claude/settings.json",
	Skills:   ".claude/skills",
	Approval: "Claude Code runs the hook only when you start it in the project's root folder.",
	Entries: func(command string) []Entry {
		return []Entry{
			{"PreToolUse", group("Bash", command, timeoutSeconds)},
			{"PostToolUse", group("Edit|MultiEdit|Write|Bash", command, timeoutSeconds)},
			{claudeFailure, group("Bash", command, timeoutSeconds)},
			{"Stop", group("", command, timeoutSeconds)},
		}
	},
	read:  readClaude,
	reply: replyAsClaude,
}

// claudeFailure follows a command that exits nonzero, which may have written files all the same.
const claudeFailure = "PostToolUseFailure"

var claudeMoments = map[string]Moment{"PreToolUse": Before, "PostToolUse": After, claudeFailure: After, "Stop": Stop}

func readClaude(payload []byte) (Event, error) {
	var p struct {
		envelope
		Response      optional[struct{ OriginalFile string }] `json:"tool_response"`
		CursorVersion string                                  `json:"cursor_version"`
		CopilotResult optional[struct{}]                      `json:"tool_result"`
	}
	if err := json.Unmarshal(payload, &p); err != nil {
		return Event{}, err
	}
	if p.CursorVersion != "" {
		e, err := readCursor(payload)
		e.Agent = &cursor
		return e, err
	}
	e, err := p.event(claudeMoments)
	e.Original = []byte(p.Response.Value.OriginalFile)
	if p.CopilotResult.Present {
		e.Agent = &copilot
	}
	if e.Name == claudeFailure && !e.Shell {
		e.Moment = Idle
	}
	return e, err
}

// matcherGroup is an entry in the form that Codex and Gemini CLI have taken over.
type matcherGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

func group(matcher, command string, timeout int) matcherGroup {
	return matcherGroup{matcher, []handler{{"command", command, timeout}}}
}

// claudeReply is the reply of Codex and Gemini CLI too. Codex rejects any other key.
type claudeReply struct {
	Decision      string       `json:"decision,omitempty"`
	Reason        string       `json:"reason,omitempty"`
	SystemMessage string       `json:"systemMessage,omitempty"`
	Specific      addedContext `json:"hookSpecificOutput,omitzero"`
}

type addedContext struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

// replyAsClaude says the text once, since the model receives both a reason and added context.
func replyAsClaude(e Event, a Answer) any {
	reply := claudeReply{SystemMessage: a.Notice}
	switch {
	case a == Answer{}:
		return nil
	case a.Block && e.Name != claudeFailure:
		reply.Decision, reply.Reason = "block", a.Text
	case a.Text != "":
		reply.Specific = addedContext{e.Name, a.Text}
	}
	return reply
}
