package sandbox

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// CanConfine returns nil if Command.ReadOnly is enforced on this machine, and
// otherwise says why not. Run then enforces as much of it as it can, or nothing.
func CanConfine() error { return canConfine() }

// resolve returns the real paths of the folders that exist, without those that lie inside another.
func resolve(folders []string) ([]string, error) {
	var all []string
	for _, folder := range folders {
		path, err := realPath(folder)
		switch {
		case folder == "" || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		case err != nil:
			return nil, err
		default:
			all = append(all, path)
		}
	}
	slices.Sort(all)
	var outermost []string
	taken := map[string]bool{}
	for _, path := range all {
		dir := path
		for !taken[dir] && dir != "/" {
			dir = filepath.Dir(dir)
		}
		if !taken[dir] {
			outermost, taken[path] = append(outermost, path), true
		}
	}
	return outermost, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func insideAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
	})
}
