// Package review answers an editing agent's hook.
//
//	which files (files.go) -> lint -> what is new (debt.go) -> autofix, format (mend.go) -> answer
//
// A clean edit costs one run of the linter and one of the formatter's check, side by side, and
// writes nothing in the project. Whatever needs other bytes than the project's happens in a mirror.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
)

// TimeLimit leaves time to answer before the agent stops waiting.
const TimeLimit = hooks.Timeout - 10*time.Second

// review is one firing of a hook.
type review struct {
	event   hooks.Event
	started time.Time
	project *project.Project
	options config.Options
	exclude project.Patterns
	tools   *linters.Set
	configs *linters.Configs
	memory  *memory
	store   record.Store
	trouble error // the first thing that kept the review from being whole
}

// file is one that the agent may have written.
type file struct {
	path string
	sure bool // that it was the agent; otherwise the file is never rewritten
	findings.Version
	loose     bool // the formatter would change it
	rewritten bool

	earlier *findings.Version // what it is compared with; nil for a new file
	judged  bool              // the earlier text has been through the linter
	blind   bool              // which could not say what it held
	fresh   []findings.Finding
}

// Answer reviews an event. The error is for a log: the answer already says what the user must hear,
// and says it once.
func Answer(ctx context.Context, e hooks.Event, started time.Time) (hooks.Answer, error) {
	if e.Moment == hooks.Idle {
		return hooks.Answer{}, nil
	}
	r, err := open(e, started)
	if e.Moment == hooks.Before {
		if err == nil && r.trouble == nil {
			err = r.prepare(ctx)
		}
		return hooks.Answer{}, err
	}
	if err != nil {
		return Trouble(err), err
	}

	files, err := r.gather(ctx)
	if r.note(err); r.trouble == nil {
		files, err = r.look(ctx, files)
		r.note(err)
	} else {
		files = nil
	}
	if len(files) == 0 && r.trouble == nil {
		return hooks.Answer{}, nil
	}
	answer, err := r.answer(files)
	if err != nil {
		return Trouble(err), err // what cannot be counted must not block
	}
	return answer, r.trouble
}

func open(e hooks.Event, started time.Time) (*review, error) {
	dir := cmp.Or(e.Dir, ".")
	if _, err := os.Stat(dir); err != nil { // the agent may have removed it
		dir = "."
	}
	p, err := project.Find(dir)
	if err != nil {
		return nil, err
	}
	r := &review{event: e, started: started, project: p}
	r.options, r.trouble = config.Load(p.Root)
	r.options.Unsafe = false
	if r.exclude, err = project.Globs(".", r.options.Exclude); err != nil {
		r.note(fmt.Errorf("%s: exclude: %w", config.Name, err))
	}
	r.tools = linters.New(p.Root, r.options)
	r.tools.KeepRaw = true
	state, err := p.StateDir(r.options.StateDir)
	r.memory, r.store = newMemory(state, e.Session), record.Store{Dir: state}
	return r, err
}

func (r *review) note(err error) { r.trouble = cmp.Or(r.trouble, err) }

// look returns the files that the linter judged, each with its new findings.
func (r *review) look(ctx context.Context, files []*file) ([]*file, error) {
	if len(files) == 0 {
		return nil, nil
	}
	r.configs = r.tools.Configs(paths(files))
	files, err := r.judge(ctx, files, r.event.Moment == hooks.After)
	if err != nil {
		return nil, err
	}
	r.note(r.mend(ctx, files))

	// A file that was written meanwhile, most often by a twin of this hook, has other findings now.
	var judged, stale []*file
	for _, f := range files {
		if r.current(f) {
			judged = append(judged, f)
		} else {
			stale = append(stale, f)
		}
	}
	if stale, err = r.judge(ctx, stale, false); err != nil {
		return judged, err
	}
	return append(judged, where(stale, r.current)...), nil
}

func (r *review) current(f *file) bool { return source.Holds(r.project.Abs(f.path), f.Text) }

// judge reads and lints files, and returns those that `fix` would not pass over.
func (r *review) judge(ctx context.Context, files []*file, withLayout bool) ([]*file, error) {
	files = where(files, func(f *file) bool {
		var err error
		f.Text, err = source.Open(r.project.Abs(f.path))
		if _, untouchable := errors.AsType[source.Untouchable](err); !untouchable && !errors.Is(err, os.ErrNotExist) {
			r.note(err)
		}
		return err == nil && !r.configs.Has(f.path)
	})
	if len(files) == 0 {
		return nil, nil
	}

	var loose map[string]bool
	var layout, history errgroup.Group
	if withLayout {
		layout.Go(func() (err error) {
			loose, err = r.tools.Unformatted(ctx, paths(where(files, func(f *file) bool { return f.sure })))
			return err
		})
	}
	history.Go(func() error { return r.findEarlier(ctx, files) })
	result, err := r.tools.Lint(ctx, paths(files))
	layoutErr := layout.Wait()
	if err = cmp.Or(err, history.Wait()); err != nil {
		return nil, err
	}
	r.note(layoutErr)
	files = where(files, func(f *file) bool {
		list, linted := result[f.path]
		f.Findings, f.loose = list, loose[f.path]
		return linted
	})
	r.sift(ctx, files)
	return files, nil
}

// runAtWork reports whether a `fix` or an `undo` is changing the project's files.
func (r *review) runAtWork() bool {
	unlock, free := journal.Share(r.project.Root)
	unlock()
	return !free
}

func where(files []*file, keep func(*file) bool) []*file {
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return !keep(f) })
}

func paths(files []*file) []string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.path
	}
	return names
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
