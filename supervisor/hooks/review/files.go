package review

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/hooks"
	"lintburn/supervisor/hooks/shell"
	"lintburn/supervisor/source"
)

// gather returns the files that the event is about, and notes them for the rest of the turn.
func (r *review) gather(ctx context.Context) (files []*file, err error) {
	var sure, authored map[string]bool
	switch {
	case r.event.Moment == hooks.Stop:
		c := r.memory.peek()
		return r.filesInScope(ctx, c.Edited, c.Touched)
	case r.event.Shell:
		sure, authored, err = r.changedByCommand(ctx)
	default:
		sure, authored = r.inProject(r.event.Paths), r.inProject(r.event.Paths)
	}
	if err != nil || len(sure)+len(authored) == 0 {
		return nil, err
	}
	r.written = maps.Clone(authored)
	for file := range sure {
		r.written[file] = true
	}

	var begin errgroup.Group
	if r.memory.peek().Start == nil {
		begin.Go(func() error {
			_, err := r.readHistory(ctx)
			return err
		})
	}
	files, err = r.filesInScope(ctx, sure, authored)
	err = cmp.Or(err, begin.Wait())
	if err != nil {
		return nil, err
	}
	return files, r.memory.update(func(c *conversation) {
		for file := range r.written {
			if len(r.written) == 1 && len(r.event.Original) > 0 && (len(files) == 1 || r.isSetting(file)) {
				r.keepFirstText(c, file, r.event.Original)
			}
			c.Touched[file] = c.Touched[file] || authored[file]
		}
		for _, f := range files {
			c.Edited[f.path], f.authored = c.Edited[f.path] || f.sure, c.Touched[f.path]
		}
	})
}

func (r *review) filesInScope(ctx context.Context, sure, authored map[string]bool) (files []*file, err error) {
	inScope, err := r.inScope(ctx, sortedKeys(sure))
	for _, path := range inScope {
		files = append(files, &file{path: path, sure: sure[path], authored: authored[path]})
	}
	return files, err
}

// inProject returns the project's files among some paths.
func (r *review) inProject(paths []string) map[string]bool {
	files := map[string]bool{}
	for _, path := range paths {
		if rel, err := r.project.Rel(path); err == nil {
			files[rel] = true
		}
	}
	return files
}

// fewPaths is how many paths are still quicker to name to git than the whole project is to list.
const fewPaths = 100

// inScope keeps the files that have a linter, and that neither git nor `exclude` ignores.
func (r *review) inScope(ctx context.Context, files []string) ([]string, error) {
	files = slices.DeleteFunc(files, r.unlinted)
	if len(files) == 0 {
		return nil, nil
	}
	listed, err := r.listed(ctx, files)
	return slices.DeleteFunc(files, func(file string) bool {
		_, found := slices.BinarySearch(listed, file)
		return !found
	}), err
}

// listed returns a sorted list that has those of the files that git does not ignore.
func (r *review) listed(ctx context.Context, files []string) ([]string, error) {
	if len(files) > fewPaths {
		files = nil
	}
	return r.project.Files(ctx, files...)
}

// irrelevant reports whether a file can neither have findings nor decide which count.
func (r *review) irrelevant(file string) bool {
	return r.tools.LintersOf(file) == nil && !r.mayBeSetting(file)
}

func (r *review) unlinted(file string) bool {
	return r.exclude.Match(file) || r.tools.LintersOf(file) == nil
}

// prepare notes, before a tool runs, what cannot be known afterwards.
func (r *review) prepare(ctx context.Context) error {
	atRisk := sortedKeys(r.inProject(r.event.Paths))
	if r.event.Shell {
		command := shell.Read(r.event.Command, r.project.Here)
		if command.Harmless() {
			return nil
		}
		files, err := r.changedHere(ctx)
		if err != nil {
			return err
		}
		before := map[string]stamp{}
		for _, file := range files {
			before[file] = r.stamp(file, len(files) <= fewSums)
		}
		if err := r.memory.keep(snapshots, r.commandKey(), before); err != nil {
			return err
		}
		atRisk = slices.DeleteFunc(files, func(file string) bool {
			return !command.Names(r.project.Abs(file)) && (!r.isSetting(file) || command.On(r.project.Abs(file)) == shell.None)
		})
	}
	// Any other file, such as one that git ignores, may hold a secret.
	c := r.memory.peek()
	atRisk = slices.DeleteFunc(atRisk, c.hasTouched)
	sources, err := r.inScope(ctx, slices.Clone(atRisk))
	for _, file := range atRisk {
		if slices.Contains(sources, file) || r.isSetting(file) {
			r.keepFirstText(c, file, r.read(file))
		}
	}
	return err
}

func (r *review) commandKey() string { return cmp.Or(r.event.Call, r.event.Command) }

// changedByCommand returns the files that a shell command changed, and for each whether that is sure.
// It also returns those that the agent wrote itself, whether or not git ignores them.
func (r *review) changedByCommand(ctx context.Context) (sure, authored map[string]bool, err error) {
	command := shell.Read(r.event.Command, r.project.Here)
	if command.Harmless() {
		return nil, nil, nil
	}
	var before map[string]stamp
	watched := r.memory.recall(snapshots, r.commandKey(), &before)
	if r.event.Call == "" { // the same command may run again
		r.memory.forget(snapshots, r.commandKey())
	}
	files, err := r.changedHere(ctx)
	alone := !r.runAtWork()
	sure, authored = map[string]bool{}, r.inProject(command.Authored())
	for _, file := range files {
		abs := r.project.Abs(file)
		claim := command.On(abs)
		old, known := before[file]
		switch {
		case claim == shell.None, claim < shell.Written && !alone:
		case !watched:
			if claim == shell.Written || command.Names(abs) {
				sure[file] = claim == shell.Written
			}
		case !known || old.differs(r.stamp(file, old.Sum != "")):
			sure[file] = claim > shell.Possible
		}
		if _, changed := sure[file]; !changed {
			delete(authored, file)
		}
	}
	if watched && err == nil {
		err = r.claimCreated(ctx, sure, before)
	}
	return sure, authored, err
}

// claimCreated marks as sure the files that were created while the command ran.
func (r *review) claimCreated(ctx context.Context, sure map[string]bool, before map[string]stamp) error {
	created := slices.DeleteFunc(sortedKeys(sure), func(file string) bool { return sure[file] || before[file] != stamp{} })
	h, err := r.readHistory(ctx)
	if err != nil {
		return err
	}
	for _, commit := range h.commits() {
		committed, err := r.project.Texts(ctx, commit, created)
		if err != nil {
			return err
		}
		created = slices.DeleteFunc(created, func(file string) bool { return committed[file] != nil })
	}
	for _, file := range created {
		sure[file] = true
	}
	return nil
}

// changedHere lists the files that may hold work done here in this turn, committed or not.
func (r *review) changedHere(ctx context.Context) ([]string, error) {
	var files, committed []string
	var group errgroup.Group
	group.Go(func() (err error) {
		committed, err = r.committedFiles(ctx)
		return err
	})
	group.Go(func() (err error) {
		if r.project.GitDir == "" {
			files, err = r.project.Files(ctx)
			return err
		}
		set, err := r.project.Uncommitted(ctx)
		files = slices.Collect(maps.Keys(set))
		return err
	})
	err := group.Wait()
	files = append(files, committed...)
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), r.irrelevant), err
}

// stamp tells whether a file has changed. The Sum, where there is one, excuses a file that was only
// touched, or put back as it was.
type stamp struct {
	Size, Modified int64
	Sum            string `json:",omitempty"`
}

// fewSums is how many files are still quick to read before every command.
const fewSums = 500

func (r *review) stamp(file string, withSum bool) stamp {
	info, err := os.Lstat(r.project.Abs(file))
	if err != nil {
		return stamp{}
	}
	s := stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if withSum {
		if text, err := source.Open(r.project.Abs(file)); err == nil {
			s.Sum = digest(string(text))
		}
	}
	return s
}

func (s stamp) differs(later stamp) bool {
	if s.Sum != "" {
		return s.Sum != later.Sum
	}
	return s != later
}
