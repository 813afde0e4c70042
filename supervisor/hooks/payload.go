package hooks

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"lintburn/supervisor/hooks/shell"
	"lintburn/supervisor/source"
)

// MaxPayload is the largest payload that is read, in bytes. One may hold a file's text three times.
const MaxPayload = 64 << 20

// Read reads a payload to its end. Even with an error, the event can be replied to.
func (a *Agent) Read(r io.Reader) (Event, error) {
	payload, err := io.ReadAll(io.LimitReader(r, MaxPayload+1))
	var e Event
	switch text := bytes.TrimSpace(source.WithoutBOM(payload)); {
	case err != nil:
	case len(payload) > MaxPayload:
		err = fmt.Errorf("it is larger than %d MiB", MaxPayload>>20)
	case len(text) == 0:
		err = errors.New("it is empty")
	case text[0] != '{':
		err = errors.New("it is not a JSON object")
	default:
		e, err = a.read(text)
	}
	e.Agent, e.Digest = cmp.Or(e.Agent, a), fmt.Sprintf("%.8x", sha256.Sum256(payload))
	if err != nil {
		return e, fmt.Errorf("cannot read the hook's payload: %w; it should be the JSON that %s sends", err, a.Title)
	}
	return e, nil
}

// Reply writes the answer as the event's agent expects it, and reports whether it wrote anything.
func (e Event) Reply(w io.Writer, answer Answer) bool {
	if e.Moment == Before { // an answer here could read as a refusal of the tool
		answer = Answer{}
	}
	reply := e.Agent.reply(e, answer)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return reply != nil && encoder.Encode(reply) == nil
}

// envelope is the fields that most agents' payloads share.
type envelope struct {
	Name    string    `json:"hook_event_name"`
	Session string    `json:"session_id"`
	Dir     string    `json:"cwd"`
	Tool    string    `json:"tool_name"`
	Input   toolInput `json:"tool_input"`
	Call    string    `json:"tool_use_id"`
	Again   bool      `json:"stop_hook_active"`
}

// The tools of all agents, in lower case. No two agents use one name for different things.
var (
	editTools  = []string{"edit", "multiedit", "write", "write_file", "create", "replace", "strreplace", "str_replace_editor"}
	patchTools = []string{"apply_patch", "patch"}
	shellTools = []string{"bash", "shell", "run_shell_command", "exec_command"}
)

// event interprets the envelope, given what the agent calls each moment.
func (p envelope) event(moments map[string]Moment) (Event, error) {
	e := Event{Moment: moments[p.Name], Name: p.Name, Session: p.Session, Call: p.Call, Dir: p.Dir, Again: p.Again}
	tool, in := strings.ToLower(p.Tool), p.Input
	path, patch := cmp.Or(in.FilePath, in.CamelPath, in.Path), cmp.Or(in.PatchText, in.Patch, in.Input, string(in.Command))
	switch {
	case p.Name == "":
		return e, errors.New("it names no event")
	case e.Moment == Idle || e.Moment == Stop:
	case tool == "":
		return e, errors.New("it names no tool")
	case slices.Contains(shellTools, tool):
		e.Shell, e.Command = true, string(in.Command)
	case !slices.Contains(editTools, tool) && !slices.Contains(patchTools, tool), in.Command == "view":
		e.Moment = Idle
	case path != "":
		e.Paths = []string{path}
	case strings.Contains(patch, "*** "):
		e.Paths = shell.Patched(patch)
	default:
		return e, fmt.Errorf("its %s call names no file", tool)
	}
	return e, nil
}

// toolInput is the arguments of an editing or shell tool.
type toolInput struct {
	FilePath  string      `json:"file_path"`
	CamelPath string      `json:"filePath"`
	Path      string      `json:"path"`
	Command   commandLine `json:"command"`
	PatchText string      `json:"patchText"`
	Patch     string      `json:"patch"`
	Input     string      `json:"input"`
}

// UnmarshalJSON also takes the arguments as JSON within a string, and a bare patch. It passes over
// a field of another type, which belongs to a tool that is none of our business.
func (in *toolInput) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &in.Input) == nil {
		data = []byte(in.Input)
	}
	type plain toolInput
	_ = json.Unmarshal(data, (*plain)(in))
	return nil
}

// commandLine is a command as text, or the script at the end of a list such as ["bash", "-lc", SCRIPT].
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var words []string
	if json.Unmarshal(data, (*string)(c)) != nil && json.Unmarshal(data, &words) == nil && len(words) > 0 {
		*c = commandLine(words[len(words)-1])
	}
	return nil
}

// optional is a part of a payload that has this type for some tools only.
type optional[T any] struct {
	Value   T
	Present bool
}

func (l *optional[T]) UnmarshalJSON(data []byte) error {
	l.Present = true
	_ = json.Unmarshal(data, &l.Value)
	return nil
}
