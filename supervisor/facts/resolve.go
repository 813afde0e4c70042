package facts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

var (
	builtins = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
		events fs http http2 https inspector module net os path perf_hooks process querystring readline stream string_decoder timers
		tls tty url util v8 vm worker_threads zlib`)
	// These print a warning when loaded, or change how errors travel.
	activeBuiltins = strings.Fields("domain punycode repl sys trace_events wasi")

	packageName = regexp.MustCompile(`^((?:@[\w.-]+/)?\w[\w.-]*)(/.*)?$`)
)

// Two modules stand for all that is not read: a dependency that may act, and an import that may lead anywhere.
const (
	someDependency = "/node_modules/?"
	anywhere       = "/?"
)

func isDependency(path string) bool { return strings.Contains(path, "/node_modules/") }

func isRelative(name string) bool {
	return name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
}

// resolve returns the modules that an import may load. There are none if it is known to do nothing.
func (p *Project) resolve(from, name string) []*module {
	modules, known := p.resolved[importIn{from, name}]
	if !known {
		modules = lists.Map(p.paths(from, name), p.module)
		p.resolved[importIn{from, strings.Clone(name)}] = modules // a copy, so that the file's text can be freed
	}
	return modules
}

// importIn is a specifier in the file with an absolute path.
type importIn struct{ path, name string }

func (p *Project) paths(from, name string) []string {
	lost := []string{anywhere}
	if isDependency(from) {
		lost = []string{someDependency}
	} else if own := p.ownFiles(from, name); own != nil {
		return own
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(name, "node:"), "/")
	switch {
	case slices.Contains(builtins, top):
		return nil
	case strings.HasPrefix(name, "node:") || slices.Contains(activeBuiltins, top):
		return []string{someDependency}
	case isRelative(name):
		if path := onDisk(filepath.Join(filepath.Dir(from), name)); path != "" {
			return []string{path}
		}
		return lost
	}
	dir, subpath, m := p.installed(from, name)
	switch {
	case m == nil && p.isDeclared(from, name):
		return []string{someDependency}
	case m == nil:
		return lost
	case m.promisesNoEffects(name):
		return nil
	}
	var paths []string
	for _, entry := range m.entries(subpath) {
		path := onDisk(filepath.Join(dir, entry))
		if path == "" {
			return []string{someDependency}
		}
		paths = append(paths, path)
	}
	if paths == nil || m.Browser != nil { // A bundler may then load other files.
		return []string{someDependency}
	}
	return paths
}

// ownFiles returns the files of the project that an import may mean.
func (p *Project) ownFiles(from, name string) []string {
	file, err := filepath.Rel(p.root, from)
	if err != nil {
		return nil
	}
	name, query, _ := strings.Cut(name, "?")
	files := p.layout().Imported(file, name)
	whole := slices.ContainsFunc(files, func(file string) bool { return filepath.Base(file) == "package.json" })
	var paths []string
	for _, each := range files {
		if !whole || slices.Contains(scripts, filepath.Ext(each)) {
			paths = append(paths, p.abs(each))
		}
	}
	// Types alone describe code that is somewhere else, and a query asks a bundler for its own code.
	if len(files) > 0 && (query != "" || whole || !slices.ContainsFunc(files, func(file string) bool { return !strings.Contains(filepath.Base(file), ".d.") })) {
		paths = append(paths, someDependency)
	}
	return paths
}

var scripts = strings.Fields(".js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .astro")

// onDisk returns the file that Node would load for a path, or "".
func onDisk(path string) string {
	for _, suffix := range []string{"", ".js", ".json", "/index.js"} {
		if info, err := os.Stat(path + suffix); err == nil && info.Mode().IsRegular() {
			return path + suffix
		}
	}
	return ""
}

type manifest struct {
	SideEffects, Exports, Main, Module, Browser                           json.RawMessage
	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]json.RawMessage
}

// promisesNoEffects takes a package at its word, as bundlers do. Many give that word and forget their style sheets.
func (m *manifest) promisesNoEffects(name string) bool {
	return m != nil && slices.Contains([]string{"false", "[]"}, string(m.SideEffects)) && !slices.Contains(styles, filepath.Ext(name))
}

// installed finds the package that an import names. The manifest is nil if there is none.
func (p *Project) installed(from, name string) (dir, subpath string, m *manifest) {
	parts := packageName.FindStringSubmatch(name)
	if parts == nil {
		return "", "", nil
	}
	file := project.Above(filepath.Dir(from), filepath.Join("node_modules", parts[1], "package.json"))
	m = p.manifest(file)
	if m == nil {
		return "", "", nil
	}
	// Under pnpm a package's own dependencies lie beside its real folder.
	if resolved, err := filepath.EvalSymlinks(file); err == nil && isDependency(resolved) {
		file = resolved
	}
	return filepath.Dir(file), "." + parts[2], m
}

// manifest reads a package.json once. It is nil if there is none, or it cannot be read.
func (p *Project) manifest(file string) *manifest {
	m, known := p.manifests[file]
	if !known && source.ReadJSON(file, &m) != nil {
		m = nil
	}
	p.manifests[file] = m
	return m
}

// isDeclared reports whether a package.json above a file lists the package that an import names.
func (p *Project) isDeclared(from, name string) bool {
	parts := packageName.FindStringSubmatch(name)
	for dir := filepath.Dir(from); parts != nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		m := p.manifest(filepath.Join(dir, "package.json"))
		if m == nil {
			continue
		}
		for _, list := range []map[string]json.RawMessage{m.Dependencies, m.DevDependencies, m.PeerDependencies, m.OptionalDependencies} {
			if list[parts[1]] != nil {
				return true
			}
		}
	}
	return false
}

// entries returns the files that a subpath such as "." or "./core" stands for, under any condition.
func (m *manifest) entries(subpath string) []string {
	var bySubpath map[string]json.RawMessage
	switch {
	case m.Exports == nil && subpath != ".":
		return []string{subpath}
	case m.Exports == nil && m.Main == nil:
		return append(targets(m.Module), "index.js")
	case m.Exports == nil:
		return append(targets(m.Module), targets(m.Main)...)
	case json.Unmarshal(m.Exports, &bySubpath) == nil && bySubpath[subpath] != nil:
		return targets(bySubpath[subpath])
	}
	var list []string
	for pattern, value := range bySubpath {
		before, after, wild := strings.Cut(pattern, "*")
		if rest, ok := strings.CutPrefix(subpath, before); wild && ok && strings.HasSuffix(rest, after) {
			for _, target := range targets(value) {
				list = append(list, strings.ReplaceAll(target, "*", strings.TrimSuffix(rest, after)))
			}
		}
	}
	if subpath == "." {
		return targets(m.Exports)
	}
	return list
}

// targets returns the strings in a value of "exports", but for those of types and of other subpaths.
func targets(value json.RawMessage) []string {
	var one string
	var list []json.RawMessage
	var conditions map[string]json.RawMessage
	if json.Unmarshal(value, &one) == nil && one != "" {
		return []string{one}
	}
	if json.Unmarshal(value, &list) != nil && json.Unmarshal(value, &conditions) == nil {
		for condition, each := range conditions {
			if condition != "types" && !strings.HasPrefix(condition, ".") {
				list = append(list, each)
			}
		}
	}
	var all []string
	for _, each := range list {
		all = append(all, targets(each)...)
	}
	return all
}

// Exists reports whether a file can import a module. It is false only where that can be shown: a path that leads to no
// file, or a package that is neither installed nor listed, and that no file of the project imports.
func (p *Project) Exists(file, specifier string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	from := p.abs(file)
	name, _, _ := strings.Cut(specifier, "?")
	parts := packageName.FindStringSubmatch(name)
	switch {
	case p.ownFiles(from, name) != nil:
		return true
	case isRelative(name): // It may be one that git ignores, or a type that a framework makes up, such as "./$types".
		path := filepath.Join(filepath.Dir(from), name)
		found := func(suffix string) bool {
			return onDisk(strings.TrimSuffix(path, ".js")+suffix) != "" || onDisk(path+"/index"+suffix) != ""
		}
		return onDisk(path) != "" || slices.ContainsFunc(append(scripts, ".d.ts"), found) || strings.ContainsAny(name, "$+")
	case parts == nil || slices.Contains(builtins, parts[1]) || slices.Contains(activeBuiltins, parts[1]):
		return true
	}
	if _, subpath, m := p.installed(from, name); m != nil {
		return m.Exports == nil || strings.Contains(string(m.Exports), `"`+subpath+`"`) || m.entries(subpath) != nil
	}
	_, _, types := p.installed(from, "@types/"+strings.Replace(strings.TrimPrefix(parts[1], "@"), "/", "__", 1))
	return types != nil || p.isDeclared(from, name) || p.layout().Imports(name)
}
