package linters

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// unignored leaves out the files of folders that files.includes leaves out. The first releases of
// version 2 skip such a folder, and yet take its files by name.
func (b *biome) unignored(files []string) []string {
	var config struct{ Files struct{ Includes []string } }
	if b.has(biomeSkipsFolders) || source.ReadJSON(filepath.Join(b.set.root, b.Config), &config) != nil {
		return files
	}
	skipped := func(dir string) (is bool) {
		for _, pattern := range config.Files.Includes {
			if glob, negated := strings.CutPrefix(pattern, "!"); doublestar.MatchUnvalidated(path.Join(path.Dir(b.Config), glob), dir) {
				is = negated && !strings.HasSuffix(glob, "*") // Biome itself applies one that matches files
			}
		}
		return is
	}
	return lists.Without(files, func(file string) bool {
		dir := path.Dir(path.Join(b.Dir, file))
		for dir != b.Dir && !skipped(dir) {
			dir = path.Dir(dir)
		}
		return dir != b.Dir
	})
}

// ignoredFolders goes by the files that Biome takes, since it passes over those of an ignored folder even when they are named.
func (b *biome) ignoredFolders(ctx context.Context, nests []nest) []nest {
	config := b.textOf(b.Dir, path.Dir(b.Config))
	isNamed := func(name string) bool { return bytes.Contains(config, []byte(name)) }
	files := map[string][]string{} // by folder
	nests = lists.Filter(nests, func(n nest) bool {
		// Beside another linter, a Biome that takes no file may be there for JSON or for formatting alone.
		if n.configures(b.Tool) || slices.ContainsFunc(strings.Split(b.local(n.dir), "/"), isNamed) {
			// Version 1 takes a file with the name of its configuration wherever that is.
			files[n.dir] = lists.Filter(Batch{Workspace: b.Workspace, Files: n.files}.present(), func(file string) bool {
				return b.handles(file) && !slices.Contains(b.configs, path.Base(file))
			})
		}
		return len(files[n.dir]) > 0
	})
	if len(nests) == 0 {
		return nil
	}
	// One file settles it for most folders, so one start tries a file of each. If that fails, each gets its own.
	sample := func(n nest) string { return files[n.dir][len(files[n.dir])-1] }
	taken, _ := b.lint(ctx, lists.Map(nests, sample))
	return lists.Filter(nests, func(n nest) bool {
		_, entered := taken[sample(n)]
		return !entered && b.passesOverAll(ctx, files[n.dir])
	})
}

func (b *biome) passesOverAll(ctx context.Context, files []string) bool {
	for chunk := range chunks(files) {
		if result, err := b.lint(ctx, chunk); err != nil || len(result) > 0 {
			return false
		}
	}
	return true
}
