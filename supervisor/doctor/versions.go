package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"lintburn/supervisor/linters"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// manifest is an npm package.json.
type manifest struct {
	Name, Version                                   string
	Dependencies, DevDependencies, PeerDependencies map[string]string

	dir string // absolute, free of symbolic links
}

// readManifest fills in what it can: the package manager is the one to say what is wrong with the file.
func readManifest(file string) (m manifest) {
	if project.Exists(file) {
		_ = source.ReadJSON(file, &m)
		m.dir, _ = filepath.EvalSymlinks(filepath.Dir(file))
	}
	return m
}

// installs reads each installed package once.
type installs map[string]manifest

// from finds a package as Node would from a folder. One that is not installed has no version.
func (in installs) from(dir, name string) manifest {
	file := project.Above(dir, filepath.Join("node_modules", name, "package.json"))
	if _, known := in[file]; !known {
		in[file] = readManifest(file)
	}
	return in[file]
}

// dependency is a tool, or a plugin or preset for one, that a workspace relies on.
type dependency struct {
	manifest
	declaredIn, wanted string // a package.json from the project root, and its range; empty if another package brings it
}

// dependencies returns a workspace's tool and the packages that name it as a peer.
func (in installs) dependencies(root string, w *linters.Workspace) []dependency {
	var list []dependency
	seen := map[string]bool{}
	take := func(dir, name, declaredIn, wanted string) {
		m := in.from(dir, name)
		// The compiler and the tool's own companions are part of the tool.
		_, companion := in.from(dir, w.Package).PeerDependencies[name]
		if !seen[name] && (name == w.Package || m.PeerDependencies[w.Package] != "" || companion || name == "typescript") {
			m.Name = name
			seen[name], list = true, append(list, dependency{m, declaredIn, wanted})
		}
	}
	for dir := w.Dir; ; dir = path.Dir(dir) {
		file := path.Join(dir, "package.json")
		own := readManifest(filepath.Join(root, file))
		for _, declared := range []map[string]string{own.DevDependencies, own.Dependencies} {
			for _, name := range slices.Sorted(maps.Keys(declared)) {
				take(filepath.Join(root, dir), name, file, declared[name])
			}
		}
		if dir == "." {
			break
		}
	}
	take(filepath.Join(root, w.Dir), w.Package, "", "")
	for i := 0; i < len(list); i++ { // a preset brings plugins
		for _, name := range slices.Sorted(maps.Keys(list[i].Dependencies)) {
			take(list[i].dir, name, "", "")
		}
	}
	return list
}

// conflicts finds the tools that are installed in a version outside the range which a plugin or a
// preset declares, or which another tool does. Most such ranges are only stale, and a tool that fails is reported as that.
func conflicts(root string, batches []linters.Batch) []Item {
	var items []Item
	in := installs{}
	for _, b := range batches {
		if b.Package == "" {
			continue
		}
		list := in.dependencies(root, b.Workspace)
		for _, d := range list {
			for _, peer := range list {
				wanted := d.PeerDependencies[peer.Name]
				if inRange(peer.Version, wanted) {
					continue
				}
				items = append(items, Item{Status: Warning, Subject: d.Name + " " + d.Version, Cause: Plugin,
					Fact:   fmt.Sprintf("supports %s %s, and %s is installed", peer.Name, wanted, peer.Version),
					Remedy: fmt.Sprintf("Pin %s to a version in %s, or move to a %s that supports %s.", peer.Name, wanted, d.Name, peer.Version)})
			}
		}
	}
	return distinct(items)
}

// inRange gives the benefit of the doubt to what is no version or no range, such as "workspace:*".
func inRange(version, wanted string) bool {
	v, badVersion := semver.NewVersion(version)
	allowed, badRange := semver.NewConstraint(wanted)
	if badVersion != nil || badRange != nil {
		return true
	}
	allowed.IncludePrerelease = true
	return allowed.Check(v)
}

var lockFiles = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"}

// floats judges a declared version that is not exact. A new release of a linter brings new findings.
func (e *exam) floats(d dependency) (Item, bool) {
	wanted := strings.TrimSpace(d.wanted)
	if _, err := semver.StrictNewVersion(strings.TrimLeft(wanted, "=v")); err == nil || d.declaredIn == "" || strings.ContainsAny(wanted, ":/") {
		return Item{}, false
	}
	item := Item{Status: Warning, Subject: d.declaredIn, Fact: fmt.Sprintf("%s %q floats", d.Name, wanted),
		Remedy: fmt.Sprintf("Pin it to %s, or a release can change the findings with no commit of yours.", cmp.Or(d.Version, "one version"))}
	locked := slices.IndexFunc(lockFiles, func(name string) bool { return project.Above(e.Project.Abs(path.Dir(d.declaredIn)), name) != "" })
	switch {
	case inRange("999999.0.0", wanted): // also a tag, such as "latest"
		item.Fact += " to any later release"
	case locked < 0:
		item.Fact += ", and no lock file holds it"
	default:
		item.Status, item.Fact, item.Remedy = OK, item.Fact+", but "+lockFiles[locked]+" holds it", ""
	}
	return item, true
}

func examineVersions(_ context.Context, e *exam) []Item {
	batches := slices.Concat(e.linters, e.formatters)
	items, in := conflicts(e.Project.Root, batches), installs{}
	for _, b := range batches {
		if b.Package == "" {
			continue
		}
		for _, d := range in.dependencies(e.Project.Root, b.Workspace) {
			if item, loose := e.floats(d); loose {
				items = append(items, item)
			}
		}
	}
	if len(items) == 0 {
		return []Item{{Status: OK, Subject: "npm packages", Fact: "no tool or plugin floats, or conflicts with a declared range"}}
	}
	return distinct(items)
}
