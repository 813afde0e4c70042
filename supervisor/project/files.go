package project

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

// Files lists, sorted, the files that git does not ignore, tracked or not. With paths, it lists
// only those at or below them. A file may have been deleted since git last saw it.
func (p *Project) Files(ctx context.Context, paths ...string) ([]string, error) {
	var files []string
	var err error
	if p.GitDir == "" {
		files, err = p.walk(paths, false)
	} else {
		files, err = p.gitPaths(ctx, append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard",
			"--exclude=node_modules", "--"}, paths...)...)
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return strings.HasPrefix(file, "node_modules/") || strings.Contains(file, "/node_modules/")
	})
	slices.Sort(files)
	return slices.Compact(files), err
}

// walk lists files where there is no git. A .gitignore counts all the same, as it does for the linters.
// With withIgnored it also lists what that ignores, a folder as one entry that ends in a slash.
func (p *Project) walk(paths []string, withIgnored bool) ([]string, error) {
	var files []string
	var ignored Patterns
	tree := os.DirFS(p.Root)
	wanted := func(name string, isDir bool) bool {
		return len(paths) == 0 || slices.ContainsFunc(paths, func(given string) bool {
			return Within(name, given) || isDir && Within(given, name)
		})
	}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("list the project's files: %w", err)
		case !entry.IsDir():
			if wanted(name, false) && (withIgnored || !ignored.Match(name)) {
				files = append(files, name)
			}
		case name != "." && (slices.Contains(neverSource, entry.Name()) || !wanted(name, true) || ignored.Match(name+"/")):
			if withIgnored {
				files = append(files, name+"/")
			}
			return fs.SkipDir
		default:
			if text, err := fs.ReadFile(tree, path.Join(name, ".gitignore")); err == nil {
				ignored.add(name, text)
			}
		}
		return nil
	})
	return files, err
}

var neverSource = []string{"node_modules", ".git", ".hg", ".jj", ".svn", ".venv"}

// Within reports whether a project path is dir, or lies below it.
func Within(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// Targets is the files that a command is about.
type Targets struct {
	All     []string        // every file of the project that is in scope
	Files   []string        // those at or below the given paths
	Named   map[string]bool // the paths that named a file
	Folders bool            // whether any path named a folder
	// Excluded is the files that only `exclude` keeps out of All.
	Excluded []string
	Paths    []string // the given ones, relative to the root
	Ignored  []string // given paths that git or `exclude` puts out of scope
}

// Targets resolves the paths that the user gave; none means the current folder.
func (p *Project) Targets(ctx context.Context, paths []string, exclude Patterns) (Targets, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	all, err := p.Files(ctx)
	if err != nil {
		return Targets{}, err
	}
	t := Targets{Named: map[string]bool{}}
	t.Excluded, t.All = lists.Partition(all, exclude.Match)
	for _, given := range paths {
		rel, err := p.Rel(given)
		if err != nil {
			return Targets{}, err
		}
		found := below(t.All, rel)
		switch info, err := os.Stat(p.Abs(rel)); {
		case err != nil:
			return Targets{}, fmt.Errorf("%s: %w", given, cause(err))
		case len(found) == 0:
			t.Ignored = append(t.Ignored, rel)
		case info.IsDir():
			t.Folders = true
		default:
			t.Named[rel] = true
		}
		t.Files, t.Paths = append(t.Files, found...), append(t.Paths, rel)
	}
	slices.Sort(t.Files)
	t.Files = slices.Compact(t.Files)
	return t, nil
}

// below returns the part of a sorted list that is at or below a path.
func below(files []string, rel string) []string {
	if rel == "." {
		return files
	}
	if i, found := slices.BinarySearch(files, rel); found {
		return files[i : i+1]
	}
	first, _ := slices.BinarySearch(files, rel+"/")
	end, _ := slices.BinarySearch(files, rel+"0") // the character after the slash
	return files[first:end]
}

// Exists reports whether there is a file or a folder at an absolute path, or behind a link there.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
