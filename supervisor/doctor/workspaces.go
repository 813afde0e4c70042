package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"lintburn/sandbox"
	"lintburn/supervisor/config"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/project"
	"lintburn/supervisor/typecheck"
)

// examineWorkspaces has each linter, formatter and compiler load its configuration, folder by folder.
func examineWorkspaces(ctx context.Context, e *exam) []Item {
	type trial struct {
		dir string
		run func() []Item
	}
	var trials []trial
	allLint := allWork(e.linters, func(files []string) error {
		_, err := e.tools.Lint(ctx, files)
		return err
	})
	for _, b := range e.linters {
		trials = append(trials, trial{b.Dir, func() []Item {
			item := try(ctx, b, "lints", allLint, func(files []string) error {
				_, err := linters.Batch{Workspace: b.Workspace, Files: files}.Lint(ctx)
				return err
			})
			return append([]Item{item}, misplaced(ctx, b.Workspace, e.Options)...)
		}})
	}
	format := func(files []string) error {
		_, err := e.tools.Unformatted(ctx, files)
		return err
	}
	allFormat := allWork(e.formatters, format)
	for _, b := range e.formatters {
		trials = append(trials, trial{b.Dir, func() []Item { return []Item{try(ctx, b, "formats", allFormat, format)} }})
	}
	installs := typecheck.Installs(e.Project.Root, e.files)
	for _, install := range installs {
		trials = append(trials, trial{path.Dir(install.Config), func() []Item { return []Item{e.tryCompiler(ctx, install)} }})
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.dir, b.dir) })
	items := sideBySide(trials, func(t trial) []Item { return t.run() })
	items = distinct(items) // Biome fails alike as linter and as formatter
	items = append(items, e.pageCheckers()...)

	if len(e.linters) == 0 {
		items = append(items, Item{Status: Problem, Subject: "linter", Fact: "no lint configuration covers any file", Cause: NotInstalled,
			Remedy: "Set one up, as with `npx oxlint --init`, or declare a linter in " + config.Name + "."})
	}
	if len(e.formatters) == 0 {
		items = append(items, Item{Status: OK, Subject: "formatter", Fact: "none is configured, so fix does not format"})
	}
	if len(installs) == 0 {
		items = append(items, Item{Status: OK, Subject: "compiler", Fact: "no tsconfig.json holds a file, so fix runs no type check"})
	}
	return items
}

// sample is how many of a workspace's files a tool is tried on. It may ignore some.
const sample = 5

func sampleOf(b linters.Batch) []string { return evenlySpaced(b.Files, sample) }

// evenlySpaced picks so many of the files, or all if they are fewer.
func evenlySpaced(files []string, count int) []string {
	picked := make([]string, min(count, len(files)))
	for i := range picked {
		picked[i] = files[i*len(files)/len(picked)]
	}
	return picked
}

// allWork tries several workspaces at once, since they may share one start of their tool.
func allWork(batches []linters.Batch, use func(files []string) error) func() bool {
	return sync.OnceValue(func() bool {
		files := slices.Concat(lists.Map(batches, sampleOf)...)
		slices.Sort(files)
		return len(batches) > 1 && use(slices.Compact(files)) == nil
	})
}

// try gives a workspace a start of its own only if they fail together, to tell whose fault that is.
func try(ctx context.Context, b linters.Batch, verb string, workTogether func() bool, use func(files []string) error) Item {
	version, err := b.Version(ctx)
	if err == nil && !workTogether() {
		err = use(sampleOf(b))
	}
	tool := strings.TrimSpace(b.Name + " " + version)
	if err != nil {
		item := Failure(b.Workspace, err)
		item.Fact = tool + strings.TrimPrefix(item.Fact, b.Name)
		return item
	}
	item := Item{Status: OK, Subject: b.Config, Fact: fmt.Sprintf("%s loads it, and %s up to %s", tool, verb, output.Count(len(b.Files), "file"))}
	if i := b.Invocation; i.Tool != "" {
		item.Fact += ", as " + i.Origin + " does"
		if chosen := slices.Concat(i.Flags, i.Paths); len(chosen) > 0 {
			item.Fact += ": " + output.Command(chosen...)
		}
	}
	return item
}

func (e *exam) tryCompiler(ctx context.Context, install typecheck.Install) Item {
	if install.Version == "" {
		return Item{Status: Warning, Subject: install.Config, Cause: NotInstalled,
			Fact: "TypeScript is not installed, so edits land without a type check", Remedy: "Add typescript to the project's devDependencies."}
	}
	item := Item{Status: OK, Subject: install.Config, Fact: "typescript " + install.Version}
	dir := e.Project.Abs(path.Dir(install.Config))
	tsc := project.Above(dir, "node_modules/.bin/tsc")
	if tsc == "" { // under Plug'n'Play
		return item
	}
	out, err := sandbox.Capture(ctx, sandbox.Command{Dir: dir, Argv: []string{tsc, "--showConfig", "--pretty", "false", "--project", e.Project.Abs(install.Config)}})
	if err == nil && out.Code == 0 {
		item.Fact += " loads it"
		return item
	}
	item.Output = string(out.Stdout) + string(out.Stderr)
	if err != nil {
		item.Output = err.Error()
	}
	item.Status, item.Cause, item.Fact = Warning, DoesNotLoad, item.Fact+" cannot load it, so the type check may miss errors"
	item.Remedy = "Correct it, until `tsc --showConfig` passes."
	return item
}
