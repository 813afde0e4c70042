package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/packed"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/source"
	"lintburn/supervisor/undone"
)

// worklist is the files of a run, with the linters that look at them in the user's tree.
type worklist struct {
	job      *job
	policy   rules.Policy
	tools    *linters.Set
	survey   *linters.Survey // without its result, once the files have that
	configs  *linters.Configs
	declines *declineBook
	files    []*file // every file that was linted, by path
	undone   undone.List
	chosen   []*file // those that the run takes on
}

func (w *worklist) needsAgent(f *file) bool {
	return w.job.Agent != nil && f.hasOpen(w.policy.ForAgent)
}

// mayTrade reports whether autofix may bring in findings in place of those that it fixes. An agent must
// be there to take them on, and the lint must fail already: a warning could be traded for an error.
func (w *worklist) mayTrade() bool {
	return w.job.Agent != nil && slices.ContainsFunc(w.files, func(f *file) bool {
		return slices.ContainsFunc(f.first.Findings(), func(x findings.Finding) bool { return x.Severity == findings.Error })
	})
}

// firstLint returns what the linters said before any edit.
func (w *worklist) firstLint() linters.Result {
	result := linters.Result{}
	for _, f := range w.files {
		result[f.path] = f.first.Findings()
	}
	return result
}

// countLinted leaves out the entry for findings about the whole project.
func (w *worklist) countLinted() int {
	return len(lists.Filter(w.files, func(f *file) bool { return f.path != "" }))
}

// read returns the text of a file with these findings, or why it may not be changed. A file that is
// gone has neither.
func (w *worklist) read(path string, list []findings.Finding) (text []byte, skipped string, err error) {
	text, err = w.configs.Open(path, list)
	why, untouchable := errors.AsType[source.Untouchable](err)
	switch {
	case untouchable:
		return nil, string(why), nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, "", nil
	case err != nil:
		return nil, "", fmt.Errorf("read %s: %w", path, err)
	}
	return text, "", nil
}

// isCurrent reports whether the user's file still holds what has landed.
func (w *worklist) isCurrent(f *file) bool {
	return source.Holds(w.job.Project.Abs(f.path), f.landed.Text())
}

// reread takes what the user has saved for the landed version, and gives its new findings to a
// slice. A file that is gone, or that may no longer be changed, is left with nothing to do.
func (w *worklist) reread(ctx context.Context, f *file, slice int) error {
	text, skipped, err := w.read(f.path, nil)
	if err != nil {
		return err
	}
	result, err := w.tools.Lint(ctx, []string{f.path})
	if err != nil {
		return err
	}
	w.markSaved(f.path, text, result[f.path])
	saved := findings.Version{Text: text, Findings: result[f.path]}
	usable := text != nil && !slices.ContainsFunc(saved.Findings, findings.Finding.IsLintFailure)
	next := f.slices.follow(findings.Compare(f.landed.Unpack(), saved), slice)
	for i, x := range saved.Findings {
		if !usable || !w.policy.ForAgent(x) {
			next[i] = noSlice
		}
	}
	f.update(func() {
		now := packed.Pack(saved)
		f.trail.Follow(f.landed, now)
		f.earlier, f.original, f.editedExternally = f.diff(), now, true
		f.landed, f.slices, f.skipped = now, next, skipped
		f.formatted = f.formatted && w.job.reformats()
	})
	return nil
}

// touchedSinceStart goes by the time of the inode's last change, which no program can set back.
func (w *worklist) touchedSinceStart(path string) bool {
	var info unix.Stat_t
	return unix.Stat(w.job.Project.Abs(path), &info) != nil || time.Unix(info.Ctim.Unix()).After(w.job.started)
}

// lintWhatIsLeft gives the linter the last word. Each file's findings are those of its landed text, so
// only files that may differ from that are linted again: those that someone else has changed, and
// those whose findings can depend on other files.
func (w *worklist) lintWhatIsLeft(ctx context.Context) error {
	w.job.view.Doing("linting what is left")
	if err := w.configs.Verify(w.survey.Files); err != nil {
		return err
	}
	dependent := w.dependents(ctx)
	stale := lists.Filter(w.files, func(f *file) bool {
		switch {
		case dependent[f.path]:
			return true
		case f.status >= taken:
			return !w.isCurrent(f)
		}
		return f.path != "" && w.touchedSinceStart(f.path)
	})
	result, err := w.tools.Lint(ctx, slices.DeleteFunc(pathsOf(stale), func(path string) bool { return path == "" }))
	if err != nil {
		return err
	}
	for _, f := range stale {
		text, _ := os.ReadFile(w.job.Project.Abs(f.path)) // one that is gone has no findings either
		list := findings.CarryOver(f.landed.Unpack(), findings.Version{Text: text, Findings: result[f.path]})
		f.update(func() { f.landed = f.landed.WithFindings(list) })
	}
	return nil
}

// dependents returns the files whose findings the run's edits of other files may have changed.
func (w *worklist) dependents(ctx context.Context) map[string]bool {
	dependent := map[string]bool{}
	if !slices.ContainsFunc(w.chosen, (*file).changed) {
		return dependent
	}
	for _, batch := range w.tools.CrossFile(ctx, w.survey.Files) {
		for _, path := range batch.Files {
			dependent[path] = true
		}
	}
	for _, f := range w.files {
		dependent[f.path] = dependent[f.path] || slices.ContainsFunc(f.landed.Findings(), rules.SpansFiles)
	}
	return dependent
}
