package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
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

func sampleOf(b linters.Batch) (files []string) {
	for i := range min(sample, len(b.Files)) {
		files = append(files, b.Files[i*len(b.Files)/min(sample, len(b.Files))])
	}
	return files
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

var (
	aboutPlugin = regexp.MustCompile(`(?i)unknown plugin|plugin\b.{0,80}\bnot found|(?:load|find|loading)\b.{0,40}\bplugin`)
	aboutModule = regexp.MustCompile(`(?i)cannot find (?:module|package)|failed to find tsgolint|module not found`)
	aboutKey    = regexp.MustCompile(`(?i)unknown (?:key|field|variant)|rule\b.{0,80}\bnot found`)
)

// Failure explains the error of a tool that could not work in a workspace.
func Failure(w *linters.Workspace, err error) Item {
	item := Item{Status: Problem, Subject: w.Config, Cause: DoesNotLoad, Fact: w.Name + " cannot load it"}
	if unsupported, ok := errors.AsType[*linters.Unsupported](err); ok {
		item.Cause, item.Fact, item.Output, item.Remedy = NotInstalled, w.Name+" is not a version that lintburn can drive", unsupported.Fact, unsupported.Remedy
		return item
	}
	broken, ran := errors.AsType[*linters.Broken](err)
	if !ran {
		item.Cause, item.Fact, item.Output = NotInstalled, w.Name+" cannot be started", err.Error()
		item.Remedy = "Install " + cmp.Or(w.Package, w.Name) + " with the project's other dependencies; lintburn never installs a tool."
		return item
	}
	switch item.Output = broken.Words; {
	case aboutPlugin.MatchString(broken.Words):
		item.Cause, item.Fact = Plugin, w.Name+" cannot use a plugin that it names"
		item.Remedy = "Install the plugin in a version that supports this " + w.Name + ", or take it out of the configuration."
	case aboutModule.MatchString(broken.Words):
		item.Remedy = "Install the package that is missing, or correct its name in the configuration."
	case aboutKey.MatchString(broken.Words):
		item.Remedy = "Correct that name. If it comes from a preset, pin " + w.Name + " and the preset to versions made for each other."
	default:
		item.Remedy = "Correct what " + w.Name + " complains of, until it runs by itself in " + folder(w.Dir) + "."
	}
	return item
}

// Setup returns what is wrong with the set-up of these workspaces, short of a linter that fails.
func Setup(ctx context.Context, root string, batches []linters.Batch, options config.Options) []Item {
	return append(conflicts(root, batches), sideBySide(batches, func(b linters.Batch) []Item { return misplaced(ctx, b.Workspace, options) })...)
}

// misplaced finds the settings by which a nested workspace's findings depend on the folder where
// the linter is started. lintburn starts it in the workspace; a script or an editor may not.
func misplaced(ctx context.Context, w *linters.Workspace, options config.Options) []Item {
	if w.Dir == "." || w.Invocation.Tool != "" {
		return nil
	}
	inForce, stated, err := w.RootSettings(ctx)
	if err != nil {
		return nil // a configuration that does not load is reported as that
	}
	var items []Item
	outer := w.Outer()
	switch {
	case slices.Equal(stated, []string{"root"}):
		if outer != nil {
			items = append(items, Item{Status: Warning, Subject: w.Config, Cause: OtherFolder,
				Fact:   fmt.Sprintf("it applies only from this folder; started in %s, %s fails", folder(outer.Dir), w.Name),
				Remedy: `Add "root": false to it.`})
		}
	case len(stated) > 0:
		items = append(items, Item{Status: Warning, Subject: w.Config, Cause: OtherFolder,
			Fact:   fmt.Sprintf("%s applies only from this folder; started above it, %s fails", strings.Join(stated, ", "), w.Name),
			Remedy: fmt.Sprintf("Start %s in %s, as lintburn does; or move the setting to a file that this one extends.", w.Name, w.Dir)})
	}
	if outer == nil {
		return items
	}
	above, _, _ := outer.RootSettings(ctx)
	lost := slices.DeleteFunc(above, func(name string) bool {
		return slices.Contains(inForce, name) || options.TypeCheck && name == "options.typeCheck" ||
			(options.TypeAware || options.TypeCheck) && name == "options.typeAware"
	})
	if len(lost) > 0 {
		items = append(items, Item{Status: Warning, Subject: w.Config, Cause: OtherFolder,
			Fact:   fmt.Sprintf("%s of %s applies only from that folder, so lintburn lints %s without it", strings.Join(lost, ", "), outer.Config, w.Dir),
			Remedy: fmt.Sprintf("Have it extend %s, or a file that holds the setting.", outer.Config)})
	}
	return items
}

func folder(dir string) string {
	if dir == "." {
		return "the project root"
	}
	return dir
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
	if item.Output = string(out.Stdout) + string(out.Stderr); err != nil {
		item.Output = err.Error()
	}
	item.Status, item.Cause, item.Fact = Warning, DoesNotLoad, item.Fact+" cannot load it, so the type check may miss errors"
	item.Remedy = "Correct it, until `tsc --showConfig` passes."
	return item
}
