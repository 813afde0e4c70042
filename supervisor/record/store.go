package record

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/secrets"

	"github.com/google/uuid"
)

// Store is a state folder. Each run has a folder of its own in it, named by an id that sorts by time.
// What it writes has its secrets masked. A run's journal, which undo needs byte for byte, is not written here.
type Store struct{ Dir string }

const (
	headName  = "run.json"      // all but the files: small, for lists and charts
	filesName = "files.json.gz" // the rest
	// Kept is how many runs Prune leaves: two months of nights.
	Kept = 60
)

// Head is a run without its files.
type Head struct {
	Run
	// Stuck holds a digest of each file that the agent tried and left with findings.
	Stuck map[string]string `json:"stuck,omitempty"`
}

// RunsDir holds the runs' folders.
func (s Store) RunsDir() string { return filepath.Join(s.Dir, "runs") }

// RunDir is the folder of a run.
func (s Store) RunDir(id string) string { return filepath.Join(s.RunsDir(), id) }

// Begin makes a run's folder. It holds source text, so only its owner may enter.
func (s Store) Begin(id string) error {
	if err := os.MkdirAll(s.RunDir(id), 0o700); err != nil {
		return fmt.Errorf("make the state folder: %w; --state-dir names another", err)
	}
	// A state folder inside the work tree must not end up in a commit, or be linted.
	return os.WriteFile(filepath.Join(s.RunsDir(), ".gitignore"), []byte("*\n"), 0o600)
}

// IDs lists the runs, oldest first.
func (s Store) IDs() ([]string, error) {
	entries, err := os.ReadDir(s.RunsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []string
	for _, entry := range entries {
		if entry.IsDir() && uuid.Validate(entry.Name()) == nil {
			ids = append(ids, entry.Name())
		}
	}
	return ids, nil
}

// Short is the name by which people call a run: the random end of its id.
func Short(id string) string { return id[max(len(id)-8, 0):] }

// Resolve finds the run that a user means: "last", an id, or enough of its start or end.
func (s Store) Resolve(name string) (string, error) {
	ids, err := s.IDs()
	if err != nil {
		return "", err
	}
	if name == "last" && len(ids) > 0 {
		return ids[len(ids)-1], nil
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		return !strings.HasPrefix(id, name) && !strings.HasPrefix(Short(id), name) && !strings.HasSuffix(id, name)
	})
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("no run %q in %s; `lintburn report` lists them", name, s.Dir)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%q could be any of %d runs; `lintburn report` lists them", name, len(ids))
}

// Attach keeps a patch or a transcript with a run, and returns its path.
func (s Store) Attach(id, name, text string) (string, error) {
	path := filepath.Join(s.RunDir(id), name)
	if err := os.WriteFile(path, []byte(secrets.Known.Redact(text)), 0o600); err != nil {
		return "", fmt.Errorf("save the run's record: %w", err)
	}
	return path, nil
}

// Head reads a run without its files.
func (s Store) Head(id string) (*Head, error) {
	path := filepath.Join(s.RunDir(id), headName)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the record of run %s: %w", Short(id), err)
	}
	var head Head
	err = Decode(path, text, &head)
	head.noteSecrets()
	return &head, err
}

// Decode reads a Run or a Head from JSON. The name is for the error.
func Decode[T Run | Head](name string, text []byte, into *T) error {
	var stamp struct {
		Version int `json:"schema_version"`
	}
	err := json.Unmarshal(text, &stamp)
	switch {
	case err == nil && stamp.Version > SchemaVersion:
		return fmt.Errorf("%s has format %d, from a later lintburn; upgrade lintburn to read it", name, stamp.Version)
	case err == nil && stamp.Version < 1:
		err = errors.New("it has no schema_version")
	case err == nil:
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged, or no record of lintburn's: %w", name, err)
	}
	return nil
}

// Heads reads every run that can be read, oldest first, and says what is wrong with the others.
func (s Store) Heads() (heads []*Head, unreadable []error) {
	ids, err := s.IDs()
	if err != nil {
		return nil, []error{err}
	}
	for _, id := range ids {
		if head, err := s.Head(id); err == nil {
			heads = append(heads, head)
		} else if !errors.Is(err, fs.ErrNotExist) { // killed before it had a record
			unreadable = append(unreadable, err)
		}
	}
	return heads, unreadable
}

// Load reads a whole run.
func (s Store) Load(id string) (*Run, error) {
	head, err := s.Head(id)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(s.RunDir(id), filesName)
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the record of run %s: %w", Short(id), err)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	var text []byte
	if err == nil {
		text, err = io.ReadAll(unpacker)
	}
	if err == nil {
		err = json.Unmarshal(text, &head.Files)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return &head.Run, nil
}

// Prune removes old runs. Those that can be undone are counted apart, so that runs which changed
// nothing never push one out.
func (s Store) Prune(undoable func(dir string) bool) error {
	ids, err := s.IDs()
	spared := 0
	for i, id := range slices.Backward(ids) {
		switch {
		case spared < Kept && undoable(s.RunDir(id)):
			spared++
		case i < len(ids)-Kept:
			err = errors.Join(err, os.RemoveAll(s.RunDir(id)))
		}
	}
	return err
}
