package typecheck

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/project"

	"github.com/bmatcuk/doublestar/v4"
)

// tsconfig is what decides which files a project reads, with all that it extends merged in.
// Its paths are relative to the project root.
type tsconfig struct {
	settings
	path  string
	chain []string // itself and all that it extends
	roots []string // the source files that it names
	pages string   // as in its tree
}

// settings holds nil or "" for what a file leaves to the one it extends.
type settings struct {
	Extends                 stringList
	Files, Include, Exclude []string
	References              []struct{ Path string }
	CompilerOptions         struct {
		AllowJs, CheckJs                         *bool
		BaseURL, RootDir, OutDir, DeclarationDir string
		Paths                                    map[string][]string
		Types                                    []string
	}
	pathsBase string // the folder of the file that set Paths
}

// stringList reads every string in a JSON value, however it is nested.
type stringList []string

func (l *stringList) UnmarshalJSON(text []byte) error {
	var nested []stringList
	var err error
	switch text[0] {
	case '"':
		nested = []stringList{{""}}
		err = json.Unmarshal(text, &nested[0][0])
	case '[':
		err = json.Unmarshal(text, &nested)
	case '{':
		var byKey map[string]stringList
		err = json.Unmarshal(text, &byKey)
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			nested = append(nested, byKey[key])
		}
	}
	*l = append(*l, slices.Concat(nested...)...)
	return err
}

func (t *tree) config(file string) *tsconfig {
	if known := t.configs[file]; known != nil {
		return known
	}
	c := &tsconfig{path: file, pages: t.pages}
	t.configs[file] = c
	t.merge(c, file)
	if c.Files == nil && c.Include == nil {
		c.roots = t.matching(c, []string{path.Dir(file)})
	} else {
		c.roots = append(t.matching(c, c.Include), c.Files...)
	}
	return c
}

// merge fills in what c has left open, from file and then from all that file extends.
func (t *tree) merge(c *tsconfig, file string) {
	var own settings
	if slices.Contains(c.chain, file) || !readJSON(t.abs(file), &own) {
		return
	}
	c.chain = append(c.chain, file)
	place := func(name string) string {
		if name == "" {
			return ""
		}
		return c.resolve(path.Dir(file), name)
	}
	inherit := func(list *[]string, names []string) {
		if *list == nil && names != nil {
			for i, name := range names {
				names[i] = place(name)
			}
			*list = names
		}
	}
	inherit(&c.Files, own.Files)
	inherit(&c.Include, own.Include)
	inherit(&c.Exclude, own.Exclude)
	if file == c.path {
		c.References = own.References
	}
	to, from := &c.CompilerOptions, own.CompilerOptions
	to.AllowJs, to.CheckJs = cmp.Or(to.AllowJs, from.AllowJs), cmp.Or(to.CheckJs, from.CheckJs)
	to.BaseURL, to.RootDir = cmp.Or(to.BaseURL, place(from.BaseURL)), cmp.Or(to.RootDir, place(from.RootDir))
	to.OutDir, to.DeclarationDir = cmp.Or(to.OutDir, place(from.OutDir)), cmp.Or(to.DeclarationDir, place(from.DeclarationDir))
	to.Types = append(to.Types, from.Types...)
	if to.Paths == nil {
		to.Paths, c.pathsBase = from.Paths, path.Dir(file)
	}
	for _, name := range slices.Backward(own.Extends) {
		if base := t.extended(path.Dir(file), name); base != "" {
			t.merge(c, base)
		}
	}
}

func (c *tsconfig) resolve(dir, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return path.Join(path.Dir(c.path), rest)
	}
	return path.Join(dir, name)
}

// extended finds the file that an "extends" in dir names, or returns "".
func (t *tree) extended(dir, name string) string {
	places := []string{t.abs(path.Join(dir, name))}
	if !strings.HasPrefix(name, ".") {
		places = nil
		for folder := range upward(t.abs(dir)) {
			places = append(places, filepath.Join(folder, "node_modules", name))
		}
	}
	for _, place := range places {
		for _, file := range []string{place + ".json", filepath.Join(place, "tsconfig.json"), place} {
			if resolved, err := filepath.EvalSymlinks(file); err == nil {
				rel, _ := filepath.Rel(t.root, resolved)
				return rel
			}
		}
	}
	return ""
}

func (c *tsconfig) references() []string {
	var files []string
	for _, reference := range c.References {
		file := c.resolve(path.Dir(c.path), reference.Path)
		if path.Ext(file) != ".json" {
			file = path.Join(file, "tsconfig.json")
		}
		files = append(files, file)
	}
	return files
}

func (c *tsconfig) checksJS() bool {
	return c.CompilerOptions.CheckJs != nil && *c.CompilerOptions.CheckJs
}

// reads reports whether the compiler would take a file of this kind as a source.
func (c *tsconfig) reads(file string) bool {
	switch path.Ext(file) {
	case ".ts", ".tsx", ".mts", ".cts":
		return true
	case ".js", ".jsx", ".mjs", ".cjs":
		return c.checksJS() || c.CompilerOptions.AllowJs != nil && *c.CompilerOptions.AllowJs
	}
	return c.pages != "" && path.Ext(file) == c.pages
}

func (t *tree) matching(c *tsconfig, include []string) []string {
	var files []string
	for _, pattern := range include {
		fixed := pattern
		for strings.ContainsAny(fixed, "*?") {
			fixed = path.Dir(fixed)
		}
		for _, file := range t.under(fixed) {
			covers := func(pattern string) bool { return matches(pattern, file) }
			if c.reads(file) && covers(pattern) && !slices.ContainsFunc(c.Exclude, covers) {
				files = append(files, file)
			}
		}
	}
	return files
}

// In a tsconfig only * and ? are wild: app/[id] is a folder's name.
var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

func matches(pattern, file string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return project.Within(file, pattern)
	}
	pattern = literalBrackets.Replace(pattern)
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}
