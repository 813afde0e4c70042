// Package autofix brings files to rest: the linter's own fixes until nothing moves, the formatter,
// and a last lint, with each tool started once for all of them.
package autofix

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/source"
)

// Draft is a project file on its way to rest. Text is what the file holds on disk.
type Draft struct {
	Path string
	findings.Version

	// Wants says whose fixes to apply, among the findings that have one; nil for none.
	Wants func(findings.Finding) bool
	// Format asks for the formatter. Formatted spares it, until the text changes.
	Format, Formatted bool
	// Linted says that Findings are those of Text.
	Linted bool

	Lost    bool // someone else has changed or removed the file, and it is left to them
	Ignored bool // the linter does not look at the file

	tried map[[sha256.Size]byte]bool // the texts that the fixer has had
}

// Fixer settles drafts.
type Fixer struct {
	Root   string
	Tools  *linters.Set // with RateFixes set
	Unsafe bool
	// Cover, if set, is called around each tool that rewrites files; see journal.Cover.
	Cover func(files map[string][]byte, tool func() (map[string][]byte, error)) error
}

// maxPasses ends a file whose fixes keep making work for each other. Oxlint needs up to five.
const maxPasses = 10

// Settle fixes, formats and lints the drafts in place. Afterwards each is Linted or Lost.
func (x Fixer) Settle(ctx context.Context, drafts []*Draft) error {
	for len(drafts) > 0 {
		if err := x.fix(ctx, where(drafts, x.Fixable)); err != nil {
			return err
		}
		if err := x.formatAndLint(ctx, drafts); err != nil {
			return err
		}
		drafts = where(drafts, x.Fixable)
	}
	return nil
}

// Fixable reports whether a pass of the linter's fixes could change the draft.
func (x Fixer) Fixable(d *Draft) bool {
	return d.Linted && len(d.tried) < maxPasses &&
		slices.ContainsFunc(d.Findings, x.wanted(d)) && !d.tried[sha256.Sum256(d.Text)]
}

func (x Fixer) wanted(d *Draft) func(findings.Finding) bool {
	return func(f findings.Finding) bool {
		return d.Wants != nil && (f.Fix >= findings.MaybeFix || f.Fix == findings.UnsafeFix && x.Unsafe) && rules.NeedsPerson(f) == "" && d.Wants(f)
	}
}

func (x Fixer) fix(ctx context.Context, drafts []*Draft) error {
	_, err := x.rewrite(drafts, func(drafts []*Draft) error {
		files := make([]linters.File, len(drafts))
		for i, d := range drafts {
			if d.tried == nil {
				d.tried = map[[sha256.Size]byte]bool{}
			}
			d.tried[sha256.Sum256(d.Text)] = true
			wanted := x.wanted(d)
			files[i] = linters.File{Path: d.Path, Text: d.Text, Wanted: findings.Filter(d.Findings, wanted),
				Others: findings.Filter(d.Findings, func(f findings.Finding) bool { return !wanted(f) })}
		}
		return x.Tools.Fix(ctx, files)
	})
	return err
}

// fewFiles is the batch size up to which a tool's start-up outweighs its work.
const fewFiles = 16

// formatAndLint lints a few files while they are being formatted. Most turn out to be formatted
// already; only if the formatter wrote anything is that lint thrown away.
func (x Fixer) formatAndLint(ctx context.Context, drafts []*Draft) error {
	unlinted := func(d *Draft) bool { return !d.Linted }
	loose := where(drafts, func(d *Draft) bool { return d.Format && !d.Formatted && x.Tools.FormattersOf(d.Path) != nil })
	early := where(drafts, unlinted)

	var result linters.Result
	var lint errgroup.Group
	guess, discard := context.WithCancel(ctx)
	defer discard()
	if len(loose) > 0 && len(early) <= fewFiles {
		files := paths(early)
		lint.Go(func() (err error) {
			result, err = x.Tools.Lint(guess, files)
			return err
		})
	}
	wrote, err := x.rewrite(loose, func(drafts []*Draft) error { return x.Tools.Format(ctx, paths(drafts)) })
	if wrote || err != nil {
		discard()
	}
	if lint.Wait() != nil || wrote {
		result = nil
	}
	if err != nil {
		return err
	}
	for _, d := range loose {
		d.Formatted = true
	}

	drafts = where(drafts, unlinted)
	if result == nil {
		if result, err = x.Tools.Lint(ctx, paths(drafts)); err != nil {
			return err
		}
	}
	for _, d := range drafts {
		list, looked := result[d.Path]
		d.Findings, d.Linted, d.Ignored, d.Lost = list, true, !looked, !source.Holds(x.abs(d), d.Text)
	}
	return nil
}

// rewrite runs a tool on the drafts that are still ours, takes in what it wrote, and gives each
// file its BOM and line ends back. It reports whether the tool wrote anything.
func (x Fixer) rewrite(drafts []*Draft, tool func([]*Draft) error) (wrote bool, err error) {
	before := map[string][]byte{}
	for _, d := range drafts {
		if d.Lost = !source.Holds(x.abs(d), d.Text); !d.Lost {
			before[d.Path] = d.Text
		}
	}
	if len(before) == 0 {
		return false, nil
	}
	run := func() (map[string][]byte, error) {
		drafts := where(drafts, func(*Draft) bool { return true })
		err := tool(drafts)
		after := map[string][]byte{}
		for _, d := range drafts {
			text, readErr := os.ReadFile(x.abs(d))
			if d.Lost = readErr != nil; d.Lost || bytes.Equal(text, d.Text) {
				continue
			}
			if dressed := source.MatchLineEndings(text, d.Text); err == nil && !bytes.Equal(dressed, text) {
				err = source.Overwrite(x.abs(d), dressed)
				text, _ = os.ReadFile(x.abs(d)) // after a failed write, whatever got there
			}
			if wrote, after[d.Path] = true, text; !bytes.Equal(text, d.Text) {
				d.Text, d.Linted, d.Formatted = text, false, false
			}
		}
		return after, err
	}
	if x.Cover == nil {
		_, err = run()
	} else {
		err = x.Cover(before, run)
	}
	return wrote, err
}

func (x Fixer) abs(d *Draft) string { return filepath.Join(x.Root, d.Path) }

// where returns the drafts that are not lost and that keep accepts.
func where(drafts []*Draft, keep func(*Draft) bool) []*Draft {
	return slices.DeleteFunc(slices.Clone(drafts), func(d *Draft) bool { return d.Lost || !keep(d) })
}

func paths(drafts []*Draft) []string {
	names := make([]string, len(drafts))
	for i, d := range drafts {
		names[i] = d.Path
	}
	return names
}
