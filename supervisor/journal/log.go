package journal

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// A journal is one JSON object a line.
const (
	version  = 2 // 1 has no opMore
	fileName = "journal"
)

const (
	opStart = "start" // Version, Root
	opHold  = "hold"  // Text and Sum are the old bytes of Path
	opKeep  = "keep"  // and Sum is its new ones
	opMore  = "more"  // Sum is the new bytes of an edit that goes on from the last one of Path
	opUndo  = "undo"  // the run has been taken back
)

type entry struct {
	Op      string `json:"op"`
	Version int    `json:"version,omitzero"`
	Root    string `json:"root,omitzero"`
	Path    string `json:"path,omitzero"`
	Text    string `json:"text,omitzero"` // only UTF-8 files are ever changed
	Sum     string `json:"sum,omitzero"`

	// These are for recover.go.
	Paths []string          `json:"paths,omitzero"`
	Sums  map[string]string `json:"sums,omitzero"`
	At    time.Time         `json:"at,omitzero"`
}

func sum(text []byte) string {
	digest := sha256.Sum256(text)
	return hex.EncodeToString(digest[:])
}

// log is a journal's file. It is locked while its run lives.
type log struct {
	file *os.File
	size int64 // up to the end of the last whole entry
}

var errInUse = errors.New("the run is still at work")

func openLog(path string) (*log, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		file.Close()
		return nil, errInUse
	}
	return &log{file: file}, nil
}

func (l *log) close() { l.file.Close() }

// append has all the entries on disk, or none.
func (l *log) append(entries ...entry) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, e := range entries {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	if _, err := l.file.WriteAt(lines.Bytes(), l.size); err != nil {
		return errors.Join(err, l.file.Truncate(l.size))
	}
	l.size += int64(lines.Len())
	return errors.Join(l.file.Truncate(l.size), l.file.Sync())
}

// reopen replays a journal. A last line without its end was cut short by a kill, and nothing was done on its word.
func reopen(path string) (_ *log, _ *history, err error) {
	l, err := openLog(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			l.close()
		}
	}()
	h := &history{held: map[string][]byte{}, edits: map[string][]edit{}, unverified: unverified{sums: map[string]bool{}}}
	reader := bufio.NewReader(l.file)
	for number := 1; ; number++ {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return l, h, nil
		} else if err != nil {
			return nil, nil, err
		}
		var e entry
		err = json.Unmarshal(line, &e)
		if number == 1 && e.Version > version {
			return nil, nil, fmt.Errorf("%s has format %d, from a later lintburn; upgrade lintburn to read it", path, e.Version)
		}
		if err != nil || (number == 1) != (e.Op == opStart) || !h.apply(e) {
			return nil, nil, fmt.Errorf("%s is damaged at line %d, so no file was changed; check the project's files with git, then move that folder away", path, number)
		}
		l.size += int64(len(line))
	}
}

// history is what a journal says.
type history struct {
	root   string
	held   map[string][]byte // the old bytes of files whose new ones are not known yet
	edits  map[string][]edit
	undone bool
	unverified
}

type edit struct {
	old    []byte
	newSum string
}

func (h *history) undoable() bool { return !h.undone && len(h.edits) > 0 }

// apply reports false for an entry that makes no sense.
func (h *history) apply(e entry) bool {
	switch e.Op {
	case opStart:
		h.root = e.Root
	case opHold:
		h.held[e.Path] = []byte(e.Text)
		return filepath.IsLocal(e.Path) && sum(h.held[e.Path]) == e.Sum
	case opKeep:
		old, held := h.held[e.Path]
		if delete(h.held, e.Path); held && sum(old) != e.Sum {
			h.edits[e.Path] = append(h.edits[e.Path], edit{old, e.Sum})
		}
		return held
	case opMore: // Undo never stops between the two, so the text there is not kept.
		earlier := h.edits[e.Path]
		if earlier != nil {
			h.edits[e.Path] = append(earlier, edit{earlier[len(earlier)-1].old, e.Sum})
		}
		return earlier != nil
	case opUndo:
		h.undone = true
	default:
		return h.applyUnverified(e)
	}
	return true
}
