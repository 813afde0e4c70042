package doctor

import (
	"context"
	"strings"

	"lintburn/sandbox"
)

// Agent is a coding agent, as far as doctor needs one.
type Agent interface {
	Name() string
	// Chosen reports whether lintburn.toml names it. Any other may be missing without harm.
	Chosen() bool
	// Probe spends no tokens. It says what it found, and gives a remedy if the agent cannot work.
	Probe(ctx context.Context, project string) (version, found, remedy string)
}

func examineAgents(ctx context.Context, e *exam) []Item {
	items := sideBySide(e.Agents, func(agent Agent) []Item {
		version, found, remedy := agent.Probe(ctx, e.Project.Root)
		if version != "" {
			version += ": "
		}
		first, rest, _ := strings.Cut(found, "\n")
		item := Item{Status: OK, Subject: agent.Name(), Fact: version + first, Output: rest, Remedy: remedy}
		if remedy != "" {
			item.Status = Warning
			if agent.Chosen() {
				item.Status = Problem
			}
		}
		return []Item{item}
	})
	return append(items, confinement(sandbox.CanConfine()))
}

func confinement(whyNot error) Item {
	if whyNot == nil {
		return Item{Status: OK, Subject: "--agent-cmd", Fact: "can be confined: the kernel keeps it from writing to the project, and from reading secret files"}
	}
	return Item{Status: Warning, Subject: "--agent-cmd", Fact: "cannot be confined here, so a custom agent could write to the project, and read secret files such as .env", Output: whyNot.Error(),
		Remedy: "Use --claude or --codex, which confine themselves, or run on Linux with Landlock turned on."}
}
