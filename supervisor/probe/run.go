package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/sandbox"
)

// Run is what one run of the checks needs in order to show the sites that it reaches.
type Run struct {
	Texts map[string][]byte // of all the files, the scripts with their probes
	// Helpers are programs and Python modules, by name, that the checks must find before any other.
	Helpers map[string][]byte
	Env     []string

	root, marks string
	files       []*File
}

// NewRun prepares a run on the project at root. It leaves its marks in an empty folder that no other run uses.
func NewRun(root, marks string, files []*File) (*Run, error) {
	r := &Run{Texts: map[string][]byte{}, Helpers: map[string][]byte{}, root: root, marks: marks, files: files}
	var packages []string
	watched := map[string]string{}
	for i, f := range files {
		r.Texts[f.Path], f.reached = f.Text, nil
		switch {
		case !f.HasSites():
		case f.probes != nil:
			// Jest lets the factory of a mock use only outer names that start so.
			r.Texts[f.Path] = f.probed(fmt.Sprintf("mockLintburnProbe%d", i), filepath.Join(marks, markPrefix(i)))
		case path.Ext(f.Path) == ".go":
			packages = append(packages, path.Dir(goName(root, f.Path)))
		default:
			watched[filepath.Join(root, f.Path)] = filepath.Join(marks, markPrefix(i))
		}
	}
	if program, missing := exec.LookPath("go"); missing == nil && packages != nil {
		slices.Sort(packages)
		r.Helpers["go"] = fmt.Appendf(nil, goWrapper, sandbox.Quote(program), sandbox.Quote(marks), sandbox.Quote(strings.Join(slices.Compact(packages), ",")))
	}
	if len(watched) == 0 {
		return r, nil
	}
	listing := filepath.Join(marks, "python.json")
	r.Helpers["lintburn_lines.py"], r.Env = pythonTracer, []string{"LINTBURN_LINES=" + listing}
	text, err := json.Marshal(watched)
	return r, errors.Join(err, os.WriteFile(listing, text, 0o600))
}

// markPrefix starts the names of a file's marks. The number of a script's site follows, or of a line of Python.
func markPrefix(file int) string { return fmt.Sprintf("%d-", file) }

// Collect tells the files which of their sites the run has reached so far.
func (r *Run) Collect() error {
	entries, err := os.ReadDir(r.marks)
	marks := map[string]bool{}
	var profiles []byte
	for _, entry := range entries {
		marks[entry.Name()] = true
		if strings.HasPrefix(entry.Name(), "go-") {
			profile, readErr := os.ReadFile(filepath.Join(r.marks, entry.Name()))
			profiles, err = append(profiles, profile...), errors.Join(err, readErr)
		}
	}
	for i, f := range r.files {
		f.reached = map[site]bool{}
		if path.Ext(f.Path) == ".go" {
			readGoProfile(profiles, goName(r.root, f.Path), f.allSites(), f.reached)
			continue
		}
		for _, s := range f.allSites() {
			for number := s.from; number <= s.to; number++ {
				if marks[fmt.Sprint(markPrefix(i), number)] {
					f.reached[s] = true
				}
			}
		}
	}
	return err
}
