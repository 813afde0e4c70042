package journal

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"lintburn/supervisor/source"
)

// ErrNothingToUndo reports a run that changed no file, or that has been taken back already.
var ErrNothingToUndo = errors.New("it changed no file, or has been undone already")

// Undo takes back a run's edits. It leaves alone, and lists, the files that have changed since.
func Undo(dir, root string, publish Publish) (restored, changed []string, err error) {
	past, err := Reopen(dir, root)
	if err != nil {
		return nil, nil, err
	}
	defer past.Close()
	if restored, changed, err = past.Restore(past.Files(), publish); err != nil {
		return restored, changed, err
	}
	return restored, changed, past.log.append(entry{Op: opUndo})
}

// Past is the journal of a run that has ended.
type Past struct {
	*Journal
	edits map[string][]edit
}

// Reopen returns the journal in a run's folder, unless there is nothing to undo.
func Reopen(dir, root string) (*Past, error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); err != nil {
		return nil, ErrNothingToUndo
	}
	log, h, err := reopen(filepath.Join(dir, fileName))
	if err != nil {
		return nil, err
	}
	if !h.undoable() {
		log.close()
		return nil, ErrNothingToUndo
	}
	return &Past{&Journal{dir, root, log, map[string]string{}}, h.edits}, nil
}

// Files lists those that the run has changed.
func (p *Past) Files() []string { return slices.Sorted(maps.Keys(p.edits)) }

// Original returns what a file held before the run changed it, or nil if it did not.
func (p *Past) Original(file string) []byte {
	if edits := p.edits[file]; edits != nil {
		return edits[0].old
	}
	return nil
}

// Restore takes back the edits of some of the Files. One that has its earlier text already is in neither list.
func (p *Past) Restore(files []string, publish Publish) (restored, changed []string, err error) {
	var edits []source.Edit
	for _, path := range files {
		now, _ := os.ReadFile(filepath.Join(p.root, path)) // one that is gone has changed
		earlier, ours := before(p.edits[path], now)
		switch {
		case ours && !bytes.Equal(now, earlier):
			edits = append(edits, source.Edit{Path: path, Old: now, New: earlier})
		case !ours && !bytes.Equal(now, p.Original(path)):
			changed = append(changed, path)
		}
	}
	published, err := publish(edits)
	for _, e := range edits {
		if published[e.Path] {
			restored = append(restored, e.Path)
		} else {
			changed = append(changed, e.Path)
		}
	}
	return restored, changed, err
}

// EndIfRestored counts the run as undone once each of its files has its earlier text.
func (p *Past) EndIfRestored() error {
	for path := range p.edits {
		if !source.Holds(filepath.Join(p.root, path), p.Original(path)) {
			return nil
		}
	}
	return p.log.append(entry{Op: opUndo})
}

// before returns what a file held before the edits that led to its text. If the user saved it
// between two of them, that is their version.
func before(edits []edit, text []byte) (earlier []byte, ours bool) {
	for _, e := range slices.Backward(edits) {
		if e.newSum == sum(text) {
			text, ours = e.old, true
		}
	}
	return text, ours
}
