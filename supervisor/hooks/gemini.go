package hooks

import (
	"encoding/json"
)

var gemini = Agent{
	Name:             "gemini",
	Title:            "Gemini CLI",
	Limit:            9000,
	File:             ".gemini/settings.json",
	Skills:           ".gemini/skills",
	ExpandsVariables: true,
	Approval:         "Gemini CLI runs the hook only when you start it in the project's root folder, and trust that folder.",
	Entries: func(command string) []Entry {
		const tools = "write_file|replace|run_shell_command"
		timeout := int(Timeout.Milliseconds())
		return []Entry{
			{"BeforeTool", group(tools, command, timeout)},
			{"AfterTool", group(tools, command, timeout)},
			{"AfterAgent", group("", command, timeout)},
		}
	},
	read:  readGemini,
	reply: replyAsGemini,
}

var geminiMoments = map[string]Moment{"BeforeTool": Before, "AfterTool": After, "AfterAgent": Stop}

func readGemini(payload []byte) (Event, error) {
	var p struct {
		envelope
		Response optional[struct{ Error any }] `json:"tool_response"`
	}
	if err := json.Unmarshal(payload, &p); err != nil {
		return Event{}, err
	}
	e, err := p.event(geminiMoments)
	if !e.Shell && p.Response.Value.Error != nil {
		e.Moment = Idle
	}
	return e, err
}

// replyAsGemini adds to a tool's result, which a block would hide. With nothing on stdout, Gemini
// CLI would show stderr.
func replyAsGemini(e Event, a Answer) any {
	if a == (Answer{}) {
		return struct{}{}
	}
	a.Block = a.Block && e.Moment == Stop
	return replyAsClaude(e, a)
}
