package typecheck

import (
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// Layout answers questions about a project from the text of its tsconfigs, manifests and imports. It
// reads what it needs when first asked, starts no process, and is not safe for concurrent use.
type Layout struct {
	tree      *tree
	governing map[string][]*tsconfig // by source file
	compiled  map[*tsconfig]bool
	options   map[*tsconfig]*Options
	published map[string]bool
}

// NewLayout takes the same root and files as Find.
func NewLayout(root string, files []string) *Layout {
	return &Layout{tree: newTree(root, files), options: map[*tsconfig]*Options{}}
}

// configsOf returns each tsconfig that names a file, second builds included.
func (l *Layout) configsOf(file string) []*tsconfig {
	if l.governing == nil {
		t := l.tree
		l.governing, l.compiled = map[string][]*tsconfig{}, map[*tsconfig]bool{}
		projects := t.projects()
		bases := map[string]bool{}
		for _, c := range t.configs {
			for _, base := range c.chain {
				bases[base] = bases[base] || base != c.path
			}
		}
		for _, c := range projects {
			l.compiled[c] = findCompiler(t.abs(path.Dir(c.path))).Version != ""
		}
		for _, c := range t.configs {
			if !bases[c.path] || slices.Contains(projects, c) {
				for _, root := range c.roots {
					l.governing[root] = append(l.governing[root], c)
				}
			}
		}
	}
	return l.governing[file]
}

// nearest returns the closest tsconfig.json or jsconfig.json above a file, or nil.
func (l *Layout) nearest(file string) *tsconfig {
	for dir := range upward(path.Dir(file)) {
		for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
			if config := path.Join(dir, name); l.tree.has(config) {
				return l.tree.config(config)
			}
		}
	}
	return nil
}

// Imported returns the project's files that an import may mean. It errs towards more: the name of a
// workspace stands for all of its files.
func (l *Layout) Imported(from, name string) []string {
	configs := []*tsconfig{{}}
	if !strings.HasPrefix(name, ".") {
		configs = append(configs, l.configsOf(from)...)
		if c := l.nearest(from); c != nil {
			configs = append(configs, c)
			for _, reference := range c.references() {
				configs = append(configs, l.tree.config(reference))
			}
		}
	}
	var files []string
	for _, c := range configs {
		files = append(files, l.tree.imported(c, from, name)...)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	if slices.ContainsFunc(files, func(file string) bool { return path.Base(file) == "package.json" }) {
		return files
	}
	// "./user" is user.ts or user/index.ts, and neither user.test.ts nor user.css.
	exact := lists.Filter(files, func(file string) bool {
		base := path.Base(file)
		return base == path.Base(name) || loadable(file) && (stem(base) == stem(path.Base(name)) || stem(base) == "index")
	})
	if len(exact) == 0 && !strings.HasPrefix(name, ".") { // An alias need not end in the file's name.
		return files
	}
	return exact
}

var moduleExtensions = strings.Fields(".d.ts .d.mts .d.cts .ts .tsx .mts .cts .js .jsx .mjs .cjs .json .vue .svelte")

func loadable(file string) bool { return stem(file) != file }

// stem returns a path without an extension that an import may leave out or spell otherwise.
func stem(file string) string {
	for _, extension := range moduleExtensions {
		if bare, found := strings.CutSuffix(file, extension); found {
			return bare
		}
	}
	return file
}

// Imports reports whether any file of the project imports a name, spelled just so.
func (l *Layout) Imports(name string) bool {
	return slices.ContainsFunc(l.tree.files, func(file string) bool {
		return loadable(file) && slices.Contains(l.tree.importsOf(file), name)
	})
}

// Published reports whether the entry points of a package that is not private lead to a file.
func (l *Layout) Published(file string) bool {
	if l.published == nil {
		l.published = map[string]bool{}
		for queue := l.entryPoints(); len(queue) > 0; queue = queue[1:] {
			if from := queue[0]; !l.published[from] && loadable(from) {
				l.published[from] = true
				for _, name := range l.tree.importsOf(from) {
					queue = append(queue, l.Imported(from, name)...)
				}
			}
		}
	}
	return l.published[file]
}

// manifest holds the fields of a package.json, a jsr.json or a deno.json that name entry points.
type manifest struct {
	Name                                                         string
	Private                                                      bool
	Types, Typings, TypesVersions, Main, Module, Source, Exports stringList
	PublishConfig                                                struct{ Types, Typings, Main, Module, Exports stringList }
}

func (l *Layout) entryPoints() []string {
	t := l.tree
	outputs := t.outputs()
	var files []string
	for _, file := range t.files {
		var m manifest
		if !slices.Contains([]string{"package.json", "jsr.json", "deno.json", "deno.jsonc"}, path.Base(file)) ||
			!readJSON(t.abs(file), &m) || m.Private || m.Name == "" {
			continue
		}
		dir, later := path.Dir(file), m.PublishConfig
		entries := slices.Concat(m.Types, m.Typings, m.TypesVersions, m.Main, m.Module, m.Source, m.Exports,
			later.Types, later.Typings, later.Main, later.Module, later.Exports)
		if len(entries) == 0 {
			files = append(files, l.sourcesOf(dir, "index", outputs)...)
		}
		for _, entry := range entries {
			sources := l.sourcesOf(dir, entry, outputs)
			if len(sources) == 0 && (loadable(entry) || path.Ext(entry) == "") { // It is built from who knows which files.
				sources = t.under(dir)
			}
			files = append(files, sources...)
		}
	}
	return files
}

// sourcesOf returns the files that an entry point is, or is built from.
func (l *Layout) sourcesOf(dir, entry string, outputs []output) []string {
	t := l.tree
	places := []string{path.Join(dir, entry)}
	for _, o := range outputs {
		if built := t.abs(places[0]); project.Within(built, o.Built) {
			places = append(places, path.Join(".", strings.TrimPrefix(o.Source, t.root), strings.TrimPrefix(built, o.Built)))
		}
	}
	for rest, more := path.Clean(entry), true; more; _, rest, more = strings.Cut(rest, "/") {
		places = append(places, path.Join(dir, "src", rest))
	}
	var files []string
	for _, place := range places {
		if prefix, _, wild := strings.Cut(place, "*"); wild {
			files = append(files, t.startingWith(prefix)...)
			continue
		}
		files = append(files, slices.DeleteFunc(slices.Concat(t.startingWith(stem(place)+"."), t.startingWith(path.Join(place, "index."))),
			func(file string) bool { return stem(file) != stem(place) && stem(file) != path.Join(place, "index") })...)
	}
	return files
}
