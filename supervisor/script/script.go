// Package script reads how a project starts its linters and formatters from the scripts of its
// package.json. It runs nothing.
//
//	which scripts (script.go) -> their commands (shell.go) -> what those start (runners.go) -> a tool's arguments (arguments.go)
package script

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// Invocation is one start of a tool by a script. The zero value means that no script starts it.
type Invocation struct {
	Tool       string   // the program: "eslint", "biome", "xo", or "next" for `next lint`
	Subcommand string   // such as "check", "ci", "lint" or "format"; empty for a tool that has none
	Dir        string   // where it starts, relative to the project root
	Config     string   // the configuration that it names, relative to the project root; or empty
	Paths      []string // files, folders and globs, relative to the project root; none means all of Dir
	Flags      []string // those that choose files or rules, each one word, such as "--rule=no-var: 2"
	Origin     string   // for the user, such as `the "lint" script of package.json`

	Except   []string // the globs that it negates with "!", relative to the project root
	Settings []string // the project's files that it is made from: each package.json on the way, and those that it names
}

// Covers reports whether a project file is among those that the tool is given.
func (i Invocation) Covers(file string) bool {
	names := func(pattern string) bool {
		return project.Within(file, pattern) || isGlob(pattern) && doublestar.MatchUnvalidated(pattern+"{,/**}", file)
	}
	return project.Within(file, i.Dir) && (len(i.Paths) == 0 || slices.ContainsFunc(i.Paths, names)) && !slices.ContainsFunc(i.Except, names)
}

// SinglesOut reports whether the tool is given a file by its name or its kind, and not just by its folder.
func (i Invocation) SinglesOut(file string) bool {
	listsKind := func(flag string) bool {
		list, isExt := strings.CutPrefix(flag, "--ext=")
		return isExt && slices.ContainsFunc(strings.Split(list, ","), func(ext string) bool { return "."+strings.TrimPrefix(ext, ".") == path.Ext(file) })
	}
	return slices.ContainsFunc(i.Flags, listsKind) || slices.ContainsFunc(i.Paths, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
}

// Arguments returns the flags that make the tool behave as in the script, when it starts in Dir.
func (i Invocation) Arguments() []string {
	if i.Config == "" {
		return slices.Clone(i.Flags)
	}
	return append([]string{tools[i.Tool].config[0] + "=" + relative(i.Dir, i.Config)}, i.Flags...)
}

// Scripts is what one folder's scripts start.
type Scripts struct {
	Linters, Formatters []Invocation
	// Delegates says that the lint script has the workspace's members run their own.
	Delegates bool
	// LintUnread and FormatUnread say why those scripts may start more than is listed; they are empty if not.
	LintUnread, FormatUnread string
}

// Overrides are command lines to read in place of scripts, by the script's name.
type Overrides map[string]string

var (
	// A script with another name, such as "generate", may start a tool on a few files for a purpose of its own.
	checkName = regexp.MustCompile(`(?i)^(?:pre|post)?(?:(?:test|ci|check|code)[:_.-])?(?:(?:es|ox|style)?lint|format|fmt|check|prettier|prettify|biome|oxfmt|xo|standard|style|fix)(?:$|[:_.-])|^(?:pre|post)?test$|^(?:ci|verify|validate)$`)
	fixName   = regexp.MustCompile(`(?i)fix|write`)
	partName  = regexp.MustCompile(`(?i)staged|changed|diff|watch|inspect|debug|file$`)
)

// Read returns what the scripts in a folder of the project start. "format" and "lint" come first.
// Scripts such as "lint:css", "format:check" and "test" count for the jobs that those two leave open.
func Read(root, dir string, overrides Overrides) Scripts {
	m := readManifest(root, dir)
	if len(m.Scripts)+len(overrides) == 0 {
		return Scripts{}
	}
	known := map[string]map[string]string{dir: m.Scripts}
	read := func(name string) *reader {
		r := &reader{root: root, known: known, origin: fmt.Sprintf("the %q script of %s", name, path.Join(dir, manifestName))}
		if line, overridden := overrides[name]; overridden {
			r.origin = name + "-script of lintburn.toml"
			r.line(place{dir: dir}, line, nil)
		} else {
			r.script(place{dir: dir}, name, nil)
		}
		return r
	}
	lint, format := read("lint"), read("format")
	s := Scripts{Delegates: lint.delegates, LintUnread: lint.unread, FormatUnread: format.unread}
	if _, has := m.Scripts["lint"]; has && len(lint.found) == 0 && !lint.delegates {
		s.LintUnread = cmp.Or(lint.unread, lint.origin+" starts no linter that lintburn knows")
	}
	var checks, fixes []Invocation
	for _, name := range slices.Sorted(maps.Keys(m.Scripts)) {
		switch {
		case name == "lint", name == "format", !checkName.MatchString(name), partName.MatchString(name):
		case fixName.MatchString(name):
			fixes = append(fixes, read(name).found...)
		default:
			checks = append(checks, read(name).found...)
		}
	}
	// What a script hides from us may cover more than its neighbours do.
	first := func(job Job, unread string, main ...[]Invocation) []Invocation {
		if unread == "" {
			main = append(main, checks, fixes)
		}
		for _, list := range main {
			list = lists.Filter(list, func(i Invocation) bool { return i.does(job) })
			if len(list) > 0 {
				for at, i := range list {
					list[at] = i.forJob(job)
				}
				return merge(list)
			}
		}
		return nil
	}
	for _, job := range []Job{LintScripts, LintStyles, LintPython} {
		s.Linters = append(s.Linters, first(job, lint.unread, lint.found)...)
	}
	// A format check beside the main script is as binding as that script.
	for _, job := range []Job{Format, FormatPython} {
		main := slices.Concat(format.found, lint.found)
		if _, overridden := overrides["format"]; !overridden {
			main = append(main, checks...)
		}
		s.Formatters = append(s.Formatters, first(job, format.unread, main)...)
	}
	return s
}

// merge joins the invocations that differ in their paths alone.
func merge(list []Invocation) []Invocation {
	var merged []Invocation
	for _, next := range list {
		at := slices.IndexFunc(merged, func(i Invocation) bool {
			return i.Tool == next.Tool && i.Subcommand == next.Subcommand && i.Dir == next.Dir && i.Config == next.Config &&
				slices.Equal(i.Flags, next.Flags) && slices.Equal(i.Except, next.Except)
		})
		if at < 0 {
			merged = append(merged, next)
			continue
		}
		i := &merged[at]
		i.Settings = union(i.Settings, next.Settings)
		if len(i.Paths) == 0 || len(next.Paths) == 0 {
			i.Paths = nil
		} else {
			i.Paths = union(i.Paths, next.Paths)
		}
	}
	return merged
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

// relative spells a project path as seen from one of the project's folders.
func relative(dir, file string) string {
	up := "./"
	for ; !project.Within(file, dir); dir = path.Dir(dir) {
		up = strings.TrimPrefix(up, "./") + "../"
	}
	return up + strings.TrimPrefix(file, dir+"/")
}
