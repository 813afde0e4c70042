package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// fixAndLint applies the fixes that need no model until nothing moves, formats, and lints.
func (g *Gate) fixAndLint(ctx context.Context, group []*trial) error {
	before := make([]trial, len(group))
	for i, t := range group {
		before[i] = t.clone()
	}
	if err := g.stage(ctx, group); err != nil {
		return err
	}
	unfinished := func(t *trial) bool { return g.hasPass(t, fixers...) || g.needsLayout(t) }
	for moving := largestFirst(group); len(moving) > 0; moving = lists.Filter(moving, unfinished) {
		for _, fixer := range fixers {
			if err := g.fix(ctx, fixer, group, g.startPasses(fixer, moving)); err != nil {
				return err
			}
		}
		if err := g.formatAndLint(ctx, group, moving); err != nil {
			return err
		}
	}
	// In Go, one edit that does not compile keeps the linter from its neighbours too.
	passedOver := func(t *trial) bool { return findings.ByRule(t.Findings)[findings.NotLinted] > 0 }
	if len(group) <= 1 || !slices.ContainsFunc(group, passedOver) {
		return nil
	}
	for i, t := range group {
		*t = before[i]
	}
	for half := range slices.Chunk(group, (len(group)+1)/2) {
		if err := g.fixAndLint(ctx, half); err != nil {
			return err
		}
	}
	return nil
}

// largestFirst keeps one core from starting on a large file when the others are nearly done.
func largestFirst(group []*trial) []*trial {
	return slices.SortedStableFunc(slices.Values(group), func(a, b *trial) int { return len(b.base.Text) - len(a.base.Text) })
}

// fix makes the passes that a fixer has started in some of the staged files.
func (g *Gate) fix(ctx context.Context, fixer findings.Fixer, staged, group []*trial) error {
	if len(group) == 0 {
		return nil
	}
	if fixer == findings.Rewrites {
		lists.EachParallel(group, g.rewrite)
		return g.stage(ctx, staged)
	}
	files := make([]linters.File, len(group))
	for i, t := range group {
		wanted := findings.Sites(t.wanted)
		files[i] = linters.File{Path: t.path, Text: t.Text, Wanted: t.wanted, Suggestions: fixer == findings.Suggestions,
			Others: lists.Filter(t.Findings, func(f findings.Finding) bool { return !wanted[f.Site()] })}
	}
	if err := g.Mirror.Fix(ctx, files); err != nil {
		return err
	}
	_, err := g.takeIn(ctx, staged, group, g.filterFixes)
	for _, t := range lists.Filter(group, func(t *trial) bool { return t.wanted != nil }) { // the linter wrote nothing
		t.endLinterPass(changes.Result{})
	}
	return err
}

// rewrite makes a pass of our own rewrites.
func (g *Gate) rewrite(t *trial) {
	result, more := changes.FromRewrites(g.step(t, findings.Version{Text: t.Text, Findings: t.wanted}, nil, ""))
	t.keep(t.Text, result)
	t.endPass(func(findings.Finding) bool { return !more }, nil)
	t.setText(result.Text)
}

// needsLayout reports whether the formatter has yet to see a trial's text.
func (g *Gate) needsLayout(t *trial) bool {
	return t.candidate.Layout != LeaveLayout && !t.Formatted && t.HeldLayout == "" && g.Mirror.Formatter(t.path) != ""
}

// format reports whether the formatter wrote anything.
func (g *Gate) format(ctx context.Context, staged, group []*trial) (wrote bool, err error) {
	if len(group) == 0 {
		return false, nil
	}
	err = g.Mirror.Format(ctx, paths(group))
	failed, onlySome := errors.AsType[linters.Unformattable](err)
	if err != nil && !onlySome {
		return false, err
	}
	wrote, err = g.takeIn(ctx, staged, group, g.filterLayout)
	for _, t := range group {
		t.unformattable = slices.Contains(failed, t.path)
		t.Formatted = t.HeldLayout == ""
	}
	return wrote, err
}

// fewFiles is the batch size up to which a tool's start-up outweighs its work.
const fewFiles = 16

// formatAndLint lints a few files while they are being formatted, unless a fixer has been at them. Most turn
// out to be formatted already; only if the formatter wrote anything is that lint thrown away.
func (g *Gate) formatAndLint(ctx context.Context, staged, group []*trial) error {
	unlinted := func(t *trial) bool { return !t.linted }
	// After rewrites, the layout waits for the pass of the linter that is sure to follow.
	unformatted := lists.Filter(group, func(t *trial) bool {
		return g.needsLayout(t) && (t.last.fixer != findings.Rewrites || t.linted || !g.hasPass(t, findings.Autofixes))
	})
	var result linters.Result
	var early errgroup.Group
	guessing, discard := context.WithCancel(ctx)
	defer discard()
	fixed := slices.ContainsFunc(unformatted, func(t *trial) bool { return len(t.passes) > 0 && !t.linted })
	if files := paths(lists.Filter(group, unlinted)); len(unformatted) > 0 && len(files) <= fewFiles && !fixed {
		early.Go(func() (err error) {
			result, err = g.Mirror.Lint(guessing, files)
			return err
		})
	}
	wrote, err := g.format(ctx, staged, unformatted)
	if wrote || err != nil {
		discard()
	}
	if early.Wait() != nil || wrote {
		result = nil
	}
	if err != nil {
		return err
	}

	group = lists.Filter(group, unlinted)
	if result == nil {
		if result, err = g.Mirror.Lint(ctx, paths(group)); err != nil {
			return err
		}
	}
	lists.EachParallel(group, func(t *trial) {
		list, looked := result[t.path]
		t.setFindings(list)
		t.ignored = !looked
	})
	return nil
}

// takeIn reads what a tool has written to some of the staged files, and stages the part that keep
// returns. Each file keeps its BOM and line ends. It reports whether the tool wrote anything.
func (g *Gate) takeIn(ctx context.Context, staged, group []*trial, keep func(*trial, []byte) []byte) (wrote bool, err error) {
	written := map[*trial][]byte{}
	for _, t := range group {
		text, err := g.Mirror.Read(t.path)
		if err != nil {
			return false, fmt.Errorf("take back %s from the linter or formatter: %w", t.path, err)
		}
		wrote = wrote || !bytes.Equal(text, t.Text)
		written[t] = text
	}
	lists.EachParallel(group, func(t *trial) {
		if bytes.Equal(written[t], t.Text) {
			return
		}
		if text := source.MatchLineEndings(written[t], t.Text); !bytes.Equal(text, t.Text) {
			t.setText(keep(t, text))
		}
	})
	return wrote, g.stage(ctx, staged)
}
