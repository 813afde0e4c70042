package baseline

import "maps"

// Restore returns the baseline with the entries that some files had in an earlier one.
func (b *Baseline) Restore(earlier *Baseline, files []string) *Baseline {
	entries := maps.Clone(b.files)
	for _, file := range files {
		if d, had := earlier.files[file]; had {
			entries[file] = d
		}
	}
	switch text := string(render(entries)); text {
	case string(render(b.files)):
		return b
	case string(render(earlier.files)): // with its comments and line ends
		return earlier
	default:
		return &Baseline{root: b.root, text: []byte(text), files: entries}
	}
}
