// Package doctor says what lintburn detects in a project and on this machine, and what will not
// work. It changes nothing and spends no tokens. A new section is one function and one line in the list.
package doctor

import (
	"context"
	"slices"
	"sync"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/project"
)

var sections = []struct {
	title   string
	examine func(context.Context, *exam) []Item
}{
	{"Project", examineProject},
	{"Workspaces", examineWorkspaces},
	{"Scope", examineScope},
	{"Versions", examineVersions},
	{"Agents", examineAgents},
	{"Hooks", examineHooks},
}

// Status is how much an item matters.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Warning Status = "warning" // lintburn works, but something may surprise
	Problem Status = "problem" // something that the project has asked for will not work
)

// Cause sorts what is wrong with a project's set-up.
type Cause string

// The causes.
const (
	DoesNotLoad  Cause = "configuration"
	Plugin       Cause = "plugin"
	OtherFolder  Cause = "folder"
	NotInstalled Cause = "not-installed"
	OutOfScope   Cause = "scope"
)

// Item is one thing that was looked at. Its texts may come from the project or its tools.
type Item struct {
	Status  Status `json:"status"`
	Subject string `json:"subject"`
	Fact    string `json:"fact"`
	Cause   Cause  `json:"cause,omitempty"`
	Output  string `json:"output,omitempty"` // a tool's own words
	Remedy  string `json:"remedy,omitempty"` // unless the status is OK
}

// Section is the items on one topic.
type Section struct {
	Title string `json:"title"`
	Items []Item `json:"items"`
}

// Report is all that doctor found.
type Report struct {
	SchemaVersion int       `json:"schema_version"`
	Problems      int       `json:"problems"`
	Warnings      int       `json:"warnings"`
	Sections      []Section `json:"sections"`
}

// Request is what to examine.
type Request struct {
	Project   *project.Project
	Options   config.Options
	ConfigErr error // from loading lintburn.toml
	Agents    []Agent
}

// exam is what the sections share.
type exam struct {
	Request
	files               []string // in scope
	excluded            []string
	scope               *linters.Scope
	tools               *linters.Set
	linters, formatters []linters.Batch
}

// Examine looks at the whole project, all sections at once.
func Examine(ctx context.Context, request Request) (*Report, error) {
	e := &exam{Request: request, tools: linters.New(request.Project.Root, request.Options)}
	defer e.tools.KeepWarm()()
	exclude, err := project.Globs(".", e.Options.Exclude)
	if err != nil {
		e.ConfigErr = err
	}
	if e.files, err = e.Project.Files(ctx); err != nil {
		return nil, err
	}
	e.excluded, e.files = lists.Partition(e.files, exclude.Match)
	e.scope = e.tools.Scope(ctx, e.files)
	formatted := lists.Without(e.files, e.scope.Ignores)
	e.linters, e.formatters = linters.Batches(e.scope.Files, e.tools.LintersOf), linters.Batches(formatted, e.tools.FormattersOf)

	report := &Report{SchemaVersion: 1, Sections: make([]Section, len(sections))}
	var all sync.WaitGroup
	for i, section := range sections {
		all.Go(func() { report.Sections[i] = Section{section.title, append([]Item{}, section.examine(ctx, e)...)} })
	}
	all.Wait()
	counts := map[Status]int{}
	for _, section := range report.Sections {
		for _, item := range section.Items {
			counts[item.Status]++
		}
	}
	report.Problems, report.Warnings = counts[Problem], counts[Warning]
	return report, ctx.Err()
}

// sideBySide examines each thing, as many at once as the machine takes, and keeps their order.
func sideBySide[T any](things []T, examine func(T) []Item) []Item {
	return slices.Concat(lists.MapParallel(things, examine)...)
}

func distinct(items []Item) []Item {
	seen := map[Item]bool{}
	return slices.DeleteFunc(items, func(item Item) bool {
		again := seen[item]
		seen[item] = true
		return again
	})
}

func examineProject(_ context.Context, e *exam) []Item {
	root := Item{Status: OK, Subject: "root", Fact: e.Project.Root}
	if e.Project.GitDir == "" {
		root.Fact += " (no git, so no --since or --commit)"
	}
	settings := Item{Status: OK, Subject: config.Name, Fact: "loads"}
	if e.ConfigErr != nil {
		settings = Item{Status: Problem, Subject: config.Name, Fact: "does not load", Cause: DoesNotLoad,
			Output: e.ConfigErr.Error(), Remedy: "Correct it; until then no other command runs."}
	} else if !project.Exists(e.Project.Abs(config.Name)) {
		settings.Fact = "none, so the defaults apply"
	}
	debt := Item{Status: OK, Subject: baseline.Name, Fact: "none, so `lintburn check` fails on every finding"}
	if b, err := baseline.Load(e.Project.Root); err != nil {
		debt = Item{Status: Problem, Subject: baseline.Name, Fact: "does not load", Cause: DoesNotLoad,
			Output: err.Error(), Remedy: "Do as that says; until then check and fix do not run."}
	} else if b != nil {
		count, files := b.Size()
		debt.Fact = "accepts " + output.Count(count, "finding") + " in " + output.Count(files, "file")
	}
	return []Item{root, settings, debt}
}
