package shell

import (
	"slices"
	"strings"
)

// Patched returns the files that a patch in the format of apply_patch leaves written: those that it
// adds or updates, a moved one under its new name.
func Patched(patch string) []string {
	var paths []string
	updating := false // within a file's hunks, where an indented header is a line of that file
	for line := range strings.Lines(patch) {
		if !updating {
			line = strings.TrimLeft(line, " \t")
		}
		header, isHeader := strings.CutPrefix(line, "*** ")
		verb, path, named := strings.Cut(header, ": ")
		path = strings.TrimSpace(path)
		if !isHeader || !named || path == "" {
			continue
		}
		switch {
		case verb == "Add File", verb == "Update File":
			paths = append(paths, path)
		case verb == "Move to" && updating:
			paths[len(paths)-1] = path
			continue
		}
		updating = verb == "Update File"
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
