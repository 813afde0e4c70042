package supervisor

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/levels"
	"lintburn/supervisor/source"
	"lintburn/supervisor/syntax"
)

// basis is the state of git and of the working tree for which commits are worked out. They are verified for no other.
type basis struct {
	tip string
	// files can be committed: git has their text from before the run, and nobody else has changed them since.
	files, left []*file
	clean       map[string]bool   // has the lists of debt too
	others      map[string][]byte // what git has of the other scripts that differ from it, so that no proof leans on work of the user's
}

func (h *history) readBasis(ctx context.Context, changed []*file) (b basis, err error) {
	if err := h.branch.Follow(ctx); err != nil {
		return b, err
	}
	b.tip = h.branch.Tip()
	if b.clean, err = h.branch.Clean(ctx, h.blobs); err != nil {
		return b, err
	}
	for _, f := range changed {
		if b.clean[f.path] && !f.editedExternally && !f.needsUncommitted && h.work.isCurrent(f) {
			b.files = append(b.files, f)
		} else {
			b.left = append(b.left, f)
		}
	}
	dirty, err := h.job.Project.Uncommitted(ctx)
	if err != nil || len(b.files) == 0 {
		return b, err
	}
	for _, path := range slices.Concat(pathsOf(b.files), h.work.configs.Files()) {
		delete(dirty, path)
	}
	scripts := slices.DeleteFunc(slices.Sorted(maps.Keys(dirty)), func(path string) bool {
		_, err := source.Open(h.job.Project.Abs(path))
		return !syntax.Supports(path) || err != nil
	})
	b.others, err = h.job.Project.Texts(ctx, b.tip, scripts)
	return b, err
}

func (b basis) equal(other basis) bool {
	return b.tip == other.tip && slices.Equal(b.files, other.files) && maps.EqualFunc(b.others, other.others, bytes.Equal)
}

// series is the commits that a run is about to make.
type series struct {
	basis
	pieces   []levels.Piece
	verifier *levels.Verifier
}

// workOutSeries starts over whenever the basis has changed meanwhile, as when the user saves one of the files. Once
// splitting has ended it verifies nothing more.
func (h *history) workOutSeries(ctx, splitting context.Context, g *runGate, changed []*file, log *recorder) (series, error) {
	now, err := h.readBasis(ctx, changed)
	for err == nil {
		s := series{basis: now, verifier: newVerifier(g, h.work)}
		for _, f := range changed {
			f.update(func() { f.split = nil })
		}
		s.pieces = h.piecesOf(splitting, s.verifier, s.basis, log)
		h.splitForReport(splitting, g, s.left, log)
		if now, err = h.readBasis(ctx, changed); err == nil && now.equal(s.basis) {
			s.basis = now // a list of debt may no longer be clean
			return s, nil
		}
	}
	return series{}, err
}

// piecesOf returns what each commit holds. Nothing is called proved or tested unless it has been split. If a file turns
// out to need what is not committed, the basis is outdated, and there are no pieces.
func (h *history) piecesOf(ctx context.Context, v *levels.Verifier, b basis, log *recorder) []levels.Piece {
	v.Others = b.others
	splits, err := splitByEvidence(ctx, v, b.files)
	var dependent []string
	if err == nil {
		dependent, err = v.Dependent(ctx, splits)
	}
	if err != nil {
		log.note(notSplit, err)
		splits = make([]*levels.Split, len(b.files))
		for i, f := range b.files {
			splits[i] = levels.Whole(f.steps())
			f.update(func() { f.split = splits[i] })
		}
		return levels.Pieces(splits)
	}
	for _, path := range dependent {
		h.files[path].needsUncommitted = true
	}
	if len(dependent) > 0 {
		return nil
	}
	pieces, err := h.grouping.divide(ctx, v, levels.Pieces(splits))
	if err != nil {
		log.note("the commits were not divided as far as was asked: %v", err)
	}
	return pieces
}
