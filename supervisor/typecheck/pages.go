package typecheck

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// PageChecker is one call of the project's own checker for .vue, .svelte or .astro files: the
// pages, which the compiler cannot read.
type PageChecker struct {
	*pageTool
	Dir    string   // where it starts, from the project root
	Config string   // its tsconfig, from the project root; empty if it has none
	Files  []string // the scripts and pages that it starts from

	root      string
	launcher  string // what a shell command in Dir has before the name of one of its programs
	extension string
	manifest  []byte // the text of the package.json
}

// FindPageCheckers returns the installed checkers, for each tsconfig that leads to a page. files is
// as for Find. It starts no process.
func FindPageCheckers(root string, files []string) (checkers []*PageChecker) {
	for _, extension := range pageExtensions(files) {
		t := newTree(root, files)
		t.pages = extension
		checkers = append(checkers, t.pageCheckers()...)
	}
	return checkers
}

// PageKind is a kind of page, with the npm package that checks it.
type PageKind struct{ Extension, Package string }

// WithoutChecker returns the kinds of page among the files that none of the checkers is for.
func WithoutChecker(files []string, checkers []*PageChecker) (kinds []PageKind) {
	for _, extension := range pageExtensions(files) {
		if !slices.ContainsFunc(checkers, func(c *PageChecker) bool { return c.extension == extension }) {
			kinds = append(kinds, PageKind{extension, pageTools[extension].npmPackage})
		}
	}
	return kinds
}

func pageExtensions(files []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pageTools)), func(extension string) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return path.Ext(file) == extension })
	})
}

func (t *tree) pageCheckers() (checkers []*PageChecker) {
	tool, configured := pageTools[t.pages], map[string]bool{}
	add := func(dir, config string, files []string) {
		configured[dir] = true
		launcher := tool.launcher(t.abs(dir))
		if launcher == "" {
			return
		}
		c := &PageChecker{pageTool: tool, Dir: dir, Config: config, Files: files, root: t.root, launcher: launcher, extension: t.pages}
		c.manifest, _ = os.ReadFile(t.abs(path.Join(dir, "package.json"))) // one without has no scripts
		checkers = append(checkers, c)
	}
	isPage := func(file string) bool { return path.Ext(file) == t.pages }
	pages := lists.Filter(t.files, func(file string) bool { return isPage(file) })
	for _, c := range t.projects() {
		if slices.ContainsFunc(c.roots, isPage) || tool.wrapsCompiler && t.reaches(c, lists.Set(pages)) {
			add(t.workspaceOf(c.path), c.path, c.roots)
		}
	}
	for _, page := range pages {
		if dir := t.workspaceOf(page); !configured[dir] && !tool.wrapsCompiler {
			add(dir, "", lists.Filter(t.under(dir), isScript))
		}
	}
	return checkers
}

// launcher returns the PageChecker's for a folder, or "" if the tool is not installed for that.
func (tool *pageTool) launcher(dir string) string {
	if program := project.Above(dir, "node_modules/.bin/"+tool.program); program != "" && project.Above(dir, "node_modules/"+tool.npmPackage) != "" {
		bin, _ := filepath.Rel(dir, filepath.Dir(program))
		if strings.HasPrefix(bin, "..") && !isInstalled(dir) { // an example, below a project that has the tool
			return ""
		}
		return sandbox.Quote(bin) + "/"
	}
	// Under Plug'n'Play, only a workspace that depends on a tool can start it.
	pnp := project.Above(dir, ".pnp.cjs")
	switch top := filepath.Dir(pnp); {
	case pnp == "" || !isYarnWorkspace(pnp, dir):
		return ""
	case slices.Contains(dependencies(dir), tool.npmPackage):
		return "yarn run --binaries-only "
	case slices.Contains(dependencies(top), tool.npmPackage):
		return "yarn run --binaries-only --top-level "
	}
	return ""
}

// isYarnWorkspace reports whether the lock file beside Yarn's map of packages has a folder as a workspace.
func isYarnWorkspace(pnp, dir string) bool {
	lock, _ := os.ReadFile(filepath.Join(filepath.Dir(pnp), "yarn.lock")) // without one, Yarn starts nothing
	folder, _ := filepath.Rel(filepath.Dir(pnp), dir)
	return strings.Contains(string(lock), "@workspace:"+folder+`"`)
}

func dependencies(dir string) []string {
	var lists struct{ Dependencies, DevDependencies map[string]string }
	readJSON(filepath.Join(dir, "package.json"), &lists)
	return slices.AppendSeq(slices.Collect(maps.Keys(lists.Dependencies)), maps.Keys(lists.DevDependencies))
}

// isInstalled reports whether a package finds all that it depends on.
func isInstalled(dir string) bool {
	return !slices.ContainsFunc(dependencies(dir), func(name string) bool { return project.Above(dir, "node_modules/"+name) == "" })
}

var (
	typedScript = regexp.MustCompile(`<script\b[^>]*\blang=["']?(?:tsx?|typescript)\b|(?m)^\s*//\s*@ts-check\b`)
	noCheck     = regexp.MustCompile(`(?m)^\s*//\s*@ts-nocheck\b`)
)

// Covers returns those of the edited files whose types a run has checked, in a copy of the project at root.
func (c *PageChecker) Covers(root string, run PageRun, edited []string) []string {
	t := newTree(root, slices.Clone(edited))
	t.pages = c.extension
	// Read only now, since the run may have made the file that this one extends.
	config := t.config(path.Join(c.Dir, "jsconfig.json"))
	if c.Config != "" {
		config = t.config(c.Config)
	}
	return lists.Filter(edited, func(file string) bool {
		read := slices.Contains(config.roots, file)
		if c.wrapsCompiler {
			read = run.read[file]
		}
		text, err := os.ReadFile(t.abs(file))
		typed := c.alwaysTyped || config.checksJS() || typedScript.Match(text)
		return err == nil && path.Ext(file) == c.extension && read && typed && !noCheck.Match(text)
	})
}
