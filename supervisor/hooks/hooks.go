// Package hooks speaks each editing agent's hook protocol: it reads a payload into an Event, writes
// an Answer in the agent's own shape, and says what the agent's settings need.
//
// Package review decides the answer, and package install edits the settings. Adding an agent takes
// one file here and one line in Agents.
package hooks

import (
	"fmt"
	"strings"
	"time"

	"lintburn/supervisor/lists"
)

// Agents lists the agents that have an adapter.
var Agents = []*Agent{
	&claude,
	&codex,
	&cursor,
	&opencode,
	&gemini,
	&copilot,
}

// Timeout is how long each agent is told to wait for the hook.
const Timeout = 60 * time.Second

const timeoutSeconds = int(Timeout / time.Second)

// Agent is the adapter of one agent.
type Agent struct {
	Name  string // on the command line
	Title string
	Limit int // of an Answer's Text, in bytes

	// File holds the hook, relative to the project root. It is JSON that takes Entries, or the Plugin.
	File             string
	Entries          func(command string) []Entry
	Versioned        bool // the JSON needs "version": 1
	ExpandsVariables bool // it pastes the value of each $NAME into its settings, before a shell sees the command
	Plugin           func(command string) string
	Skills           string // the folder that the agent loads skills from
	Approval         string // what the user must still do after installing

	read  func(payload []byte) (Event, error)
	reply func(Event, Answer) any // nil prints nothing
}

// Entry is one element of an event's list, under "hooks" in the agent's settings.
type Entry struct {
	Event string
	Value any
}

// Names lists the agents as the command line names them.
func Names() []string {
	return lists.Map(Agents, func(a *Agent) string { return a.Name })
}

// Named returns the agent of that name.
func Named(name string) (*Agent, error) {
	for _, agent := range Agents {
		if agent.Name == name {
			return agent, nil
		}
	}
	return nil, fmt.Errorf("there is no hook for %q; name one of %s", name, strings.Join(Names(), ", "))
}

// Moment is when a hook fires.
type Moment uint8

// Idle is any moment or tool that cannot change a file.
const (
	Idle   Moment = iota
	Before        // an edit or a shell command
	After
	Stop
)

// Event is one firing of a hook.
type Event struct {
	// Agent is the one that fired. Some run the hooks in another's settings.
	Agent  *Agent
	Moment Moment
	Name   string // the agent's own for this moment

	Session string
	Call    string // the id of the tool call, if the agent gives one
	Digest  string // of the whole payload
	Dir     string // where the agent works; it may be empty

	Paths    []string // that an edit wrote: absolute, or relative to Dir
	Original []byte   // what the one edited file held before, if the agent says
	Shell    bool
	Command  string
	Output   string // of the command, from an agent that drops it on a block
	Again    bool   // the agent stops once more, having been sent back
}

// Answer is what a hook says. The zero value is silence.
type Answer struct {
	Text   string // for the agent
	Block  bool   // the agent must act on the Text before it goes on
	Notice string // for the user
}
