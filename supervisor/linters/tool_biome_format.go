package linters

import (
	"context"
	"path/filepath"
	"slices"

	"lintburn/supervisor/script"
	"lintburn/supervisor/source"
)

func (b *biome) format(ctx context.Context, files []string) error {
	files = b.unignored(files)
	if len(files) == 0 {
		return nil
	}
	return b.change(ctx, slices.Concat([]string{"format", "--write"}, biomeArgs, b.Invocation.Arguments()), files)
}

func (b *biome) unformatted(ctx context.Context, files []string) ([]string, error) {
	list, _, err := b.records(ctx, slices.Concat([]string{"format"}, biomeArgs, b.Invocation.Arguments()), b.unignored(files))
	var differ []string
	for _, r := range list {
		if r.Category == "format" {
			differ = append(differ, r.Path)
		}
	}
	return differ, err
}

// biomeSections is what a configuration of Biome says of its formatter, for all languages and for each.
type biomeSections struct {
	Formatter                      *biomeSwitch
	JavaScript, JSON, CSS, GraphQL struct{ Formatter *biomeSwitch }
}

type biomeSwitch struct{ Enabled *bool }

func biomeFormatter(w *Workspace) (b biomeSections) {
	_ = source.ReadJSON(filepath.Join(w.set.root, w.Config), &b) // Biome is the one to complain
	return b
}

func (b biomeSections) isOff() bool {
	is := func(want bool) func(*biomeSwitch) bool {
		return func(s *biomeSwitch) bool { return s != nil && s.Enabled != nil && *s.Enabled == want }
	}
	return is(false)(b.Formatter) && !slices.ContainsFunc([]*biomeSwitch{b.JavaScript.Formatter, b.JSON.Formatter, b.CSS.Formatter, b.GraphQL.Formatter}, is(true))
}

// biomeOnlyLints reports whether a project does without Biome's formatter, which is on by default:
// it has turned it off, or has not set it up and either starts `biome lint` alone or depends on Prettier.
func (f *folder) biomeOnlyLints(w *Workspace) bool {
	sections := biomeFormatter(w)
	if sections.Formatter != nil || sections.JavaScript.Formatter != nil {
		return sections.isOff()
	}
	for ; f != nil; f = f.parent {
		if slices.ContainsFunc(f.scripts.Linters, func(i script.Invocation) bool { return i.Tool == "biome" && i.Subcommand == "lint" }) {
			return true
		}
	}
	return w.dependsOn("prettier")
}
