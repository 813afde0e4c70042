package branch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// change is a path whose two versions differ.
type change struct {
	path          string
	before, after []byte
	deleted       bool
	obstacle      string // why it cannot be compared by its texts; empty if it can
}

// Git's modes.
const (
	absent     = "000000"
	plain      = "100644"
	executable = "100755"
)

// maxBytes is the largest file that is read.
const maxBytes = 16 << 20

// modes are a path's in the commit and in the working tree.
type modes struct{ before, after string }

// changedPaths returns the paths that may differ from a commit.
func changedPaths(ctx context.Context, p *project.Project, commit string) (map[string]modes, error) {
	var failed error
	git := func(args ...string) []string {
		out, err := p.Git(ctx, nil, args...)
		failed = errors.Join(failed, err)
		return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
	}
	paths := map[string]modes{}
	for entry := range slices.Chunk(git("diff", "--raw", "-z", "--no-renames", "--no-ext-diff", "--ignore-submodules=none", commit, "--"), 2) {
		fields := strings.Fields(strings.TrimPrefix(entry[0], ":"))
		paths[entry[1]] = modes{fields[0], fields[1]}
	}
	for _, entry := range git("ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard") {
		tag, path := entry[0], strings.TrimSuffix(entry[len("H "):], "/")
		known, listed := paths[path]
		switch {
		case tag == '?' && !listed:
			paths[path] = modes{absent, plain}
		case tag == '?': // It has left the index, and is still there.
			paths[path] = modes{known.before, known.before}
		case listed:
		case tag == 'h': // Git has been told to assume that it is unchanged.
			paths[path] = modes{plain, plain}
		case tag == 'S' || tag == 's': // The same, unless it lies outside a sparse checkout.
			if _, err := os.Lstat(p.Abs(path)); err == nil {
				paths[path] = modes{plain, plain}
			}
		}
	}
	return paths, failed
}

// changesSince returns, by path, all that differs between a commit and the working tree.
func changesSince(ctx context.Context, p *project.Project, commit string) ([]change, error) {
	paths, err := changedPaths(ctx, p, commit)
	if err != nil {
		return nil, err
	}
	sorted := slices.Sorted(maps.Keys(paths))
	old, err := p.Texts(ctx, commit, lists.Filter(sorted, func(path string) bool { return paths[path].before != absent }))
	if err != nil {
		return nil, err
	}
	var changes []change
	for _, path := range sorted {
		before, known := old[path]
		c, mode := change{path: path, before: before}, paths[path]
		info, err := os.Lstat(p.Abs(path))
		c.deleted = errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
		switch {
		case c.deleted && mode.before == absent:
			continue
		case c.deleted:
			c.obstacle = "it was deleted"
		case mode.before == absent:
			c.obstacle = "it is new"
		case err != nil:
			c.obstacle = err.Error()
		case !info.Mode().IsRegular() || mode.before != plain && mode.before != executable:
			c.obstacle = "it is a link or a submodule, or was one"
		case mode.before != mode.after && mode.after != absent:
			c.obstacle = "its mode has changed"
		case info.Size() > maxBytes:
			c.obstacle = fmt.Sprintf("it is larger than %d MB", maxBytes>>20)
		case !known:
			c.obstacle = "git cannot give its old text"
		default:
			c.after, err = os.ReadFile(p.Abs(path))
			if err != nil {
				c.obstacle = err.Error()
			} else if bytes.Equal(c.before, c.after) {
				continue
			}
		}
		changes = append(changes, c)
	}
	noteMoves(p, changes)
	return changes, nil
}

// noteMoves says of a deleted file and a new one with the same bytes that they are one. Whatever names it has to follow.
func noteMoves(p *project.Project, changes []change) {
	gone, sizes := map[string]*change{}, map[int64]bool{}
	for i, c := range changes {
		if c.deleted && len(c.before) > 0 {
			gone[string(c.before)], sizes[int64(len(c.before))] = &changes[i], true
		}
	}
	for i, c := range changes {
		info, err := os.Lstat(p.Abs(c.path))
		if err != nil || c.before != nil || !info.Mode().IsRegular() || !sizes[info.Size()] {
			continue
		}
		text, _ := os.ReadFile(p.Abs(c.path)) // One that cannot be read stays a new file.
		if old := gone[string(text)]; old != nil {
			old.obstacle, changes[i].obstacle = "it was moved to "+c.path, "it was moved from "+old.path
		}
	}
}

// within returns the changes at or below the user's paths. A path must name something that git knows, now or in the commit.
func within(p *project.Project, changes []change, files, paths []string) ([]change, error) {
	var places []string
	for _, given := range paths {
		place, err := p.Rel(given)
		if errors.Is(err, fs.ErrNotExist) {
			place = given
			if !filepath.IsAbs(given) {
				place = filepath.Join(p.Here, given)
			}
			place, _ = filepath.Rel(p.Root, place) // Both are absolute.
		} else if err != nil {
			return nil, err
		}
		holds := func(file string) bool { return project.Within(file, place) }
		if given == "" || !slices.ContainsFunc(files, holds) && !slices.ContainsFunc(changes, func(c change) bool { return holds(c.path) }) {
			return nil, fmt.Errorf("%q names no file of the project, or only files that git ignores", given)
		}
		places = append(places, place)
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c change) bool {
		return places != nil && !slices.ContainsFunc(places, func(place string) bool { return project.Within(c.path, place) })
	}), nil
}
