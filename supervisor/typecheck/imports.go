package typecheck

import (
	"path"
	"slices"
	"sync"

	"lintburn/supervisor/lists"
)

// Imports follows the imports of a project's scripts, as their tsconfigs resolve them. It errs
// towards more: an import of a workspace stands for all its files. It has one owner.
type Imports struct {
	tree func() *tree
	seen map[string]bool
}

// NewImports takes the files that git does not ignore. It reads none until it is asked.
func NewImports(root string, files []string) *Imports {
	return &Imports{tree: sync.OnceValue(func() *tree { return newTree(root, files) }), seen: map[string]bool{}}
}

// Of returns the files that a text at this path imports.
func (x *Imports) Of(file string, text []byte) []string {
	if !isScript(file) {
		return nil
	}
	return x.resolve(file, importedNames(text))
}

// Reached returns the files that a text imports, directly or not, and that no earlier call has returned.
func (x *Imports) Reached(file string, text []byte) (reached []string) {
	visit := func(files []string) {
		for _, file := range files {
			if !x.seen[file] {
				x.seen[file], reached = true, append(reached, file)
			}
		}
	}
	visit(x.Of(file, text))
	for i := 0; i < len(reached); i++ {
		if isScript(reached[i]) {
			visit(x.resolve(reached[i], x.tree().importsOf(reached[i])))
		}
	}
	return reached
}

// Closure returns these files and all that they import, directly or not.
func (x *Imports) Closure(files []string) map[string]bool {
	closure, queue, followed := lists.Set(files), slices.Clone(files), map[[2]string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if !isScript(from) {
			continue
		}
		// A name means the same throughout a folder, and may stand for a whole workspace.
		names := lists.Filter(x.tree().importsOf(from), func(name string) bool {
			key := [2]string{path.Dir(from), name}
			isNew := !followed[key]
			followed[key] = true
			return isNew
		})
		for _, file := range x.resolve(from, names) {
			if !closure[file] {
				closure[file], queue = true, append(queue, file)
			}
		}
	}
	return closure
}

func (x *Imports) resolve(file string, names []string) (files []string) {
	if len(names) == 0 {
		return nil
	}
	t := x.tree()
	configs := []*tsconfig{{}}
	for dir := range upward(path.Dir(file)) {
		if near := t.configsIn(dir); near != nil {
			configs = near
			break
		}
	}
	for _, c := range configs {
		for _, name := range names {
			files = append(files, t.imported(c, file, name)...)
		}
	}
	return files
}

// configsIn returns a folder's tsconfigs and jsconfigs. Any of them may hold its aliases.
func (t *tree) configsIn(dir string) (configs []*tsconfig) {
	for _, stem := range []string{"tsconfig.", "jsconfig."} {
		for _, file := range t.startingWith(path.Join(dir, stem)) {
			if path.Ext(file) == ".json" {
				configs = append(configs, t.config(file))
			}
		}
	}
	return configs
}

func isScript(file string) bool {
	switch path.Ext(file) {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro":
		return true
	}
	return false
}
