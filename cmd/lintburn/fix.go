package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"lintburn/agents"
	"lintburn/supervisor"
	"lintburn/supervisor/config"
	"lintburn/supervisor/gate/guards"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/output/runreport"
)

type fixFlags struct {
	claude, codex, noAgent, dryRun, allowEmpty bool
	agentCmd                                   string
	maxFiles                                   int
	format                                     *choice
}

func (a *app) fixCommand() *cobra.Command {
	var flags fixFlags
	c := &cobra.Command{
		Use:   "fix [PATH...] [--claude | --codex | --agent-cmd CMD] [flags] [-- LINTER ARGS]",
		Short: "Autofix, then hand each file's findings to an agent and land what passes",
		Long: `Autofix and format, then hand each file's remaining findings to an agent. An edit lands only if
the guards, the linter and the checks accept it. With no agent named, fix only autofixes.

Exit 0: no finding remains. 1: findings remain. 2: lintburn could not do the job.`,
		Example: `  lintburn fix                                    # autofix and format
  lintburn fix --claude src/app.ts
  lintburn fix --codex --check 'npm test'
  lintburn fix --claude --rule no-shadow --max-cost 5 --commit`,
		DisableFlagsInUseLine: true,
		PreRunE:               a.ready,
		RunE:                  func(c *cobra.Command, args []string) error { return a.fix(c, args, flags) },
	}
	f, o := c.Flags(), &a.options
	f.BoolVar(&flags.claude, "claude", false, "use Claude Code")
	f.BoolVar(&flags.codex, "codex", false, "use Codex")
	f.StringVar(&flags.agentCmd, "agent-cmd", "", "use any `command` that reads a prompt on stdin and edits $LINTBURN_FILE, or prints its edits")
	f.BoolVar(&flags.noAgent, "no-agent", false, "only autofix, whatever lintburn.toml says")
	c.MarkFlagsMutuallyExclusive("claude", "codex", "agent-cmd", "no-agent")
	f.StringSliceVar((*[]string)(&o.Models), "model", o.Models, "the agent's model; with `a,b` a retry moves on to b")
	f.StringArrayVar((*[]string)(&o.AgentArgs), "agent-arg", o.AgentArgs, "pass this `argument` to the agent (repeatable)")
	f.StringArrayVar((*[]string)(&o.AgentReads), "agent-read", o.AgentReads, "let --agent-cmd read the secret file or folder at this `path` (repeatable)")
	c.MarkFlagsMutuallyExclusive("agent-read", "claude", "codex")
	f.IntVarP(&o.Jobs, "jobs", "j", o.Jobs, "attempts at once")
	f.IntVar(&o.Attempts, "attempts", o.Attempts, "attempts for each file, or each slice of about 50 findings")
	f.BoolVar(&o.AskAgain, "ask-again", false, "also ask for the findings that an agent has declined, or whose fixes you have taken back")
	f.DurationVar(&o.Timeout.Duration, "timeout", o.Timeout.Duration, "time for one attempt")

	a.selectFlags(c)
	f.IntVar(&flags.maxFiles, "max-files", 0, "take on at most this many files; 0 is no limit (default 50 with an agent)")
	f.DurationVar(&o.MaxTime.Duration, "max-time", o.MaxTime.Duration, "start no attempt after this long")
	f.Int64Var(&o.MaxTokens, "max-tokens", o.MaxTokens, "start no attempt after this many tokens")
	f.Float64Var(&o.MaxCost, "max-cost", o.MaxCost, "start no attempt after this many US `dollars`")

	f.StringArrayVar((*[]string)(&o.Checks), "check", o.Checks, "land an edit only if this shell `command` still passes (repeatable)")
	f.DurationVar(&o.CheckTimeout.Duration, "check-timeout", o.CheckTimeout.Duration, "time for one run of a check (default: as --timeout)")
	f.BoolVar(&o.NoTypecheck, "no-typecheck", o.NoTypecheck, "do not run the project's TypeScript compiler")
	f.StringSliceVar((*[]string)(&o.NoGuards), "no-guard", o.NoGuards, "turn off the guard of this `name`: "+strings.Join(guards.Names(), ", "))
	complete(c, "no-guard", guards.Names()...)
	f.StringVar(&o.Require, "require", o.Require, "land nothing with weaker `evidence` than proved, tested or review; review releases held autofixes")
	complete(c, "require", "proved", "tested", "review")
	f.BoolVar(&o.Unsafe, "unsafe", o.Unsafe, "also apply held autofixes and the linter's unsafe ones, and fix risky rules")
	f.BoolVar(&o.NoFormat, "no-format", o.NoFormat, "do not run the project's formatter")
	a.lintFlags(c)

	f.BoolVar(&o.Commit, "commit", o.Commit, "commit what lands: the proved changes, then the tested ones, then those for review")
	f.StringSliceVar((*[]string)(&o.Split), "split", o.Split, "divide the commits further, by this `key`: owner, rule or workspace")
	complete(c, "split", config.Splits...)
	f.IntVar(&o.CommitLines, "max-commit-lines", o.CommitLines, "changed lines in a commit that needs reading; 0 is no limit")
	f.StringVar(&o.CommitMessage, "commit-message", o.CommitMessage, "start each commit's message with this `text`, in which {summary} is what was fixed")
	f.BoolVar(&flags.allowEmpty, "allow-empty", false, "for lint-staged: pass when every PATH is out of scope, and wait for another run")
	f.BoolVar(&flags.dryRun, "dry-run", false, "show what would be taken on, and one prompt; change nothing")
	flags.format = reportFormatFlag(c)
	a.stateFlag(c)
	return c
}

func (a *app) fix(c *cobra.Command, args []string, flags fixFlags) (err error) {
	request := supervisor.Request{Project: a.project, Paths: a.paths(c, args), Args: a.args, AllowEmpty: flags.allowEmpty}
	if c.Flags().Changed("split") && !a.options.Commit {
		return errors.New("--split divides commits; add --commit")
	}
	if flags.allowEmpty && !c.Flags().Changed("commit") {
		a.options.Commit = false // a commit is under way, whatever lintburn.toml says
	}
	if c.Flags().Changed("max-files") {
		a.options.MaxFiles = &flags.maxFiles
	}
	if c.Flags().Changed("agent-cmd") && strings.TrimSpace(flags.agentCmd) == "" {
		return errors.New("--agent-cmd is empty")
	}
	if request.Agent, err = a.agent(flags); err != nil {
		return err
	}
	if a.options.Require == "tested" && len(a.options.Checks) == 0 {
		return errors.New("--require tested needs tests to run: add --check with their command, or use --require proved")
	}
	if err := a.options.Validate(); err != nil {
		return err
	}
	request.Options = a.options
	request.Options.AgentCmd = cmp.Or(flags.agentCmd, a.options.AgentCmd)

	if flags.dryRun {
		return dryRun(c, request, flags.format)
	}
	view := progress.New(c.ErrOrStderr())
	run, err := supervisor.Fix(c.Context(), request, view)
	view.Close()
	if run == nil {
		return err
	}
	err = errors.Join(err, a.print(c, flags.format, run))
	if err == nil && run.Summary.Remaining > 0 {
		return errFindings
	}
	return err
}

// agent returns the agent that the flags name, or else the one in lintburn.toml, or nil.
func (a *app) agent(flags fixFlags) (agents.Agent, error) {
	o := a.options
	switch {
	case flags.noAgent:
		return nil, nil
	case flags.agentCmd != "":
		return agents.Custom(flags.agentCmd, o.AgentReads...)
	case flags.claude, !flags.codex && o.Agent == "claude":
		return agents.Claude(), nil
	case flags.codex, o.Agent == "codex":
		return agents.Codex(), nil
	case o.AgentCmd != "":
		return agents.Custom(o.AgentCmd, o.AgentReads...)
	}
	return nil, nil
}

func dryRun(c *cobra.Command, request supervisor.Request, format *choice) error {
	view := progress.New(c.ErrOrStderr())
	preview, err := supervisor.DryRun(c.Context(), request, view)
	view.Close()
	switch {
	case err != nil:
		return err
	case format.String() == "json":
		err = output.JSON(c.OutOrStdout(), preview)
	default:
		err = runreport.WritePreview(c.OutOrStdout(), preview)
	}
	if err == nil && preview.Found > 0 {
		return errFindings
	}
	return printed(err)
}
