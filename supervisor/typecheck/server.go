package typecheck

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

//go:embed script/*.cjs
var script embed.FS

// Node's own limit, 2 to 4 GB, is too little for a large project. It takes only what it needs.
const heapLimit = "--max-old-space-size=8192"

type request struct {
	Plan     *plan    `json:"plan,omitempty"`     // in the first
	Only     []string `json:"only,omitempty"`     // the files whose errors are wanted, if not all are
	JustRead bool     `json:"justRead,omitempty"` // no errors are wanted yet
	AsRead   bool     `json:"asRead,omitempty"`   // the tree is as JustRead saw it, whatever the disk holds now
}

type plan struct {
	Root     string            `json:"root"`
	Top      string            `json:"top"` // what a mirror's paths have before the project's
	Projects []program         `json:"projects"`
	Outputs  []output          `json:"outputs,omitempty"`
	Modules  map[string]string `json:"modules"` // the rest of the script, which so needs no file
}

type program struct {
	compiler
	Config string `json:"config"` // absolute
}

type answer struct {
	Errors  []findings.Finding
	Texts   map[string]string // of the files with errors, under AsRead
	Checked []string          // the files whose types were looked at
	Failure string
}

// modules returns the script's files, by the names that require them.
func modules() map[string]string {
	texts := map[string]string{}
	files, _ := script.ReadDir("script") // what is embedded can be read
	for _, file := range files {
		text, _ := script.ReadFile("script/" + file.Name())
		texts["./"+file.Name()] = string(text)
	}
	return texts
}

func startServer(root, main string) (*sandbox.Server, error) {
	return sandbox.Serve(sandbox.Command{
		Argv: []string{"node", heapLimit, "--input-type=commonjs", "--eval", main},
		// What it preloads could change how the compiler is found.
		Unset: []string{"NODE_OPTIONS"},
		Dir:   root,
	})
}

// ask returns the errors sorted, each once.
func (c *Compiler) ask(ctx context.Context, question request) (answer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	a, err := c.send(ctx, question)
	if len(question.Only) == 0 {
		c.checked = lists.Set(a.Checked)
	}
	if err != nil {
		c.stop()
		if ctx.Err() != nil {
			return answer{}, context.Cause(ctx)
		}
		return answer{}, fmt.Errorf("type check: %w\nRepair that, or pass --no-typecheck to go on without the compiler", err)
	}
	findings.Sort(a.Errors)
	a.Errors = slices.CompactFunc(a.Errors, func(a, b findings.Finding) bool {
		return a.Position() == b.Position() && a.Rule == b.Rule && a.Message == b.Message
	})
	return a, nil
}

func (c *Compiler) send(ctx context.Context, question request) (a answer, err error) {
	if c.server == nil {
		question.Plan = new(c.plan)
		question.Plan.Modules = modules()
		if c.server, err = startServer(c.plan.Root, question.Plan.Modules["./main.cjs"]); err != nil {
			return a, err
		}
	}
	if err = c.server.Ask(ctx, question, &a); err != nil {
		return a, fmt.Errorf("the compiler: %w", err)
	} else if a.Failure != "" {
		return a, errors.New(a.Failure)
	}
	return a, nil
}
