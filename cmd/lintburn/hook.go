package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"lintburn/supervisor/hooks"
	"lintburn/supervisor/hooks/install"
	"lintburn/supervisor/hooks/serve"
)

func (a *app) hookCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Keep new debt out while an agent writes code",
		Long: `Answer an agent's hook, whose payload is on stdin. After each edit, autofix and format the files that
changed, and tell the agent which findings are new. When it stops, send it back if any remain.
The answer is JSON on stdout, and the exit code is 0 whatever it says.

AGENT is one of ` + strings.Join(hooks.Names(), ", ") + ".",
		Example: `  lintburn hook install claude    # from now on, Claude Code runs "lintburn hook claude"
  lintburn hook uninstall claude`,
		ValidArgs: hooks.Names(),
		Args:      oneAgent,
		RunE:      explainHook,
	}
	var skill bool
	add := &cobra.Command{
		Use:   "install AGENT",
		Short: "Add the hook to an agent's settings in this project",
		Example: `  lintburn hook install claude
  lintburn hook install codex --skill`,
		ValidArgs: hooks.Names(),
		Args:      oneAgent,
		RunE:      a.withSite(func(site install.Site, out io.Writer) error { return site.Add(out, skill) }),
	}
	add.Flags().BoolVar(&skill, "skill", false, "also install a short skill on how to repair findings")
	c.AddCommand(add, &cobra.Command{
		Use:       "uninstall AGENT",
		Short:     "Take the hook and its skill out again",
		Example:   "  lintburn hook uninstall claude",
		ValidArgs: hooks.Names(),
		Args:      oneAgent,
		RunE:      a.withSite(install.Site.Remove),
	})
	return c
}

func oneAgent(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one agent: %s", strings.Join(hooks.Names(), ", "))
	}
	_, err := hooks.Named(args[0])
	return err
}

// hookAgent returns the agent that has started this process as its hook, or nil. It goes by the bare
// words, since an agent takes exit code 2 for a block even if they do not parse.
func hookAgent(args []string, stdin io.Reader) *hooks.Agent {
	if in, ok := stdin.(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		return nil
	}
	if len(args) == 0 || args[0] != "hook" {
		return nil
	}
	var agent *hooks.Agent
	for _, word := range args[1:] {
		if slices.Contains([]string{"install", "uninstall", "--help", "-h"}, word) {
			return nil
		}
		if named, err := hooks.Named(word); err == nil && agent == nil {
			agent = named
		}
	}
	return agent
}

// answerHook bypasses cobra, so that nothing can fail before the payload is read.
func answerHook(ctx context.Context, agent *hooks.Agent, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	call := serve.Call{Agent: agent, Stdin: stdin, Stdout: stdout, Stderr: stderr}
	if len(args) > 2 { // "hook" and the agent's name
		call.Mistake = fmt.Errorf("`lintburn hook %s` takes no flags or further arguments; take them out of %s", agent.Name, agent.File)
	}
	return call.Answer(ctx)
}

// explainHook is for a person at a terminal.
func explainHook(_ *cobra.Command, args []string) error {
	agent, _ := hooks.Named(args[0])
	return fmt.Errorf("%s runs this command itself, with a payload on stdin; set that up with `lintburn hook install %s`", agent.Title, agent.Name)
}

// withSite makes a command that works on one agent's settings. A broken lintburn.toml does not stop it.
func (a *app) withSite(work func(install.Site, io.Writer) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		if a.project == nil {
			return a.loadErr
		}
		agent, _ := hooks.Named(args[0])
		store, err := a.store()
		if err != nil {
			return err
		}
		return work(install.Site{Project: a.project, Agent: agent, State: store.Dir}, c.OutOrStdout())
	}
}
