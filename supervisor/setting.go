package supervisor

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"lintburn/prompt"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/source"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/typecheck"
)

// surroundings finds out what a prompt says of the project around a file. It is safe for concurrent use.
type surroundings struct {
	*worklist
	mu      sync.Mutex
	layout  *typecheck.Layout
	rulesOn map[*linters.Workspace][]string
}

func newSurroundings(w *worklist) *surroundings {
	return &surroundings{worklist: w, layout: typecheck.NewLayout(w.job.Project.Root, w.survey.All), rulesOn: map[*linters.Workspace][]string{}}
}

func (s *surroundings) setting(f *file) (setting prompt.Setting) {
	f.update(func() { setting.Formatted = f.formatted })
	s.mu.Lock()
	defer s.mu.Unlock()
	setting.Formatted = setting.Formatted && s.tools.Formatter(f.path) != ""
	if !syntax.Supports(f.path) {
		return setting
	}
	setting.Published = s.layout.Published(f.path)
	if governing := s.layout.Governing(f.path); len(governing) > 0 && governing[0].Names {
		setting.TypeScript = typecheck.VersionAt(s.job.Project.Abs(path.Dir(f.path)))
		if options := governing[0].Options; options != nil {
			setting.Target = options.Target
		}
	}
	for manifest := range s.above(f.path, "package.json") {
		var fields struct{ Engines map[string]string }
		_ = source.ReadJSON(manifest, &fields) // the package manager is the one to say what is wrong with it
		var engines []string
		for _, name := range []string{"node", "bun", "deno"} {
			if versions := fields.Engines[name]; versions != "" {
				engines = append(engines, name+" "+versions)
			}
		}
		setting.Package, setting.Engines = true, strings.Join(engines, ", ")
		if engines != nil {
			break
		}
	}
	return setting
}

// conventions returns the nearest file in which the project tells agents how it writes code.
func (s *surroundings) conventions(file string) string {
	for found := range s.above(file, "AGENTS.md", "CLAUDE.md") {
		return found
	}
	return ""
}

// above yields the absolute paths of the project's files with these names, from a file's folder up.
func (s *surroundings) above(file string, names ...string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for dir := file; dir != "."; {
			dir = path.Dir(dir)
			for _, name := range names {
				found := s.job.Project.Abs(path.Join(dir, name))
				if _, err := os.Stat(found); err == nil && !yield(found) {
					return
				}
			}
		}
	}
}

// rules returns those that are known to be on for a file: what its linters say, which takes a process
// for each configuration, and what they have reported in this run.
func (s *surroundings) rules(ctx context.Context, file string) (on []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, batch := range linters.Batches([]string{file}, s.tools.LintersOf) {
		if _, known := s.rulesOn[batch.Workspace]; !known {
			reported := map[string]int{}
			for _, f := range s.files {
				if slices.Contains(s.tools.LintersOf(f.path), batch.Workspace) {
					maps.Copy(reported, findings.ByRule(f.first.Findings()))
				}
			}
			s.rulesOn[batch.Workspace] = slices.AppendSeq(batch.RulesOn(ctx), maps.Keys(reported))
		}
		on = append(on, s.rulesOn[batch.Workspace]...)
	}
	return on
}
