package record

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// Gather reads the named runs and report files as one record. It opens the store only for a run's name.
func Gather(names []string, open func() (Store, error)) (*Run, error) {
	var runs []Named
	saved := false
	for _, name := range names {
		read := func(name string) (*Run, error) { return loadNamed(name, open) }
		if info, err := os.Stat(name); err == nil && !info.IsDir() && name != "last" || strings.ContainsAny(name, "./") {
			read, saved = ReadFile, true
		}
		run, err := read(name)
		if err != nil {
			return nil, err
		}
		run.noteSecrets()
		run.Recount()
		runs = append(runs, Named{Name: name, Run: run})
	}
	// A glob that found one shard's file must not pass for the whole.
	if len(runs) == 1 && (!saved || runs[0].Shard == "") {
		return runs[0].Run, nil
	}
	return Merge(runs)
}

func loadNamed(name string, open func() (Store, error)) (*Run, error) {
	store, err := open()
	if err != nil {
		return nil, err
	}
	id, err := store.Resolve(name)
	if err != nil {
		return nil, err
	}
	if _, err := store.Head(id); name == "last" && errors.Is(err, fs.ErrNotExist) { // killed before it had a record
		if heads, _ := store.Heads(); len(heads) > 0 {
			id = heads[len(heads)-1].ID
		}
	}
	return store.Load(id)
}
