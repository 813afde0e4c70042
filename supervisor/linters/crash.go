package linters

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"syscall"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// crashLimit is how many of a batch's files a tool may crash on. Beyond that, the fault is the tool's.
const crashLimit = 20

// controlFiles is how many other files of a kind must fail too before a tool counts as broken for that kind.
const controlFiles = 2

// isolation finds the files that a tool crashes on, and has it work on all the others.
type isolation struct {
	*Workspace
	files []string
	work  func(files []string) error

	passed  map[string]bool
	failed  map[string]*Broken // when it was given alone
	crashes map[string]*Broken
}

// isolate calls work for the files, and again for parts of them if the tool crashes. It returns
// the files that are to blame. A configuration that does not load is an error after one start, or
// after at most four where a tool fails for that as it does for a crash.
func (b Batch) isolate(files []string, work func(files []string) error) (crashes map[string]*Broken, err error) {
	i := isolation{b.Workspace, files, work, map[string]bool{}, map[string]*Broken{}, map[string]*Broken{}}
	for chunk := range chunks(files) {
		if b.pool != nil { // its workspaces get their own try
			err = work(chunk)
		} else {
			err = i.bisect(chunk)
		}
		if err != nil {
			return nil, err
		}
	}
	return i.crashes, nil
}

func (i *isolation) bisect(files []string) error {
	files = lists.Without(files, func(file string) bool { return i.passed[file] })
	broken, err := i.try(files)
	if broken == nil {
		return err
	}
	named := slices.IndexFunc(files, broken.names)
	switch {
	case named < 0 && !broken.crashed() && !i.opaque && broken.Code != 128+int(syscall.SIGKILL): // as when memory runs out
		return broken
	case len(files) == 1:
		return i.blame(files[0], broken)
	}
	// One file goes first and alone, so that a tool which fails on every file is soon found out.
	at := max(named, 0)
	rest := slices.Concat(files[:at], files[at+1:])
	parts := [][]string{files[at : at+1], rest}
	if named < 0 {
		parts = [][]string{files[:1], rest[:len(rest)/2], rest[len(rest)/2:]}
	}
	for _, part := range parts {
		if err := i.bisect(part); err != nil {
			return err
		}
	}
	return nil
}

// try starts the tool once. The error is for what is no fault of the tool's.
func (i *isolation) try(files []string) (*Broken, error) {
	switch {
	case len(files) == 0:
		return nil, nil
	case len(files) == 1 && i.failed[files[0]] != nil:
		return i.failed[files[0]], nil
	}
	err := retryCold(func() error { return i.work(files) })
	if broken, ok := errors.AsType[*Broken](err); ok {
		if len(files) == 1 {
			i.failed[files[0]] = broken
		}
		return broken, nil
	} else if err != nil {
		return nil, err
	}
	for _, file := range files {
		i.passed[file] = true
		i.worksOn.Store(path.Ext(file), true)
	}
	return nil, nil
}

// blame puts a failure down to a file if the tool works on another of its kind, since a
// configuration can be broken for one kind alone. With too few others, the tool's words decide.
func (i *isolation) blame(file string, broken *Broken) error {
	others := lists.Without(i.files, func(other string) bool { return other == file || path.Ext(other) != path.Ext(file) })
	works := func() bool {
		_, known := i.worksOn.Load(path.Ext(file))
		return known
	}
	for n := 0; n < min(controlFiles, len(others)) && !works(); n++ {
		at := (len(others) - 1) / (n + 1) // the last, then the middle one: neighbours are often alike
		if _, err := i.try(others[at : at+1]); err != nil {
			return err
		}
	}
	switch {
	case !works() && (len(others) > controlFiles || !broken.crashed()):
		return broken
	case len(i.crashes) == crashLimit:
		return fmt.Errorf("%s fails on more than %d files, such as %s: %w", i.Name, crashLimit, path.Join(i.Dir, file), broken)
	}
	i.crashes[file] = broken
	return nil
}

// rewriteEach is isolate for work that changes files. Whatever a failed start has written is
// taken back, since what is left of a file may well parse. A file that the tool crashes on stays as it is.
func (b Batch) rewriteEach(files []string, work func(files []string) error) (map[string]*Broken, error) {
	crashes, err := b.isolate(files, func(files []string) error {
		before := make([][]byte, len(files))
		for i, file := range files {
			var err error
			if before[i], err = os.ReadFile(b.abs(file)); err != nil {
				return fmt.Errorf("run %s: %w", b.Name, err)
			}
		}
		failure := work(files)
		if failure == nil {
			return nil
		}
		for i, file := range files {
			if source.Holds(b.abs(file), before[i]) {
				continue
			}
			if err := source.Overwrite(b.abs(file), before[i]); err != nil {
				return b.couldNotWrite(err.Error())
			}
		}
		return failure
	})
	b.noteCrashes(crashes)
	return crashes, err
}

func (w *Workspace) noteCrashes(crashes map[string]*Broken) {
	for file, broken := range crashes {
		w.set.crashes.Store(fmt.Sprintf("%s failed on %s, and left it as it was: %s", w.Name, path.Join(w.Dir, file), broken.cause()), true)
	}
}

// Crashes has a note for each file that a formatter, or a linter's fix, has crashed on so far.
// A file that could not be linted has a finding instead.
func (s *Set) Crashes() []string {
	var notes []string
	for note := range s.crashes.Range {
		notes = append(notes, note.(string))
	}
	slices.Sort(notes)
	return notes
}
