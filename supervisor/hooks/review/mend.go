package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"

	"lintburn/supervisor/autofix"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/rules"
)

// mend applies the linter's safe fixes and the formatter. Both work in a shadow, and a file gets
// their result in one step or not at all, so a hook can be killed at any moment.
func (r *review) mend(ctx context.Context, files []*file) error {
	if r.event.Moment != hooks.After {
		return nil
	}
	files = where(files, func(f *file) bool {
		return f.sure && !slices.ContainsFunc(f.Findings, findings.Finding.IsLintFailure) && (f.loose || slices.ContainsFunc(f.Findings, r.wants(f)))
	})
	if len(files) == 0 || r.runAtWork() {
		return nil
	}
	drafts, err := r.drafts(ctx, files)
	if err != nil || len(drafts) == 0 {
		return err
	}
	texts := map[string][]byte{}
	for _, d := range drafts {
		texts[d.Path] = d.Text
	}
	byPath := map[string]*file{}
	for _, f := range files {
		byPath[f.path] = f
	}
	var mended []*file
	err = r.inShadow(ctx, texts, func(root string, tools *linters.Set) error {
		tools.RateFixes, tools.KeepRaw = r.tools.RateFixes, true
		if err := (autofix.Fixer{Root: root, Tools: tools}).Settle(ctx, drafts); err != nil {
			return err
		}
		unlock, free := journal.Share(r.project.Root)
		defer unlock()
		for _, d := range drafts {
			f := byPath[d.Path]
			if !free || d.Lost || d.Ignored || bytes.Equal(d.Text, f.Text) || slices.ContainsFunc(d.Findings, findings.Finding.IsLintFailure) {
				continue
			}
			if done, err := r.replace(f, d.Text); err != nil {
				return fmt.Errorf("write %s: %w", f.path, err)
			} else if done {
				f.Version, f.rewritten, mended = d.Version, true, append(mended, f)
			}
		}
		return nil
	})
	r.sift(ctx, mended)
	return err
}

// drafts returns the files that a fix or the formatter would change.
func (r *review) drafts(ctx context.Context, files []*file) (drafts []*autofix.Draft, err error) {
	unrated := linters.Result{}
	for _, f := range files {
		if slices.ContainsFunc(f.Findings, r.wants(f)) {
			unrated[f.path] = f.Findings
		}
	}
	if len(unrated) > 0 {
		err = r.tools.Rate(ctx, unrated)
	}
	for _, f := range files {
		// With a formatter that has just failed, the fixes are still worth having.
		d := &autofix.Draft{Path: f.path, Version: f.Version, Linted: true, Wants: r.wants(f), Format: r.trouble == nil, Formatted: !f.loose}
		if f.loose || (autofix.Fixer{}).Fixable(d) {
			drafts = append(drafts, d)
		}
	}
	return drafts, err
}

// wants picks the rules that have new findings in the file, and those that its fixes bring up. No
// type check runs here, so a rule with old findings alone is left for `fix`.
func (r *review) wants(f *file) func(findings.Finding) bool {
	fresh, present := findings.ByRule(f.fresh), findings.ByRule(f.Findings)
	return func(x findings.Finding) bool {
		return r.counts(x) && rules.Risk(x.Rule) == "" && (fresh[x.Rule] > 0 || present[x.Rule] == 0)
	}
}

// replace gives a file a new text, unless someone has written it since it was read.
func (r *review) replace(f *file, text []byte) (done bool, err error) {
	// The new file is made outside the tree, unless that is another file system.
	if done, err = r.replaceFrom(r.memory.dir, f, text); errors.Is(err, syscall.EXDEV) {
		return r.replaceFrom(filepath.Dir(r.project.Abs(f.path)), f, text)
	}
	return done, err
}

func (r *review) replaceFrom(dir string, f *file, text []byte) (done bool, err error) {
	path := r.project.Abs(f.path)
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithExistingPermissions())
	if err != nil {
		return false, err
	}
	defer pending.Cleanup() //nolint:errcheck // nothing is left after a replacement
	if info, err := os.Stat(path); err == nil {
		owner := info.Sys().(*syscall.Stat_t)
		_ = pending.Chown(int(owner.Uid), int(owner.Gid)) // only root may give a file away
	}
	if _, err = pending.Write(text); err == nil {
		err = pending.Sync() // now, so that no time passes between the comparison and the rename
	}
	if err != nil || !r.current(f) {
		return false, err
	}
	return true, pending.CloseAtomicallyReplace()
}
