package linters

import (
	"context"
	"slices"

	"lintburn/supervisor/findings"
)

// AddLayout adds a finding to each linted file whose layout alone would fail the project's
// own lint. That is so only where its script runs `biome check` or `biome ci`.
func (s *Set) AddLayout(ctx context.Context, result Result) error {
	isBiome := func(w *Workspace) bool { return w.Name == biomeTool.Name }
	checksAll := func(w *Workspace) bool {
		return isBiome(w) && slices.Contains([]string{"check", "ci"}, w.Invocation.Subcommand) && !slices.Contains(w.arguments(), "--formatter-enabled=false")
	}
	files := slices.DeleteFunc(result.Files(), func(file string) bool {
		return !slices.ContainsFunc(s.LintersOf(file), checksAll) || !slices.ContainsFunc(s.FormattersOf(file), isBiome) ||
			slices.ContainsFunc(result[file], findings.Finding.IsLintFailure)
	})
	unformatted, err := s.Unformatted(ctx, files)
	for file := range unformatted {
		result.add(file, []findings.Finding{{File: file, Rule: findings.Layout, Message: "The formatter would change this file.", Severity: findings.Error, Linter: biomeTool.Name}})
		findings.Sort(result[file])
	}
	return err
}
