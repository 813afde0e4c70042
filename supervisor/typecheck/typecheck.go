// Package typecheck asks a project's own TypeScript compiler what is wrong with the tree.
//
// Find works out, from the text of the tsconfigs and of the imports, which projects a run's targets
// can affect. A script then drives each one's compiler through its API, in a Node process that stays
// warm between calls. Unlike tsc it writes nothing, goes on past a syntax error, and reads a
// workspace's sources in place of its build output, which an edit leaves stale.
package typecheck

import (
	"context"
	"path"
	"path/filepath"
	"sync"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// Compiler checks the TypeScript projects that a run can affect. It is safe for concurrent use.
type Compiler struct {
	plan plan

	mu      sync.Mutex
	server  *sandbox.Server // nil until the first call, and after a failed one
	checked map[string]bool
}

// Find returns nil if the targets can affect no tsconfig that has a compiler installed. files lists
// all that git does not ignore; both lists are relative to root, with slashes. It starts no process.
func Find(root string, files, targets []string) *Compiler {
	t := newTree(root, files)
	changing := lists.Set(targets)
	var projects []program
	for _, config := range t.projects() {
		if found := findCompiler(t.abs(path.Dir(config.path))); found.Version != "" && t.reaches(config, changing) {
			projects = append(projects, program{Config: t.abs(config.path), compiler: found})
		}
	}
	if len(projects) == 0 {
		return nil
	}
	return &Compiler{plan: plan{Root: t.root, Projects: projects, Outputs: t.outputs()}}
}

// InMirror has the compiler read a mirror of the project, whose paths are the project's with top
// before them. Call it before Errors.
func (c *Compiler) InMirror(top string) {
	c.plan.Top = top
	move := func(paths ...*string) {
		for _, path := range paths {
			if *path != "" {
				*path = top + *path
			}
		}
	}
	move(&c.plan.Root)
	for i := range c.plan.Projects {
		move(&c.plan.Projects[i].Config, &c.plan.Projects[i].PnP)
	}
	for i := range c.plan.Outputs {
		move(&c.plan.Outputs[i].Built, &c.plan.Outputs[i].Source, &c.plan.Outputs[i].Config)
	}
}

// Errors returns the errors of the tree as it is on disk now, sorted, each once. An error in a
// tsconfig is a finding like any other.
func (c *Compiler) Errors(ctx context.Context) ([]findings.Finding, error) {
	return c.ErrorsIn(ctx, nil)
}

// ErrorsIn is Errors for only some files, which takes a fraction of the time. No files stands for all.
func (c *Compiler) ErrorsIn(ctx context.Context, files []string) ([]findings.Finding, error) {
	a, err := c.ask(ctx, request{Only: files})
	return a.Errors, err
}

// Read has the compiler read the tree for ErrorsAsRead. It may change from then on.
func (c *Compiler) Read(ctx context.Context) error {
	_, err := c.ask(ctx, request{JustRead: true})
	return err
}

// ErrorsAsRead is ErrorsIn for the tree that Read saw. It also returns the texts of the files with errors.
func (c *Compiler) ErrorsAsRead(ctx context.Context, files []string) ([]findings.Finding, map[string]string, error) {
	a, err := c.ask(ctx, request{AsRead: true, Only: files})
	return a.Errors, a.Texts, err
}

// Covers returns those of the files whose types the last call of Errors has checked. The compiler
// also reads JavaScript and declarations that it does not check.
func (c *Compiler) Covers(files []string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return lists.Filter(files, func(file string) bool { return c.checked[file] })
}

// Close ends the compiler's process. It does nothing on a nil Compiler.
func (c *Compiler) Close() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stop()
}

func (c *Compiler) stop() {
	if c.server != nil {
		c.server.Close()
		c.server = nil
	}
}

// Install is a TypeScript project and the compiler that would check it.
type Install struct {
	Config  string // from the project root, with slashes
	Version string // empty if no compiler is installed for it
}

// Installs lists the projects that hold source files. It starts no process.
func Installs(root string, files []string) []Install {
	t := newTree(root, files)
	var installs []Install
	for _, config := range t.projects() {
		installs = append(installs, Install{config.path, findCompiler(filepath.Dir(t.abs(config.path))).Version})
	}
	return installs
}
