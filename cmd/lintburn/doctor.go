package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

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
			return a.loadErr
		}
		chosen, agentErr := a.agent(fixFlags{})
		report, err := doctor.Examine(c.Context(), doctor.Request{Project: a.project, Options: a.options, ConfigErr: cmp.Or(a.loadErr, agentErr),
			Agents: doctor.Agents(chosen, a.options)})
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
