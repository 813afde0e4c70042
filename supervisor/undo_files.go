package supervisor

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/output/runreport"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
	"lintburn/supervisor/suppressions"
	"lintburn/supervisor/undone"
)

// UndoFiles takes back a run's edits of the files at or below some paths, with their accepted debt, and keeps later runs
// from making them again.
func UndoFiles(p *project.Project, o config.Options, store record.Store, name string, paths []string) (u runreport.Undone, err error) {
	release, repairs, err := claim(p, store)
	if err != nil {
		return u, err
	}
	defer release()
	id, err := store.Resolve(name)
	if err != nil {
		return u, err
	}
	past, err := journal.Reopen(store.RunDir(id), p.Root)
	if err != nil {
		return u, fmt.Errorf("run %s: %w", record.Short(id), err)
	}
	defer past.Close()
	lists, listsErr := linters.New(p.Root, o).Suppressions(past.Files())
	files, err := filesBelow(p, past, lists, paths)
	debt, debtErr := baseline.Load(p.Root)
	taken, takenErr := undone.Read(store.RunsDir())
	if err := errors.Join(err, listsErr, debtErr, takenErr); err != nil {
		return u, err
	}

	publisher := mirror.NewPublisher(p.Root, store.RunsDir())
	u = runreport.Undone{ID: id, Repairs: repairs}
	if u.Restored, u.Changed, err = past.Restore(files, publisher.Publish); err != nil {
		return u, err
	}
	u.Remembered = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(u.Changed, file) })
	run, _ := store.Load(id) // a killed run may have no record
	if run != nil {
		u.Commits = run.Commits
	}
	for _, file := range u.Remembered {
		text, _ := os.ReadFile(p.Abs(file)) // one that has just gone has no findings to leave alone
		taken.Add(file, text, fixedRules(run, file))
	}
	edits, err := restoredDebt(p, past, debt, lists, u.Remembered)
	if err := errors.Join(err, taken.Save(store.RunsDir())); err != nil {
		return u, err
	}
	publisher.Record = past.Record // so that undoing the rest of the run still knows the lists
	published, err := publisher.Publish(edits)
	for _, e := range edits {
		if !published[e.Path] {
			u.Changed = append(u.Changed, e.Path)
		}
	}
	return u, errors.Join(err, past.EndIfRestored())
}

// filesBelow returns the run's files that some paths name. The lists of debt only follow them.
func filesBelow(p *project.Project, past *journal.Past, lists []*suppressions.List, paths []string) ([]string, error) {
	chosen := map[string]bool{}
	for _, given := range paths {
		place, err := p.Rel(given)
		if err != nil {
			return nil, err
		}
		named := false
		for _, file := range past.Files() {
			isList := file == baseline.Name || slices.ContainsFunc(lists, func(l *suppressions.List) bool { return l.Path == file })
			if given != "" && !isList && project.Within(file, place) {
				chosen[file], named = true, true
			}
		}
		if !named {
			return nil, fmt.Errorf("that run fixed no file at %q, so nothing was taken back; `lintburn report RUN` lists its files", given)
		}
	}
	return slices.Sorted(maps.Keys(chosen)), nil
}

// fixedRules returns the rules of which a run has fixed findings in a file, or nil if that is not known.
func fixedRules(run *record.Run, file string) []string {
	if run == nil || run.Ended == record.Unfinished {
		return nil
	}
	rules := []string{}
	for _, entry := range run.Files {
		if entry.Path == file {
			for _, attempt := range slices.Concat(entry.Autofix, entry.Attempts) {
				rules = slices.AppendSeq(rules, maps.Keys(findings.ByRule(attempt.Fixed)))
			}
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// restoredDebt returns the edits that give some files the accepted debt that they had before a run.
func restoredDebt(p *project.Project, past *journal.Past, debt *baseline.Baseline, lists []*suppressions.List, files []string) (edits []source.Edit, err error) {
	earlier, err := baseline.Parse(p.Root, past.Original(baseline.Name))
	if err != nil {
		return nil, err
	}
	if debt != nil && earlier != nil {
		edits = append(edits, source.Edit{Path: baseline.Name, Old: debt.Text(), New: debt.Restore(earlier, files).Text()})
	}
	for _, list := range lists {
		if text := past.Original(list.Path); text != nil {
			next, err := list.Restore(text, files)
			if err != nil {
				return nil, err
			}
			edits = append(edits, source.Edit{Path: list.Path, Old: list.Text, New: next.Text})
		}
	}
	return slices.DeleteFunc(edits, func(e source.Edit) bool { return bytes.Equal(e.Old, e.New) }), nil
}

// markUndone flags the findings whose fixes the user has taken back, unless they are asked for again.
func (w *worklist) markUndone() (err error) {
	if w.undone, err = undone.Read(w.job.store.RunsDir()); err != nil {
		return err
	}
	for file := range w.undone {
		text, _ := os.ReadFile(w.job.Project.Abs(file)) // one that is gone has no findings
		w.markSaved(file, text, w.survey.Result[file])
	}
	return nil
}

func (w *worklist) markSaved(file string, text []byte, list []findings.Finding) {
	if !w.job.Options.AskAgain {
		w.undone.Mark(file, text, list)
	}
}

// keepsLayout reports whether a file's layout is to stay, since the formatter's may be what was taken back.
func (w *worklist) keepsLayout(file string) bool {
	return len(w.undone[file]) > 0 && !w.job.Options.AskAgain
}

// forgetUndone ends the memory of what was taken back in the files that --ask-again has changed.
func (w *worklist) forgetUndone(changed []*file) error {
	known := len(w.undone)
	for _, f := range changed {
		if w.job.Options.AskAgain {
			delete(w.undone, f.path)
		}
	}
	if len(w.undone) == known {
		return nil
	}
	return w.undone.Save(w.job.store.RunsDir())
}
