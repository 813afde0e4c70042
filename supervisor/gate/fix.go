package gate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/source"
)

// fixAndLint applies the linter's own fixes until nothing moves, formats, and lints.
func (g *Gate) fixAndLint(ctx context.Context, group []*trial) error {
	if err := g.stage(ctx, group); err != nil {
		return err
	}
	for moving := group; len(moving) > 0; moving = filter(moving, g.fixable) {
		if _, err := g.rewrite(ctx, group, filter(moving, g.fixable), g.fix); err != nil {
			return err
		}
		if err := g.formatAndLint(ctx, group, moving); err != nil {
			return err
		}
	}
	// In Go, one edit that does not compile keeps the linter from its neighbours too.
	passedOver := func(t *trial) bool { return findings.ByRule(t.Findings)[findings.NotLinted] > 0 }
	if len(group) == 1 || !slices.ContainsFunc(group, passedOver) {
		return nil
	}
	for half := range slices.Chunk(group, (len(group)+1)/2) {
		for _, t := range half {
			*t = *newTrial(t.candidate)
		}
		if err := g.fixAndLint(ctx, half); err != nil {
			return err
		}
	}
	return nil
}

// Autofixes reports whether the linter's own fix of a finding is to be applied to a candidate.
func (p Policy) Autofixes(c Candidate, f findings.Finding) bool {
	return c.Wants != nil && p.MayAutofix(f) && !c.Bans.Has(f.Rule) && c.Wants(f)
}

// HasWork reports whether autofix or the formatter could change a candidate's base.
func (p Policy) HasWork(c Candidate) bool {
	return c.Layout == Reformat || slices.ContainsFunc(c.Base.Findings, func(f findings.Finding) bool { return p.Autofixes(c, f) })
}

// maxPasses ends a file whose fixes keep making work for each other. Oxlint needs up to five.
const maxPasses = 10

// fixable reports whether a pass of the linter's fixes could change the text.
func (g *Gate) fixable(t *trial) bool {
	wanted := func(f findings.Finding) bool { return g.Autofixes(t.candidate, f) }
	return t.linted && len(t.fixed) < maxPasses && slices.ContainsFunc(t.Findings, wanted) && !t.fixed[sha256.Sum256(t.Text)]
}

func (g *Gate) fix(ctx context.Context, group []*trial) error {
	files := make([]linters.File, len(group))
	for i, t := range group {
		t.fixed[sha256.Sum256(t.Text)] = true
		files[i] = linters.File{Path: t.path, Text: t.Text}
		for _, f := range t.Findings {
			if g.Autofixes(t.candidate, f) {
				files[i].Wanted = append(files[i].Wanted, f)
			} else {
				files[i].Others = append(files[i].Others, f)
			}
		}
	}
	return g.Mirror.Fix(ctx, files)
}

func (g *Gate) format(ctx context.Context, group []*trial) error {
	err := g.Mirror.Format(ctx, paths(group))
	failed, onlySome := errors.AsType[linters.Unformattable](err)
	for _, t := range group {
		t.unformattable = slices.Contains(failed, t.path)
	}
	if onlySome {
		return nil
	}
	return err
}

// fewFiles is the batch size up to which a tool's start-up outweighs its work.
const fewFiles = 16

// formatAndLint lints a few files while they are being formatted. Most turn out to be formatted
// already; only if the formatter wrote anything is that lint thrown away.
func (g *Gate) formatAndLint(ctx context.Context, staged, group []*trial) error {
	unlinted := func(t *trial) bool { return !t.linted }
	unformatted := filter(group, func(t *trial) bool {
		return t.candidate.Layout != LeaveLayout && !t.Formatted && g.Mirror.HasFormatter(t.path)
	})
	var result linters.Result
	var early errgroup.Group
	guessing, discard := context.WithCancel(ctx)
	defer discard()
	if files := paths(filter(group, unlinted)); len(unformatted) > 0 && len(files) <= fewFiles {
		early.Go(func() (err error) {
			result, err = g.Mirror.Lint(guessing, files)
			return err
		})
	}
	wrote, err := g.rewrite(ctx, staged, unformatted, g.format)
	if wrote || err != nil {
		discard()
	}
	if early.Wait() != nil || wrote {
		result = nil
	}
	if err != nil {
		return err
	}
	for _, t := range unformatted {
		t.Formatted = true
	}

	group = filter(group, unlinted)
	if result == nil {
		if result, err = g.Mirror.Lint(ctx, paths(group)); err != nil {
			return err
		}
	}
	for _, t := range group {
		list, looked := result[t.path]
		t.Findings, t.linted, t.ignored = list, true, !looked
	}
	return nil
}

// rewrite runs a tool on some of the staged files, and takes in what it wrote with each file's BOM
// and line ends restored. It reports whether the tool wrote anything.
func (g *Gate) rewrite(ctx context.Context, staged, group []*trial, tool func(context.Context, []*trial) error) (wrote bool, err error) {
	if len(group) == 0 {
		return false, nil
	}
	if err := tool(ctx, group); err != nil {
		return false, err
	}
	for _, t := range group {
		text, err := g.Mirror.Read(t.path)
		if err != nil {
			return false, fmt.Errorf("take back %s from the linter or formatter: %w", t.path, err)
		}
		if bytes.Equal(text, t.Text) {
			continue
		}
		wrote, text = true, source.MatchLineEndings(text, t.Text)
		if !bytes.Equal(text, t.Text) {
			t.Text, t.linted, t.Formatted = append([]byte{}, text...), false, false
		}
	}
	return wrote, g.stage(ctx, staged)
}
