package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"lintburn/agents"
	"lintburn/supervisor/doctor"
	"lintburn/supervisor/output"
)

func (a *app) doctorCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "doctor",
		Short: "Show what was detected, and what will not work",
		Long: `Show each workspace's linter, formatter and compiler, whether their configurations load, versions
that conflict or float, and whether each agent can work. It changes nothing and spends no tokens.

Exit 0: no problems, though there may be warnings. 2: something will not work.`,
		Example: "  lintburn doctor",
		Args:    cobra.NoArgs,
	}
	format := formatFlag(c, "text", "json")
	a.lintFlags(c)
	c.RunE = func(c *cobra.Command, _ []string) error {
		if a.project == nil {
			return a.trouble
		}
		probes, trouble := a.probes()
		report, err := doctor.Examine(c.Context(), doctor.Request{Project: a.project, Options: a.options, Trouble: cmp.Or(a.trouble, trouble), Agents: probes})
		switch {
		case err != nil:
			return err
		case format.String() == "json":
			err = output.JSON(c.OutOrStdout(), report)
		default:
			err = report.WriteText(c.OutOrStdout())
		}
		if err == nil && report.Problems > 0 {
			return fmt.Errorf("repair the %s above, then run `lintburn doctor` again", output.Count(report.Problems, "problem"))
		}
		return printed(err)
	}
	return c
}

// probe is an agent as doctor sees it.
type probe struct {
	agents.Agent
	chosen bool
	ready  string // what it means that Ready finds nothing wrong
}

// probes returns the built-in agents, and the custom one of lintburn.toml.
func (a *app) probes() ([]doctor.Agent, error) {
	ready := map[string]string{
		"claude": "installed and logged in; its permissions confine it, so it needs no sandbox",
		"codex":  "installed and logged in, and its sandbox starts",
	}
	chosen, err := a.agent(fixFlags{})
	var list []doctor.Agent
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		if err != nil || chosen == nil || chosen.Name() != agent.Name() {
			list = append(list, probe{agent, false, ready[agent.Name()]})
		}
	}
	if err != nil || chosen == nil {
		return list, err
	}
	own := probe{chosen, true, cmp.Or(ready[chosen.Name()], "agent-cmd names a program that is there")}
	if len(a.options.AgentArgs) > 0 && a.options.Agent != "" {
		own.ready = "installed, and it starts; its login is not checked, since agent-arg may bring one"
	}
	return append([]doctor.Agent{own}, list...), nil
}

func (p probe) Chosen() bool { return p.chosen }

func (p probe) Probe(ctx context.Context) (version, found, remedy string) {
	version, err := p.Ready(ctx)
	if unusable, ok := errors.AsType[*agents.Unusable](err); ok {
		return version, unusable.Words, cmp.Or(unusable.Remedy, "Reinstall it.")
	} else if err != nil {
		return version, err.Error(), "Start it by hand to see what is wrong."
	}
	return version, p.ready, ""
}
