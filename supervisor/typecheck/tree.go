package typecheck

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

// tree is the project's files, with what has been read of them so far.
type tree struct {
	root       string   // absolute and free of links, as the compiler reports paths
	files      []string // sorted
	workspaces []workspace
	configs    map[string]*tsconfig
	imports    map[string][]string
	pages      string // an extension that counts as source too, as ".vue" does for vue-tsc
}

// workspace is a package of the project, which the others can import by name.
type workspace struct {
	dir                                   string
	Name                                  string
	Types, Typings, Main, Module, Exports stringList
}

func newTree(root string, files []string) *tree {
	root, _ = filepath.Abs(root)
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	t := &tree{root: root, configs: map[string]*tsconfig{}, imports: map[string][]string{}}
	t.files = slices.DeleteFunc(slices.Sorted(slices.Values(files)), func(file string) bool {
		return strings.Contains("/"+file, "/node_modules/")
	})
	for _, file := range t.files {
		if w := (workspace{dir: path.Dir(file)}); path.Base(file) == "package.json" && readJSON(t.abs(file), &w) {
			t.workspaces = append(t.workspaces, w)
		}
	}
	return t
}

func (t *tree) abs(file string) string { return filepath.Join(t.root, file) }

func (t *tree) has(file string) bool {
	_, found := slices.BinarySearch(t.files, file)
	return found
}

func (t *tree) startingWith(prefix string) []string {
	from, _ := slices.BinarySearch(t.files, prefix)
	to, _ := slices.BinarySearch(t.files, prefix+"\xff")
	return t.files[from:to]
}

// under returns the files in a folder, at any depth, or the one file of that name.
func (t *tree) under(name string) []string {
	switch {
	case name == ".":
		return t.files
	case t.has(name):
		return []string{name}
	}
	return t.startingWith(name + "/")
}

// workspaceOf returns the folder of the nearest package.json.
func (t *tree) workspaceOf(file string) string {
	for dir := range upward(path.Dir(file)) {
		if t.has(path.Join(dir, "package.json")) {
			return dir
		}
	}
	return "."
}

func isVariant(file string) bool {
	matched, _ := path.Match("tsconfig?*.json", path.Base(file))
	return matched
}

// projects lists the configurations that are worth compiling: each tsconfig.json, each jsconfig.json
// that asks for checks, and all that they refer to. A variant such as tsconfig.test.json counts if
// it names files that no other does, which leaves out shared bases and second builds.
func (t *tree) projects() []*tsconfig {
	chosen, covered := map[string]*tsconfig{}, map[string]bool{}
	var choose func(file string)
	choose = func(file string) {
		if chosen[file] != nil {
			return
		}
		c := t.config(file)
		chosen[file] = c
		maps.Copy(covered, lists.Set(c.roots))
		for _, reference := range c.references() {
			choose(reference)
		}
	}
	for _, file := range t.files {
		if name := path.Base(file); name == "tsconfig.json" || name == "jsconfig.json" && t.config(file).checksJS() {
			choose(file)
		}
	}
	for _, file := range t.files {
		if !isVariant(file) {
			continue
		}
		c := t.config(file)
		if (c.Include != nil || c.Files != nil) && slices.ContainsFunc(c.roots, func(root string) bool { return t.has(root) && !covered[root] }) {
			choose(file)
		}
	}
	var list []*tsconfig
	for _, file := range slices.Sorted(maps.Keys(chosen)) {
		if c := chosen[file]; len(c.roots) > 0 && len(c.chain) > 0 {
			list = append(list, c)
		}
	}
	return list
}
