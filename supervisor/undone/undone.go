// Package undone remembers the edits that the user has taken back file by file, so that no run offers them again.
//
// An edit is known by the rules that it fixed and by the lines of the text that came back. So it stays known when lines
// move, and new code is fixed like any other.
package undone

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

const fileName = "undone.json"

// List has the edits that were taken back, by file.
type List map[string][]Edit

// Edit is one run's edit of one file.
type Edit struct {
	Rules []string `json:"rules"` // of the findings that it fixed; null if the run has left no record of that
	Lines []string `json:"lines"` // digests, sorted
}

// Read returns the list in a folder, which need not exist.
func Read(dir string) (List, error) {
	list := List{}
	text, err := os.ReadFile(filepath.Join(dir, fileName))
	if err == nil {
		err = json.Unmarshal(source.WithoutBOM(text), &list)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the edits that were taken back: %w; deleting %s forgets them", err, filepath.Join(dir, fileName))
	}
	if list == nil {
		list = List{}
	}
	return list, nil
}

// Save writes the list, whole or not at all.
func (l List) Save(dir string) error {
	text, err := json.Marshal(l)
	if err == nil {
		err = renameio.WriteFile(filepath.Join(dir, fileName), text, 0o600, renameio.WithTempDir(dir))
	}
	if err != nil {
		return fmt.Errorf("save the edits that were taken back: %w", err)
	}
	return nil
}

// Add notes that a file has got this text back, in place of fixes of these rules.
func (l List) Add(file string, text []byte, rules []string) {
	lines := lists.Map(diff.Lines(source.WithoutBOM(text)), digest)
	slices.Sort(lines)
	l[file] = append(l[file], Edit{rules, slices.Compact(lines)})
}

// Mark sets Undone on those findings of a file's text whose fixes were taken back. A run does not record the findings of
// severity info that it fixes, so all of those count.
func (l List) Mark(file string, text []byte, list []findings.Finding) {
	if len(l[file]) == 0 {
		return
	}
	lines := diff.Lines(source.WithoutBOM(text))
	for i, f := range list {
		list[i].Undone = !f.IsLintFailure() && slices.ContainsFunc(l[file], func(e Edit) bool {
			if e.Rules != nil && !slices.Contains(e.Rules, f.Rule) && f.Severity != findings.Info {
				return false
			} else if f.Line < 1 || f.Line > len(lines) {
				return true
			}
			_, stands := slices.BinarySearch(e.Lines, digest(lines[f.Line-1]))
			return stands
		})
	}
}

var layout = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", ";", "", "'", `"`)

// digest leaves out what a formatter is likeliest to change.
func digest(line string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(layout.Replace(line))))
}
