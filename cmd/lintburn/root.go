package main

import (
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"lintburn/supervisor/config"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
)

// version stands here alone. .release/dist reads this line.
const version = "0.2.0"

// app is what the commands share. The options start as the project's lintburn.toml and serve as
// the flags' defaults, so that flags win.
type app struct {
	args    []string
	project *project.Project
	options config.Options
	loadErr error // from finding the project or reading its lintburn.toml; it must not stop --help
}

func newRoot(args []string) *cobra.Command {
	a := &app{args: args, options: config.Defaults()}
	a.project, a.loadErr = project.Find(".")
	if a.loadErr == nil {
		a.options, a.loadErr = config.Load(a.project.Root)
	}
	root := &cobra.Command{
		Use:   "lintburn",
		Short: "Burn down lint debt with coding agents, and land only what can be verified",
		Example: `  lintburn plan            # what the debt is, and what to run
  lintburn fix --claude    # fix up to 50 files
  lintburn undo            # take that back`,
		Version:          version,
		SilenceUsage:     true,
		SilenceErrors:    true,
		PersistentPreRun: a.findSecrets,
	}
	root.SetArgs(args)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, c.CommandPath())
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(
		a.planCommand(),
		a.fixCommand(),
		a.checkCommand(),
		a.proveCommand(),
		a.baselineCommand(),
		a.hookCommand(),
		a.reportCommand(),
		a.undoCommand(),
		a.doctorCommand(),
	)
	return root
}

// findSecrets searches the project while the command starts its own work.
func (a *app) findSecrets(*cobra.Command, []string) {
	if a.project == nil {
		return
	}
	p, options := a.project, a.options
	found := sync.OnceValue(func() []secrets.Secret { return secrets.InProject(p, options) })
	secrets.Known.Add(found)
	go found()
}

// ready is the PreRunE of each command that works on the project.
func (a *app) ready(*cobra.Command, []string) error {
	if a.loadErr != nil {
		return a.loadErr
	}
	return a.options.Validate()
}

// paths returns the arguments before "--", and takes those after it for the linter.
func (a *app) paths(c *cobra.Command, args []string) []string {
	if at := c.ArgsLenAtDash(); at >= 0 {
		args, a.options.LinterArgs = args[:at], args[at:]
	}
	return args
}

func (a *app) store() (record.Store, error) {
	dir, err := a.project.StateDir(a.options.StateDir)
	return record.Store{Dir: dir}, err
}
