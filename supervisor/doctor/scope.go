package doctor

import (
	"context"
	"path"
	"strings"

	"lintburn/supervisor/config"
	"lintburn/supervisor/linters"
)

// examineScope names what a run passes over, and the scripts that could not be read.
func examineScope(ctx context.Context, e *exam) (items []Item) {
	if err := e.scope.StraySettings(); err != nil {
		items = append(items, Item{Status: Problem, Subject: config.Name, Fact: "is not where it is read", Cause: DoesNotLoad,
			Output: err.Error(), Remedy: "Do as that says; until then nothing is linted."})
	}
	for _, note := range linters.IdleExcludes(e.Project, e.Options.Exclude, e.excluded) {
		items = append(items, Item{Status: Warning, Subject: config.Name, Fact: note, Cause: OutOfScope, Remedy: "Correct it, or take it out."})
	}
	for _, why := range e.scope.Unread() {
		items = append(items, Item{Status: Warning, Subject: "script", Cause: OutOfScope,
			Fact:   "cannot be read in full, so tools are detected from their configuration: " + why,
			Remedy: "If that lints other files than it does, put the plain command in lint-script or format-script of " + config.Name + "."})
	}
	for _, gap := range e.scope.Gaps(e.ignoredFolders(ctx)) {
		items = append(items, Item{Status: Warning, Subject: gap.Path, Fact: gap.Fact(), Cause: OutOfScope, Remedy: remedies[gap.Kind]})
	}
	if len(items) == 0 {
		items = append(items, Item{Status: OK, Subject: "source", Fact: "no folder and no configuration is passed over"})
	}
	return items
}

var remedies = map[linters.GapKind]string{
	linters.UnlintedSource:      "If it should be linted, have the lint script and its configuration cover it; if not, exclude it.",
	linters.Submodule:           "Run lintburn inside it, or exclude it.",
	linters.UnusedConfiguration: "If it should apply, have a script start its tool, or set lint-script; if not, delete or exclude it.",
}

// Only a linter can say what its configuration leaves out. It is tried on a few files of each kind
// in each folder down to this depth, which is that of "packages/name".
const (
	probeDepth = 2
	probes     = 2
)

// ignoredFolders returns a test for a file: the linters left out all the files of its kind that were tried in its folder.
func (e *exam) ignoredFolders(ctx context.Context) func(file string) bool {
	type group struct{ dir, kind string }
	groupOf := func(file string) group {
		parts := strings.Split(path.Dir(file), "/")
		return group{path.Join(parts[:min(len(parts), probeDepth)]...), path.Ext(file)}
	}
	groups := map[group][]string{}
	for _, file := range e.scope.Files {
		if linters.IsSource(file) {
			groups[groupOf(file)] = append(groups[groupOf(file)], file)
		}
	}
	var tried []string
	for _, files := range groups {
		tried = append(tried, evenlySpaced(files, probes)...)
	}
	tools := e.tools.Fork()
	looked := map[group]bool{}
	tools.OnFailure = func(b linters.Batch, _ error) { // the section on workspaces reports it
		for _, file := range b.Files {
			looked[groupOf(file)] = true
		}
	}
	result, err := tools.Lint(ctx, tried)
	for file := range result {
		looked[groupOf(file)] = true
	}
	return func(file string) bool { return err == nil && !looked[groupOf(file)] }
}
