package supervisor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/convention"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
	"lintburn/supervisor/suppressions"
)

// history carries what has landed into the baseline, ESLint's suppressions and, under --commit, into git.
type history struct {
	job  *job
	work *worklist
	debt *baseline.Baseline // nil without one

	suppressions []*suppressions.List
	files        map[string]*file      // the chosen ones
	firstLint    func() linters.Result // unpacked only if there is debt to lower

	branch   *project.Branch // nil without --commit
	style    convention.Style
	grouping grouping
	// blobs has git's name for each file and list as it was before the run. While git has the same, it holds no work of the user's.
	blobs      map[string]string
	firstLists map[string][]byte
	commitErr  error // after it, the fixes simply stay in the working tree
}

func openHistory(ctx context.Context, j *job) (h *history, err error) {
	h = &history{job: j, files: map[string]*file{}}
	if h.debt, err = baseline.Load(j.Project.Root); err != nil || !j.Options.Commit {
		return h, err
	}
	if h.branch, err = j.Project.Branch(ctx); err != nil {
		return nil, fmt.Errorf("--commit cannot work: %w", err)
	}
	h.style = convention.Find(ctx, j.Project, j.Options.CommitMessage)
	h.grouping, err = newGrouping(j)
	return h, err
}

func (h *history) hasBaseline() bool { return h.debt != nil }

// acceptsDebt reports whether a list says which findings the project lives with, so that a fix may not trade one for another.
func (h *history) acceptsDebt() bool { return h.hasBaseline() || len(h.suppressions) > 0 }

// lists returns the text of the baseline and of each list of suppressions.
func (h *history) lists() map[string][]byte {
	texts := map[string][]byte{}
	if h.hasBaseline() {
		texts[baseline.Name] = h.debt.Text()
	}
	for _, list := range h.suppressions {
		texts[list.Path] = list.Text
	}
	return texts
}

// track notes the chosen files as they are before any edit.
func (h *history) track(ctx context.Context, work *worklist) (err error) {
	h.work, h.firstLint = work, sync.OnceValue(work.firstLint)
	for _, f := range work.chosen {
		h.files[f.path] = f
	}
	if h.suppressions, err = work.tools.Suppressions(pathsOf(work.chosen)); err != nil || h.branch == nil {
		return err
	}
	h.firstLists = h.lists()
	texts := h.lists()
	for _, f := range work.chosen {
		texts[f.path] = f.original.Text()
	}
	h.blobs, err = h.branch.Blobs(ctx, texts)
	return err
}

// Once the run has been told to end, it has this long to tell the levels apart, and this long for all that is left to do.
const (
	lastSplit  = 4 * time.Second
	lastCommit = 9 * time.Second
)

// linger returns a context that ends some time after another.
func linger(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	lingering, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(d, func() { cancel(errors.New("the run was cut short")) }) })
	return lingering, func() {
		stop()
		cancel(nil)
	}
}

func (h *history) changed() []*file { return lists.Filter(h.work.chosen, (*file).changed) }

// lower takes the accepted debt down to what is left in the changed files.
func (h *history) lower(ctx context.Context, publish journal.Publish, log *recorder) error {
	ctx, cancel := linger(ctx, lastCommit)
	defer cancel()
	debt := h.shrunk(ctx, h.debt, h.landedIn(h.changed()))
	return errors.Join(h.publishDebt(debt, publish, log), h.prune(ctx, h.changed(), publish, log))
}

// finish divides what has landed by its evidence, lowers the accepted debt and commits.
func (h *history) finish(ctx context.Context, g *runGate, log *recorder) error {
	changed := h.changed()
	if len(changed) == 0 {
		return nil
	}
	splitting, stopSplitting := linger(ctx, lastSplit)
	defer stopSplitting()
	committing, stopCommitting := linger(ctx, lastCommit)
	defer stopCommitting()

	h.job.view.Doing("dividing the changes by their evidence")
	if h.branch == nil {
		h.splitForReport(splitting, g, changed, log)
		return h.lower(ctx, g.Publish, log)
	}
	s, err := h.workOutSeries(committing, splitting, g, changed, log)
	if err != nil {
		h.failCommit(err)
		h.splitForReport(splitting, g, changed, log)
		return h.lower(ctx, g.Publish, log)
	}

	h.job.view.Doing("committing")
	for _, f := range s.left {
		why := "it also holds work of yours"
		if f.needsUncommitted {
			why = "its fix passes the checks only with changes that are not committed"
		}
		log.note("%s was changed but not committed, since %s", f.path, why)
	}
	if len(s.pieces) > 0 {
		return h.commit(committing, g, s, log)
	} else if s.clean[baseline.Name] { // It stays in step with what git has.
		return h.prune(committing, changed, g.Publish, log)
	}
	return h.lower(ctx, g.Publish, log)
}

// landedIn returns the versions of those files that still hold what has landed.
func (h *history) landedIn(files []*file) map[string]findings.Version {
	versions := map[string]findings.Version{}
	for _, f := range files {
		if h.hasBaseline() && h.work.isCurrent(f) {
			versions[f.path] = f.landed.Unpack()
		}
	}
	return versions
}

// shrunk returns a baseline lowered to what is left in these versions.
func (h *history) shrunk(ctx context.Context, debt *baseline.Baseline, after map[string]findings.Version) *baseline.Baseline {
	if len(after) == 0 {
		return debt
	}
	before := map[string][]byte{}
	for _, f := range h.changed() {
		if !f.editedExternally { // or else the first lint was of another text
			before[f.path] = f.original.Text()
		}
	}
	return debt.Shrink(ctx, baseline.Look{Linted: h.firstLint(), Options: h.job.Options}, before, after)
}

// publishDebt publishes a baseline like a fix, so that undo takes it back with them.
func (h *history) publishDebt(next *baseline.Baseline, publish journal.Publish, log *recorder) error {
	if bytes.Equal(next.Text(), h.debt.Text()) {
		return nil
	}
	why, err := h.replace(source.Edit{Path: baseline.Name, Old: h.debt.Text(), New: next.Text()}, publish)
	if err != nil {
		return err
	} else if why != "" {
		h.debt = nil
		log.note("%s was not shrunk, since %s; run `lintburn baseline`", baseline.Name, why)
		return nil
	}
	had, _ := h.debt.Size()
	has, _ := next.Size()
	if has < had {
		h.job.view.Say(h.job.view.Colors.Bold("baseline:"), "down from "+output.Number(had)+" to "+output.Count(has, "finding"))
	}
	h.debt = next
	return nil
}

// replace publishes a list's new text, or says why it cannot.
func (h *history) replace(edit source.Edit, publish journal.Publish) (whyNot string, err error) {
	if _, err := source.Open(h.job.Project.Abs(edit.Path)); err != nil {
		return err.Error(), nil //nolint:nilerr // the fixes stand all the same
	}
	published, err := publish([]source.Edit{edit})
	if err == nil && !published[edit.Path] {
		return "it was changed during the run", nil
	}
	return "", err
}
