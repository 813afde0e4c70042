package doctor

import (
	"cmp"
	"context"
	"errors"

	"lintburn/agents"
	"lintburn/supervisor/config"
)

// probe is an agent as doctor sees it.
type probe struct {
	agents.Agent
	chosen bool
	args   []string // the user's, for it
	ready  string   // what it means that Ready finds nothing wrong
}

// Agents returns the one that lintburn.toml has chosen, unless that is nil, and the other built-in ones.
func Agents(chosen agents.Agent, options config.Options) []Agent {
	ready := map[string]string{
		"claude": "installed and logged in; its permissions confine it, so it needs no sandbox",
		"codex":  "installed and logged in, and its sandbox holds",
	}
	var list []Agent
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		if chosen == nil || chosen.Name() != agent.Name() {
			list = append(list, probe{agent, false, nil, ready[agent.Name()]})
		}
	}
	if chosen == nil {
		return list
	}
	own := probe{chosen, true, options.AgentArgs, cmp.Or(ready[chosen.Name()], "agent-cmd names a program that is there")}
	if len(options.AgentArgs) > 0 && options.Agent != "" {
		own.ready = "installed, and it starts; its login is not checked, since agent-arg may bring one"
	}
	return append([]Agent{own}, list...)
}

func (p probe) Chosen() bool { return p.chosen }

func (p probe) Probe(ctx context.Context, project string) (version, found, remedy string) {
	version, err := p.Ready(ctx, agents.Task{Project: project, Args: p.args})
	if unusable, ok := errors.AsType[*agents.Unusable](err); ok {
		return version, unusable.Words, cmp.Or(unusable.Remedy, "Reinstall it.")
	} else if err != nil {
		return version, err.Error(), "Start it by hand to see what is wrong."
	}
	return version, p.ready, ""
}
