package mirror

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// Publisher is the only writer of the project's files. One at a time may work in a project.
type Publisher struct {
	root string
	dir  string // ours, for files on their way in

	// Record, if set, gets the edits before any is made, and has them on disk when it returns.
	Record func([]source.Edit) error
}

// NewPublisher returns a publisher for the project at root that keeps its own files below dir.
func NewPublisher(root, dir string) *Publisher {
	name := sha256.Sum256([]byte(root)) // clones may share a state folder
	return &Publisher{root: root, dir: filepath.Join(dir, fmt.Sprintf("publishing-%x", name[:4]))}
}

// writers is how many files are on their way to the disk at once, which lets it sync them together.
const writers = 16

// Publish makes each edit whose file still holds the old bytes, and returns the files of those that
// it has made, even with an error. At any moment, and after a power cut, a file is old or new.
func (p *Publisher) Publish(edits []source.Edit) (published map[string]bool, err error) {
	edits = lists.Filter(edits, func(e source.Edit) bool { return source.Holds(p.abs(e.Path), e.Old) })
	if len(edits) == 0 {
		return nil, nil
	}
	ways, err := p.prepare(edits)
	if err != nil {
		return nil, err
	}
	published = map[string]bool{}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(writers)
	for i, e := range edits {
		group.Go(func() error {
			done, err := p.write(e, ways[i])
			mu.Lock()
			defer mu.Unlock()
			published[e.Path] = done
			if err != nil {
				return fmt.Errorf("write %s: %w", e.Path, err)
			}
			return nil
		})
	}
	err = group.Wait()
	return published, errors.Join(err, p.Repair())
}

func (p *Publisher) abs(file string) string { return filepath.Join(p.root, file) }

// pendingName lists, while they last, the writes that a kill would leave something of in the project.
const pendingName = "pending"

// pending is one such write.
type pending struct {
	Path     string
	Old, New []byte // set if it is in place
}

func (p *Publisher) prepare(edits []source.Edit) ([]way, error) {
	if err := p.Repair(); err != nil {
		return nil, err
	}
	if p.Record != nil {
		if err := p.Record(edits); err != nil {
			return nil, err
		}
	}
	// The state folder may lie in the work tree.
	if err := errors.Join(os.MkdirAll(p.dir, 0o700), os.WriteFile(filepath.Join(p.dir, ".gitignore"), []byte("*\n"), 0o600)); err != nil {
		return nil, fmt.Errorf("write in the state folder: %w", err)
	}
	ways := make([]way, len(edits))
	var list []pending
	for i, e := range edits {
		switch ways[i] = wayFor(p.abs(e.Path), p.dir); ways[i] {
		case inPlace:
			list = append(list, pending{e.Path, e.Old, e.New})
		case fromBeside:
			list = append(list, pending{Path: e.Path})
		case fromOutside:
		}
	}
	if list == nil {
		return ways, nil
	}
	text, err := json.Marshal(list)
	if err == nil {
		err = renameio.WriteFile(filepath.Join(p.dir, pendingName), text, 0o600, renameio.WithTempDir(p.dir))
	}
	if err != nil {
		return nil, fmt.Errorf("write in the state folder: %w", err)
	}
	return ways, source.Sync(p.dir)
}

func (p *Publisher) write(e source.Edit, w way) (done bool, err error) {
	path := p.abs(e.Path)
	switch w {
	case inPlace:
		return overwrite(path, e)
	case fromBeside:
		return replace(path, besideName(path), e)
	default:
		return replace(path, filepath.Join(p.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(e.Path)))), e)
	}
}

func besideName(path string) string {
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".lintburn-%.8x~", sha256.Sum256([]byte(path))))
}

// Repair clears up after a Publish that was cut short: a file that is half written gets its old bytes back.
func (p *Publisher) Repair() error {
	var list []pending
	if text, err := os.ReadFile(filepath.Join(p.dir, pendingName)); err == nil {
		_ = json.Unmarshal(text, &list) // it was written whole or not at all
	}
	for _, w := range list {
		path := p.abs(w.Path)
		err := os.Remove(besideName(path))
		if text, unreadable := os.ReadFile(path); unreadable == nil && torn(text, w.Old, w.New) {
			_, err = overwrite(path, source.Edit{Old: text, New: w.Old})
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("restore %s, which is half written: %w; the next `lintburn fix` or `lintburn undo` tries again", w.Path, err)
		}
	}
	return os.RemoveAll(p.dir)
}

// torn reports whether a text is neither version, and made of their bytes, each in its own place.
// A block that never reached the disk reads as zeros.
func torn(text, old, next []byte) bool {
	if bytes.Equal(text, old) || bytes.Equal(text, next) || len(text) < min(len(old), len(next)) || len(text) > max(len(old), len(next)) {
		return false
	}
	for i, c := range text {
		if c != 0 && (i >= len(old) || c != old[i]) && (i >= len(next) || c != next[i]) {
			return false
		}
	}
	return true
}
