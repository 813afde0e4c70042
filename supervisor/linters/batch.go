package linters

import (
	"os"
	"path/filepath"
)

// Batch is the files that one workspace has among some of the project's.
type Batch struct {
	*Workspace
	Files []string // relative to the project root

	pool []Batch // the workspaces that it stands for, if several
}

// Batches sorts files by workspace, with LintersOf or FormattersOf. A file with none is left out.
func Batches(files []string, of func(file string) []*Workspace) []Batch {
	var batches []Batch
	index := map[*Workspace]int{}
	for _, file := range files {
		for _, w := range of(file) {
			if _, ok := index[w]; !ok {
				index[w] = len(batches)
				batches = append(batches, Batch{Workspace: w})
			}
			batches[index[w]].Files = append(batches[index[w]].Files, file)
		}
	}
	return batches
}

// present returns the batch's files that exist, as the workspace's paths. Linters disagree on what
// a missing file means, and a pipe would hang them.
func (b Batch) present() []string {
	var files []string
	for _, file := range b.Files {
		if info, err := os.Stat(filepath.Join(b.set.root, file)); err == nil && info.Mode().IsRegular() {
			files = append(files, b.local(file))
		}
	}
	return files
}
