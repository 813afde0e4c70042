// Package levels divides what a run has landed by its evidence, so that a reviewer reads only what is not proved.
//
// Each file gets a text for each level: with only the proved changes, with the tested ones too, and whole. No such text
// was ever a candidate, since autofix, the formatter and agents take turns. So it is searched for, as a move from one
// text of the file towards a later one:
//
//  1. The difference is split into changes, and those are made that the proof admits (search.go). The formatter lays the
//     result out, and what is left is split ever more finely, into statements (statements.go) and words (words.go).
//  2. The moves of all files are linted and type-checked together in the mirror (verify.go, check.go). A change that is to blame for
//     a new error is barred, and its file is searched again.
//
// The proof is always from the move's first text, as `lintburn prove` would make it from the parent commit.
package levels

import (
	"bytes"
	"context"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

// File is one that a run has changed.
type File struct {
	Path string
	Trail
	First, Last findings.Version
	Formatted   bool // Last is
}

// Split is a file's changes, divided by evidence.
type Split struct {
	File
	// Versions has the file's text at each level, with all changes that have this evidence or stronger.
	Versions map[record.Evidence]findings.Version
	Lines    record.ByEvidence
	Unproved []record.Change // at their places in Last

	formatted [4]bool // of First, and of the version of each level
	untyped   bool    // the proof could not believe the types of the proved version
}

// Before returns the version that a level starts from.
func (s *Split) Before(level record.Evidence) findings.Version {
	if i := slices.Index(record.EvidenceLevels, level); i > 0 {
		return s.Versions[record.EvidenceLevels[i-1]]
	}
	return s.First
}

// Has reports whether the file has changes of a level.
func (s *Split) Has(level record.Evidence) bool {
	return !bytes.Equal(s.Before(level).Text, s.Versions[level].Text)
}

// Evidence is that of the weakest change.
func (s *Split) Evidence() (weakest record.Evidence) {
	for _, level := range record.EvidenceLevels {
		if s.Has(level) {
			weakest = level
		}
	}
	return weakest
}

// Share divides a number of cleared findings among the levels. Each gets those that its own changes take away.
func (s *Split) Share(cleared int, selection findings.Selection) (shares record.ByEvidence) {
	found, given := len(selection.Of(s.First.Findings)), 0
	for _, level := range record.EvidenceLevels {
		// A level may bring in a finding that a later one clears.
		upTo := min(max(found-len(selection.Of(s.Versions[level].Findings)), given), cleared)
		if bytes.Equal(s.Versions[level].Text, s.Last.Text) {
			upTo = cleared
		}
		*shares.Of(level), given = upTo-given, upTo
	}
	return shares
}

// Whole leaves all of a file's changes for review, the tested ones too.
func Whole(f File) *Split {
	s := &Split{File: f, Unproved: slices.Clone(f.Marks),
		Versions: map[record.Evidence]findings.Version{record.Proved: f.First, record.Tested: f.First, record.Review: f.Last}}
	for i := range s.Unproved {
		s.Unproved[i].Evidence = record.Review
	}
	s.countLines()
	return s
}

func (s *Split) countLines() {
	count := func(level record.Evidence) int { return ChangedLines(s.Before(level).Text, s.Versions[level].Text) }
	s.Lines = record.ByEvidence{Proved: count(record.Proved), Tested: count(record.Tested), Review: count(record.Review)}
}

// Split returns the levels of each file. The project holds the last texts of these, and others may have changed too.
func (v *Verifier) Split(ctx context.Context, files []File) ([]*Split, error) {
	if err := v.start(ctx, files); err != nil {
		return nil, err
	}
	proved := make([]*move, len(files))
	for i, f := range files {
		proved[i] = &move{path: f.Path, from: f.First, to: f.Last, via: f.proved.Text(), proved: true, wasFormatted: f.WasFormatted, format: f.Formatted}
	}
	if err := v.settle(ctx, proved); err != nil {
		return nil, err
	}
	tested := make([]*move, len(files))
	for i, m := range proved {
		tested[i] = &move{path: m.path, from: m.now, to: m.to, wants: files[i].isTested, wasFormatted: m.isFormatted, format: m.format}
	}
	if err := v.settle(ctx, tested); err != nil {
		return nil, err
	}
	splits := make([]*Split, len(files))
	moves := map[*Split][2]*move{}
	for i, f := range files {
		splits[i] = &Split{File: f, untyped: proved[i].untyped, formatted: [4]bool{f.WasFormatted, proved[i].isFormatted, tested[i].isFormatted, f.Formatted},
			Versions: map[record.Evidence]findings.Version{record.Proved: proved[i].now, record.Tested: tested[i].now, record.Review: f.Last}}
		moves[splits[i]] = [2]*move{proved[i], tested[i]}
	}
	each(ctx, splits, func(s *Split) {
		s.countLines()
		s.Unproved = s.describe(moves[s][0], moves[s][1])
	})
	return splits, context.Cause(ctx)
}

// Dependent returns the files whose last texts fail the checks beside Others, and so have no level to go to. It follows Split.
func (v *Verifier) Dependent(ctx context.Context, splits []*Split) ([]string, error) {
	var moves []*move
	for _, s := range splits {
		if s.Has(record.Review) {
			moves = append(moves, &move{path: s.Path, from: s.Before(record.Review), to: s.Last, whole: true})
		}
	}
	if len(moves) == 0 || len(v.Others) == 0 { // the gate has passed that
		return nil, nil
	}
	err := v.settle(ctx, moves)
	return paths(lists.Filter(moves, (*move).atStart)), err
}

// Proves reports whether one text of a file is proved from another, with no belief in its types.
func (v *Verifier) Proves(path string, before, after []byte) bool {
	m := &move{path: path, from: findings.Version{Text: before}, to: findings.Version{Text: after}, proved: true, untyped: true}
	m.know(v.Facts(v.first))
	return m.judge().object(before, after) == nil
}
