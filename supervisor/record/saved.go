package record

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/google/uuid"

	"lintburn/supervisor/secrets"
	"lintburn/supervisor/source"
)

// maxSaved is the size of the largest report that ReadFile takes, in bytes.
const maxSaved = 512 << 20

// ReadFile reads what `--format json` printed.
func ReadFile(path string) (*Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read a report: %w", err)
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s is over %d MiB, the limit for a report; use more shards", path, maxSaved>>20)
	if info, err := file.Stat(); err == nil && info.Size() > maxSaved {
		return nil, tooLarge
	}
	text, err := io.ReadAll(io.LimitReader(file, maxSaved+1)) // a pipe has no size
	if err != nil {
		return nil, fmt.Errorf("read a report: %w", err)
	} else if len(text) > maxSaved {
		return nil, tooLarge
	}
	return Parse(path, text)
}

// Parse reads the text of a saved report. The name is for the error.
func Parse(name string, text []byte) (*Run, error) {
	switch text = source.WithoutBOM(text); {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("%s is empty; a run that fails before its first lint prints no report, so look at its log", name)
	case !utf8.Valid(text):
		return nil, fmt.Errorf("%s is not UTF-8; save it as UTF-8", name)
	}
	var run Run
	if err := Decode(name, text, &run); err != nil {
		return nil, err
	}
	if uuid.Validate(run.ID) != nil || run.Ended == "" || run.Files == nil || run.Rules == nil {
		return nil, fmt.Errorf("%s is not the report of a run; `lintburn fix --format json` prints one", name)
	}
	return &run, nil
}

// attachment returns where this store keeps a patch or a transcript, relative to RunsDir. A record
// holds the path that the file had when it was written, perhaps on another machine.
func attachment(path string) string {
	return filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))
}

// Relocate points a run's patches and transcripts at this store, where it has them.
func (s Store) Relocate(run *Run) {
	move := func(path *string) {
		here := filepath.Join(s.RunsDir(), attachment(*path))
		if *path == "" || *path == here {
			return
		}
		if _, err := os.Stat(here); err == nil {
			*path = here
		}
	}
	for _, f := range run.Files {
		for _, attempts := range [][]Attempt{f.Autofix, f.Attempts} {
			for i := range attempts {
				move(&attempts[i].Patch)
				move(&attempts[i].Transcript)
			}
		}
	}
}

// Transcript returns an attempt's transcript, or "" if this store does not have it. It reads
// nothing outside the store, whatever path a report from elsewhere names.
func (s Store) Transcript(attempt Attempt) string {
	if s.Dir == "" || attempt.Transcript == "" {
		return ""
	}
	file, err := os.OpenInRoot(s.RunsDir(), attachment(attempt.Transcript))
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(file) // a part is better than none
	return secrets.Known.Redact(string(text))
}
