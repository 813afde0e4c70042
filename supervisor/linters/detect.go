package linters

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"lintburn/supervisor/config"
	"lintburn/supervisor/source"
)

// Set is the linters and formatters of one project. It is safe for concurrent use.
type Set struct {
	// RateFixes makes Lint fill in Finding.Fix, for which some linters have to be started again.
	RateFixes bool
	// KeepRaw makes sure of Finding.Raw, which is most of the memory that a large result takes.
	KeepRaw bool
	// Excuse, if set, gets each batch that Lint fails on, one at a time, and Lint goes on with the others.
	Excuse func(Batch, error)

	root                string
	options             config.Options
	linters, formatters []*Tool

	mu         sync.Mutex
	folders    map[string]*folder
	passedOver []*Workspace
	crashes    *sync.Map // the notes of Crashes, as keys; a mirror's tools share them
}

// folder is the tools that one folder configures.
type folder struct{ linters, formatters []*Workspace }

// New returns the tools of the project at root. They are detected as files are asked about.
func New(root string, options config.Options) *Set {
	s := &Set{root: root, options: options, linters: builtinLinters, formatters: builtinFormatters, folders: map[string]*folder{}, crashes: new(sync.Map)}
	return s.withDeclared()
}

// LintersOf returns the workspaces that lint a file: those of the nearest folder that configures
// any linter for its kind.
func (s *Set) LintersOf(file string) []*Workspace {
	return s.nearest(file, func(f *folder) []*Workspace { return f.linters })
}

// FormattersOf returns the workspace that formats a file, if the project has chosen one.
func (s *Set) FormattersOf(file string) []*Workspace {
	found := s.nearest(file, func(f *folder) []*Workspace { return f.formatters })
	return found[:min(len(found), 1)]
}

func (s *Set) nearest(file string, among func(*folder) []*Workspace) []*Workspace {
	var found, beside []*Workspace
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		for _, w := range among(s.folder(dir)) {
			switch {
			case !w.handles(file):
			case w.beside:
				beside = append(slices.DeleteFunc(beside, func(inner *Workspace) bool { return inner.Tool == w.Tool }), w)
			case found == nil || found[0].Dir == dir:
				found = append(found, w)
			}
		}
	}
	return append(beside, found...)
}

func (s *Set) folder(dir string) *folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f, ok := s.folders[dir]; ok {
		return f
	}
	names := s.list(dir)
	configured := func(tools []*Tool) []*Workspace {
		var found []*Workspace
		for _, tool := range tools {
			if name := tool.configAmong(filepath.Join(s.root, dir), names); name != "" {
				if w := newWorkspace(s, tool, dir, name); w.isVendored() {
					s.passedOver = append(s.passedOver, w)
				} else {
					found = append(found, w)
				}
			}
		}
		return found
	}
	s.folders[dir] = &folder{configured(s.linters), configured(s.formatters)}
	return s.folders[dir]
}

// list returns the names in a folder, sorted. A folder that is gone or closed configures nothing.
func (s *Set) list(dir string) []string {
	entries, _ := os.ReadDir(filepath.Join(s.root, dir))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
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

// Batch is the files that one workspace has among some of the project's.
type Batch struct {
	*Workspace
	Files []string // relative to the project root

	pool []Batch // the workspaces that it stands for, if several
}

// Batches sorts files by workspace, with LintersOf or FormattersOf. A file with none is left out.
func Batches(files []string, of func(file string) []*Workspace) []Batch {
	var batches []Batch
	index := map[*Workspace]int{}
	for _, file := range files {
		for _, w := range of(file) {
			if _, ok := index[w]; !ok {
				index[w] = len(batches)
				batches = append(batches, Batch{Workspace: w})
			}
			batches[index[w]].Files = append(batches[index[w]].Files, file)
		}
	}
	return batches
}
