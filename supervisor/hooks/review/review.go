// Package review answers an editing agent's hook.
//
//	which files (files.go) -> lint -> what is new (debt.go) -> autofix, format (autofix.go)
//	-> what a change of the settings hides (hidden.go) -> answer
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
	"lintburn/supervisor/lists"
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
	failure error // the first thing that kept the review from being whole

	history         *history
	written         map[string]bool // by this event, whether or not a linter looks at them
	changedSettings []string        // by the agent
	// settings, in a review as at the start of the turn, has their earlier texts; nil for none.
	settings map[string][]byte
}

// file is one that the agent may have written.
type file struct {
	path string
	sure bool // that it was the agent; otherwise the file is never rewritten
	// authored says that the agent itself wrote the text, and no program that it ran.
	authored  bool
	generated bool // the agent has marked it as generated
	findings.Version
	needsFormat bool // the formatter would change it, and may
	keepLayout  bool // it may not, since the file was not formatted before
	rewritten   bool

	// earlier has the versions that it is compared with, once that is needed; none for a new file.
	earlier     []*earlierVersion
	hasEarlier  bool // they have been looked for
	newFindings []findings.Finding
	hidden      bool // some of those show only under the settings from the start of the turn
}

// earlierVersion is a text whose findings are not the agent's.
type earlierVersion struct {
	findings.Version
	linted     bool
	lintFailed bool // the linter could not say what it held
}

// Answer reviews an event. The error is for a log: the answer already says what the user must hear,
// and says it once.
func Answer(ctx context.Context, e hooks.Event, started time.Time) (hooks.Answer, error) {
	if e.Moment == hooks.Idle {
		return hooks.Answer{}, nil
	}
	r, err := open(e, started)
	if e.Moment == hooks.Before {
		if err == nil && r.failure == nil {
			err = r.prepare(ctx)
		}
		return hooks.Answer{}, err
	}
	if err != nil {
		return Failure(err), err
	}

	files, err := r.gather(ctx)
	r.note(err)
	if r.failure == nil {
		files, err = r.lintAndFix(ctx, files)
		r.note(err)
	} else {
		files = nil
	}
	if r.failure == nil {
		files, err = r.addHidden(ctx, files)
		r.note(err)
	}
	for _, crash := range r.tools.Crashes() {
		r.note(errors.New(crash))
	}
	if len(files) == 0 && r.failure == nil {
		if e.Moment == hooks.Stop && r.memory.peek().Start != nil {
			err = r.memory.update((*conversation).endTurn)
		}
		return hooks.Answer{}, err
	}
	answer, err := r.answer(files)
	if err != nil {
		return Failure(err), err // what cannot be counted must not block
	}
	return answer, r.failure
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
	r.options, r.failure = config.Load(p.Root)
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

func (r *review) note(err error) { r.failure = cmp.Or(r.failure, err) }

// lintAndFix returns the files that the linter looked at, each with its new findings.
func (r *review) lintAndFix(ctx context.Context, files []*file) ([]*file, error) {
	if len(files) == 0 {
		return nil, nil
	}
	r.configs = r.tools.Configs(paths(files))
	files, err := r.lint(ctx, files, r.event.Moment == hooks.After)
	if err != nil {
		return nil, err
	}
	r.keepOldLayouts(ctx, files)
	r.note(r.autofix(ctx, files))

	// A file that was written meanwhile, most often by a twin of this hook, has other findings now.
	current, stale := lists.Partition(files, r.current)
	if stale, err = r.lint(ctx, stale, false); err != nil {
		return current, err
	}
	return append(current, lists.Filter(stale, r.current)...), nil
}

func (r *review) current(f *file) bool { return source.Holds(r.project.Abs(f.path), f.Text) }

// openFiles reads files, and returns those that `fix` would not pass over. A mark of a generated
// file counts unless it is the agent's own doing.
func (r *review) openFiles(ctx context.Context, files []*file) []*file {
	files = lists.Filter(files, func(f *file) bool {
		var err error
		f.Text, err = source.Open(r.project.Abs(f.path))
		f.generated = errors.Is(err, source.Generated) && f.authored
		if f.generated {
			f.Text, err = os.ReadFile(r.project.Abs(f.path))
		}
		if _, untouchable := errors.AsType[source.Untouchable](err); !untouchable && !errors.Is(err, os.ErrNotExist) {
			r.note(err)
		}
		return err == nil && !r.configs.Has(f.path)
	})
	r.note(r.findEarlier(ctx, lists.Filter(files, func(f *file) bool { return f.generated })))
	return lists.Filter(files, func(f *file) bool {
		return !f.generated || !slices.ContainsFunc(f.earlier, func(v *earlierVersion) bool { return source.IsGenerated(r.project.Abs(f.path), v.Text) })
	})
}

// lint returns the files that the linter looked at, each with its new findings.
func (r *review) lint(ctx context.Context, files []*file, withLayout bool) ([]*file, error) {
	files = r.openFiles(ctx, files)
	if len(files) == 0 {
		return nil, nil
	}
	var needsFormat map[string]bool
	var layout errgroup.Group
	if withLayout {
		layout.Go(func() (err error) {
			needsFormat, err = r.tools.Unformatted(ctx, paths(lists.Filter(files, (*file).mayRewrite)))
			return err
		})
	}
	result, err := r.tools.Lint(ctx, paths(files))
	layoutErr := layout.Wait()
	if err != nil {
		return nil, err
	}
	r.note(layoutErr)
	files = keepLinted(files, result)
	for _, f := range files {
		f.needsFormat = needsFormat[f.path]
	}
	if err := r.findNew(ctx, files); err != nil {
		return nil, err
	}
	return files, nil
}

func (f *file) mayRewrite() bool { return f.sure && !f.generated }

func keepLinted(files []*file, result linters.Result) []*file {
	return lists.Filter(files, func(f *file) bool {
		list, linted := result[f.path]
		f.Findings = list
		return linted
	})
}

// runAtWork reports whether a `fix` or an `undo` is changing the project's files.
func (r *review) runAtWork() bool {
	unlock, free := journal.Share(r.project.Root)
	unlock()
	return !free
}

func paths(files []*file) []string { return lists.Map(files, func(f *file) string { return f.path }) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
