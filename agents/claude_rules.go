package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/project"

	"github.com/bmatcuk/doublestar/v4"
)

// pathRule is what one of Claude Code's permission rules covers: the matches of a glob in a folder, and all below them.
type pathRule struct{ dir, glob string }

var (
	// notInRules matches what a rule's path cannot hold: it is a glob, inside parentheses,
	// in a list that is split at commas and spaces. Each such character becomes the wildcard "?".
	notInRules = regexp.MustCompile(`[^\w/.\-\x{80}-\x{10FFFF}]|\pZ`)
	// notInGlobs is the same for a path that is a glob already.
	notInGlobs = regexp.MustCompile(`\\*[(),\s]`)

	readRule = regexp.MustCompile(`(?s)^(?:Read(?:\(\*?\))?|(?:Read|Grep|Glob)\((.+)\))$`)
)

func asGlob(path string) string { return notInRules.ReplaceAllString(path, "?") }

func ruleFor(path string) pathRule {
	return pathRule{filepath.Dir(path), asGlob(filepath.Base(path))}
}

// readRules returns the paths of those rules that concern reading. "/a" starts from anchor, and
// "a" or "./a" from dir. As in .gitignore, a name with no slash matches at any depth.
func readRules(rules []string, anchor, dir string) (paths []pathRule) {
	for _, rule := range rules {
		match := readRule.FindStringSubmatch(strings.TrimSpace(rule))
		if match == nil || strings.HasPrefix(match[1], "!") { // Without an exception, more stays denied.
			continue
		}
		glob := notInGlobs.ReplaceAllString(cmp.Or(match[1], "**"), "?")
		from, relative := dir, true
		for _, start := range []struct{ prefix, dir string }{{"//", "/"}, {"~/", os.Getenv("HOME")}, {"/", anchor}} {
			if rest, ok := strings.CutPrefix(glob, start.prefix); ok {
				from, glob, relative = start.dir, rest, false
				break
			}
		}
		glob = filepath.Clean(strings.TrimSuffix(glob, "/**"))
		for glob == ".." || strings.HasPrefix(glob, "../") {
			from, glob, relative = filepath.Dir(from), filepath.Clean("."+glob[2:]), false
		}
		if glob == "." {
			glob = "**"
		} else if relative && !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		paths = append(paths, pathRule{from, glob})
	}
	return paths
}

func (r pathRule) covers(path string) bool {
	return slices.ContainsFunc(spellings(r.dir), func(dir string) bool {
		return slices.ContainsFunc(spellings(path), func(path string) bool {
			return within(dir, path) && coveredBy(r.glob, strings.TrimPrefix(path[len(dir):], "/"))
		})
	})
}

func coveredBy(glob, path string) bool {
	return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
}

// spellings returns the path as given and without its symbolic links.
func spellings(path string) []string {
	return slices.Compact([]string{filepath.Clean(path), realPath(path)})
}

// forTool writes the rule as Claude Code takes it.
func (r pathRule) forTool(tool string) (rules []string) {
	for _, dir := range spellings(r.dir) {
		rules = append(rules, tool+"(/"+asGlob(strings.TrimSuffix(dir, "/"))+"/"+r.glob+")")
	}
	return rules
}

// unreadable returns what the task's agent may not read, by our rules and by the user's.
func (s claudeSetup) unreadable(task Task) []pathRule {
	rules := slices.Clone(s.denied)
	for _, path := range task.hidden() {
		for _, path := range spellings(path) {
			rules = append(rules, ruleFor(path))
		}
	}
	return rules
}

// permissions returns the arguments that let Claude Code read the project and edit only the copy.
func (s claudeSetup) permissions(task Task, unreadable []pathRule) []string {
	readable := append(packageCaches(), task.Project)
	// An installed package is often a link that leads out of the project.
	allow := []string{"Read(//**/node_modules/**)", "Read(//**/site-packages/**)"}
	for _, dir := range readable {
		allow = append(allow, pathRule{dir, "**"}.forTool("Read")...)
	}
	if task.Diagnostics != "" {
		allow = append(allow, ruleFor(task.Diagnostics).forTool("Read")...)
	}
	tools := "Read,Edit,Grep,Glob"
	if isOlder(s.version, keepsDenyRules) {
		tools = "Read,Edit,Glob"
	}
	args := append([]string{"--tools", tools, "--allowedTools"}, allow...)

	unwritable := task.readOnly()
	if s.addDirs {
		if modules := filepath.Join(task.Project, "node_modules"); project.Exists(modules) && filepath.Base(realPath(modules)) == "node_modules" {
			readable = append(readable, realPath(modules))
		}
		unwritable = append(unwritable, readable...)
		args = slices.Concat(args, []string{"--add-dir", filepath.Dir(task.Folder.Dir), realPath(task.Project)}, readable)
	}

	deny := []string{"mcp__*", "Read(//**/" + claudeSettingsName + ")", "Edit(//**/" + claudeSettingsName + ")"}
	for _, dir := range unwritable {
		deny = append(deny, pathRule{dir, "**"}.forTool("Edit")...)
	}
	for _, rule := range unreadable {
		deny = slices.Concat(deny, rule.forTool("Read"), rule.forTool("Edit"))
	}
	slices.Sort(deny)
	return slices.Concat(args, []string{"--disallowedTools"}, slices.Compact(deny))
}

// packageCaches returns the folders in which Go and Cargo keep the source of dependencies.
func packageCaches() []string {
	goPath, _, _ := strings.Cut(cmp.Or(os.Getenv("GOPATH"), inHome("go")), ":")
	return slices.DeleteFunc([]string{
		cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(goPath, "pkg/mod")),
		filepath.Join(cmp.Or(os.Getenv("CARGO_HOME"), inHome(".cargo")), "registry/src"),
	}, func(dir string) bool { return !filepath.IsAbs(dir) || !project.Exists(dir) })
}
