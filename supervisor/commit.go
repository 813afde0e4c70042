package supervisor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/levels"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
	"lintburn/supervisor/syntax"
)

// committable returns the files of which git has the text from before the run, and that nobody else has changed since.
// clean has the lists of debt too.
func (h *history) committable(ctx context.Context, changed []*file) (files, left []*file, clean map[string]bool, err error) {
	if err := h.branch.Follow(ctx); err != nil {
		return nil, nil, nil, err
	}
	if clean, err = h.branch.Clean(ctx, h.blobs); err != nil {
		return nil, nil, nil, err
	}
	for _, f := range changed {
		if clean[f.path] && !f.editedExternally && h.work.isCurrent(f) {
			files = append(files, f)
		} else {
			left = append(left, f)
		}
	}
	return files, left, clean, nil
}

// split gives the changed files their levels. Those that can be committed get them from v, beside what git has of the
// other scripts, so that no proof leans on work of the user's.
func (h *history) split(ctx context.Context, g *runGate, v *levels.Verifier, changed []*file) error {
	if h.branch == nil {
		return splitByEvidence(ctx, v, changed, false)
	}
	files, left, _, err := h.committable(ctx, changed)
	if err != nil { // so nothing will be committed
		return splitByEvidence(ctx, v, changed, false)
	}
	dirty, err := h.job.Project.Uncommitted(ctx)
	if err != nil {
		return err
	}
	for _, path := range slices.Concat(pathsOf(files), h.work.configs.Files()) {
		delete(dirty, path)
	}
	scripts := slices.DeleteFunc(slices.Sorted(maps.Keys(dirty)), func(path string) bool {
		_, err := source.Open(h.job.Project.Abs(path))
		return !syntax.Supports(path) || err != nil
	})
	if v.Others, err = h.job.Project.Texts(ctx, "HEAD", scripts); err != nil {
		return err
	}
	if err := splitByEvidence(ctx, v, files, true); err != nil {
		return err
	}
	return splitByEvidence(ctx, newVerifier(g, h.work), left, false)
}

// piecesOf returns what each commit of these files holds. Nothing is called proved or tested unless it has been split.
func (h *history) piecesOf(ctx context.Context, v *levels.Verifier, files []*file, log *recorder) []levels.Piece {
	splits, verified := make([]*levels.Split, len(files)), true
	for i, f := range files {
		if !f.splitToCommit {
			f.update(func() { f.split, verified = levels.Whole(f.steps(), record.Review), false })
		}
		splits[i] = f.split
	}
	pieces := levels.Pieces(splits)
	if !verified {
		return pieces
	}
	pieces, err := h.grouping.divide(ctx, v, pieces)
	if err != nil {
		log.note("the commits were not divided as far as was asked: %v", err)
	}
	return pieces
}

// commit makes a commit of each piece, with the lists of debt that go with it.
func (h *history) commit(ctx context.Context, g *runGate, v *levels.Verifier, pieces []levels.Piece, files, left []*file, clean map[string]bool, log *recorder) error {
	drafts, debt := h.drafts(ctx, pieces, clean)
	if !clean[baseline.Name] { // Otherwise a commit that lowered it without holding the fix would fail `check`.
		debt = h.shrunk(ctx, h.debt, h.landedIn(slices.Concat(files, left)))
	}
	if err := errors.Join(h.publishDebt(debt, g.Publish, log), h.prune(ctx, files, g.Publish, log)); err != nil {
		return err
	}
	last, lists := drafts[len(drafts)-1], h.lists()
	for path := range h.firstLists {
		text, kept := lists[path]
		if kept && clean[path] && source.Holds(h.job.Project.Abs(path), text) {
			last.Texts[path] = text
			continue
		}
		if kept && path != baseline.Name { // ESLint, unlike `check`, fails on entries that are no longer needed.
			log.note("%s holds work of yours, so it was not committed; commit it with the fixes", path)
		}
		for _, d := range drafts {
			delete(d.Texts, path)
		}
	}
	for i, d := range drafts {
		d.Message = func(rewritten map[string][]byte) string {
			return h.message(pieces[i], breaksEvidence(v, pieces[i], rewritten), i == len(drafts)-1 && len(left) == 0, g.suite)
		}
		commit, err := h.branch.Commit(ctx, d)
		if err != nil {
			h.failCommit(err)
			break
		}
		log.committed(commit.Name + " " + commit.Subject)
		for _, path := range slices.Sorted(maps.Keys(commit.Rewritten)) {
			log.note("a commit hook rewrote %s, so commit %s holds bytes that lintburn has not verified", path, commit.Name)
		}
		for _, path := range commit.LeftOut {
			log.note("a commit hook also staged %s, which was left out of commit %s", path, commit.Name)
		}
	}
	if len(left) == 0 {
		return nil
	}
	return h.prune(ctx, left, g.Publish, log)
}

// drafts returns the texts of each commit, and the baseline after the last.
func (h *history) drafts(ctx context.Context, pieces []levels.Piece, clean map[string]bool) ([]project.Draft, *baseline.Baseline) {
	drafts, debt, lists := make([]project.Draft, len(pieces)), h.debt, slices.Clone(h.suppressions)
	for i, p := range pieces {
		texts, versions, linted := map[string][]byte{}, map[string]findings.Version{}, linters.Result{}
		for _, e := range p.Edits {
			texts[e.Path], versions[e.Path], linted[e.Path] = e.New.Text, e.New, e.New.Findings
		}
		if h.hasBaseline() && clean[baseline.Name] {
			debt = h.shrunk(ctx, debt, versions)
			texts[baseline.Name] = debt.Text()
		}
		for n, list := range lists {
			lists[n] = h.work.tools.Prune(list, h.firstLint(), linted)
			texts[list.Path] = lists[n].Text
		}
		drafts[i].Texts = texts
	}
	later := map[string]bool{}
	for i, d := range slices.Backward(drafts) {
		drafts[i].Later = maps.Clone(later)
		for path := range d.Texts {
			later[path] = true
		}
	}
	return drafts, debt
}

// breaksEvidence returns the files that a hook has rewritten in a way that is not proved.
func breaksEvidence(v *levels.Verifier, p levels.Piece, rewritten map[string][]byte) (files []string) {
	for _, path := range slices.Sorted(maps.Keys(rewritten)) {
		i := slices.IndexFunc(p.Edits, func(e levels.Edit) bool { return e.Path == path })
		if i < 0 { // a list of debt
			files = append(files, path)
			continue
		}
		from := p.Edits[i].New
		if p.Level == record.Proved {
			from = p.Edits[i].Old
		}
		if !bytes.Equal(from.Text, rewritten[path]) && !v.Proves(path, from.Text, rewritten[path]) {
			files = append(files, path)
		}
	}
	return files
}

func (h *history) failCommit(err error) {
	h.commitErr = fmt.Errorf("the fixes are in the working tree, but could not be committed: %w", err)
}
