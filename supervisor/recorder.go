package supervisor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/record"
)

// recorder takes in what happens during a run, tells the user, and keeps the run's record. It is
// safe for concurrent use.
type recorder struct {
	job        *job
	work       *worklist
	stopSaving func()

	mu             sync.Mutex
	notes, commits []string
	checks         *checks.Suite
	spend          record.Spend
	budget         string // the one that has kept an attempt from starting
	attached       int    // how many attempts have files in the run's folder
}

func (r *recorder) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// note adds something that the user should know to the report.
func (r *recorder) note(format string, args ...any) {
	r.update(func() {
		if text := fmt.Sprintf(format, args...); !slices.Contains(r.notes, text) {
			r.notes = append(r.notes, text)
		}
	})
}

func (r *recorder) setChecks(suite *checks.Suite) { r.update(func() { r.checks = suite }) }
func (r *recorder) setBudget(spent string)        { r.update(func() { r.budget = cmp.Or(spent, r.budget) }) }
func (r *recorder) committed(commit string) {
	r.update(func() { r.commits = append(r.commits, commit) })
}

// autofixed takes in the verdict on a round of autofix.
func (r *recorder) autofixed(f *file, round int, v gate.Verdict) error {
	landed := v.Outcome == record.Landed
	if v.HeldLayout != "" && v.Outcome != record.Refused {
		r.note("%s is not fully formatted: %s; --require review formats it all the same", f.path, v.HeldLayout)
	}
	if v.Outcome == record.Unchanged { // its findings may now be held
		f.update(func() { f.landed = f.landed.WithFindings(v.Findings) })
	}
	if !landed && v.Withheld.Text == nil && (bytes.Equal(v.Text, f.landed.Text()) || v.Outcome == record.Abandoned) {
		return nil
	}
	entry, gain := r.entry(f, record.Attempt{Number: round}, v)
	if !landed && v.Outcome != record.Unchanged { // a landed autofix is in the file's diff, and may be as large as the project
		entry.Diff = diff.Unified(f.path, f.landed.Text(), v.Text)
		r.job.view.Say(r.job.view.Colors.Yellow("autofix refused"), f.path+": "+v.Reason)
	}
	err := r.attach(f, &entry, "")
	f.update(func() {
		if landed {
			f.land(v)
		}
		f.autofixed, f.autofixes = f.autofixed+gain, append(f.autofixes, entry)
	})
	return errors.Join(err, r.withhold(f, &f.autofixes, v))
}

// attempted takes in an agent's attempt.
func (r *recorder) attempted(f *file, a attempt) error {
	v, view := a.verdict, r.job.view
	entry, gain := a.Attempt, 0
	if a.joined {
		entry.Outcome, entry.Dropped, entry.Introduced = v.Outcome, v.Dropped, nil
	} else {
		entry, gain = r.entry(f, a.Attempt, v)
		entry.Fixed, entry.Diff = a.Fixed, diff.Unified(f.path, a.base, v.Text)
	}
	if whole := v.Whole; whole != nil && !a.joined {
		entry.Introduced = whole.Introduced
		if whole.Failure != nil {
			entry.Output = whole.Failure.Output
		}
	}
	err := r.attach(f, &entry, a.transcript)
	if f.addAttempt(entry, a, gain); a.joined {
		return err
	}
	f.holdForPatch(v)
	err = errors.Join(err, r.withhold(f, &f.attempts, v))

	switch v.Outcome {
	case record.Abandoned:
	case record.Landed:
		text := f.path + ": " + output.Count(gain, "finding")
		if left := len(r.work.policy.Selection.Of(v.Findings)); left > 0 {
			text += ", " + output.Number(left) + " left"
		}
		if len(v.Dropped) > 0 {
			text += "; dropped " + output.Count(len(v.Dropped), "change")
		}
		view.Say(view.Colors.Green("fixed"), text+" ("+string(v.Evidence)+")")
	default:
		reason, _, _ := strings.Cut(v.Reason, "\n")
		view.Say(view.Colors.Yellow(string(v.Outcome)), fmt.Sprintf("%s, attempt %d: %s", f.path, a.Number, reason))
	}
	return err
}

// ended takes in a run of the agent, which has spent its tokens whether or not it counts as an attempt.
func (r *recorder) ended(a attempt, rateLimited bool) {
	r.update(func() { r.spend.Add(a.Spend) })
	if rateLimited {
		r.job.view.Say(r.job.view.Colors.Yellow("waiting"), a.agentErr.Error())
	}
}

// entry adds a verdict to an attempt's record, and returns how many selected findings it has cleared.
func (r *recorder) entry(f *file, a record.Attempt, v gate.Verdict) (_ record.Attempt, gain int) {
	a.Outcome, a.Reason, a.Guard, a.Introduced, a.Dropped = v.Outcome, v.Reason, v.Guard, v.Introduced, v.Dropped
	if v.Failure != nil {
		a.Output = v.Failure.Output
	}
	if v.Outcome == record.Landed {
		a.Unproved = v.Unproved
		selection := r.work.policy.Selection
		a.Fixed, gain = selection.Of(v.Comparison.Fixed), len(selection.Of(f.landed.Findings()))-len(selection.Of(v.Findings))
		r.job.view.Update(func(s *progress.State) { s.Left -= gain })
	}
	return a, gain
}

// attach keeps the transcript, and an edit that did not land: it was paid for.
func (r *recorder) attach(f *file, a *record.Attempt, transcript string) error {
	var name string
	r.update(func() {
		r.attached++
		name = fmt.Sprintf("%04d-%.60s", r.attached, path.Base(f.path))
	})
	var patchErr, transcriptErr error
	if a.Outcome != record.Landed && a.Diff != "" {
		a.Patch, patchErr = r.job.store.Attach(r.job.id, name+".patch", a.Diff)
	}
	if transcript != "" {
		a.Transcript, transcriptErr = r.job.store.Attach(r.job.id, name+".log", transcript)
	}
	return errors.Join(patchErr, transcriptErr)
}
