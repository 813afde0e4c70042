package review

import (
	"context"
	"maps"

	"lintburn/supervisor/linters"
	"lintburn/supervisor/mirror"
)

// openMirror waits for any other hook that has it open.
func (r *review) openMirror(ctx context.Context, files []string) (*linters.Mirrored, error) {
	return r.tools.OpenMirror(ctx, r.project, files, mirror.Options{Purpose: "hook"})
}

// onTexts runs a tool on other texts of some files, under this review's settings.
func onTexts[R any](ctx context.Context, r *review, texts map[string][]byte, tool func(*linters.Mirrored, context.Context, []string) (R, error)) (result R, err error) {
	m, err := r.openMirror(ctx, sortedKeys(texts))
	if err != nil {
		return result, err
	}
	defer m.Close()
	staged := maps.Clone(texts)
	maps.Copy(staged, r.settings)
	delete(staged, gitExcludes)
	if err := m.Stage(ctx, staged); err != nil {
		return result, err
	}
	return tool(m, ctx, sortedKeys(texts))
}

func (r *review) lintTexts(ctx context.Context, texts map[string][]byte) (linters.Result, error) {
	return onTexts(ctx, r, texts, (*linters.Mirrored).Lint)
}

func (r *review) unformattedTexts(ctx context.Context, texts map[string][]byte) (map[string]bool, error) {
	return onTexts(ctx, r, texts, (*linters.Mirrored).Unformatted)
}
