package supervisor

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/config"
	"lintburn/supervisor/levels"
	"lintburn/supervisor/owners"
	"lintburn/supervisor/project"
)

// grouping is what --split keeps apart.
type grouping struct {
	options config.Options
	project *project.Project
	owners  *owners.Owners // nil unless by owner
}

func newGrouping(j *job) (g grouping, err error) {
	g = grouping{options: j.Options, project: j.Project}
	if g.by("owner") {
		if g.owners, err = owners.Load(j.Project.Root); err != nil {
			return g, fmt.Errorf("--split owner cannot work: %w", err)
		}
	}
	return g, nil
}

func (g grouping) by(key string) bool { return slices.Contains(g.options.Split, key) }

func (g grouping) ownersOf(file string) string {
	if g.owners == nil {
		return ""
	}
	return strings.Join(g.owners.Of(file), " ")
}

var manifests = []string{"package.json", "deno.json", "deno.jsonc", "go.mod", "pyproject.toml", "setup.py", "Cargo.toml"}

// workspaceOf returns the nearest folder above a file that has a manifest, or "" for the root.
func (g grouping) workspaceOf(file string) string {
	for dir := path.Dir(file); dir != "." && g.by("workspace"); dir = path.Dir(dir) {
		if slices.ContainsFunc(manifests, func(name string) bool { return project.Exists(g.project.Abs(path.Join(dir, name))) }) {
			return dir
		}
	}
	return ""
}

// divide takes the pieces through each division that the options ask for.
func (g grouping) divide(ctx context.Context, v *levels.Verifier, pieces []levels.Piece) (_ []levels.Piece, err error) {
	divisions := []levels.Division{levels.ByGroup(g.ownersOf), levels.ByGroup(g.workspaceOf)}
	if g.by("rule") {
		divisions = append(divisions, levels.ByRule())
	}
	if g.options.CommitLines > 0 {
		divisions = append(divisions, levels.BySize(g.options.CommitLines))
	}
	for _, division := range divisions {
		smaller, err := v.Divide(ctx, pieces, division)
		if err != nil {
			return pieces, err
		}
		pieces = smaller
	}
	return pieces, nil
}
