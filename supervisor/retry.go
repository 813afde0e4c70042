package supervisor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"lintburn/agents"
	"lintburn/prompt"
	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
)

// queue gives every chosen file that still has findings to the agent. Long files start first, so
// that the run does not end waiting for one of them.
func (r *run) queue(ctx context.Context, gate chan<- *proposal) (err error) {
	r.scratch = scratchDir(r.Project, r.id)
	if err := os.Mkdir(r.scratch, 0o700); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.RemoveAll(r.scratch)) }()

	size := map[*file]int{}
	for _, f := range r.chosen {
		if size[f] = len(findings.Filter(f.landed.Findings, r.forAgent)); f.failures > 0 {
			size[f] = 0
		}
	}
	files := slices.SortedStableFunc(slices.Values(r.chosen), func(a, b *file) int {
		return cmp.Or(size[b]-size[a], min(size[a], 1)*(len(b.landed.Text)-len(a.landed.Text)))
	})
	group, ctx := errgroup.WithContext(ctx)
	for _, f := range files {
		started := make(chan struct{})
		w := &worker{run: r, file: f, gate: gate, started: sync.OnceFunc(func() { close(started) })}
		group.Go(func() error {
			defer r.view.Update(func(s *progress.State) { s.Done++ })
			defer w.started()
			return w.work(ctx)
		})
		<-started // so files get their first attempts in order, and a retry waits behind one of them at most
	}
	return cmp.Or(group.Wait(), r.pace.neverWorked())
}

// worker takes one file through its attempts.
type worker struct {
	*run
	file    *file
	gate    chan<- *proposal
	started func() // called when the file has had its turn in the queue
}

// patience is how many slices in a row may land nothing before the rest of a file is given up.
const patience = 3

func (w *worker) work(ctx context.Context) error {
	count := w.file.cut(w.forAgent)
	for n, barren := 0, 0; n < count && barren < patience; n++ {
		// A run goes on where the earlier ones gave up, so that hard findings cannot shield the rest.
		slice, before := (w.file.failures*patience+n)%count+1, w.file.fixed
		if err := w.retry(ctx, slice, count); errors.Is(err, errSpent) {
			w.locked(func() { w.file.deferred = true })
			return nil
		} else if err != nil {
			return err
		}
		if barren++; w.file.fixed > before {
			barren = 0
		}
	}
	w.locked(func() { w.file.stuck = w.needsAgent(w.file) && len(w.file.attempts) > 0 })
	return nil
}

// brief is what an attempt starts from.
type brief struct {
	number, slice int // the slice is 0 in a file that has only one
	text          []byte
	todo          []findings.Finding
	last          *prompt.Setback
}

// retry makes attempts at one slice, until it is fixed or they are used up.
func (w *worker) retry(ctx context.Context, slice, count int) error {
	f := w.file
	next := brief{number: 1, text: f.landed.Text, todo: f.todo(slice)}
	for next.number <= w.Options.Attempts && len(next.todo) > 0 {
		if err := w.pace.take(ctx); err != nil {
			return err
		}
		w.started()
		if !source.Holds(w.Project.Abs(f.path), f.landed.Text) {
			w.pace.release()
			if err := w.reread(ctx, slice); err != nil {
				return err
			}
			next = brief{number: next.number, text: f.landed.Text, todo: f.todo(slice)}
			continue
		}

		if count > 1 {
			next.slice = slice
		}
		p, trouble := w.attempt(ctx, next)
		free, err := w.pace.give(f.path, p, trouble)
		if free {
			w.view.Say(w.view.Colors.Yellow("waiting"), trouble.Error())
			if p.verdict.Outcome != "" && err == nil {
				continue // there is no edit to judge, either
			}
		}
		if err == nil && p.verdict.Outcome == "" {
			w.gate <- p
			<-p.done
		}
		if err := cmp.Or(w.conclude(f, p), err, context.Cause(ctx)); err != nil {
			return err
		}
		if next = f.after(p, next, slice, trouble); !free {
			next.number++
		}
	}
	return nil
}

// after says where the next attempt starts, and what it is told. It goes on from an edit that
// introduced findings or ran out of time, and otherwise from the landed version.
func (f *file) after(p *proposal, last brief, slice int, trouble error) brief {
	v := p.verdict
	next := brief{number: last.number, text: f.landed.Text, todo: f.todo(slice), last: &prompt.Setback{Reason: v.Reason, Output: v.Output}}
	switch {
	case v.Outcome == record.Landed:
		next.last = &prompt.Setback{Reason: "The last edit left the findings below.", Kept: true}
	case v.Outcome == record.Introduced, v.Outcome == record.NoProgress && trouble != nil:
		next.text, next.todo, next.last.Kept = p.Text, nil, true
		for i, label := range f.follow(p.Version, p.change, func(findings.Finding) int { return slice }) {
			if label == slice {
				next.todo = append(next.todo, p.Findings[i])
			}
		}
		if len(next.todo) == 0 { // it fixed a finding of its slice by breaking the same rule in another
			next.text, next.todo, next.last.Kept = f.landed.Text, f.todo(slice), false
		}
	case v.Outcome == record.TimedOut && last.last != nil && last.last.Kept:
		next.text, next.todo, next.last.Kept = last.text, last.todo, true
	case v.Outcome == record.CheckFailed, v.Outcome == record.NoProgress:
		next.last.Diff = v.Diff
	}
	if errors.Is(trouble, agents.ErrTimeout) && v.Outcome != record.TimedOut {
		next.last.Reason = timeoutReason + " " + next.last.Reason
	}
	return next
}

// reread takes what the user has saved for the landed version. A file that is gone, or that may no
// longer be changed, is left with nothing to do.
func (w *worker) reread(ctx context.Context, slice int) error {
	f := w.file
	fresh := &file{path: f.path}
	if err := w.open(fresh); err != nil {
		return err
	}
	result, err := w.tools.Lint(ctx, []string{f.path})
	if err != nil {
		return err
	}
	fresh.landed.Findings = result[f.path]
	usable := fresh.landed.Text != nil && !slices.ContainsFunc(fresh.landed.Findings, findings.Finding.IsLintFailure)
	labels := f.follow(fresh.landed, findings.Compare(f.landed, fresh.landed), func(x findings.Finding) int {
		if w.forAgent(x) {
			return slice
		}
		return 0
	})
	if !usable {
		clear(labels)
	}
	w.locked(func() {
		f.earlier, f.original, f.meddled = f.diff(), fresh.landed.Text, true
		f.landed, f.slices, f.skipped = fresh.landed, labels, fresh.skipped
		f.formatted = f.formatted && len(w.Options.Rules) == 0
	})
	return nil
}

func (r *run) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}
