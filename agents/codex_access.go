package agents

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/project"

	"github.com/bmatcuk/doublestar/v4"
)

// codexProfile is a permission profile, as the user wrote it.
type codexProfile struct {
	Extends string
	Roots   map[string]bool `json:"workspace_roots"`
	// Filesystem gives a path either an access, or a table of the accesses below it.
	Filesystem map[string]json.RawMessage
}

// access is what Codex's commands may do with a path. The rule for the longest path wins.
type access string

const (
	mayRead  access = "read"
	mayWrite access = "write"
	denied   access = "deny"
)

// codexAccess is the file system of a permission profile.
type codexAccess struct {
	paths     map[string]access // absolute, literal and free of symbolic links
	patterns  map[string]access // globs, and names such as ":root"
	scanDepth int               // how deep Codex looks for a glob's matches; zero is no limit
}

// readAccess returns what the user's profile lets Codex read, were it started in the project. It lets nothing be written.
func (c codexConfig) readAccess(project string) codexAccess {
	a := codexAccess{paths: map[string]access{project: mayRead}, patterns: map[string]access{}}
	var chain []codexProfile
	name := c.Profile
	for ; len(chain) < len(c.Profiles); name = c.Profiles[name].Extends {
		profile, found := c.Profiles[name]
		if !found {
			break
		}
		chain = append(chain, profile)
	}
	if name != "" || len(chain) == 0 { // Each built-in profile reads everything.
		a.patterns[":root"] = mayRead
	}
	roots := []string{project}
	for _, profile := range chain {
		for root, enabled := range profile.Roots {
			if enabled {
				roots = append(roots, absolute(project, root))
			}
		}
	}
	for _, profile := range slices.Backward(chain) {
		for _, key := range slices.Sorted(maps.Keys(profile.Filesystem)) {
			a.add(key, profile.Filesystem[key], roots)
		}
	}
	return a
}

func (a *codexAccess) add(key string, value json.RawMessage, roots []string) {
	if key == "glob_scan_max_depth" {
		a.scanDepth, _ = strconv.Atoi(string(value))
		return
	}
	var below map[string]string
	if json.Unmarshal(value, &below) != nil {
		below = map[string]string{".": textOf(value)}
	}
	dirs := []string{absolute(roots[0], key)}
	switch {
	case key == ":workspace_roots" || key == ":project_roots":
		dirs = roots
	case strings.HasPrefix(key, ":") || isGlob(key):
		a.patterns[key] = readOrDeny(below["."])
		return
	}
	for _, dir := range dirs {
		for _, path := range slices.Sorted(maps.Keys(below)) {
			for _, match := range matches(dir, path) {
				a.paths[match] = readOrDeny(below[path])
			}
		}
	}
}

func readOrDeny(word string) access {
	if access(word) == mayRead || access(word) == mayWrite {
		return mayRead
	}
	return denied
}

func isGlob(path string) bool { return strings.ContainsAny(path, "*?[]") }

func absolute(dir, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return inHome(path[1:])
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// matches expands a glob once for the run. Codex would do it for every command, and not in a folder such as app/[id].
func matches(dir, glob string) []string {
	glob = strings.TrimSuffix(filepath.Clean(glob), "/**")
	if !isGlob(glob) {
		return []string{realPath(filepath.Join(dir, glob))}
	}
	found, _ := doublestar.Glob(os.DirFS(dir), glob, doublestar.WithNoFollow())
	for i, path := range found {
		found[i] = realPath(filepath.Join(dir, path))
	}
	return found
}

// hiding returns the access with those paths denied too, whatever it allowed below them.
func (a codexAccess) hiding(paths []string) codexAccess {
	a.paths = maps.Clone(a.paths)
	for _, path := range paths {
		path = realPath(path)
		maps.DeleteFunc(a.paths, func(other string, _ access) bool { return within(path, other) })
		a.paths[path] = denied
	}
	return a
}

// reopen keeps readable each such path inside a denied folder, such as a project in a denied
// home. Codex's sandbox on Linux does that only for a writable one.
func (a codexAccess) reopen() {
	for _, path := range slices.Sorted(maps.Keys(a.paths)) {
		if a.paths[path] == mayRead && a.above(path) == denied {
			a.around(path)
		}
	}
}

// around takes away our denials at and above a path, and denies the rest of those folders entry by entry.
func (a codexAccess) around(path string) {
	for dir, rule := range maps.Clone(a.paths) {
		if rule != denied || !within(dir, path) {
			continue
		}
		delete(a.paths, dir)
		for inner := path; inner != dir; inner = filepath.Dir(inner) {
			entries, _ := os.ReadDir(filepath.Dir(inner))
			for _, entry := range entries {
				sibling := filepath.Join(filepath.Dir(inner), entry.Name())
				if sibling != inner && a.paths[sibling] == "" && (entry.IsDir() || entry.Type().IsRegular()) {
					a.paths[sibling] = denied
				}
			}
		}
	}
}

// above returns the rule that would hold for a path if it had none of its own.
func (a codexAccess) above(path string) access {
	for path != "/" {
		path = filepath.Dir(path)
		if rule, found := a.paths[path]; found {
			return rule
		}
	}
	return ""
}

// table writes the access as TOML, with the working folder and TMPDIR writable.
func (a codexAccess) table() string {
	entries := map[string]string{}
	for pattern, rule := range a.patterns {
		entries[pattern] = tomlString(string(rule))
	}
	// As the key of a table, a path is taken literally.
	literal := func(rule access) string { return `{"."="` + string(rule) + `"}` }
	for path, rule := range a.paths {
		if project.Exists(path) && rule != a.above(path) {
			entries[path] = literal(rule)
		}
	}
	entries[":workspace_roots"], entries[":tmpdir"] = literal(mayWrite), tomlString(string(mayWrite))
	if a.scanDepth > 0 {
		entries["glob_scan_max_depth"] = strconv.Itoa(a.scanDepth)
	}
	return tomlTable(entries)
}
