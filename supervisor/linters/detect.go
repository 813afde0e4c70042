package linters

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"lintburn/supervisor/config"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/script"
	"lintburn/supervisor/source"
)

// Set is the linters and formatters of one project. It is safe for concurrent use.
type Set struct {
	// RateFixes makes Lint fill in Finding.Fix, for which some linters have to be started again.
	RateFixes bool
	// KeepRaw makes sure of Finding.Raw, which is most of the memory that a large result takes.
	KeepRaw bool
	// OnFailure, if set, gets each batch that Lint fails on, one at a time, and Lint goes on with the others.
	OnFailure func(Batch, error)

	root                string
	options             config.Options
	linters, formatters []*Tool
	named               []string // the paths of the command line
	nodeOptions         string   // under `yarn run` they load the map of packages, of which a mirror has its own

	mu      sync.Mutex
	folders map[string]*folder
	crashes *sync.Map // the notes of Crashes, as keys; a mirror's tools share them
	ignored *ignoreCache
	warm    *warmPool // nil unless KeepWarm was called; a mirror's tools share it
}

// folder is the tools that one folder configures, or that a script starts in it.
type folder struct {
	dir                 string
	parent              *folder
	names               []string
	scripts             script.Scripts
	members             func() script.Members
	linters, formatters role
	cascading           []*Workspace // an .eslintrc that the workspace above reads, and that may shed what that one ignores
	passedOver          []Gap
}

// role is a folder's linters, or its formatters.
type role struct {
	configured, started []*Workspace
	unread              bool // its script may start others
	delegates           bool // its script has the members run their own
}

// New returns the tools of the project at root. They are detected as files are asked about.
func New(root string, options config.Options) *Set {
	s := &Set{root: root, options: options, linters: builtinLinters, formatters: builtinFormatters, nodeOptions: os.Getenv("NODE_OPTIONS"),
		folders: map[string]*folder{}, crashes: new(sync.Map), ignored: &ignoreCache{verdicts: map[question]bool{}}}
	return s.withDeclared()
}

// In returns the tools of a copy of the project, for the same paths of the command line.
func (s *Set) In(m *mirror.Mirror, options config.Options) *Set {
	tools := New(m.Root, options)
	tools.named, tools.ignored, tools.warm, tools.nodeOptions = s.named, s.ignored, s.warm, m.Redirect(s.nodeOptions)
	return tools
}

func (s *Set) folder(dir string) *folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.load(dir)
}

func (s *Set) load(dir string) *folder {
	if f, ok := s.folders[dir]; ok {
		return f
	}
	f := &folder{dir: dir, names: s.list(dir)}
	f.members = sync.OnceValue(func() script.Members { return script.MembersOf(s.root, dir) })
	if dir != "." {
		f.parent = s.load(path.Dir(dir))
	}
	configured := func(tools []*Tool, formats bool) (found []*Workspace) {
		for _, tool := range tools {
			if name := tool.configAmong(filepath.Join(s.root, dir), f.names); name != "" {
				w := newWorkspace(s, tool, dir, name)
				w.job = jobOf(tool, formats)
				found = append(found, w)
			}
		}
		return slices.DeleteFunc(found, func(w *Workspace) bool { return f.passesOver(w, formats) })
	}
	f.linters.configured, f.formatters.configured = configured(s.linters, false), configured(s.formatters, true)
	s.readScripts(f)
	s.folders[dir] = f
	return f
}

func (f *folder) has(name string) bool {
	_, found := slices.BinarySearch(f.names, name)
	return found
}

// list returns the names in a folder, sorted. A folder that is gone or closed configures nothing.
func (s *Set) list(dir string) []string {
	entries, _ := os.ReadDir(filepath.Join(s.root, dir))
	return lists.Map(entries, os.DirEntry.Name)
}

// configAmong returns the first of a folder's sorted names that configures the tool, or "".
func (t *Tool) configAmong(dir string, names []string) string {
	for _, name := range t.configs {
		if _, found := slices.BinarySearch(names, name); found {
			return name
		}
	}
	for name, hasSection := range t.sections {
		if _, found := slices.BinarySearch(names, name); found {
			if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil && hasSection(source.WithoutBOM(text)) {
				return name
			}
		}
	}
	return ""
}

// inPackageJSON describes a configuration under a key of package.json.
func inPackageJSON(key string) map[string]func([]byte) bool {
	return map[string]func([]byte) bool{"package.json": func(text []byte) bool {
		var fields map[string]json.RawMessage
		return json.Unmarshal(text, &fields) == nil && fields[key] != nil
	}}
}
