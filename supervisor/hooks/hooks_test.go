package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

func describe(e Event) string {
	what := fmt.Sprint(e.Paths)
	if e.Shell {
		what, _, _ = strings.Cut(e.Command, " ")
	} else if e.Moment == Stop {
		what = fmt.Sprint(e.Again)
	}
	return []string{"idle", "before", "after", "stop"}[e.Moment] + " " + what
}

func captured(t testing.TB, agent string) []string {
	text, err := os.ReadFile("../../testdata/hooks/" + agent + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// `go test ./cmd/lintburn -run TestRealAgentsHear -capture` records these payloads anew.
func TestCapturedPayloads(t *testing.T) {
	const edit = "after [/sample/project/src/tier.ts]"
	want := strings.Join([]string{"after cat", edit, edit, "after echo", "after rm", "stop false", edit, "stop true"}, "; ")
	for _, agent := range []*Agent{&claude, &codex, &opencode, &gemini, &copilot} {
		var got []string
		want, namesCalls := want, agent != &gemini && agent != &copilot
		if agent == &gemini { // once it has used a tool, it forgets that it was sent back
			want = strings.Replace(want, "stop true", "stop false", 1)
		}
		for _, payload := range captured(t, agent.Name) {
			e, err := agent.Read(strings.NewReader(payload))
			if err != nil || e.Agent != agent || e.Session == "" || !strings.HasPrefix(e.Dir, "/sample/project") || (e.Call != "") != (namesCalls && e.Moment != Stop) {
				t.Errorf("%s: %+v, %v", payload, e, err)
			}
			if e.Moment != Before {
				got = append(got, describe(e))
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: %q", agent.Name, got)
		}
	}
}

// Each payload is written after its agent's documentation. The reply is to a block with a notice.
var documented = []struct {
	agent                 *Agent
	payload, event, reply string
}{
	{&claude, `{"hook_event_name":"PostToolUse","tool_name":"Write","tool_input":{"file_path":"a"},"tool_response":"ok"}`,
		"after [a]", `{"decision":"block","reason":"T","systemMessage":"N"}`},
	{&claude, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"ls"}}`,
		"after ls", `{"systemMessage":"N","hookSpecificOutput":{"hookEventName":"PostToolUseFailure","additionalContext":"T"}}`},
	{&claude, "\ufeff" + `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}`, "before ls", ""},
	{&claude, `{"hook_event_name":"stop","cursor_version":"3","status":"completed"}`, "stop false", `{"followup_message":"T\nRELAY N"}`},
	{&claude, `{"hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":{"path":"a"},"tool_result":{}}`, "after [a]", `{"additionalContext":"T\nRELAY N"}`},

	{&codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":["sh","-c","ls -l"]},"tool_response":"a\n"}`,
		"after ls", `{"decision":"block","reason":"T\nThe command printed:\n> a\n","systemMessage":"N"}`},
	{&codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":"` + strings.Repeat("a", 3000) + `"}`,
		"after ls", `{"systemMessage":"N","hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"T"}}`},

	{&cursor, `{"hook_event_name":"postToolUse","tool_name":"Write","tool_input":{"file_path":"/p/a"},"tool_output":"{}"}`,
		"after [/p/a]", `{"additional_context":"T\nRELAY N"}`},
	{&cursor, `{"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls"}}`, "before ls", ""},
	{&cursor, `{"hook_event_name":"stop","status":"completed","loop_count":1}`, "stop true", `{"followup_message":"T\nRELAY N"}`},

	{&gemini, `{"hook_event_name":"AfterTool","tool_name":"replace","tool_input":{"file_path":"a"},"tool_response":{"llmContent":"ok"}}`,
		"after [a]", `{"systemMessage":"N","hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"T"}}`},
	{&gemini, `{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"ls"}}`, "before ls", `{}`},
	{&gemini, `{"hook_event_name":"AfterAgent","stop_hook_active":true}`, "stop true", `{"decision":"block","reason":"T","systemMessage":"N"}`},

	{&copilot, `{"sessionId":"s","toolName":"edit","toolArgs":"{\"path\":\"a\"}","toolResult":{"resultType":"success"}}`, "after [a]", `{"additionalContext":"T\nRELAY N"}`},
	{&copilot, `{"toolName":"apply_patch","toolArgs":"*** Begin Patch\n*** Add File: a\n","toolResult":{"resultType":"success"}}`, "after [a]", `{"additionalContext":"T\nRELAY N"}`},
	{&copilot, `{"sessionId":"s","toolName":"bash","toolArgs":{"command":"ls"}}`, "before ls", ""},
	{&copilot, `{"sessionId":"s","stopReason":"end_turn"}`, "stop false", `{"decision":"block","reason":"T\nRELAY N"}`},

	{&opencode, `{"hook_event_name":"tool.execute.after","tool_name":"apply_patch","tool_input":{"patchText":"*** Add File: a"}}`, "after [a]", `{"text":"T","notice":"N"}`},
}

func TestDocumentedPayloads(t *testing.T) {
	for _, c := range documented {
		e, err := c.agent.Read(strings.NewReader(c.payload))
		var reply strings.Builder
		e.Reply(&reply, Answer{Text: "T", Block: true, Notice: "N"})
		got := strings.Replace(strings.TrimSpace(reply.String()), "Pass this on to the user, and go on with your task:", "RELAY", 1)
		if err != nil || describe(e) != c.event || got != c.reply {
			t.Errorf("%s %.200s:\n%s, %s, %v\nwant %s, %s", c.agent.Name, c.payload, describe(e), got, err, c.event, c.reply)
		}
	}
}

func TestWhatChangesNoFileIsIdle(t *testing.T) {
	for payload, agent := range map[string]*Agent{
		`{"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":{"file_path":"a"}}`:           &claude,
		`{"hook_event_name":"PostToolUse","tool_name":"mcp__x","tool_input":{"path":[1],"command":{}}}`: &claude,
		`{"hook_event_name":"PostToolUseFailure","tool_name":"Edit","tool_input":{"file_path":"a"}}`:    &claude,
		`{"hook_event_name":"SessionStart"}`:            &codex,
		`{"hook_event_name":"stop","status":"aborted"}`: &cursor,
		`{"hook_event_name":"AfterTool","tool_name":"replace","tool_input":{"file_path":"a"},"tool_response":{"error":{}}}`: &gemini,
		`{"toolName":"str_replace_editor","toolArgs":{"command":"view","path":"a"},"toolResult":{"resultType":"success"}}`:  &copilot,
		`{"toolName":"edit","toolArgs":{"path":"a"},"toolResult":{"resultType":"failure"}}`:                                 &copilot,
	} {
		if e, err := agent.Read(strings.NewReader(payload)); err != nil || e.Moment != Idle {
			t.Errorf("%s: %s, %v", payload, describe(e), err)
		}
	}
}

func TestCursorWorksInTheRootThatHoldsTheFile(t *testing.T) {
	e, err := cursor.Read(strings.NewReader(`{"hook_event_name":"postToolUse","conversation_id":"c","cwd":"","workspace_roots":["/a","/b","/c"],
		"tool_name":"Write","tool_input":{"file_path":"/b/x.ts"}}`))
	if err != nil || e.Dir != "/b" || e.Session != "c" {
		t.Errorf("%+v, %v", e, err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestUnreadablePayloads(t *testing.T) {
	for want, payload := range map[string]io.Reader{
		"it is empty":        strings.NewReader(" \n"),
		"not a JSON object":  strings.NewReader("null"),
		"unexpected end":     strings.NewReader(`{"a":`),
		"names no event":     strings.NewReader(`{}`),
		"names no file":      strings.NewReader(`{"hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":{"file_path":1}}`),
		"larger than 64 MiB": endless{},
	} {
		if _, err := claude.Read(payload); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range documented {
		f.Add([]byte(c.payload))
	}
	f.Add([]byte(captured(f, "codex")[3]))
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, agent := range Agents {
			e, _ := agent.Read(bytes.NewReader(payload))
			var reply bytes.Buffer
			if e.Reply(&reply, Answer{Notice: "N"}) && !json.Valid(reply.Bytes()) || strings.Contains(reply.String(), `"block"`) {
				t.Errorf("%s replies %s", agent.Name, &reply)
			}
		}
	})
}
