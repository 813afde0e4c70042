package linters

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"lintburn/supervisor/source"
)

// installed finds a program that does not come from npm: in one of these folders at or above the
// workspace but inside the project, or else on the PATH.
func (w *Workspace) installed(name string, folders ...string) ([]string, error) {
	if strings.Contains(name, "/") {
		return []string{name}, nil
	}
	for _, folder := range folders {
		if program := w.Above(filepath.Join(folder, name)); strings.HasPrefix(program, w.set.root+"/") {
			if info, err := os.Stat(program); err == nil && !info.IsDir() {
				return []string{program}, nil
			}
		}
	}
	program, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("%s needs %s, which is not installed; install it and put it on the PATH", w.Config, name)
	}
	return []string{program}, nil
}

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
	var declared struct{ Dependencies, DevDependencies, OptionalDependencies map[string]string }
	_ = source.ReadJSON(manifest, &declared) // Yarn could not have installed from a damaged one
	return cmp.Or(declared.Dependencies[name], declared.DevDependencies[name], declared.OptionalDependencies[name]) != ""
}

// packageDir is the real folder of the tool's npm package, which pnpm links into each workspace.
func (w *Workspace) packageDir() string {
	manifest, _ := filepath.EvalSymlinks(w.npmFile(w.Package + "/package.json"))
	return filepath.Dir(manifest)
}

// startsPackage reports whether the workspace's program comes from the node_modules that holds the tool's package.
func (w *Workspace) startsPackage() bool {
	modules, found := strings.CutSuffix(w.npmFile(".bin/"+w.Name), ".bin/"+w.Name)
	return found && modules+w.Package == w.npmFile(w.Package)
}
