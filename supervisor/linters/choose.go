package linters

import (
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/project"
	"lintburn/supervisor/script"
)

// LintersOf returns the workspaces that lint a file: those that the project's scripts start on it,
// and for the jobs that no script decides, those of the nearest folder that configures a linter for its kind.
func (s *Set) LintersOf(file string) []*Workspace { return s.choose(file, linting, s.named).chosen }

// FormattersOf returns the workspace that formats a file, if the project has chosen one.
func (s *Set) FormattersOf(file string) []*Workspace {
	if s.options.NoFormat {
		return nil
	}
	found := s.choose(file, formatting, nil).chosen
	return found[:min(len(found), 1)]
}

func linting(f *folder) *role    { return &f.linters }
func formatting(f *folder) *role { return &f.formatters }

// choice is the tools for one file, and those that were close.
type choice struct {
	chosen    []*Workspace
	overruled []*Workspace // the nearest configurations, where a script decides otherwise
	by        string       // such a script
}

// surroundings is what the folders above a file say about it, nearest first.
type surroundings struct {
	file            string
	named           []string
	nearest, beside []*Workspace // by their configuration
	scripts         []decider
	unread          *folder // the nearest with a script that cannot be read
	delegating      *folder // that of the nearest configuration, if its script leaves the work to members
}

// decider is a script that decides a job, whether or not it covers the file.
type decider struct {
	*Workspace
	covers bool
	partly bool // it may start more than we can read, so it decides for its own tool alone
}

func (s *Set) surroundings(file string, among func(*folder) *role, named []string) surroundings {
	a := surroundings{file: file, named: named}
	for f := s.folder(path.Dir(file)); f != nil; f = f.parent {
		r := among(f)
		for _, w := range r.configured {
			switch {
			case !w.handles(file):
			case w.beside:
				a.beside = append(slices.DeleteFunc(a.beside, func(inner *Workspace) bool { return inner.Tool == w.Tool }), w)
			case a.nearest == nil || a.nearest[0].Dir == f.dir:
				a.nearest = append(a.nearest, w)
			}
		}
		for _, w := range r.started {
			a.scripts = append(a.scripts, decider{w, w.handles(file) && w.Invocation.Covers(file), r.unread})
		}
		if r.delegates && a.unread == nil && len(a.nearest) > 0 && a.nearest[0].Dir == f.dir {
			a.delegating = f
		}
		if r.unread && a.unread == nil {
			a.unread = f
		}
	}
	return a
}

// isNamedBelow reports whether the user has named the file, or a folder between it and dir. To name
// dir itself, or one above, is to ask for what its script does.
func (a surroundings) isNamedBelow(dir string) bool {
	return slices.ContainsFunc(a.named, func(given string) bool { return project.Within(a.file, given) && !project.Within(dir, given) })
}

// overrules reports whether a script decides in place of a configuration.
func (a surroundings) overrules(d decider, w *Workspace) bool {
	switch {
	case d.job != w.job, d.partly && d.Tool != w.Tool:
		return false
	case d.covers && d.Tool == w.Tool:
		return true
	case a.unread != nil && a.unread.dir != d.Dir && project.Within(a.unread.dir, d.Dir) && project.Within(w.Dir, a.unread.dir):
		return false // the configuration may be meant for the script that we cannot read
	}
	return d.covers || project.Within(d.Dir, w.Dir) || !a.isNamedBelow(a.scripts[0].Dir)
}

func (s *Set) choose(file string, among func(*folder) *role, named []string) (c choice) {
	if isManaged(file) {
		return c
	}
	a := s.surroundings(file, among, named)
	c.chosen = a.beside
	for _, d := range a.scripts {
		// Of `eslint . && eslint -c ts.json --ext .ts .`, the second is the one for a .ts file.
		fitsBetter := func(other decider) bool {
			return other.covers && other.Tool == d.Tool && other.Dir == d.Dir && other.Workspace != d.Workspace &&
				other.Invocation.SinglesOut(file) && !d.Invocation.SinglesOut(file)
		}
		if d.covers && !slices.ContainsFunc(a.scripts, fitsBetter) {
			c.add(d.Workspace)
		}
	}
	covered := len(c.chosen)
	for _, d := range a.scripts {
		switch {
		case d.covers || !d.handles(file):
		// A named file goes to the script's tool, unless it has a configuration nearer than the script.
		case a.isNamedBelow(a.scripts[0].Dir) && !hasJob(c.chosen[:covered], d.job) && (a.nearest == nil || project.Within(d.Dir, a.nearest[0].Dir)):
			c.add(d.Workspace)
		case c.by == "":
			c.by = d.Invocation.Origin
		}
	}
	for _, w := range a.nearest {
		switch at := slices.IndexFunc(a.scripts, func(d decider) bool { return a.overrules(d, w) }); {
		case at >= 0:
			c.overrule(w, a.scripts[at].Invocation.Origin)
		case a.delegating != nil && w.job == script.LintScripts && !a.isNamedBelow(a.delegating.dir):
			c.overrule(w, `the "lint" script of `+path.Join(a.delegating.dir, "package.json"))
		default:
			c.add(w)
		}
	}
	return c
}

// add takes a workspace, unless a nearer one has its tool.
func (c *choice) add(w *Workspace) {
	if !slices.ContainsFunc(c.chosen, func(other *Workspace) bool { return other.Tool == w.Tool }) {
		c.chosen = append(c.chosen, w)
	}
}

// overrule sets a configuration aside, unless the tool that a script starts reads it all the same.
func (c *choice) overrule(w *Workspace, by string) {
	at := slices.IndexFunc(c.chosen, func(started *Workspace) bool { return started.reads(w) })
	if at < 0 {
		c.overruled, c.by = append(c.overruled, w), by
	} else if w.Config != c.chosen[at].Config {
		c.chosen[at].nested.Store(w.Dir, true)
	}
}

// reads reports whether the tool, as this workspace starts it, applies another workspace's configuration.
func (w *Workspace) reads(other *Workspace) bool {
	switch {
	case w.Tool != other.Tool:
		return false
	case w.Config == other.Config:
		return true
	}
	return w.findsNested() && (!w.is("eslint") || w.isFlat() == other.isFlat())
}

// configuring returns the workspace whose configuration a linter applies to a file.
func (s *Set) configuring(file string, tool *Tool) *Workspace {
	isTool := func(w *Workspace) bool { return w.Tool == tool }
	linters := s.LintersOf(file)
	w := linters[slices.IndexFunc(linters, isTool)]
	for f := s.folder(path.Dir(file)); f.dir != w.Dir; f = f.parent {
		if at := slices.IndexFunc(f.linters.configured, isTool); at >= 0 && w.findsNested() {
			return f.linters.configured[at]
		}
	}
	return w
}

// isManaged reports whether a file is Yarn's own: its releases, plugins and loaders are committed, and are nobody's source.
func isManaged(file string) bool {
	return strings.HasPrefix(file, ".yarn/") || strings.Contains(file, "/.yarn/") || strings.HasPrefix(path.Base(file), ".pnp.")
}

// Formatter names a file's formatter, or is "" if the project has chosen none.
func (s *Set) Formatter(file string) string {
	for _, w := range s.FormattersOf(file) {
		return w.Name
	}
	return ""
}
