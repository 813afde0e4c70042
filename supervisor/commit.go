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
)

// commit makes a commit of each piece, with the lists of debt that go with it.
func (h *history) commit(ctx context.Context, g *runGate, s series, log *recorder) error {
	pieces, files, left, clean := s.pieces, s.files, s.left, s.clean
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
			return h.message(pieces[i], breaksEvidence(s.verifier, pieces[i], rewritten), i == len(drafts)-1 && len(left) == 0, g.suite)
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
