package supervisor

import (
	"context"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/facts"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/levels"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

func newVerifier(g *runGate, work *worklist) *levels.Verifier {
	return &levels.Verifier{Mirror: g.Mirror, Checks: g.suite, Selection: work.policy.Selection, Facts: func(texts map[string][]byte) levels.Facts {
		return facts.New(work.job.Project.Root, work.survey.All, facts.Options{Compiles: g.suite.Compiles, Texts: texts})
	}}
}

// splitByEvidence gives changed files their levels.
func splitByEvidence(ctx context.Context, v *levels.Verifier, changed []*file) ([]*levels.Split, error) {
	if len(changed) == 0 {
		return nil, nil
	}
	splits, err := v.Split(ctx, lists.Map(changed, (*file).steps))
	if err != nil {
		return nil, err
	}
	for i, f := range changed {
		f.update(func() { f.split = splits[i] })
	}
	return splits, nil
}

const notSplit = "the proved changes were not told from the others: %v"

// splitForReport is for files that no commit will hold. What the gate has proved throughout is not proved again.
func (h *history) splitForReport(ctx context.Context, g *runGate, changed []*file, log *recorder) {
	unproved := lists.Filter(changed, func(f *file) bool { return f.split == nil && !f.editedExternally && len(f.trail.Marks) > 0 })
	if _, err := splitByEvidence(ctx, newVerifier(g, h.work), unproved); err != nil {
		log.note(notSplit, err)
	}
}

func (f *file) steps() levels.File {
	return f.trail.File(f.path, f.landed.Unpack(), f.formatted)
}

// addLevels says in a file's entry what needs reading, and returns its cleared findings by evidence. Until the file is split,
// all its lines have the evidence of its weakest change. The caller holds the lock.
func (f *file) addLevels(entry *record.File, selection findings.Selection) record.ByEvidence {
	if f.split == nil {
		entry.Unproved = f.trail.Marks
		*entry.Lines.Of(f.evidence) = patchLines(entry.Diff)
		return f.cleared
	}
	entry.Evidence, entry.Lines, entry.Unproved = f.split.Evidence(), f.split.Lines, f.split.Unproved
	return f.split.Share(f.autofixed+f.fixed, selection)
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
