package linters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"lintburn/supervisor/source"
)

// edit replaces the bytes from start up to end.
type edit struct {
	start, end int
	text       string
}

// rewrite applies fixes that a linter proposed for file.Text. Each fix is a list of edits in order,
// taken whole or not at all; one that touches an earlier fix waits for the next pass. A file that
// has changed since it was linted is left alone.
func (w *Workspace) rewrite(file File, fixes [][]edit) error {
	fixes = slices.DeleteFunc(fixes, func(fix []edit) bool { return len(fix) == 0 })
	slices.SortStableFunc(fixes, func(a, b []edit) int { return a[0].start - b[0].start })
	var fixed []byte
	at := 0
	for _, fix := range fixes {
		if fixed != nil && fix[0].start <= at || !orderly(fix, len(file.Text)) {
			continue
		}
		for _, e := range fix {
			fixed = append(append(slices.Grow(fixed, 1), file.Text[at:e.start]...), e.text...)
			at = e.end
		}
	}
	if fixed == nil || !source.Holds(w.abs(file.Path), file.Text) {
		return nil
	}
	if err := source.Overwrite(w.abs(file.Path), append(fixed, file.Text[at:]...)); err != nil {
		return fmt.Errorf("apply the fixes of %s: %w", w.Name, err)
	}
	return nil
}

func orderly(fix []edit, size int) bool {
	at := 0
	for _, e := range fix {
		if e.start < at || e.end < e.start || e.end > size {
			return false
		}
		at = e.end
	}
	return true
}

// rangeFix is how ESLint and Stylelint give a fix: in UTF-16 units, after any BOM.
type rangeFix struct {
	Range [2]int `json:"range"`
	Text  string `json:"text"`
}

// rangeFixes collects the fixes in the raw records of a file's wanted findings.
func rangeFixes(file File) [][]edit {
	var proposed []rangeFix
	for _, f := range file.Wanted {
		var record struct {
			Fix         *rangeFix
			Suggestions []struct{ Fix *rangeFix }
		}
		if json.Unmarshal(f.Raw, &record) != nil {
			continue
		}
		if file.Suggestions && len(record.Suggestions) > 0 {
			record.Fix = record.Suggestions[0].Fix
		}
		if record.Fix != nil {
			proposed = append(proposed, *record.Fix)
		}
	}
	slices.SortStableFunc(proposed, func(a, b rangeFix) int { return cmp.Or(a.Range[0]-b.Range[0], a.Range[1]-b.Range[1]) })
	var fixes [][]edit
	units, at := 0, len(file.Text)-len(source.WithoutBOM(file.Text))
	for _, fix := range proposed {
		if fix.Range[0] < 0 { // the BOM itself, which stays
			continue
		}
		at, units = at+source.SkipUTF16(file.Text[at:], fix.Range[0]-units), fix.Range[0]
		fixes = append(fixes, []edit{{at, at + source.SkipUTF16(file.Text[at:], fix.Range[1]-units), fix.Text}})
	}
	return fixes
}
