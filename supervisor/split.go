package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/config"
	"lintburn/supervisor/facts"
	"lintburn/supervisor/levels"
	"lintburn/supervisor/owners"
	"lintburn/supervisor/project"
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
	changed = slices.DeleteFunc(slices.Clone(changed), func(f *file) bool { return f.editedExternally || !forCommit && !isUnproved(f) })
	if len(changed) == 0 {
		return nil
	}
	files := make([]levels.File, len(changed))
	for i, f := range changed {
		files[i] = f.steps()
	}
	splits, err := v.Split(ctx, files)
	if err != nil {
		return err
	}
	for i, f := range changed {
		f.update(func() { f.split, f.splitToCommit = splits[i], forCommit })
	}
	return nil
}

func (f *file) steps() levels.File {
	return levels.File{Path: f.path, Trail: f.trail, Last: f.landed, Formatted: f.formatted}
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
	inHunk := false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case strings.HasPrefix(line, "--- a/"), strings.HasPrefix(line, `--- "a/`):
			inHunk = false
		case inHunk && (line[0] == '+' || line[0] == '-'):
			count++
		}
	}
	return count
}

// grouping is what --split keeps apart.
type grouping struct {
	options config.Options
	project *project.Project
	owners  *owners.Owners // nil unless by owner
}

func newGrouping(j *job) (g grouping, err error) {
	if g = (grouping{options: j.Options, project: j.Project}); g.by("owner") {
		if g.owners, err = owners.Load(j.Project.Root); err != nil {
			return g, fmt.Errorf("--split owner cannot work: %w", err)
		}
	}
	return g, nil
}

func (g grouping) by(key string) bool { return slices.Contains(g.options.Split, key) }

func (g grouping) ownersOf(file string) string {
	if g.owners == nil {
		return ""
	}
	return strings.Join(g.owners.Of(file), " ")
}

var manifests = []string{"package.json", "deno.json", "deno.jsonc", "go.mod", "pyproject.toml", "setup.py", "Cargo.toml"}

// workspaceOf returns the nearest folder above a file that has a manifest, or "" for the root.
func (g grouping) workspaceOf(file string) string {
	for dir := path.Dir(file); dir != "." && g.by("workspace"); dir = path.Dir(dir) {
		if slices.ContainsFunc(manifests, func(name string) bool { return project.Exists(g.project.Abs(path.Join(dir, name))) }) {
			return dir
		}
	}
	return ""
}

// divide takes the pieces through each division that the options ask for.
func (g grouping) divide(ctx context.Context, v *levels.Verifier, pieces []levels.Piece) (_ []levels.Piece, err error) {
	divisions := []levels.Division{levels.ByGroup(g.ownersOf), levels.ByGroup(g.workspaceOf)}
	if g.by("rule") {
		divisions = append(divisions, levels.ByRule())
	}
	if g.options.CommitLines > 0 {
		divisions = append(divisions, levels.BySize(g.options.CommitLines))
	}
	for _, division := range divisions {
		smaller, err := v.Divide(ctx, pieces, division)
		if err != nil {
			return pieces, err
		}
		pieces = smaller
	}
	return pieces, nil
}

// withWords adds what an agent has said to its changes.
func withWords(changes []record.Change, said string) []record.Change {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Said = cmp.Or(changes[i].Said, said)
	}
	return changes
}
