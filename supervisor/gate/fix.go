package gate

import (
	"bytes"
	"context"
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
	before := make([]trial, len(group))
	for i, t := range group {
		before[i] = t.clone()
	}
	if err := g.stage(ctx, group); err != nil {
		return err
	}
	for moving := group; len(moving) > 0; moving = filter(moving, g.fixable) {
		if err := g.fix(ctx, group, filter(moving, g.fixable)); err != nil {
			return err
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

// autofixes reports whether the linter's own fix of a finding is to be tried on a candidate.
func (p Policy) autofixes(c Candidate, f findings.Finding) bool {
	return c.Wants != nil && p.MayAutofix(f) && !f.IsHeld() && !c.Bans.Has(f.Rule) && c.Wants(f)
}

// HasWork reports whether autofix or the formatter could change a candidate's base.
func (p Policy) HasWork(c Candidate) bool {
	return c.Layout == Reformat || slices.ContainsFunc(c.Base.Findings, func(f findings.Finding) bool { return p.autofixes(c, f) })
}

// nextFixes returns the findings for the next pass. They are one linter's, since the policy differs
// between linters. A rule whose fix has been held sits out, or that fix could stand in another's way again.
func (p Policy) nextFixes(t *trial) []findings.Finding {
	wanted := findings.Filter(t.Findings, func(f findings.Finding) bool { return p.autofixes(t.candidate, f) && !t.held[f.Rule] })
	for len(wanted) > 0 {
		linter := wanted[0].Linter
		own := findings.Filter(wanted, func(f findings.Finding) bool { return f.Linter == linter })
		if !t.passes[t.pass(linter)] {
			return own
		}
		wanted = findings.Filter(wanted, func(f findings.Finding) bool { return f.Linter != linter })
	}
	return nil
}

// maxPasses ends a file whose fixes keep making work for each other. Oxlint needs up to five.
const maxPasses = 10

// fixable reports whether a pass of the linter's fixes could change the text.
func (g *Gate) fixable(t *trial) bool {
	return t.linted && len(t.passes) < maxPasses && len(g.nextFixes(t)) > 0
}

// fix makes one pass of the linter's fixes.
func (g *Gate) fix(ctx context.Context, staged, group []*trial) error {
	if len(group) == 0 {
		return nil
	}
	files := make([]linters.File, len(group))
	for i, t := range group {
		wanted := g.nextFixes(t)
		t.tried, t.linter = map[string]bool{}, wanted[0].Linter
		for _, f := range wanted {
			t.tried[f.Rule] = true
		}
		t.passes[t.pass(t.linter)] = true
		files[i] = linters.File{Path: t.path, Text: t.Text, Wanted: wanted,
			Others: findings.Filter(t.Findings, func(f findings.Finding) bool { return !t.tried[f.Rule] || !g.autofixes(t.candidate, f) })}
	}
	if err := g.Mirror.Fix(ctx, files); err != nil {
		return err
	}
	_, err := g.takeIn(ctx, staged, group, g.filterFixes)
	return err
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

// formatAndLint lints a few files while they are being formatted. Most turn out to be formatted
// already; only if the formatter wrote anything is that lint thrown away.
func (g *Gate) formatAndLint(ctx context.Context, staged, group []*trial) error {
	unlinted := func(t *trial) bool { return !t.linted }
	unformatted := filter(group, func(t *trial) bool {
		return t.candidate.Layout != LeaveLayout && !t.Formatted && t.HeldLayout == "" && g.Mirror.Formatter(t.path) != ""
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

	group = filter(group, unlinted)
	if result == nil {
		if result, err = g.Mirror.Lint(ctx, paths(group)); err != nil {
			return err
		}
	}
	eachAtOnce(group, func(t *trial) {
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
	eachAtOnce(group, func(t *trial) {
		if bytes.Equal(written[t], t.Text) {
			return
		}
		if text := source.MatchLineEndings(written[t], t.Text); !bytes.Equal(text, t.Text) {
			t.setText(keep(t, text))
		}
	})
	return wrote, g.stage(ctx, staged)
}
