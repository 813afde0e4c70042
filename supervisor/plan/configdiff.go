package plan

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"lintburn/supervisor/config"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
	"lintburn/supervisor/script"
)

// configDiff is how the lint configuration of a commit differs from today's.
type configDiff struct {
	files   map[string][]byte // those that differ, with their text in the commit; nil if it lacks one
	folders map[string]bool   // whose configuration builds on any of them
	options config.Options    // as far as they configure linters, the commit's

	kept  map[string]bool // all the files of the commit's configuration
	links map[string]bool // the links by which it reaches them
}

// affects reports whether a file is configured differently.
func (d *configDiff) affects(file string) bool {
	for dir := path.Dir(file); !d.folders[dir]; dir = path.Dir(dir) {
		if dir == "." {
			return false
		}
	}
	return true
}

// version is the project as it is, or as a commit has it.
type version struct {
	*planner
	read  func(file string) []byte // nil if there is no such file
	files []string                 // sorted; each that either version has
	links map[string]bool
}

func (p *planner) configDiff(ctx context.Context, commit string, changed map[string]bool) (_ *configDiff, err error) {
	d := &configDiff{files: map[string][]byte{}, folders: map[string]bool{}, options: p.Options, kept: map[string]bool{}, links: map[string]bool{}}
	files := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(p.survey.All), maps.Keys(changed)))))
	now := version{p, p.read, files, map[string]bool{}}
	fetched := map[string][]byte{}
	then := version{p, func(file string) []byte {
		if !changed[file] {
			return now.read(file)
		}
		if _, known := fetched[file]; !known && err == nil {
			var texts map[string][]byte
			texts, err = p.Project.Texts(ctx, commit, []string{file})
			fetched[file] = texts[file]
		}
		return fetched[file]
	}, files, d.links}

	if options, differ := p.optionsFrom(then.read(config.Name), now.read(config.Name)); differ {
		d.options, d.folders["."], d.files[config.Name] = options, true, then.read(config.Name)
	}
	for dir, names := range p.neighbours(changed) {
		names = append(names, p.tools.ScriptSettings(dir)...)
		old := then.configuration(names)
		maps.Copy(d.kept, old)
		for _, file := range slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now.configuration(names)))) {
			if a, b := then.read(file), now.read(file); changed[file] && ((a == nil) != (b == nil) || !bytes.Equal(script.Essence(file, a), script.Essence(file, b))) {
				d.folders[dir], d.files[file] = true, a
			}
		}
	}
	return d, err
}

// optionsFrom returns the options with what an earlier lintburn.toml said of linters, where today's
// says otherwise and no flag has overruled that.
func (p *planner) optionsFrom(thenText, nowText []byte) (_ config.Options, differ bool) {
	then, unreadable := config.Parse(thenText)
	now, _ := config.Parse(nowText) // the command has loaded it
	o := p.Options
	if unreadable != nil {
		return o, false
	}
	o.Linters, o.LintScript = then.Linters, then.LintScript
	if o.TypeAware == now.TypeAware {
		o.TypeAware = then.TypeAware
	}
	if o.TypeCheck == now.TypeCheck {
		o.TypeCheck = then.TypeCheck
	}
	if slices.Equal(o.LinterArgs, now.LinterArgs) {
		o.LinterArgs = then.LinterArgs
	}
	return o, !reflect.DeepEqual(o, p.Options)
}

// neighbours returns, for each folder above a target, the files that stand in it now or have changed in it.
func (p *planner) neighbours(changed map[string]bool) map[string][]string {
	folders := map[string][]string{}
	for _, file := range p.survey.Files {
		for dir := path.Dir(file); folders[dir] == nil; dir = path.Dir(dir) {
			entries, _ := os.ReadDir(p.Project.Abs(dir)) // a folder that is gone configures nothing
			folders[dir] = []string{}
			for _, entry := range entries {
				folders[dir] = append(folders[dir], path.Join(dir, entry.Name()))
			}
		}
	}
	for file := range changed {
		if dir := path.Dir(file); folders[dir] != nil {
			folders[dir] = append(folders[dir], file)
		}
	}
	return folders
}

// configuration returns those of a folder's files that configure a linter, with all that they
// build on in the project: other files, and packages of the monorepo.
func (v version) configuration(neighbours []string) map[string]bool {
	queue := lists.Without(neighbours, func(file string) bool {
		return file == config.Name || !v.tools.Configures(file, func() []byte { return v.read(file) })
	})
	found, packages := map[string]bool{}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if found[file] || strings.Contains("/"+file, "/node_modules/") {
			continue
		}
		text := v.read(file)
		if text == nil {
			continue
		}
		found[file] = true
		if target, linked := v.follow(file); linked {
			queue = append(queue, target)
		}
		paths, names := linters.References(file, text)
		queue = append(queue, paths...)
		for _, name := range names {
			// Which of its files a package exports is for Node to say, so all that could be code count.
			if dir := v.ownPackage(file, name); dir != "" && !packages[dir] {
				packages[dir] = true
				queue = append(queue, lists.Without(v.files, func(file string) bool {
					return !project.Within(file, dir) || path.Ext(file) == ".md"
				})...)
			}
		}
	}
	return found
}

// ownPackage returns the project's folder that a package name stands for in a file, or "".
func (v version) ownPackage(file, name string) string {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		if link := path.Join(dir, "node_modules", name); project.Exists(v.Project.Abs(link)) {
			target, _ := v.follow(link)
			return target
		}
	}
	return ""
}

// follow notes a symbolic link that leads to a source of the project, and returns that.
func (v version) follow(link string) (target string, linked bool) {
	resolved, err := filepath.EvalSymlinks(v.Project.Abs(link))
	target, inside := strings.CutPrefix(resolved, v.Project.Root+"/")
	if err != nil || !inside || target == link || strings.Contains("/"+target, "/node_modules/") {
		return "", false
	}
	v.links[link] = true
	return target, true
}
