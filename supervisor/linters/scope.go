package linters

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"lintburn/supervisor/lists"
)

// Scope sorts some files into those that go to a linter and those that do not.
type Scope struct {
	Files  []string // those that do, in the order given
	Unused []Gap    // the lint configurations above the others that nothing applies

	set     *Set
	all     []string
	ignored map[string]*Workspace
}

// Scope asks linters only about folders with a configuration of their own.
func (s *Set) Scope(ctx context.Context, files []string) *Scope {
	scope := &Scope{set: s, all: slices.Clone(files)}
	scope.Files = lists.Filter(files, func(file string) bool { return s.LintersOf(file) != nil })
	scope.ignored = s.ignoredAbove(ctx, scope.Files)
	scope.Files = slices.DeleteFunc(scope.Files, scope.Ignores)
	scope.Unused = scope.unused(false)
	return scope
}

// Ignores reports whether a file has a configuration near it, and a linter above ignores that folder.
func (s *Scope) Ignores(file string) bool { return s.ignored[file] != nil }

// Why says why a file goes to no linter, or is empty if it goes to one.
func (s *Scope) Why(file string) string {
	switch c := s.set.choose(file, linting, s.set.named); {
	case s.Ignores(file):
		return s.ignored[file].Config + " ignores its folder"
	case len(c.chosen) > 0:
		return ""
	case isManaged(file):
		return "it is Yarn's own"
	case c.by != "":
		return "it is outside the paths of " + c.by
	}
	return "no linter is configured for it"
}

// outside explains an empty scope that is a script's doing.
func (s *Scope) outside() string {
	for _, file := range s.all {
		if by := s.set.choose(file, linting, s.set.named).by; by != "" && IsSource(file) {
			return "every file here is outside the paths of " + by + "; name a path to lint it all the same"
		}
	}
	return ""
}

// foldersOf returns the folders above some files, sorted.
func (s *Set) foldersOf(files []string) []*folder {
	seen := map[*folder]bool{}
	for _, file := range files {
		for f := s.folder(path.Dir(file)); f != nil && !seen[f]; f = f.parent {
			seen[f] = true
		}
	}
	return slices.SortedFunc(maps.Keys(seen), func(a, b *folder) int { return cmp.Compare(a.dir, b.dir) })
}

// Unread says which scripts could not be read, so that their tools are detected from their configuration.
func (s *Scope) Unread() (list []string) {
	for _, f := range s.set.foldersOf(s.all) {
		list = append(list, f.scripts.LintUnread, f.scripts.FormatUnread)
	}
	return slices.DeleteFunc(list, func(why string) bool { return why == "" })
}
