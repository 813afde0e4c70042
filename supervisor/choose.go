package supervisor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"lintburn/supervisor/autofix"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/source"
)

// defaultMaxFiles keeps a run with an agent to a change that a person can review.
const defaultMaxFiles = 50

func (r *run) maxFiles() int {
	switch limit := r.Options.MaxFiles; {
	case limit != nil:
		return cmp.Or(*limit, math.MaxInt)
	case r.Agent == nil:
		return math.MaxInt
	}
	return defaultMaxFiles + len(r.survey.Named)
}

// choose lints the targets, and picks the files that the run takes on. It changes nothing.
func (r *run) choose(ctx context.Context) (err error) {
	if r.survey, err = r.tools.Targets(ctx, r.Project, r.Paths); err != nil {
		return err
	}
	r.configs = r.tools.Configs(r.survey.Files)
	limit := r.maxFiles()

	// If every target can be taken on, the formatter's opinion of each is needed, and is asked for at once.
	var unformatted map[string]bool
	askAll := len(r.survey.Files) <= limit && len(r.Options.Rules) == 0
	var asking errgroup.Group
	if askAll {
		asking.Go(func() (err error) {
			unformatted, err = r.tools.Unformatted(ctx, r.survey.Files)
			return err
		})
	}
	if err := cmp.Or(r.tools.Look(ctx, r.survey), asking.Wait()); err != nil {
		return err
	}
	r.notes = append(r.notes, r.survey.Notes...)

	due, tidy, err := r.rank()
	if err != nil {
		return err
	}
	for _, f := range due[min(limit, len(due)):] {
		f.deferred, f.landed.Text = true, nil
	}
	r.chosen = due[:min(limit, len(due))]
	if len(r.chosen) == limit || len(r.Options.Rules) > 0 {
		tidy = nil
	}
	if !askAll {
		if unformatted, err = r.tools.Unformatted(ctx, pathsOf(slices.Concat(r.chosen, tidy))); err != nil {
			return err
		}
	}
	for _, f := range tidy {
		if len(r.chosen) < limit && (unformatted[f.path] || r.fixable(f)) {
			if err := r.open(f); err != nil {
				return err
			} else if f.landed.Text != nil {
				r.chosen = append(r.chosen, f)
			}
		}
	}
	for _, f := range r.chosen {
		f.chosen, f.original, f.formatted = true, f.landed.Text, !unformatted[f.path]
	}
	r.announce()
	return r.relintSaved(ctx)
}

// rank sorts the linted files into those with selected findings to work on, in the order in which
// they are due, and the others, which at most need tidying. Neighbours are due together, and files
// that an agent has failed on are due last.
func (r *run) rank() (due, tidy []*file, err error) {
	failures := map[[2]string]int{} // by path and digest
	heads, _ := r.store.Heads()     // a damaged record only costs its hint; `report` names it
	for _, head := range heads {
		for name, text := range head.Stuck {
			failures[[2]string{name, text}]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.survey.Result)) {
		f := &file{path: name, landed: findings.Version{Findings: r.survey.Result[name]}}
		f.found = r.selection.Of(f.landed.Findings)
		r.files = append(r.files, f)
		if name == "" {
			continue
		}
		if len(f.found) > 0 {
			if err := r.open(f); err != nil {
				return nil, nil, err
			}
		}
		switch {
		case f.skipped != "":
		case f.landed.Text != nil && (r.needsAgent(f) || r.fixable(f)):
			f.failures = failures[[2]string{name, digest(f.landed.Text)}]
			due = append(due, f)
		default:
			f.landed.Text = nil
			tidy = append(tidy, f)
		}
	}
	order := func(f *file) int {
		switch {
		case r.survey.Named[f.path] && r.survey.Folders:
			return 0
		case f.failures > 0, r.Agent == nil && !slices.ContainsFunc(f.found, func(x findings.Finding) bool { return x.Fix == findings.SafeFix }):
			return 2
		}
		return 1
	}
	slices.SortStableFunc(due, func(a, b *file) int {
		return cmp.Or(order(a)-order(b), a.failures-b.failures, strings.Compare(path.Dir(a.path)+"/", path.Dir(b.path)+"/"))
	})
	return due, tidy, nil
}

// open reads a file that may be changed. Otherwise it leaves the text nil, and notes why.
func (r *run) open(f *file) error {
	text, err := r.configs.Open(f.path, f.landed.Findings)
	why, untouchable := errors.AsType[source.Untouchable](err)
	f.landed.Text = nil
	switch {
	case untouchable:
		f.skipped = string(why)
	case errors.Is(err, fs.ErrNotExist): // the last look drops it
	case err != nil:
		return fmt.Errorf("read %s: %w", f.path, err)
	default:
		f.landed.Text = text
	}
	return nil
}

func (r *run) fixable(f *file) bool {
	return r.fixer().Fixable(&autofix.Draft{Version: f.landed, Linted: true, Wants: r.wants(f)})
}

func (r *run) fixer() autofix.Fixer {
	return autofix.Fixer{Root: r.Project.Root, Tools: r.tools, Unsafe: r.Options.Unsafe}
}

// relintSaved lints again the chosen files that were saved while the linter ran, since their
// findings may be those of an earlier text.
func (r *run) relintSaved(ctx context.Context) error {
	saved := slices.DeleteFunc(slices.Clone(r.chosen), func(f *file) bool { return !r.touchedSinceStart(f.path) })
	result, err := r.tools.Lint(ctx, pathsOf(saved))
	for _, f := range saved {
		f.landed.Findings, f.found = result[f.path], r.selection.Of(result[f.path])
	}
	return err
}

// touchedSinceStart goes by the time of the inode's last change, which no program can set back.
func (r *run) touchedSinceStart(path string) bool {
	var info unix.Stat_t
	return unix.Stat(r.Project.Abs(path), &info) != nil || time.Unix(info.Ctim.Unix()).After(r.started)
}

func (r *run) announce() {
	found, dirty, taken := 0, 0, 0
	for _, f := range r.files {
		found, dirty = found+len(f.found), dirty+min(len(f.found), 1)
	}
	for _, f := range r.chosen {
		taken += len(f.found)
	}
	r.view.Update(func(s *progress.State) { s.Files, s.Left = len(r.chosen), taken })
	r.view.Say(r.view.Colors.Bold("lint:"), fmt.Sprintf("%s in %s of %s; taking on %s", output.Count(found, "finding"),
		output.Number(dirty), output.Count(len(r.survey.Result.Files()), "file"), output.Number(len(r.chosen))))
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:8])
}

func pathsOf(files []*file) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.path
	}
	return paths
}
