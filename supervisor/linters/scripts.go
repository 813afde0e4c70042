package linters

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"lintburn/supervisor/config"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/script"
)

// readScripts gives a folder a workspace for each start of a tool in it, by its own scripts or by those above.
func (s *Set) readScripts(f *folder) {
	overrides := script.Overrides{}
	for name, line := range map[string]*string{"lint": s.options.LintScript, "format": s.options.FormatScript} {
		if line != nil && f.parent == nil {
			overrides[name] = *line
		}
	}
	if f.has("package.json") || len(overrides) > 0 {
		f.scripts = script.Read(s.root, f.dir, overrides)
	}
	if line := s.options.LintScript; line != nil && *line == "" {
		f.scripts.Linters, f.scripts.LintUnread, f.scripts.Delegates = nil, "", false
	}
	if line := s.options.FormatScript; line != nil && *line == "" {
		f.scripts.Formatters, f.scripts.FormatUnread = nil, ""
	}
	f.linters.unread, f.linters.delegates = f.scripts.LintUnread != "", f.scripts.Delegates
	f.formatters.unread = f.scripts.FormatUnread != ""
	f.linters.started = s.start(f, false, func(s script.Scripts) []script.Invocation { return s.Linters })
	f.formatters.started = s.start(f, true, func(s script.Scripts) []script.Invocation { return s.Formatters })
	f.formatters.configured = slices.DeleteFunc(f.formatters.configured, func(w *Workspace) bool { return w.is("biome") && f.biomeOnlyLints(w) })
}

// start takes the outermost scripts that start tools in a folder, since those are what the project's CI runs.
func (s *Set) start(f *folder, formats bool, of func(script.Scripts) []script.Invocation) (started []*Workspace) {
	tools, among := s.linters, linting
	if formats {
		tools, among = s.formatters, formatting
	}
	var invocations []script.Invocation
	for above := f; above != nil; above = above.parent {
		if here := lists.Filter(of(above.scripts), func(i script.Invocation) bool { return i.Dir == f.dir }); len(here) > 0 {
			invocations = here
		}
	}
	for _, i := range invocations {
		for _, i := range f.unwrap(i) {
			name := i.Tool
			if name == "next" { // `next lint` is ESLint on some folders
				name = "eslint"
			}
			at := slices.IndexFunc(tools, func(t *Tool) bool { return t.Name == name && !t.beside })
			if at < 0 {
				continue
			}
			file := cmp.Or(i.Config, f.configOf(name, among), manifestOf(i))
			w := newWorkspace(s, tools[at], f.dir, "").startedBy(i)
			w.Config, w.job = file, jobOf(w.Tool, formats)
			if !f.passesOver(w, formats) && (!formats || !w.is("biome") || !biomeFormatter(w).isOff()) {
				started = append(started, w)
			}
		}
	}
	return started
}

// manifestOf is the file that stands for the configuration of a tool that runs on its defaults.
func manifestOf(i script.Invocation) string {
	if at := slices.IndexFunc(i.Settings, func(file string) bool { return path.Base(file) == "package.json" }); at >= 0 {
		return i.Settings[at]
	}
	return config.Name
}

// configOf returns a tool's nearest configuration at or above the folder, or "".
func (f *folder) configOf(tool string, among func(*folder) *role) string {
	for ; f != nil; f = f.parent {
		// Biome's file may count for linting alone until a script says otherwise.
		for _, w := range slices.Concat(among(f).configured, f.linters.configured) {
			if w.is(tool) {
				return w.Config
			}
		}
	}
	return ""
}

// unwrap turns Ultracite into the tools that it starts, which it tells by their configuration.
func (f *folder) unwrap(i script.Invocation) []script.Invocation {
	if i.Tool != "ultracite" {
		return []script.Invocation{i}
	}
	as := func(tool, subcommand string, flags []string) script.Invocation {
		own := i
		own.Tool, own.Subcommand, own.Flags = tool, subcommand, flags
		return own
	}
	switch {
	case f.configOf("biome", linting) != "":
		return []script.Invocation{as("biome", "check", nil)}
	case f.configOf("eslint", linting) != "":
		return []script.Invocation{as("eslint", "", nil), as("prettier", "", nil)}
	case f.configOf("oxlint", linting) != "":
		return []script.Invocation{as("oxlint", "", i.Flags), as("oxfmt", "", nil)}
	}
	return nil
}

func jobOf(tool *Tool, formats bool) script.Job {
	for _, job := range script.JobsOf(tool.Name) {
		if !tool.beside && formats == (job == script.Format || job == script.FormatPython) {
			return job
		}
	}
	return ""
}

func hasJob(list []*Workspace, job script.Job) bool {
	return slices.ContainsFunc(list, func(w *Workspace) bool { return w.job == job })
}

// findsNested reports whether the tool applies the configurations below the folder in which it starts.
func (w *Workspace) findsNested() bool {
	if w.Invocation.Config != "" || slices.Contains(w.Invocation.Flags, "--disable-nested-config") {
		return false
	}
	if w.is("eslint") && w.isFlat() {
		return w.atLeast("10.0.0")
	}
	return !w.is("biome") || w.atLeast("2.0.0")
}

// settings lists the files that the folder's scripts are made from.
func (f *folder) settings() (files []string) {
	for _, i := range slices.Concat(f.scripts.Linters, f.scripts.Formatters) {
		files = append(files, i.Settings...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return !filepath.IsLocal(file) })
}

// ScriptSettings lists the files that the scripts at and above a folder are made from.
func (s *Set) ScriptSettings(dir string) (files []string) {
	for f := s.folder(dir); f != nil; f = f.parent {
		files = append(files, f.settings()...)
	}
	return files
}
