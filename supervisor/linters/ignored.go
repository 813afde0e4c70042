package linters

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// A linter that walks a project never enters a folder that its configuration ignores. Started inside
// that folder, or given a file of it, the same linter takes the configuration that it finds there.
// So the linters above are asked about each folder with a configuration of its own.

// ignoreCache holds their answers. A mirror's tools share them, as far as the configuration is the same.
type ignoreCache struct {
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
	linter, canIgnore := w.linter.(folderIgnorer)
	if !canIgnore || len(nests) == 0 {
		return nil
	}
	settings := sha256.Sum256(fmt.Append(w.textOf(w.Dir, path.Dir(w.Config)), w.Name, w.Dir, w.Invocation.Arguments()))
	known := w.set.ignored
	known.mu.Lock()
	defer known.mu.Unlock()
	open := lists.Filter(nests, func(n nest) bool {
		_, answered := known.verdicts[question{settings, n.dir}]
		return !answered
	})
	if len(open) > 0 {
		ignored := lists.Set(lists.Map(linter.ignoredFolders(ctx, open), func(n nest) string { return n.dir }))
		for _, n := range open {
			if ctx.Err() == nil {
				known.verdicts[question{settings, n.dir}] = ignored[n.dir]
			}
		}
	}
	verdicts := map[string]bool{}
	for _, n := range nests {
		verdicts[n.dir] = known.verdicts[question{settings, n.dir}]
	}
	return verdicts
}

// folderIgnorer is a linter that can stay out of a folder.
type folderIgnorer interface {
	// ignoredFolders returns those of the nests that it would not enter.
	ignoredFolders(ctx context.Context, nests []nest) []nest
}

// listedIn reports whether the workspace's ignore file of this name covers all of a folder.
func (w *Workspace) listedIn(name string, n nest) bool {
	text, _ := os.ReadFile(w.abs(name)) // most projects have none
	return project.IgnoreFile(".", text).Match(w.local(n.dir) + "/file")
}

func (f *folder) configures(tool *Tool) bool {
	return slices.ContainsFunc(f.linters.configured, func(w *Workspace) bool { return w.Tool == tool })
}
