package linters

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/project"
	"lintburn/supervisor/script"
	"lintburn/supervisor/source"
)

// passesOver reports whether a configuration or a script is no part of the project's own set-up,
// and notes why. The folder then stays with the workspace around it. Anywhere else a missing tool is an error.
func (f *folder) passesOver(w *Workspace, formats bool) bool {
	if w.Package == "" || w.beside {
		return false
	}
	gap := Gap{Path: w.Config, Kind: UnusedConfiguration, formats: formats}
	_, missing := w.program()
	// The files of ESLint's past, and keys of package.json, often outlive a move to another linter.
	mayBeLeftOver := w.is("eslint") && !w.isFlat() || w.is("xo") || w.is("standard")
	switch started, outer := w.Invocation.Tool != "", f.eslintAbove(w); {
	case outer != nil && !outer.isFlat():
		if bytes.Contains(w.ownText(), []byte("root")) {
			f.cascading = append(f.cascading, w)
		}
		return true
	case outer != nil:
		gap.Why = w.Name + " takes " + outer.Config
	case missing != nil && f.isVendored(w):
		gap.Why = fmt.Sprintf("%s is a copy of a published package, and %s is not installed", w.Dir, w.Name)
	case started && f.isApart(w, missing != nil):
		gap.Path, gap.Why = manifestOf(w.Invocation), fmt.Sprintf("%s is no member of the project's workspaces, and its dependencies are not installed", w.Dir)
	// A formatter's file may be for an editor's extension, and npx may fetch a tool on each run.
	case missing != nil && (formats || mayBeLeftOver || started && w.Config == manifestOf(w.Invocation)) && !w.dependsOn(w.Package):
		gap.Why = w.Name + " is neither installed nor among the project's dependencies"
	case !started && w.is("prettier") && w.isIncidental():
		gap.Why = "prettier is installed only because another package needs it"
	default:
		return false
	}
	if !slices.Contains(f.passedOver, gap) {
		f.passedOver = append(f.passedOver, gap)
	}
	return true
}

// isVendored reports whether the folder is a copy of someone else's package, which no install of this project serves.
func (f *folder) isVendored(w *Workspace) bool {
	var manifest struct {
		Version string
		Private bool
	}
	if f.parent == nil || source.ReadJSON(w.abs("package.json"), &manifest) != nil || manifest.Version == "" || manifest.Private {
		return false
	}
	return !slices.ContainsFunc([]string{"node_modules", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"}, f.has) && !f.isOwn(w.set.root)
}

// isApart reports whether a package, such as an example, needs an install of its own and has had none,
// in a project that is linted without it.
func (f *folder) isApart(w *Workspace, lacksTool bool) bool {
	linted := false
	for above := f.parent; above != nil; above = above.parent {
		linted = linted || len(above.linters.configured)+len(above.linters.started) > 0 || above.linters.delegates
	}
	if !linted || f.isOwn(w.set.root) {
		return false
	}
	return lacksTool || slices.ContainsFunc(dependencies(w.abs(".")), func(name string) bool { return w.npmFile(name) == "" })
}

// isOwn reports whether the project has plainly taken a folder for one of its packages: it is a member
// of its workspaces, a script above starts a linter in it, or it has been installed by itself.
func (f *folder) isOwn(root string) bool {
	for above := f.parent; above != nil; above = above.parent {
		if slices.ContainsFunc(above.scripts.Linters, func(i script.Invocation) bool { return i.Dir == f.dir }) || above.members().Has(f.dir) {
			return true
		}
	}
	return f.has(pnpName) || f.has("node_modules") && project.Exists(filepath.Join(root, f.dir, "node_modules", ".bin"))
}

// isIncidental reports whether the project lists its tools, and neither this one nor a preset or plugin for it.
func (w *Workspace) isIncidental() bool {
	var listed []string
	for dir := w.Dir; ; dir = path.Dir(dir) {
		listed = append(listed, dependencies(filepath.Join(w.set.root, dir))...)
		if dir == "." {
			return len(listed) > 0 && !slices.ContainsFunc(listed, func(name string) bool { return strings.Contains(name, w.Name) })
		}
	}
}

// dependencies lists the packages that the package.json in a folder asks for, if there is one.
func dependencies(dir string) []string {
	var declared struct{ Dependencies, DevDependencies map[string]string }
	_ = source.ReadJSON(filepath.Join(dir, "package.json"), &declared) // the package manager is the one to complain
	return slices.AppendSeq(slices.Collect(maps.Keys(declared.Dependencies)), maps.Keys(declared.DevDependencies))
}

// dependsOn reports whether a package.json at or above the workspace lists a package.
func (w *Workspace) dependsOn(name string) bool {
	for dir := w.Dir; !dependsOn(filepath.Join(w.set.root, dir, "package.json"), name); dir = path.Dir(dir) {
		if dir == "." {
			return false
		}
	}
	return true
}
