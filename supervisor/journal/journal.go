// Package journal keeps what a run has replaced in the project, so that undo can put it back.
//
// An edit is on disk in the journal before it is made, and nothing notes that it was. Undo needs no
// such note: it goes back from what each file holds now, for as long as that is what an edit made.
package journal

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"lintburn/supervisor/source"
)

// Journal is one run's. It has one owner, and leaves no file until the first edit.
type Journal struct {
	dir, root string
	log       *log
}

// New returns a journal in a run's folder, for the project at root.
func New(dir, root string) *Journal { return &Journal{dir: dir, root: root} }

// Record has the edits on disk when it returns.
func (j *Journal) Record(edits []source.Edit) error {
	if err := j.record(edits); err != nil {
		return fmt.Errorf("write the journal: %w", err)
	}
	return nil
}

func (j *Journal) record(edits []source.Edit) (err error) {
	var entries []entry
	if j.log == nil {
		if j.log, err = openLog(filepath.Join(j.dir, fileName)); err != nil {
			return err
		}
		if err := errors.Join(source.Sync(j.dir), source.Sync(filepath.Dir(j.dir))); err != nil {
			return err
		}
	}
	if j.log.size == 0 {
		entries = append(entries, entry{Op: opStart, Version: version, Root: j.root})
	}
	for _, e := range edits {
		entries = append(entries, entry{Op: opHold, Path: e.Path, Text: string(e.Old), Sum: sum(e.Old)}, entry{Op: opKeep, Path: e.Path, Sum: sum(e.New)})
	}
	return j.log.append(entries...)
}

// Close lets go of the journal's file.
func (j *Journal) Close() {
	if j.log != nil {
		j.log.close()
	}
}

// Publish makes the edits whose files still hold the old bytes, and returns those files.
type Publish func([]source.Edit) (published map[string]bool, err error)

// ErrNothingToUndo reports a run that changed no file, or that has been taken back already.
var ErrNothingToUndo = errors.New("it changed no file, or has been undone already")

// Undo takes back a run's edits. It leaves alone, and lists, the files that have changed since.
func Undo(dir, root string, publish Publish) (restored, changed []string, err error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); err != nil {
		return nil, nil, ErrNothingToUndo
	}
	log, h, err := reopen(filepath.Join(dir, fileName))
	if err != nil {
		return nil, nil, err
	}
	defer log.close()
	if !h.undoable() {
		return nil, nil, ErrNothingToUndo
	}
	var edits []source.Edit
	for _, path := range slices.Sorted(maps.Keys(h.edits)) {
		now, _ := os.ReadFile(filepath.Join(root, path)) // one that is gone has changed
		if earlier, ours := before(h.edits[path], now); ours {
			edits = append(edits, source.Edit{Path: path, Old: now, New: earlier})
		} else if !bytes.Equal(now, h.edits[path][0].old) {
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
	if err != nil {
		return restored, changed, err
	}
	return restored, changed, log.append(entry{Op: opUndo})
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

// Undoable reports whether a run's folder holds something that Undo or Recover could still restore.
// It reads only the journal's end.
func Undoable(dir string) bool {
	file, err := os.Open(filepath.Join(dir, fileName))
	if err != nil {
		return Unfinished(dir)
	}
	defer file.Close()
	tail := make([]byte, 4<<10)
	size, _ := file.Seek(0, 2)
	n, _ := file.ReadAt(tail, max(size-int64(len(tail)), 0))
	undone := bytes.HasSuffix(tail[:n], []byte(`{"op":"`+opUndo+`"}`+"\n"))
	return !undone && bytes.Count(tail[:n], []byte("\n")) > 1
}
