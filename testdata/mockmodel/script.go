package mockmodel

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Script decides the answer to a request.
type Script func(Request) Step

// Step is an answer: a Say, Call, Edit, Fail or Hang.
type Step interface{ step() }

// Say ends the turn with this text.
type Say string

// Call calls one of the program's tools. A string Input is for a freeform tool of Codex; any other is sent as JSON.
type Call struct {
	Name  string
	Input any
}

// Edit replaces Old with New in a file, through the tool of whichever program asks. Path may be
// relative to the program's working directory. For Codex, Old and New must be whole lines.
type Edit struct{ Path, Old, New string }

// Fail answers with an HTTP error.
type Fail struct {
	Status     int
	Type       string // of the error, such as "insufficient_quota"
	Message    string // "mock STATUS" if empty
	RetryAfter int    // seconds
	Header     map[string]string
}

// Hang never answers.
type Hang struct{}

func (Say) step()  {}
func (Call) step() {}
func (Edit) step() {}
func (Fail) step() {}
func (Hang) step() {}

// Play takes one step for each tool result seen, then ends the turn. It keeps no state, so launches can share it.
func Play(steps ...Step) Script {
	return func(request Request) Step {
		if done := len(request.Results); done < len(steps) {
			return steps[done]
		}
		return Say("Done.")
	}
}

// InOrder takes one step for each request, so a turn may end and another begin. It is for one launch.
func InOrder(steps ...Step) Script {
	return func(request Request) Step { return steps[min(request.Number, len(steps))-1] }
}

// Once takes the step that decide works out from the first request of a launch, then ends the turn.
func Once(decide Script) Script {
	return func(request Request) Step {
		if len(request.Results) > 0 {
			return Say("Done.")
		}
		return decide(request)
	}
}

// CodexTool calls a tool through exec, the JavaScript tool that Codex's default models use.
func CodexTool(name string, argument any) Call {
	return Call{Name: "exec", Input: fmt.Sprintf("text(await tools.%s(%s));", name, encode(argument))}
}

// Shell has Codex run a command.
func Shell(command string) Call {
	return CodexTool("exec_command", struct {
		Cmd   string `json:"cmd"`
		Login bool   `json:"login"`
	}{Cmd: command})
}

// Bash has Claude Code or OpenCode run a command.
func Bash(command string) Step {
	return Call{Name: "Bash", Input: map[string]string{"command": command, "description": "Run it"}}
}

// Read has the program of that API read a file.
func Read(api API, path string) Call {
	if api == OpenAI {
		return Shell("cat '" + strings.ReplaceAll(path, "'", `'\''`) + "'")
	}
	return Call{Name: "Read", Input: map[string]string{"file_path": path}}
}

func (e Edit) call(request Request) Call {
	if request.API == Google {
		return Call{Name: "replace", Input: map[string]string{"file_path": e.Path, "old_string": e.Old, "new_string": e.New, "instruction": "Edit it"}}
	}
	if slices.Contains(request.Tools, "view") { // Copilot's
		return Call{Name: "edit", Input: map[string]string{"path": e.Path, "old_str": e.Old, "new_str": e.New}}
	}
	if slices.Contains(request.Tools, "edit") { // OpenCode's
		return Call{Name: "edit", Input: map[string]string{"filePath": e.Path, "oldString": e.Old, "newString": e.New}}
	}
	if request.API == Anthropic {
		return Call{Name: "Edit", Input: map[string]string{"file_path": e.Path, "old_string": e.Old, "new_string": e.New}}
	}
	return CodexTool("apply_patch", "*** Begin Patch\n*** Update File: "+e.Path+"\n@@\n"+marked("-", e.Old)+marked("+", e.New)+"*** End Patch\n")
}

func marked(mark, text string) string {
	var patch strings.Builder
	for line := range strings.Lines(text) {
		patch.WriteString(mark + strings.TrimRight(line, "\r\n") + "\n")
	}
	return patch.String()
}

var errorTypes = map[int]string{http.StatusUnauthorized: "authentication_error", http.StatusTooManyRequests: "rate_limit_error"}

func (f Fail) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if f.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(f.RetryAfter))
	}
	for name, value := range f.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(f.Status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":%[1]s,"code":%[1]s,"message":%s}}`,
		encode(cmp.Or(f.Type, errorTypes[f.Status], "api_error")), encode(cmp.Or(f.Message, fmt.Sprint("mock ", f.Status))))
}
