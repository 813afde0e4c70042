package review

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"lintburn/supervisor/secrets"
	"lintburn/supervisor/source"
)

// memory is a conversation's folder in the project's state folder. All in it may be lost, so a
// damaged file reads as a missing one.
type memory struct {
	home string // of all conversations
	dir  string
}

func newMemory(state, session string) *memory {
	home := filepath.Join(state, "hooks")
	return &memory{home, filepath.Join(home, conversations.folder, digest(session))}
}

// cacheDir is a folder that holds the newest of some things.
type cacheDir struct {
	folder string
	most   int
}

var (
	conversations = cacheDir{"conversations", 200}
	snapshots     = cacheDir{"commands", 32}
	firstTexts    = cacheDir{"texts", 2000}
	oldFindings   = cacheDir{"debt", 2000}
	oldLayouts    = cacheDir{"layouts", 2000}
	overflows     = cacheDir{"findings", 8}
)

// maxAge is how long a conversation is remembered after its last hook.
const maxAge = 14 * 24 * time.Hour

// prune removes the oldest entries if there are too many, and conversations that are past maxAge.
func (cache cacheDir) prune(parent string) {
	dir := filepath.Join(parent, cache.folder)
	entries, _ := os.ReadDir(dir)
	if len(entries) <= cache.most && cache != conversations {
		return
	}
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, info := range infos {
		// Going down to three quarters keeps this rare.
		if len(infos) > cache.most && i >= cache.most*3/4 || time.Since(info.ModTime()) > maxAge {
			_ = os.RemoveAll(filepath.Join(dir, info.Name()))
		}
	}
}

// enter makes the conversation's folder, and marks it as in use.
func (m *memory) enter() error {
	if err := os.Chtimes(m.dir, time.Time{}, time.Now()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	conversations.prune(m.home)
	return os.MkdirAll(m.dir, 0o700)
}

func (m *memory) path(cache cacheDir, key string) string {
	return filepath.Join(m.dir, cache.folder, digest(key)+".json")
}

func (m *memory) keep(cache cacheDir, key string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return m.write(cache, key, text)
}

func (m *memory) write(cache cacheDir, key string, text []byte) error {
	if cache != snapshots { // which hold no text
		masked := secrets.Known.RedactJSON(text)
		if cache == oldFindings && !bytes.Equal(masked, text) { // masked, they would match no finding; they are found again
			return nil
		}
		text = masked
	}
	err := cmp.Or(m.enter(), os.MkdirAll(filepath.Join(m.dir, cache.folder), 0o700))
	if err == nil {
		cache.prune(m.dir)
		err = os.WriteFile(m.path(cache, key), text, 0o600)
	}
	return stateError(err)
}

func (m *memory) recall(cache cacheDir, key string, into any) bool {
	return source.ReadJSON(m.path(cache, key), into) == nil
}

func (m *memory) forget(cache cacheDir, key string) { _ = os.Remove(m.path(cache, key)) }

// peek reads the conversation without making its folder.
func (m *memory) peek() *conversation {
	c := &conversation{}
	if source.ReadJSON(filepath.Join(m.dir, "state.json"), c) != nil || c.Edited == nil || c.Findings == nil {
		c = &conversation{Edited: map[string]bool{}, Findings: map[string]tally{}}
	}
	if c.Touched == nil {
		c.Touched = map[string]bool{}
	}
	return c
}

// lockTimeout is far more than any update takes.
const lockTimeout = 5 * time.Second

// update changes the conversation, which no other hook can do meanwhile.
func (m *memory) update(change func(*conversation)) error {
	if err := m.enter(); err != nil {
		return stateError(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(m.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return stateError(err)
	}
	defer lock.Close()

	c := m.peek()
	change(c)
	text, err := json.Marshal(c)
	next := filepath.Join(m.dir, "state.next")
	if err == nil {
		err = os.WriteFile(next, text, 0o600)
	}
	if err == nil {
		err = os.Rename(next, filepath.Join(m.dir, "state.json"))
	}
	return stateError(err)
}

func stateError(err error) error {
	if err != nil {
		return fmt.Errorf("cannot keep the hook's state: %w; make that folder writable, or set state-dir in lintburn.toml", err)
	}
	return nil
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}
