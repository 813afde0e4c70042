package supervisor

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"lintburn/sandbox"
	"lintburn/supervisor/journal"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/output/runreport"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
)

// claim makes the caller the only run in the project, and clears up after killed runs.
func claim(p *project.Project, store record.Store) (release func(), repairs []string, err error) {
	if release, err = journal.Lock(p.Root); err != nil {
		return nil, nil, err
	}
	mirror.Sweep(p)
	publisher := mirror.NewPublisher(p.Root, store.RunsDir())
	ids, err := store.IDs()
	if err == nil {
		err = publisher.Repair()
	}
	for _, id := range slices.Backward(ids) {
		if dir := store.RunDir(id); err == nil && journal.Unfinished(dir) {
			var notes []string
			notes, err = journal.Recover(dir, p.Root, publisher.Publish)
			repairs = append(repairs, notes...)
			if !journal.Unfinished(dir) {
				_ = sandbox.RemoveAll(filepath.Join(p.TempDir(), "lintburn-"+id)) // its attempts' folders, if they are on this machine
			}
		}
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	return release, repairs, nil
}

// Undo takes back the named run, or with no name the last one that changed anything and still stands.
func Undo(p *project.Project, store record.Store, name string) (runreport.Undone, error) {
	release, repairs, err := claim(p, store)
	if err != nil {
		return runreport.Undone{}, err
	}
	defer release()
	ids, err := store.IDs()
	if name != "" {
		ids = []string{""}
		ids[0], err = store.Resolve(name)
	}
	if err != nil {
		return runreport.Undone{}, err
	}
	for _, id := range slices.Backward(ids) {
		u := runreport.Undone{ID: id, Repairs: repairs}
		u.Restored, u.Changed, err = journal.Undo(store.RunDir(id), p.Root, mirror.NewPublisher(p.Root, store.RunsDir()).Publish)
		if head, unreadable := store.Head(id); unreadable == nil {
			u.Commits = head.Commits
		}
		switch {
		case !errors.Is(err, journal.ErrNothingToUndo):
			return u, err
		case len(repairs) > 0: // the repair was the undoing; an earlier run was not meant
			return u, nil
		case name != "":
			return u, fmt.Errorf("run %s: %w", record.Short(id), err)
		}
	}
	return runreport.Undone{}, errors.New("there is no run to undo: none has changed a file, or all are undone")
}
