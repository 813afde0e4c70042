package declines

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"lintburn/supervisor/secrets"
)

const fileName = "declines.json"

// contents is what the file holds.
type contents struct {
	Files map[string][]entry `json:"files"`
	Taken []takenCount       `json:"taken"`
}

// takenCount is how many findings of a topic its model has worked on.
type takenCount struct {
	topic
	Findings int `json:"findings"`
}

func (c contents) taken() map[topic]int {
	counts := make(map[topic]int, len(c.Taken))
	for _, t := range c.Taken {
		counts[t.topic] = t.Findings
	}
	return counts
}

// Open reads the declines in a folder, which need not exist. If they cannot be read, it returns an
// empty book with the error.
func Open(dir string) (*Book, error) {
	b := &Book{path: filepath.Join(dir, fileName), changed: map[string]bool{}, taken: map[topic]int{}, codes: map[string]*codes{}}
	var err error
	b.kept, err = read(b.path)
	b.tallies = newTallies(b.kept, time.Time{})
	return b, err
}

func read(path string) (contents, error) {
	var c contents
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil || c.Files == nil {
		c = contents{Files: map[string][]entry{}}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c, fmt.Errorf("the declines in %s cannot be read, so an agent may be asked for them again: %w", path, err)
	}
	return c, nil
}

// Files lists those that have declines.
func (b *Book) Files() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.kept.Files))
}

// Save writes what has changed, and takes in what others have saved meanwhile: shards in several
// checkouts may share one state folder. The folder must exist.
func (b *Book) Save() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.changed) == 0 && len(b.taken) == 0 {
		return nil
	}
	lock := flock.New(filepath.Dir(b.path), flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("save the declines: %w", err)
	}
	defer lock.Close()

	merged, _ := read(b.path) // Open has reported a damaged file, which is now replaced
	for file := range b.changed {
		merged.Files[file] = b.kept.Files[file]
		if len(merged.Files[file]) == 0 {
			delete(merged.Files, file)
		}
	}
	taken := merged.taken()
	for t, count := range b.taken {
		taken[t] += count
	}
	merged.Taken = nil
	for t, count := range taken {
		merged.Taken = append(merged.Taken, takenCount{t, count})
	}
	slices.SortFunc(merged.Taken, func(a, b takenCount) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Model, b.Model))
	})

	text, err := json.Marshal(merged)
	if err == nil {
		err = renameio.WriteFile(b.path, secrets.Known.RedactJSON(text), 0o600, renameio.WithTempDir(filepath.Dir(b.path)))
	}
	if err != nil {
		return fmt.Errorf("save the declines: %w", err)
	}
	b.kept, b.tallies = merged, newTallies(merged, b.tallies.since)
	clear(b.changed)
	clear(b.taken)
	return nil
}
