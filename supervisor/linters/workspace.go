package linters

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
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

// npmFile returns a file in the nearest node_modules that has it, or "". Under Yarn's Plug'n'Play,
// one in a folder further up is another project's.
func (w *Workspace) npmFile(name string) string {
	name = filepath.Join("node_modules", name)
	file := w.Above(name)
	if dir := strings.TrimSuffix(file, name); len(dir) < len(strings.TrimSuffix(w.Above(pnpName), pnpName)) {
		return ""
	}
	return file
}

const pnpName = ".pnp.cjs"

// npmProgram finds the workspace's own install. One on the PATH could be any version.
func (w *Workspace) npmProgram() ([]string, error) {
	if program := w.npmFile(".bin/" + w.Name); program != "" {
		return []string{program}, nil
	}
	// Under Plug'n'Play, only a package that depends on a tool can start it.
	if pnp := w.Above(pnpName); pnp != "" {
		if dependsOn(w.Above("package.json"), w.Package) {
			return []string{"yarn", "run", "--binaries-only", w.Name}, nil
		}
		if dependsOn(filepath.Join(filepath.Dir(pnp), "package.json"), w.Package) {
			return []string{"yarn", "run", "--binaries-only", "--top-level", w.Name}, nil
		}
	}
	return nil, fmt.Errorf("%s configures %s, which is not installed; install the project's dependencies, with %s among them", w.Config, w.Name, w.Package)
}

func dependsOn(manifest, name string) bool {
	var lists struct{ Dependencies, DevDependencies, OptionalDependencies map[string]string }
	_ = source.ReadJSON(manifest, &lists) // Yarn could not have installed from a damaged one
	return cmp.Or(lists.Dependencies[name], lists.DevDependencies[name], lists.OptionalDependencies[name]) != ""
}

// Version reads the tool's version from its npm package, or else asks the tool.
func (w *Workspace) Version(ctx context.Context) (string, error) {
	if w.unversioned {
		_, err := w.program()
		return "", err
	}
	if _, err := w.program(); err == nil {
		if version := w.packageVersion(); version != "" {
			return version, nil
		}
	}
	out, err := w.capture(ctx, []string{"--version"}, nil)
	if err == nil && out.Code != 0 {
		err = w.failure(out)
	}
	return versionNumber.FindString(string(out.Stdout)), err
}

// packageVersion is that of the tool's npm package, or "" if it has none here.
func (w *Workspace) packageVersion() string {
	var manifest struct{ Version string }
	if w.Package == "" || source.ReadJSON(w.npmFile(w.Package+"/package.json"), &manifest) != nil {
		return ""
	}
	return manifest.Version
}

var versionNumber = regexp.MustCompile(`\bv?\d+\.\d+\.\d+[\w.+-]*`)

// index reads a file of the workspace, to count positions in it. One that is gone has an empty index.
func (w *Workspace) index(file string) *source.Index {
	text, _ := os.ReadFile(w.abs(file))
	return source.NewIndex(text)
}

// relative turns an absolute path that a tool printed into a path of the workspace.
func (w *Workspace) relative(abs string) string {
	return strings.TrimPrefix(abs, w.abs(".")+"/")
}
