package linters

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/script"
	"lintburn/supervisor/source"
)

// Configs is the configuration that applies to some files, at one moment: the files that configure
// a tool in their folders and above, and the project's files that those build on.
type Configs struct {
	set     *Set
	folders map[string]map[string][sha256.Size]byte // folder, then configuration file
	files   map[string]bool
}

// Configs reads the configuration that applies to these files now.
func (s *Set) Configs(files []string) *Configs {
	c := &Configs{set: s, folders: map[string]map[string][sha256.Size]byte{}, files: map[string]bool{}}
	for _, file := range files {
		for dir := path.Dir(file); c.folders[dir] == nil; dir = path.Dir(dir) {
			c.folders[dir] = s.configsIn(dir)
			for name := range c.folders[dir] {
				c.files[name] = true
			}
		}
	}
	return c
}

// Has reports whether a file is part of the configuration.
func (c *Configs) Has(file string) bool { return c.files[file] }

// Open reads a file with these findings in order to change it. The error is a source.Untouchable
// if neither autofix nor an agent may.
func (c *Configs) Open(file string, list []findings.Finding) ([]byte, error) {
	text, err := source.Open(filepath.Join(c.set.root, file))
	switch failure := slices.IndexFunc(list, findings.Finding.IsLintFailure); {
	case err != nil:
		return nil, err
	case c.Has(file):
		return nil, source.Untouchable("it is lint configuration")
	case failure >= 0:
		return nil, source.Untouchable(rules.NeedsPerson(list[failure]))
	}
	return text, nil
}

// Files lists the configuration's files, sorted.
func (c *Configs) Files() []string { return slices.Sorted(maps.Keys(c.files)) }

// Verify fails if the configuration of any of these files has changed since it was read: findings
// from before and after could no longer be compared.
func (c *Configs) Verify(files []string) error {
	for dir, now := range c.set.Configs(files).folders {
		then, known := c.folders[dir]
		for _, name := range slices.Concat(slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(then))) {
			if known && now[name] != then[name] {
				return fmt.Errorf("the lint configuration changed during the run (%s); look at that change, then run again", name)
			}
		}
	}
	return nil
}

func (s *Set) configsIn(dir string) map[string][sha256.Size]byte {
	names := s.list(dir)
	queue := s.folder(dir).settings()
	for _, tool := range slices.Concat(s.linters, s.formatters) {
		section := tool.configAmong(filepath.Join(s.root, dir), names)
		for _, name := range slices.Concat(tool.configs, tool.companions, []string{section, config.Name}) {
			if _, found := slices.BinarySearch(names, name); found {
				queue = append(queue, path.Join(dir, name))
			}
		}
	}
	sums := map[string][sha256.Size]byte{}
	for ; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if _, seen := sums[file]; seen {
			continue
		}
		if text, err := os.ReadFile(filepath.Join(s.root, file)); err == nil {
			sums[file] = sha256.Sum256(script.Essence(file, text))
			queue = append(queue, buildsOn(file, text)...)
		}
	}
	return sums
}

var (
	// A path under another key, such as the files of an override, names source code and not configuration.
	reference    = regexp.MustCompile(`\b(?:from|import|require|extends?|jsPlugins|plugins)["']?\s*[:=(]?\s*(\[[^\]]*\]|["'][^"'\n]+["'])`)
	relativePath = regexp.MustCompile(`["'](\.\.?/[^"'\n]+|[\w.-]+\.(?:jsonc?|toml))["']`)
)

// buildsOn returns the project paths that a configuration file may extend or import.
func buildsOn(file string, text []byte) []string {
	var paths []string
	for _, ref := range reference.FindAllSubmatch(text, -1) {
		for _, match := range relativePath.FindAllSubmatch(ref[1], -1) {
			target := path.Join(path.Dir(file), string(match[1]))
			if filepath.IsLocal(target) && path.Base(target) != "package.json" {
				paths = append(append(paths, target), withEndings(target, scriptEndings...)...)
			}
		}
	}
	return paths
}

// readConfig returns the text of the workspace's configuration, with all that it builds on and
// those below it that the tool is known to find.
func (w *Workspace) readConfig() []byte {
	dirs := []string{w.Dir, path.Dir(w.Config)}
	for dir := range w.nested.Range {
		dirs = append(dirs, dir.(string))
	}
	return w.textOf(dirs...)
}

// ownText is that of the workspace's configuration file alone. If it cannot be read, the tool says so.
func (w *Workspace) ownText() []byte {
	text, _ := os.ReadFile(filepath.Join(w.set.root, w.Config))
	return text
}

// textOf joins the configuration of some folders. The names of a package's dependencies are no part of that.
func (w *Workspace) textOf(dirs ...string) []byte {
	files := map[string][sha256.Size]byte{}
	for _, dir := range slices.Compact(dirs) {
		if filepath.IsLocal(dir) {
			maps.Copy(files, w.set.configsIn(dir))
		}
	}
	var all []byte
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if path.Base(file) != "package.json" || file == w.Config {
			text, _ := os.ReadFile(filepath.Join(w.set.root, file)) // it was readable a moment ago
			all = append(all, text...)
		}
	}
	return all
}

// Configures reports whether a file with this path would tell a linter what to do, from the folder
// where it stands. Its text is asked for only if that depends on it.
func (s *Set) Configures(file string, text func() []byte) bool {
	name := path.Base(file)
	if slices.Contains(s.ScriptSettings(path.Dir(file)), file) || script.Declares(file, text) {
		return true
	}
	return slices.ContainsFunc(s.linters, func(t *Tool) bool {
		hasSection := t.sections[name]
		return slices.Contains(t.configs, name) || slices.Contains(t.companions, name) || hasSection != nil && hasSection(text())
	})
}

var packageName = regexp.MustCompile(`["'](?:(?:\.\.?/)*node_modules/)?((?:@[\w.-]+/)?\w[\w.-]*)(?:/[^"'\n]*)?["']`)

// References returns the project paths, and the npm packages, that a configuration file may build on.
func References(file string, text []byte) (paths, packages []string) {
	for _, ref := range reference.FindAllSubmatch(text, -1) {
		for _, match := range packageName.FindAllSubmatch(ref[1], -1) {
			packages = append(packages, string(match[1]))
		}
	}
	return buildsOn(file, text), packages
}

// Replaced takes a text that lintburn has given a file of the configuration for the one to expect.
func (c *Configs) Replaced(file string, text []byte) {
	for _, sums := range c.folders {
		if _, has := sums[file]; has {
			sums[file] = sha256.Sum256(text)
		}
	}
}
