package linters

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// Lint lints files, each workspace's at once. A file that has no linter, that its linter's
// configuration ignores, or that is gone has no entry in the result.
func (s *Set) Lint(ctx context.Context, files []string) (Result, error) {
	all := Result{}
	var mu sync.Mutex
	err := eachPooled(ctx, Batches(files, s.LintersOf), func(ctx context.Context, b Batch) error {
		result, err := b.Lint(ctx)
		// The linters above are not asked about a clean file, which keeps the hook quick.
		unclean := lists.Filter(b.Files, func(file string) bool { return err != nil || len(result[file]) > 0 })
		ignored := s.ignoredAbove(ctx, unclean)
		if err != nil && len(ignored) == len(b.Files) {
			return ctx.Err()
		}
		maps.DeleteFunc(result, func(file string, _ []findings.Finding) bool { return ignored[file] != nil })
		mu.Lock()
		defer mu.Unlock()
		if err != nil && s.OnFailure != nil && b.pool == nil && ctx.Err() == nil {
			s.OnFailure(b, err)
			return nil
		}
		for file, list := range result {
			all.add(file, list)
			if len(all[file]) > len(list) { // another linter has found some too
				findings.Sort(all[file])
			}
		}
		return err
	})
	return all, err
}

// Lint lints the batch with its own workspace's linter alone.
func (b Batch) Lint(ctx context.Context) (Result, error) {
	all := Result{}
	files, misnamed := lists.Partition(b.present(), utf8.ValidString)
	crashes, err := b.isolate(files, func(files []string) error {
		result, err := b.linter.lint(ctx, files)
		if err != nil {
			return err
		}
		for file, list := range result {
			all.adopt(b.Workspace, file, list)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for file, broken := range crashes {
		all.adopt(b.Workspace, file, []findings.Finding{notLinted(b.Name + " crashed on it: " + broken.cause())})
	}
	for _, file := range misnamed {
		all.adopt(b.Workspace, file, []findings.Finding{notLinted("its name is not UTF-8, so no linter can report on it")})
	}
	return all, b.rate(ctx, all)
}

// Fix applies one pass of the linters' own fixes, in place.
func (s *Set) Fix(ctx context.Context, files []File) error {
	byPath := map[string]File{}
	var paths []string
	for _, file := range files {
		byPath[file.Path], paths = file, append(paths, file.Path)
	}
	batches := Batches(paths, s.LintersOf)
	for _, tool := range s.linters { // in turn, since two may share a file
		own := lists.Filter(batches, func(b Batch) bool { return b.Tool == tool })
		reported := func(f findings.Finding) bool { return f.Linter == tool.Name }
		err := eachPooled(ctx, own, func(ctx context.Context, b Batch) error {
			work := map[string]File{}
			for _, name := range b.present() {
				file := byPath[path.Join(b.Dir, name)]
				if wanted := lists.Filter(file.Wanted, reported); len(wanted) > 0 {
					work[name] = File{name, file.Text, wanted, lists.Filter(file.Others, reported), file.Suggestions}
				}
			}
			_, err := b.rewriteEach(slices.Sorted(maps.Keys(work)), func(names []string) error {
				return b.linter.fix(ctx, lists.Map(names, func(name string) File { return work[name] }))
			})
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Format formats files in place, where the project has chosen a formatter for them.
func (s *Set) Format(ctx context.Context, files []string) error {
	var failed Unformattable
	var mu sync.Mutex
	err := eachPooled(ctx, Batches(files, s.FormattersOf), func(ctx context.Context, b Batch) error {
		crashes, err := b.rewriteEach(b.present(), func(files []string) error { return b.formatter.format(ctx, files) })
		mu.Lock()
		defer mu.Unlock()
		for file := range crashes {
			failed = append(failed, path.Join(b.Dir, file))
		}
		return err
	})
	if err == nil && failed != nil {
		return failed
	}
	return err
}

// Unformattable is Format's error when it has done all files but these, which the formatter crashes on.
type Unformattable []string

func (files Unformattable) Error() string {
	return "the formatter fails on " + strings.Join(files, ", ")
}

// Unformatted returns the files that Format would change, and those that the formatter crashes on.
func (s *Set) Unformatted(ctx context.Context, files []string) (map[string]bool, error) {
	all := map[string]bool{}
	var mu sync.Mutex
	err := eachPooled(ctx, Batches(files, s.FormattersOf), func(ctx context.Context, b Batch) error {
		var unformatted []string
		crashes, err := b.isolate(b.present(), func(files []string) error {
			differ, err := b.formatter.unformatted(ctx, files)
			if err == nil {
				unformatted = append(unformatted, differ...)
			}
			return err
		})
		if err != nil {
			return err
		}
		b.noteCrashes(crashes)
		mu.Lock()
		defer mu.Unlock()
		for _, file := range slices.AppendSeq(unformatted, maps.Keys(crashes)) {
			all[path.Join(b.Dir, file)] = true
		}
		return nil
	})
	for file := range s.ignoredAbove(ctx, slices.Collect(maps.Keys(all))) {
		delete(all, file)
	}
	return all, err
}

// CrossFile reports whether an edit of one file can change what the workspace's linter finds in another.
func (w *Workspace) CrossFile(ctx context.Context) bool { return w.linter.crossFile(ctx) }

func paths(files []File) []string {
	return lists.Map(files, func(file File) string { return file.Path })
}

// wantedRules returns the files in which each rule's fixes are wanted.
func wantedRules(files []File) map[string][]string {
	byRule := map[string][]string{}
	for _, file := range files {
		for rule := range findings.ByRule(file.Wanted) {
			byRule[rule] = append(byRule[rule], file.Path)
		}
	}
	return byRule
}

// CrossFile returns the linters of these files in which an edit of one file can change the findings of another.
func (s *Set) CrossFile(ctx context.Context, files []string) []Batch {
	return slices.DeleteFunc(Batches(files, s.LintersOf), func(b Batch) bool { return !b.CrossFile(ctx) })
}
