package journal

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// lintburn 0.1.0 tested edits in the project itself. Its journal has this name until the run has
// ended, and these further entries.
const (
	unfinishedName = "journal.open"

	opBlind = "blind" // Paths are being written since At
	opBeat  = "beat"  // and still were at At
	opSeen  = "seen"  // the writing is over; Sums are the files that it changed
	opDrop  = "drop"  // Path is restored, or the user's
)

// unverified is what such a journal says of the bytes that its run may have left.
type unverified struct {
	sums        map[string]bool // each a path followed by the sum of a version that the run put there
	writing     []string        // the files that were being written when the journal ends
	from, until time.Time
}

func (h *history) applyUnverified(e entry) bool {
	if e.At.After(h.until) {
		h.until = e.At
	}
	switch e.Op {
	case opBlind:
		h.writing, h.from = e.Paths, e.At
	case opSeen:
		h.writing = nil
		for path, sum := range e.Sums {
			h.sums[path+sum] = true
		}
	case opDrop:
		delete(h.held, e.Path)
	default:
		return e.Op == opBeat
	}
	return true
}

// wasWriting reports whether a file changed while the run was writing it. File times are coarser
// than the clock, and a tool outlives the run by a moment.
func (u unverified) wasWriting(path string, changed time.Time) bool {
	return slices.Contains(u.writing, path) && changed.After(u.from.Add(-time.Second)) && changed.Before(u.until.Add(300*time.Millisecond))
}

// Unfinished reports whether a run's folder is that of a killed 0.1.0 run, which may have left unverified edits.
func Unfinished(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, unfinishedName))
	return err == nil
}

// Recover restores what an Unfinished run left unverified, and says what it did. The caller holds the Lock.
func Recover(dir, root string, publish Publish) (notes []string, err error) {
	log, h, err := reopen(filepath.Join(dir, unfinishedName))
	if errors.Is(err, errInUse) {
		return nil, nil // a run in another clone, with the same state folder
	} else if err != nil {
		return nil, err
	}
	defer log.close()
	if _, err := os.Stat(h.root); err == nil && h.root != root && !project.Within(dir, root) {
		return nil, nil // that other clone's to repair
	}
	var edits []source.Edit
	for _, path := range slices.Sorted(maps.Keys(h.held)) {
		info, err := os.Lstat(filepath.Join(root, path))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, err := os.ReadFile(filepath.Join(root, path))
		switch {
		case err != nil:
			return nil, fmt.Errorf("repair the last run: %w", err)
		case bytes.Equal(text, h.held[path]):
		case h.sums[path+sum(text)] || h.wasWriting(path, info.ModTime()):
			// That run could not tell a tool's write from the user's save, so the bytes are kept.
			kept := filepath.Join(dir, fmt.Sprintf("%.12s-%.60s", sum(text), filepath.Base(path)))
			if err := errors.Join(os.WriteFile(kept, text, 0o600), source.Sync(kept)); err != nil {
				return nil, fmt.Errorf("keep a copy of %s before restoring it: %w", path, err)
			}
			edits = append(edits, source.Edit{Path: path, Old: text, New: h.held[path]})
			notes = append(notes, fmt.Sprintf("restored %s, which the last run had not verified when it was killed; what it held is in %s", path, kept))
		default:
			notes = append(notes, fmt.Sprintf("left %s as it was saved after the last run was killed; it may hold part of an unverified edit", path))
		}
	}
	if _, err := publish(edits); err != nil {
		return nil, err
	}
	return notes, os.Rename(filepath.Join(dir, unfinishedName), filepath.Join(dir, fileName))
}
