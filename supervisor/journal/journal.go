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

	"lintburn/supervisor/source"
)

// Journal is one run's. It has one owner, and leaves no file until the first edit.
type Journal struct {
	dir, root string
	log       *log
	last      map[string]string // by file, the sum of what its last edit made
}

// New returns a journal in a run's folder, for the project at root.
func New(dir, root string) *Journal { return &Journal{dir: dir, root: root, last: map[string]string{}} }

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
	made := map[string]string{}
	for _, e := range edits {
		switch old, now := sum(e.Old), sum(e.New); old {
		case now: // nothing to take back
		case j.last[e.Path]:
			entries, made[e.Path] = append(entries, entry{Op: opMore, Path: e.Path, Sum: now}), now
		default:
			entries = append(entries, entry{Op: opHold, Path: e.Path, Text: string(e.Old), Sum: old}, entry{Op: opKeep, Path: e.Path, Sum: now})
			made[e.Path] = now
		}
	}
	if err := j.log.append(entries...); err != nil {
		return err
	}
	maps.Copy(j.last, made)
	return nil
}

// Close lets go of the journal's file.
func (j *Journal) Close() {
	if j.log != nil {
		j.log.close()
	}
}

// Publish makes the edits whose files still hold the old bytes, and returns those files.
type Publish func([]source.Edit) (published map[string]bool, err error)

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
