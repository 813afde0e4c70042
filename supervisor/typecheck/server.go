package typecheck

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

var (
	//go:embed script/main.cjs
	mainScript string
	//go:embed script/disk.cjs
	diskScript string
	//go:embed script/classic.cjs
	classicScript string
	//go:embed script/native.cjs
	nativeScript string
)

// Node's own limit, 2 to 4 GB, is too little for a large project. It takes only what it needs.
const heapLimit = "--max-old-space-size=8192"

type request struct {
	Plan *plan    `json:"plan,omitempty"` // in the first
	Only []string `json:"only,omitempty"` // the files whose errors are wanted, if not all are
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
	Checked []string // the files whose types were looked at
	Failure string
}

func startServer(root string) (*sandbox.Server, error) {
	return sandbox.Serve(sandbox.Command{
		Argv: []string{"node", heapLimit, "--input-type=commonjs", "--eval", mainScript},
		// What it preloads could change how the compiler is found.
		Unset: []string{"NODE_OPTIONS"},
		Dir:   root,
	})
}

func (c *Compiler) ask(ctx context.Context, only []string) (_ []findings.Finding, err error) {
	question := request{Only: only}
	if c.server == nil {
		if c.server, err = startServer(c.plan.Root); err != nil {
			return nil, err
		}
		question.Plan = new(c.plan)
		question.Plan.Modules = map[string]string{"./disk.cjs": diskScript, "./classic.cjs": classicScript, "./native.cjs": nativeScript}
	}
	var a answer
	if err = c.server.Ask(ctx, question, &a); err != nil {
		err = fmt.Errorf("the compiler: %w", err)
	} else if a.Failure != "" {
		err = errors.New(a.Failure)
	}
	if len(only) == 0 {
		c.checked = lists.Set(a.Checked)
	}
	return a.Errors, err
}
