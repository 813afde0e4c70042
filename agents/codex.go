package agents

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"lintburn/sandbox"
)

const codexName = "codex"

// Codex returns OpenAI's Codex CLI.
func Codex() Agent { return &codex{provider: newProvider(codexName), program: nativeCodex()} }

type codex struct {
	*provider
	program string

	setup           cachedSetup[codexSetup]
	rejected        sync.Map // the keys of the savings that this version does not know
	deniedElsewhere sync.Map // the paths that a rule which is not ours denies too
}

func (*codex) Name() string        { return codexName }
func (*codex) ReportsCost() bool   { return false }
func (*codex) ReportsTokens() bool { return true }

// nativeCodex finds the program that npm's launcher would start, which saves a Node process for each attempt.
func nativeCodex() string {
	onPath, _ := exec.LookPath(codexName)
	launcher, err := filepath.EvalSymlinks(onPath)
	if err != nil || !filepath.IsAbs(launcher) || !strings.HasSuffix(launcher, "/@openai/codex/bin/codex.js") {
		return codexName
	}
	platform := "codex-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	for _, scope := range []string{"../../node_modules/@openai", "../../.."} {
		vendor := filepath.Join(launcher, scope, platform, "vendor")
		if targets, _ := os.ReadDir(vendor); len(targets) == 1 {
			if program, err := exec.LookPath(filepath.Join(vendor, targets[0].Name(), "bin", codexName)); err == nil {
				return program
			}
		}
	}
	return codexName
}

func (c *codex) Ready(ctx context.Context, task Task) (string, error) {
	setup, err := c.setup.get(ctx, task, c.findSetup)
	if err != nil {
		return setup.version, err
	}
	if task.Folder, err = emptyFolder(); err != nil {
		return setup.version, err
	}
	defer task.Folder.Close()
	if _, _, err := c.confine(ctx, task, setup); err != nil {
		return setup.version, err
	}
	// The user's arguments may name a provider that takes no login.
	if !setup.loggedOut || len(task.Args) > 0 || os.Getenv("CODEX_API_KEY") != "" {
		return setup.version, nil
	}
	words := "Not logged in"
	if os.Getenv("OPENAI_API_KEY") != "" {
		words += "; it does not read OPENAI_API_KEY"
	}
	return setup.version, &Unusable{Agent: codexName, Words: words, Remedy: "Run `codex login`, or set CODEX_API_KEY."}
}

// codexRefuses matches the paths that Codex's sandbox keeps read-only.
var codexRefuses = regexp.MustCompile(`(?i)^\.(codex|agents|aws)/`)

func (c *codex) Run(ctx context.Context, task Task) (_ Result, err error) {
	if codexRefuses.MatchString(task.File) {
		if task, err = underPlainName(task); err != nil {
			return Result{}, err
		}
	}
	instructions, err := task.Folder.Attach("codex-instructions.md", []byte(task.System+"\n"))
	if err != nil {
		return Result{}, err
	}
	return c.admit(ctx, func() (Result, error) {
		setup, err := c.setup.get(ctx, task, c.findSetup)
		if err != nil {
			return Result{}, err
		}
		confinement, readable, err := c.confine(ctx, task, setup)
		if err != nil {
			return Result{}, err
		}
		if !readable {
			return notSent(codexName), nil
		}
		for {
			savings := slices.DeleteFunc(codexSavings(instructions), func(s setting) bool { return c.rejects(s.key) })
			events := &codexEvents{healthy: c.healthy.Load()}
			command, used := c.command(task, savings, confinement)
			result, err := c.runTurn(ctx, task, command, events)
			if err == nil || events.began || !c.dropRejected(used, err) {
				return result, err
			}
		}
	})
}

// command returns the command line, and the settings in it that Codex may reject without harm.
func (c *codex) command(task Task, savings []setting, confinement []string) (sandbox.Command, []setting) {
	prompt := task.Prompt
	if c.rejects(instructionsKey) {
		prompt = task.System + "\n\n" + prompt
	}
	room := maxSkillNames
	if c.rejects(skillsKey) {
		room = 0
	}
	prompt, noSkills := withoutSkills(prompt, room)
	savings = append(savings, noSkills...)

	// A command that one of the user's rules allows would run outside the sandbox.
	argv := []string{c.program, "exec", "--json", "--skip-git-repo-check", "--ignore-rules"}
	for _, saving := range savings {
		argv = append(argv, saving.args()...)
	}
	if task.Model != "" {
		argv = append(argv, "--model", task.Model)
	}
	// The last of two settings wins: the user's outrank our savings, but not the confinement.
	argv = slices.Concat(argv, task.Args, confinement, []string{"-"})
	return sandbox.Command{Argv: argv, Stdin: []byte(prompt)}, savings
}

func (c *codex) rejects(key string) bool {
	_, rejected := c.rejected.Load(key)
	return rejected
}

// dropRejected remembers which savings an error at start-up names, and reports whether it names any.
func (c *codex) dropRejected(savings []setting, err error) bool {
	var words string
	if unusable, ok := errors.AsType[*Unusable](err); ok {
		words = unusable.Words
	} else if failed, ok := errors.AsType[*Failed](err); ok {
		words = failed.Words
	}
	named := namedIn(words, savings)
	for _, saving := range named {
		c.rejected.Store(saving.key, true)
	}
	return len(named) > 0
}
