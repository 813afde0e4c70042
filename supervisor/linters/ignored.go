package linters

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/project"
)

// A linter that walks a project never enters a folder that its configuration ignores. Started inside
// that folder, or given a file of it, the same linter takes the configuration that it finds there.
// So the linters above are asked about each folder with a configuration of its own.

// ignoredFolders holds their answers. A mirror's tools share them, as far as the configuration is the same.
type ignoredFolders struct {
	mu       sync.Mutex
	verdicts map[question]bool
}

type question struct {
	settings [sha256.Size]byte // of the linter above
	dir      string
}

// nest is a folder with a linter of its own, and some of its files.
type nest struct {
	*folder
	files []string // relative to the project root
}

// ignoredAbove returns those of the files that lie in such an ignored folder, each with a workspace that ignores it.
func (s *Set) ignoredAbove(ctx context.Context, files []string) map[string]*Workspace {
	type pair struct{ inner, outer *folder }
	groups, asks := map[pair][]string{}, map[pair][]*Workspace{}
	own := map[*folder]bool{}
	for _, file := range files {
		var inner *folder
		for f := s.folder(path.Dir(file)); f != nil; f = f.parent {
			linters := f.lintersFor(file)
			if inner != nil { // a folder is ignored with all its kinds of file
				linters = slices.DeleteFunc(f.atWork(), func(w *Workspace) bool { return !hasJob(inner.lintersFor(file), w.job) })
			}
			switch {
			case len(linters) == 0:
				continue
			case inner == nil:
				inner = f
			default:
				groups[pair{inner, f}], asks[pair{inner, f}] = append(groups[pair{inner, f}], file), linters
			}
			// A package that lints itself is often ignored above for that very reason.
			if _, known := own[f]; !known {
				own[f] = (len(f.linters.started) > 0 || f.linters.unread) && f.isOwn(s.root)
			}
			if own[f] {
				break
			}
		}
	}
	nests := map[*Workspace][]nest{}
	for p, linters := range asks {
		for _, w := range linters {
			nests[w] = append(nests[w], nest{p.inner, groups[p]})
		}
	}
	ignored, verdicts := map[string]*Workspace{}, map[*Workspace]map[string]bool{}
	// The outermost go first, so that no configuration in an ignored folder is loaded.
	for _, w := range slices.SortedFunc(maps.Keys(nests), func(a, b *Workspace) int { return strings.Compare(a.abs("."), b.abs(".")) }) {
		verdicts[w] = w.ignores(ctx, slices.DeleteFunc(nests[w], func(n nest) bool { return ignored[n.files[0]] != nil }))
		for p, linters := range asks {
			if slices.Contains(linters, w) && !slices.ContainsFunc(linters, func(w *Workspace) bool { return !verdicts[w][p.inner.dir] }) {
				for _, file := range groups[p] {
					ignored[file] = w
				}
			}
		}
	}
	return ignored
}

// innermost returns the configuration nearest to a file that lies in an ignored folder.
func (s *Set) innermost(file string) string {
	f := s.folder(path.Dir(file))
	for len(f.lintersFor(file)) == 0 {
		f = f.parent
	}
	return f.lintersFor(file)[0].Config
}

// lintersFor returns the folder's linters for a kind of file, whatever paths its scripts give them.
func (f *folder) lintersFor(file string) []*Workspace {
	return slices.DeleteFunc(f.atWork(), func(w *Workspace) bool { return !w.handles(file) })
}

// atWork returns the linters that the folder's scripts start, and for other jobs those that it configures.
func (f *folder) atWork() (linters []*Workspace) {
	for _, w := range slices.Concat(f.linters.started, f.linters.configured, f.cascading) {
		if w.job != "" && (w.Invocation.Tool != "" || !hasJob(f.linters.started, w.job)) {
			linters = append(linters, w)
		}
	}
	return linters
}

// ignores says of each folder whether the linter, run on its whole workspace, stays out of it.
// A linter that cannot say ignores nothing: its own lint reports what is wrong with it.
func (w *Workspace) ignores(ctx context.Context, nests []nest) map[string]bool {
	if len(nests) == 0 {
		return nil
	}
	settings := sha256.Sum256(fmt.Append(w.textOf(w.Dir, path.Dir(w.Config)), w.Name, w.Dir, w.Invocation.Arguments()))
	known := w.set.ignored
	known.mu.Lock()
	defer known.mu.Unlock()
	open := slices.DeleteFunc(slices.Clone(nests), func(n nest) bool {
		_, answered := known.verdicts[question{settings, n.dir}]
		return answered
	})
	if len(open) > 0 {
		isIgnored := w.ask(ctx, open)
		for _, n := range open {
			if verdict := isIgnored(n); ctx.Err() == nil {
				known.verdicts[question{settings, n.dir}] = verdict
			}
		}
	}
	verdicts := map[string]bool{}
	for _, n := range nests {
		verdicts[n.dir] = known.verdicts[question{settings, n.dir}]
	}
	return verdicts
}

func (w *Workspace) ask(ctx context.Context, nests []nest) func(nest) bool {
	switch linter := w.linter.(type) {
	case *oxlint:
		return func(n nest) bool { return linter.ignoresFolder(ctx, n) }
	case *biome:
		return func(n nest) bool { return linter.ignoresFolder(ctx, n) }
	case stylelint:
		return func(n nest) bool { return w.listsIn(".stylelintignore", n) }
	case ruff:
		out, err := linter.check(ctx, []string{""}, "--show-files")
		return func(n nest) bool { return err == nil && !bytes.Contains(out.Stdout, []byte(w.abs(w.local(n.dir))+"/")) }
	}
	if w.Tool != &eslintTool {
		return func(nest) bool { return false }
	}
	var dirs []string
	for _, n := range nests {
		dirs = append(dirs, w.local(n.dir))
	}
	ignored, _ := w.askESLint(ctx, "ignored", dirs)
	return func(n nest) bool { return slices.Contains(ignored, w.local(n.dir)) }
}

// Oxlint enters a folder with a configuration for it whatever ignorePatterns says above.
func (o *oxlint) ignoresFolder(ctx context.Context, n nest) bool {
	if n.configures(o.Tool) {
		return o.listsIn(".eslintignore", n)
	}
	settings, err := o.readSettings(ctx)
	return err == nil && settings.ignored.Match(o.local(n.dir)+"/file")
}

// listsIn reports whether the workspace's ignore file of this name covers all of a folder.
func (w *Workspace) listsIn(name string, n nest) bool {
	text, _ := os.ReadFile(w.abs(name)) // most projects have none
	return project.IgnoreFile(".", text).Match(w.local(n.dir) + "/file")
}

// Biome passes over the files of an ignored folder even when they are named.
func (b *biome) ignoresFolder(ctx context.Context, n nest) bool {
	// Beside another linter, a Biome that takes no file may be there for JSON or for formatting alone.
	named := func(name string) bool { return bytes.Contains(b.textOf(b.Dir, path.Dir(b.Config)), []byte(name)) }
	if !n.configures(b.Tool) && !slices.ContainsFunc(strings.Split(b.local(n.dir), "/"), named) {
		return false
	}
	// Version 1 takes a file with the name of its configuration wherever that is.
	files := slices.DeleteFunc(Batch{Workspace: b.Workspace, Files: n.files}.present(), func(file string) bool { return !b.handles(file) || slices.Contains(b.configs, path.Base(file)) })
	for chunk := range chunks(files) {
		for _, part := range [][]string{chunk[len(chunk)-1:], chunk[:len(chunk)-1]} { // one file mostly settles it
			if len(part) == 0 {
				continue
			}
			if result, err := b.lint(ctx, part); err != nil || len(result) > 0 {
				return false
			}
		}
	}
	return len(files) > 0
}

func (f *folder) configures(tool *Tool) bool {
	return slices.ContainsFunc(f.linters.configured, func(w *Workspace) bool { return w.Tool == tool })
}
