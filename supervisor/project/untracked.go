package project

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Untracked lists, sorted, the files that git does not track, ignored or not; without git, all
// files. Dependencies are left out, and of an ignored folder only the top is listed, since build
// output has no end.
func (p *Project) Untracked(ctx context.Context) ([]string, error) {
	var files []string
	var err error
	if p.GitDir == "" {
		files, err = p.walk(nil, true)
	} else {
		files, err = p.untrackedByGit(ctx)
	}
	for _, dir := range files {
		if strings.HasSuffix(dir, "/") {
			files = append(files, p.topOf(dir)...)
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "/") })
	slices.Sort(files)
	return slices.Compact(files), err
}

// untrackedByGit gives an ignored folder, and another repository, as one entry that ends in a slash.
func (p *Project) untrackedByGit(ctx context.Context) ([]string, error) {
	list := []string{"ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules"}
	var ignored []string
	var listing errgroup.Group
	listing.Go(func() (err error) {
		ignored, err = p.gitPaths(ctx, slices.Concat(list, []string{"--ignored", "--directory"})...)
		return err
	})
	others, err := p.gitPaths(ctx, list...)
	err = cmp.Or(listing.Wait(), err)
	// A submodule keeps its own untracked files.
	modules, _ := os.ReadFile(p.Abs(".gitmodules"))
	for line := range strings.Lines(string(modules)) {
		if dir, ok := strings.CutPrefix(strings.TrimSpace(line), "path = "); ok && filepath.IsLocal(dir) {
			others = append(others, dir+"/")
		}
	}
	return append(others, ignored...), err
}

// topLimit is how many entries of a folder and those below it topOf looks at.
const topLimit = 300

// topOf lists a folder's files, the shallowest first.
func (p *Project) topOf(dir string) (files []string) {
	seen := 0
	for queue := []string{path.Clean(dir)}; len(queue) > 0 && seen < topLimit; queue = queue[1:] {
		if slices.Contains(neverSource, path.Base(queue[0])) {
			continue
		}
		entries, _ := os.ReadDir(p.Abs(queue[0])) // a closed folder has nothing to read
		seen += len(entries) + 1
		for _, entry := range entries {
			if name := path.Join(queue[0], entry.Name()); entry.IsDir() {
				queue = append(queue, name)
			} else {
				files = append(files, name)
			}
		}
	}
	return files
}
