package mirror

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"lintburn/supervisor/project"
)

// gitState is what a git command needs of a git directory, beside the objects.
var gitState = []string{"HEAD", "index", "sharedindex.*", "config", "config.worktree", "packed-refs", "refs", "reftable", "shallow", "info"}

// gitSettings are added to the user's. Copies keep their size and time, so the index holds for them.
const gitSettings = `
[core]
	worktree = ..
	checkStat = minimal
	trustctime = false
	fsmonitor = false
	untrackedCache = false
[gc]
	auto = 0
[maintenance]
	auto = false
`

// copyGitDir gives a folder of the mirror a repository that starts as its work tree's does. It
// borrows the objects, and nothing done in it reaches the user's.
func copyGitDir(workTree, to string) error {
	own := project.GitDirOf(workTree)
	if own == "" {
		return nil
	}
	common, shared := project.CommonDir(own), to
	err := copyGitState(own, to)
	if common != own {
		shared = filepath.Join(to, "common")
		err = errors.Join(err, copyGitState(common, shared), os.WriteFile(filepath.Join(to, "commondir"), []byte("common\n"), 0o600))
	}
	config, _ := os.ReadFile(filepath.Join(common, "config")) // git does without one too
	return errors.Join(err,
		os.WriteFile(filepath.Join(shared, "config"), append(config, gitSettings...), 0o600),
		os.MkdirAll(filepath.Join(shared, "objects", "info"), 0o700),
		os.WriteFile(filepath.Join(shared, "objects", "info", "alternates"), []byte(filepath.Join(common, "objects")+"\n"), 0o600))
}

func copyGitState(from, to string) error {
	state := os.DirFS(from)
	for _, pattern := range gitState {
		names, _ := fs.Glob(state, pattern) // the patterns are valid
		for _, name := range names {
			err := fs.WalkDir(state, name, func(name string, entry fs.DirEntry, err error) error {
				switch {
				case err == nil && entry.IsDir():
					err = os.MkdirAll(filepath.Join(to, name), 0o700)
				case err == nil && filepath.Ext(name) != ".lock":
					err = errors.Join(os.MkdirAll(to, 0o700), copyFile(filepath.Join(from, name), filepath.Join(to, name), true))
				}
				if errors.Is(err, fs.ErrNotExist) { // the user's git has just removed it
					return nil
				}
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
