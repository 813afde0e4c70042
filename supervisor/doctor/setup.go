package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/config"
	"lintburn/supervisor/linters"
)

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
