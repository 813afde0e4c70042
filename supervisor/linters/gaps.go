package linters

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// Gap is something of the project that a run passes over.
type Gap struct {
	Path string  `json:"path"` // a folder's ends in a slash
	Kind GapKind `json:"kind"`
	Why  string  `json:"why"`

	formats bool // it concerns a formatter
}

// GapKind sorts gaps.
type GapKind string

// The kinds.
const (
	UnlintedSource      GapKind = "source"
	Submodule           GapKind = "submodule"
	UnusedConfiguration GapKind = "configuration"
)

// Fact says what is passed over, and why.
func (g Gap) Fact() string {
	if g.Kind == UnusedConfiguration {
		return "not used: " + g.Why
	}
	return "not linted: " + g.Why
}

// unused lists the configurations that would apply to a source file, were it not for a script or a linter above.
func (s *Scope) unused(formats bool) (gaps []Gap) {
	among, named := linting, s.set.named
	if formats {
		among, named = formatting, nil
	}
	used, idle := map[string]bool{}, map[string]string{}
	for _, file := range s.all {
		c := s.set.choose(file, among, named)
		for i, w := range c.chosen {
			switch outer := s.ignored[file]; {
			case outer != nil && !formats && !w.beside:
				if own := s.set.innermost(file); own != outer.Config {
					idle[own] = outer.Config + " ignores its folder"
				}
			case formats && i > 0 && w.Invocation.Tool == "":
				idle[w.Config] = c.chosen[0].Name + " comes first"
			default:
				used[w.Config] = true
			}
		}
		for _, w := range c.overruled {
			// One that is at or above a script's may be at work outside these files.
			if why := c.by + " does not apply it"; idle[w.Config] == "" && !s.set.startsWith(w) {
				idle[w.Config] = why
			}
		}
	}
	for _, config := range slices.Sorted(maps.Keys(idle)) {
		if !used[config] {
			gaps = append(gaps, Gap{config, UnusedConfiguration, idle[config], formats})
		}
	}
	for _, f := range s.set.foldersOf(s.all) {
		gaps = append(gaps, lists.Filter(f.passedOver, func(g Gap) bool { return g.formats == formats })...)
		if !formats {
			gaps = append(gaps, f.shadowed()...)
		}
	}
	return gaps
}

// startsWith reports whether any script that is known so far starts a tool on a workspace's
// configuration, or on one that builds on it.
func (s *Set) startsWith(configured *Workspace) bool {
	configured.startedOnce.Do(func() {
		s.mu.Lock()
		folders := slices.Collect(maps.Values(s.folders))
		s.mu.Unlock()
		configured.started = slices.ContainsFunc(folders, func(f *folder) bool {
			return slices.ContainsFunc(slices.Concat(f.linters.started, f.formatters.started), func(w *Workspace) bool {
				// A configuration above is what those of the members extend, or cascade from.
				return w.Tool == configured.Tool && (w.Config == configured.Config || w.Dir != configured.Dir && project.Within(w.Dir, configured.Dir))
			})
		})
	})
	return configured.started
}

// unsupportedConfigs are the configurations of linters that lintburn has no adapter for.
var unsupportedConfigs = []string{".flake8", ".jshintrc", ".pylintrc", ".rubocop.yml", "clippy.toml", "pylintrc", "tslint.json"}

// shadowed lists the folder's configurations that stand beside the one that their tool reads.
func (f *folder) shadowed() (gaps []Gap) {
	for _, w := range f.linters.configured {
		for _, name := range w.configs {
			if file := path.Join(f.dir, name); f.has(name) && file != w.Config && !w.beside && !slices.Contains(f.settings(), file) {
				gaps = append(gaps, Gap{Path: file, Kind: UnusedConfiguration, Why: w.Name + " takes " + w.Config})
			}
		}
	}
	return gaps
}

// Gaps lists all that is passed over. isIgnored says whether a file's linter leaves it out, if that is known.
func (s *Scope) Gaps(isIgnored func(file string) bool) []Gap {
	gaps := s.unlinted(isIgnored)
	for _, file := range s.all {
		// Git lists a repository inside the project as one entry.
		if dir := strings.TrimSuffix(file, "/"); s.isRepository(dir) {
			gaps = append(gaps, Gap{Path: dir + "/", Kind: Submodule, Why: "it is a submodule, or a repository of its own; run lintburn inside it"})
		}
	}
	gaps = append(gaps, s.Unused...)
	if !s.set.options.NoFormat {
		gaps = append(gaps, slices.DeleteFunc(s.unused(true), func(g Gap) bool {
			// Biome's file serves its linter too.
			return slices.ContainsFunc(gaps, func(other Gap) bool { return other.Path == g.Path }) || slices.Contains(biomeTool.configs, path.Base(g.Path))
		})...)
	}
	for _, file := range s.all {
		if slices.Contains(unsupportedConfigs, path.Base(file)) && !s.set.Configures(file, func() []byte { return nil }) {
			gaps = append(gaps, Gap{Path: file, Kind: UnusedConfiguration, Why: "lintburn does not know its linter; declare it in lintburn.toml"})
		}
	}
	return gaps
}

func (s *Scope) isRepository(file string) bool {
	info, err := os.Lstat(filepath.Join(s.set.root, file))
	return err == nil && info.IsDir()
}

// IsSource reports whether a file is program code, by its name.
var IsSource = byExtension(scripts, components, []string{".py", ".go", ".rb", ".rs", ".java", ".kt", ".swift", ".php", ".cs", ".c", ".cc", ".cpp"})

// unlinted names the outermost folders in which no source file of some language is linted, and then
// the folders that hold such files beside others that are.
func (s *Scope) unlinted(isIgnored func(file string) bool) (gaps []Gap) {
	type place struct{ dir, why string }
	linted, why := map[string]bool{}, map[string]string{}
	for _, file := range s.all {
		if !IsSource(file) || isManaged(file) {
			continue
		}
		why[file] = s.Why(file)
		if why[file] == "" && isIgnored(file) {
			why[file] = "its linter's configuration ignores it, or does not cover it"
		}
		for dir := path.Dir(file); why[file] == "" && !linted[dir]; dir = path.Dir(dir) {
			linted[dir] = true
		}
	}
	counts := map[place]int{}
	for file, reason := range why {
		dir := path.Dir(file)
		for !linted[path.Dir(dir)] && path.Dir(dir) != "." {
			dir = path.Dir(dir)
		}
		// Beside linted files, and in the root, those that a linter leaves out are mostly its own settings and the like.
		if loose := linted[dir] || dir == "."; reason != "" && (!loose || dir != "." && len(s.set.choose(file, linting, nil).overruled) == 0 && s.set.LintersOf(file) == nil) {
			counts[place{dir, reason}]++
		}
	}
	for _, p := range slices.SortedFunc(maps.Keys(counts), func(a, b place) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.dir, b.dir), cmp.Compare(a.why, b.why))
	}) {
		if !slices.ContainsFunc(gaps, func(g Gap) bool { return g.Path == p.dir+"/" }) {
			gaps = append(gaps, Gap{Path: p.dir + "/", Kind: UnlintedSource, Why: p.why})
		}
	}
	return gaps
}

// gapNotes turns gaps into notes for a command that is not about them.
func gapNotes(gaps []Gap) (notes []string) {
	const few = 3
	for i, gap := range gaps {
		if i == few && len(gaps) > few+1 {
			return append(notes, fmt.Sprintf("%d more lint configurations are not used; `lintburn doctor` names them", len(gaps)-few))
		}
		notes = append(notes, gap.Path+" is "+gap.Fact())
	}
	return notes
}
