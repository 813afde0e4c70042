package hooks

import (
	"encoding/json"

	"lintburn/prompt"
)

var codex = Agent{
	Name:   "codex",
	Title:  "Codex",
	Limit:  6000, // with codexOutputLimit, of about 2,500 tokens
	File:   ".codex/hooks.json",
	Skills: ".agents/skills",
	Approval: "Codex runs the hook only after you approve it: start `codex` in this project, trust the folder, " +
		"then type /hooks and trust each lintburn hook. Everyone on the team does this once.",
	Entries: func(command string) []Entry {
		return []Entry{
			{"PreToolUse", group("apply_patch|Bash", command, timeoutSeconds)},
			{"PostToolUse", group("apply_patch|Bash", command, timeoutSeconds)},
			{"Stop", group("", command, timeoutSeconds)},
		}
	},
	read:  readCodex,
	reply: replyAsCodex,
}

func readCodex(payload []byte) (Event, error) {
	var p struct {
		envelope
		Response optional[string] `json:"tool_response"`
	}
	if err := json.Unmarshal(payload, &p); err != nil {
		return Event{}, err
	}
	e, err := p.event(claudeMoments)
	if e.Shell {
		e.Output = p.Response.Value
	}
	return e, err
}

// codexOutputLimit is how much of a command's output a block can repeat, in bytes.
const codexOutputLimit = 2000

// replyAsCodex keeps a command's output, which a block replaces. Where that is too long to repeat,
// the findings go beside it instead.
func replyAsCodex(e Event, a Answer) any {
	if a.Block && e.Output != "" {
		if quoted := prompt.CommandOutput(e.Output); len(quoted) <= codexOutputLimit {
			a.Text += "\n" + quoted
		} else {
			a.Block = false
		}
	}
	return replyAsClaude(e, a)
}
