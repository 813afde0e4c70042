package linters

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/Masterminds/semver/v3"

	"lintburn/supervisor/project"
	"lintburn/supervisor/script"
	"lintburn/supervisor/source"
)

// Workspace is one tool, as one folder configures it.
type Workspace struct {
	*Tool
	Dir    string // relative to the project root
	Config string // the file that configures the tool, relative to the project root
	// Invocation is how the project's own scripts start the tool. It is set before the tool's linter
	// and formatter are made. LintersOf and FormattersOf apply its paths.
	Invocation script.Invocation

	set        *Set
	job        script.Job // empty for a tool that no script is read for
	nested     sync.Map   // the folders below whose configurations the tool finds by itself, as keys
	program    func() ([]string, error)
	release    func() *semver.Version
	portable   func() bool
	configText func() []byte
	linter     linter
	formatter  formatter
	worksOn    sync.Map // the extensions of the files that the tool has got through, as keys

	warmTurn chan struct{} // holds a value while a warm process works for the workspace
	cold     atomic.Bool   // a warm process has failed on it

	startedOnce sync.Once
	started     bool // a script applies this configuration
}

func newWorkspace(s *Set, tool *Tool, dir, config string) *Workspace {
	w := &Workspace{Tool: tool, Dir: dir, Config: path.Join(dir, config), set: s, warmTurn: make(chan struct{}, 1)}
	w.program = sync.OnceValues(func() ([]string, error) {
		if tool.locate != nil {
			return tool.locate(w)
		}
		return w.npmProgram()
	})
	w.release = sync.OnceValue(w.readRelease)
	w.configText = sync.OnceValue(w.readConfig)
	w.portable = sync.OnceValue(func() bool { return tool.portable != nil && len(w.Invocation.Arguments()) == 0 && tool.portable(w) })
	return w.startedBy(script.Invocation{})
}

// startedBy makes the tool's adapters, for this way of starting it.
func (w *Workspace) startedBy(invocation script.Invocation) *Workspace {
	w.Invocation = invocation
	if w.Tool.linter != nil {
		w.linter = w.Tool.linter(w)
	}
	if w.Tool.formatter != nil {
		w.formatter = w.Tool.formatter(w)
	}
	return w
}

// is reports whether the workspace's tool is the built-in one of this name.
func (w *Workspace) is(name string) bool { return w.Name == name && !w.beside }

// abs returns the absolute path of a file of the workspace.
func (w *Workspace) abs(file string) string { return filepath.Join(w.set.root, w.Dir, file) }

// local turns project paths into the workspace's.
func (w *Workspace) local(file string) string {
	if w.Dir == "." {
		return file
	}
	return file[len(w.Dir)+1:]
}

// Above returns the nearest file of this relative name at or above the workspace, or "".
func (w *Workspace) Above(name string) string { return project.Above(w.abs("."), name) }

// index reads a file of the workspace, to count positions in it. One that is gone has an empty index.
func (w *Workspace) index(file string) *source.Index {
	text, _ := os.ReadFile(w.abs(file))
	return source.NewIndex(text)
}

// relative turns an absolute path that a tool printed into a path of the workspace.
func (w *Workspace) relative(abs string) string {
	return strings.TrimPrefix(abs, w.abs(".")+"/")
}

// Outer returns the nearest workspace of the same linter above this one, or nil.
func (w *Workspace) Outer() *Workspace {
	for dir := w.Dir; dir != "."; {
		dir = path.Dir(dir)
		for _, outer := range w.set.folder(dir).linters.configured {
			if outer.Tool == w.Tool {
				return outer
			}
		}
	}
	return nil
}
