package supervisor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/convention"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/journal"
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
	uncommitted  []*file // changed, and holding work of the user's too

	branch *project.Branch // nil without --commit
	style  convention.Style
	// last has each file as it was before the run, or in our last commit of it. While git has the
	// same, the file holds no work of the user's.
	last      map[string]gitText
	commitErr error // after it, the fixes simply stay in the working tree
}

// gitText is a text with git's name for it.
type gitText struct {
	text []byte
	blob string
}

func openHistory(ctx context.Context, j *job) (h *history, err error) {
	h = &history{job: j, last: map[string]gitText{}}
	if h.debt, err = baseline.Load(j.Project.Root); err != nil || !j.Options.Commit {
		return h, err
	}
	if h.branch, err = j.Project.Branch(ctx); err != nil {
		return nil, fmt.Errorf("--commit cannot work: %w", err)
	}
	h.style = convention.Find(ctx, j.Project, j.Options.CommitMessage)
	return h, nil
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
	h.work = work
	if h.suppressions, err = work.tools.Suppressions(pathsOf(work.chosen)); err != nil || h.branch == nil {
		return err
	}
	texts := h.lists()
	for _, f := range work.chosen {
		texts[f.path] = f.original
	}
	blobs, err := h.branch.Blobs(ctx, texts)
	h.remember(texts, blobs)
	return err
}

func (h *history) remember(texts map[string][]byte, blobs map[string]string) {
	for path, text := range texts {
		h.last[path] = gitText{text, blobs[path]}
	}
}

// lastCommit is how long a commit may take once the run has been told to end.
const lastCommit = 5 * time.Second

// save lowers the accepted debt and commits, for what has landed since the last call.
func (h *history) save(ctx context.Context, publish journal.Publish, log *recorder) error {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastCommit, cancel) })()

	changed := slices.DeleteFunc(slices.Clone(h.work.chosen), func(f *file) bool { return !f.changed() })
	fresh := slices.DeleteFunc(slices.Clone(changed), func(f *file) bool { return bytes.Equal(f.landed.Text, h.last[f.path].text) })
	lower := func(inBaseline, inSuppressions []*file) error {
		return errors.Join(h.shrink(lingering, inBaseline, publish, log), h.prune(lingering, inSuppressions, publish, log))
	}
	if h.branch == nil || h.commitErr != nil || len(fresh) == 0 {
		return lower(changed, changed)
	}

	h.job.view.Doing("committing")
	clean, err := h.clean(lingering)
	if err != nil {
		h.failCommit(err)
		return lower(changed, changed)
	}
	files := h.committable(fresh, clean, log)
	if clean[baseline.Name] { // A commit that lowered it without holding the fix would fail `check`.
		changed = files
	}
	if err := lower(changed, files); err != nil || len(files) == 0 {
		return err
	}
	h.failCommit(h.commit(lingering, files, clean, log))
	return nil
}

func (h *history) failCommit(err error) {
	if err != nil {
		h.commitErr = fmt.Errorf("the fixes are in the working tree, but could not be committed: %w", err)
	}
}

// clean returns the files of which git has the last text.
func (h *history) clean(ctx context.Context) (map[string]bool, error) {
	if err := h.branch.Follow(ctx); err != nil {
		return nil, err
	}
	blobs := map[string]string{}
	for path, last := range h.last {
		blobs[path] = last.blob
	}
	return h.branch.Clean(ctx, blobs)
}

func (h *history) committable(files []*file, clean map[string]bool, log *recorder) []*file {
	return slices.DeleteFunc(files, func(f *file) bool {
		if clean[f.path] && !f.editedExternally && h.work.isCurrent(f) {
			return false
		}
		log.note("%s was changed but not committed, since it also holds work of yours", f.path)
		h.last[f.path], h.uncommitted = gitText{text: f.landed.Text}, append(h.uncommitted, f)
		return true
	})
}

func (h *history) commit(ctx context.Context, files []*file, clean map[string]bool, log *recorder) error {
	texts := map[string][]byte{}
	for _, f := range files {
		texts[f.path] = f.landed.Text
	}
	for path, text := range h.lists() {
		if clean[path] && source.Holds(h.job.Project.Abs(path), text) {
			texts[path] = text
		} else if path != baseline.Name { // ESLint, unlike `check`, fails on entries that are no longer needed.
			log.note("%s holds work of yours, so it was not committed; commit it with the fixes", path)
		}
	}
	message := commitMessage(h.job, h.style, files, log.checks)
	commit, err := h.branch.Commit(ctx, texts, message)
	if err != nil {
		return err
	}
	h.remember(texts, commit.Blobs)
	subject, _, _ := strings.Cut(message, "\n")
	log.committed(commit.Name + " " + subject)
	for _, path := range commit.Rewritten {
		log.note("a commit hook rewrote %s, so commit %s holds bytes that lintburn has not verified", path, commit.Name)
	}
	for _, path := range commit.LeftOut {
		log.note("a commit hook also staged %s, which was left out of commit %s", path, commit.Name)
	}
	return nil
}

// shrink lowers the baseline to what is left in these files. It is published like a fix, so that
// undo takes it back with them.
func (h *history) shrink(ctx context.Context, files []*file, publish journal.Publish, log *recorder) error {
	before, after := map[string][]byte{}, map[string]findings.Version{}
	for _, f := range files {
		if h.hasBaseline() && h.work.isCurrent(f) {
			if after[f.path] = f.landed; !f.editedExternally { // or else the first lint was of another text
				before[f.path] = f.original
			}
		}
	}
	if len(after) == 0 {
		return nil
	}
	next := h.debt.Shrink(ctx, baseline.Look{Linted: h.work.survey.Result, Options: h.job.Options}, before, after)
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
