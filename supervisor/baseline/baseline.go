// Package baseline records a project's accepted lint debt, and tells new findings from it.
//
// An entry has a mark for each finding of one rule in one file. findings.Compare says which of today's
// findings those are, with the file's earlier text where git has it (match.go). Marks also show
// where a file has moved to (rename.go).
package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"lintburn/supervisor/findings"
)

// Name is the file in the project root.
const Name = "lintburn.baseline"

// Baseline is the accepted debt. A nil Baseline accepts nothing.
type Baseline struct {
	root  string
	text  []byte
	files map[string]debt // findings about the whole tree are under ""
}

// debt is one file's entries, by rule.
type debt map[string]entry

// entry is one line of the file.
type entry struct {
	marks []findings.Mark // one for each finding, top to bottom
	flags string          // the lint flags under which they were found
}

func (d debt) count() int {
	n := 0
	for _, e := range d {
		n += len(e.marks)
	}
	return n
}

// Load reads the project's baseline. It returns nil if there is none.
func Load(root string) (*Baseline, error) { return load(root, false) }

// LoadConflicted is Load for a file that a merge may have left with conflict markers. Where the
// sides disagree about an entry, the lower count stands.
func LoadConflicted(root string) (*Baseline, error) { return load(root, true) }

func load(root string, resolve bool) (*Baseline, error) {
	text, err := os.ReadFile(filepath.Join(root, Name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the baseline: %w", err)
	}
	return fromText(root, text, resolve)
}

// Parse is LoadConflicted for another text of the file. No text gives no baseline.
func Parse(root string, text []byte) (*Baseline, error) {
	if text == nil {
		return nil, nil
	}
	return fromText(root, text, true)
}

func fromText(root string, text []byte, resolve bool) (*Baseline, error) {
	files, err := parse(text, resolve)
	if err != nil {
		return nil, err
	}
	return &Baseline{root: root, text: text, files: files}, nil
}

// Save replaces the file, whole or not at all. A symbolic link to it stays one.
func (b *Baseline) Save() error {
	path := filepath.Join(b.root, Name)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := renameio.WriteFile(path, b.text, 0o644, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("write the baseline: %w", err)
	}
	return nil
}

// Text is the file's bytes.
func (b *Baseline) Text() []byte {
	if b == nil {
		return nil
	}
	return b.text
}

// Size is how many findings the baseline accepts, and in how many files.
func (b *Baseline) Size() (count, files int) {
	if b == nil {
		return 0, 0
	}
	for _, d := range b.files {
		count += d.count()
	}
	return count, len(b.files)
}

// read returns a project file's text. One that cannot be read has no marks worth matching.
func (b *Baseline) read(file string) []byte {
	text, _ := os.ReadFile(filepath.Join(b.root, file))
	return text
}
