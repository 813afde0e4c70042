package linters

import (
	"bytes"
	"context"
	"slices"

	"lintburn/supervisor/config"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/project"
)

// Mirrored is a mirror of the project with the tools that work in it. What they say names the project's paths.
type Mirrored struct {
	*mirror.Mirror
	*Set
	debt suppressedFiles
}

// OpenMirror opens a mirror in which these files can be linted, fixed and formatted as at home.
func (s *Set) OpenMirror(ctx context.Context, p *project.Project, files []string, options mirror.Options) (*Mirrored, error) {
	options.Copies = slices.Concat(options.Copies, s.Configs(files).Files())
	// Nothing says that a declared command writes only the files that it is given.
	options.Whole = options.Whole || slices.ContainsFunc(s.options.Linters, func(l config.Linter) bool { return l.Fix != nil || l.Format != nil })
	debt, err := s.suppressedFiles(files)
	if err != nil {
		return nil, err
	}
	m, err := mirror.Open(ctx, p, options)
	if err != nil {
		return nil, err
	}
	tools := s.In(m, s.options)
	tools.RateFixes, tools.KeepRaw, tools.crashes = s.RateFixes, s.KeepRaw, s.crashes
	return &Mirrored{m, tools, debt}, nil
}

// Lint is Set.Lint.
func (m *Mirrored) Lint(ctx context.Context, files []string) (Result, error) {
	result, err := m.Set.Lint(ctx, files)
	top := []byte(m.Top())
	for _, list := range result {
		for i, f := range list {
			list[i].Message, list[i].Help = m.AsProject(f.Message), m.AsProject(f.Help)
			if bytes.Contains(f.Raw, top) {
				list[i].Raw = []byte(m.AsProject(string(f.Raw)))
			}
		}
	}
	return result, m.Explain(err)
}

// Fix is Set.Fix.
func (m *Mirrored) Fix(ctx context.Context, files []File) error {
	return m.Explain(m.Set.Fix(ctx, files))
}

// Format is Set.Format.
func (m *Mirrored) Format(ctx context.Context, files []string) error {
	return m.Explain(m.Set.Format(ctx, files))
}
