package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"lintburn/supervisor/hooks"
	"lintburn/supervisor/hooks/install"
	"lintburn/supervisor/hooks/review"
	"lintburn/supervisor/output"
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
		RunE:      answerHook,
	}
	var skill bool
	add := &cobra.Command{
		Use:   "install AGENT",
		Short: "Add the hook to an agent's settings in this project",
		Example: `  lintburn hook install claude
  lintburn hook install codex --skill`,
		ValidArgs: hooks.Names(),
		Args:      oneAgent,
		RunE:      a.atSite(func(out io.Writer, site install.Site) error { return installHook(out, site, skill) }),
	}
	add.Flags().BoolVar(&skill, "skill", false, "also install a short skill on how to repair findings")
	c.AddCommand(add, &cobra.Command{
		Use:       "uninstall AGENT",
		Short:     "Take the hook and its skill out again",
		Example:   "  lintburn hook uninstall claude",
		ValidArgs: hooks.Names(),
		Args:      oneAgent,
		RunE:      a.atSite(uninstallHook),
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

// answerHook fails only for a person at a terminal: an agent takes exit code 2 for a block.
func answerHook(c *cobra.Command, args []string) error {
	started := time.Now()
	agent, _ := hooks.Named(args[0])
	if in, ok := c.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		return fmt.Errorf("%s runs this command itself, with a payload on stdin; set that up with `lintburn hook install %s`", agent.Title, agent.Name)
	}
	ctx, cancel := context.WithTimeoutCause(c.Context(), review.TimeLimit, errSlowHook)
	defer cancel()

	event, err := agent.Read(readerUntil(ctx, c.InOrStdin()))
	if os.Getenv("LINTBURN_ATTEMPT") != "" { // the gate judges that edit
		return nil
	}
	var answer hooks.Answer
	if err != nil {
		answer = review.Trouble(err)
	} else {
		answer, err = review.Answer(ctx, event, started)
	}
	if c.Context().Err() != nil {
		return c.Context().Err()
	}
	output.Declare(c.OutOrStdout(), output.SyntaxJSON)
	// Agents keep a hook's stderr in their logs.
	if heard := event.Reply(c.OutOrStdout(), answer); err != nil && (!heard || answer.Notice == "") {
		fmt.Fprintln(c.ErrOrStderr(), review.Trouble(err).Notice)
	}
	return nil
}

var errSlowHook = fmt.Errorf("gave up after %s; run `lintburn check` to see what is new", review.TimeLimit)

// readerUntil ends a read that would wait for ever.
func readerUntil(ctx context.Context, r io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(writer, r)
		writer.CloseWithError(err)
	}()
	return reader
}

// atSite makes a command of work on one agent's settings. A broken lintburn.toml does not stop it.
func (a *app) atSite(work func(io.Writer, install.Site) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		if a.project == nil {
			return a.trouble
		}
		agent, _ := hooks.Named(args[0])
		store, err := a.store()
		if err != nil {
			return err
		}
		out := bufio.NewWriter(c.OutOrStdout())
		err = work(out, install.Site{Project: a.project, Agent: agent, State: store.Dir})
		return cmp.Or(err, printed(out.Flush()))
	}
}

func installHook(out io.Writer, site install.Site, skill bool) error {
	agent := site.Agent
	switch changed, err := site.Install(); {
	case err != nil:
		return err
	case changed:
		fmt.Fprintf(out, "Added the hook for %s to %s. Commit that file to share it.\n", agent.Title, agent.File)
	default:
		fmt.Fprintf(out, "The hook for %s is already in %s.\n", agent.Title, agent.File)
	}
	if skill {
		if err := site.InstallSkill(); err != nil {
			return err
		}
		fmt.Fprintf(out, "The skill is in %s.\n", site.SkillFile())
	}
	if agent.Approval != "" {
		fmt.Fprintln(out, agent.Approval)
	}
	if !site.Reachable() {
		fmt.Fprintln(out, "It does nothing until lintburn is on the PATH, or among the project's npm dependencies.")
	}
	return nil
}

func uninstallHook(out io.Writer, site install.Site) error {
	switch changed, err := site.Uninstall(); {
	case err != nil:
		return err
	case changed:
		fmt.Fprintf(out, "Removed the hook for %s from %s.\n", site.Agent.Title, site.Agent.File)
	default:
		fmt.Fprintf(out, "%s has no lintburn hook in this project.\n", site.Agent.Title)
	}
	switch changed, err := site.UninstallSkill(); {
	case err != nil:
		return err
	case changed:
		fmt.Fprintf(out, "Removed the skill %s.\n", site.SkillFile())
	case site.HasSkill():
		fmt.Fprintf(out, "Left %s, which has been edited.\n", site.SkillFile())
	}
	return nil
}
