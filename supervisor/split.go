package supervisor

import (
	"context"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/facts"
	"lintburn/supervisor/levels"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

func newVerifier(g *runGate, work *worklist) *levels.Verifier {
	return &levels.Verifier{Mirror: g.Mirror, Checks: g.suite, Selection: work.policy.Selection, Facts: func(texts map[string][]byte) levels.Facts {
		return facts.New(work.job.Project.Root, work.survey.All, facts.Options{Compiles: g.suite.Compiles, Texts: texts})
	}}
}

// splitByEvidence gives the changed files their levels. What the gate has proved throughout is only proved again for a commit.
func splitByEvidence(ctx context.Context, v *levels.Verifier, changed []*file, forCommit bool) error {
	isUnproved := func(f *file) bool { return len(f.trail.Marks) > 0 }
	changed = lists.Filter(changed, func(f *file) bool { return !f.editedExternally && (forCommit || isUnproved(f)) })
	if len(changed) == 0 {
		return nil
	}
	splits, err := v.Split(ctx, lists.Map(changed, (*file).steps))
	if err != nil {
		return err
	}
	for i, f := range changed {
		f.update(func() { f.split, f.splitToCommit = splits[i], forCommit })
	}
	return nil
}

func (f *file) steps() levels.File {
	return f.trail.File(f.path, f.landed.Unpack(), f.formatted)
}

// addLevels says in a file's entry what needs reading, and returns its cleared findings by evidence. Until the file is split,
// all its lines have the evidence of its weakest change. The caller holds the lock.
func (f *file) addLevels(entry *record.File) record.ByEvidence {
	if f.split == nil {
		entry.Unproved = f.trail.Marks
		*entry.Lines.Of(f.evidence) = patchLines(entry.Diff)
		return f.cleared
	}
	entry.Evidence, entry.Lines, entry.Unproved = f.split.Evidence(), f.split.Lines, f.split.Unproved
	// A level that has come out empty has its findings in the nearest that has not.
	var cleared record.ByEvidence
	for _, level := range record.EvidenceLevels {
		to := entry.Evidence
		if i := slices.IndexFunc(record.EvidenceLevels, func(e record.Evidence) bool { return level.AtLeast(e) && f.split.Has(e) }); i >= 0 {
			to = record.EvidenceLevels[i]
		}
		*cleared.Of(to) += *f.cleared.Of(level)
	}
	return cleared
}

// patchLines counts the lines that some patches of one file add or remove.
func patchLines(patch string) (count int) {
	for _, line := range diff.Parse(patch) {
		if line.Changed() {
			count++
		}
	}
	return count
}
