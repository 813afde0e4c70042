package linters

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"lintburn/supervisor/config"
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
		// A clean result needs no question, which keeps the hook quick.
		atStake := slices.DeleteFunc(slices.Clone(b.Files), func(file string) bool { return err == nil && len(result[file]) == 0 })
		ignored := s.ignoredAbove(ctx, atStake)
		if err != nil && len(ignored) == len(b.Files) {
			return ctx.Err()
		}
		maps.DeleteFunc(result, func(file string, _ []findings.Finding) bool { return ignored[file] != nil })
		mu.Lock()
		defer mu.Unlock()
		if err != nil && s.Excuse != nil && b.pool == nil && ctx.Err() == nil {
			s.Excuse(b, err)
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
	present := b.present()
	files := slices.DeleteFunc(slices.Clone(present), func(file string) bool { return !utf8.ValidString(file) })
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
	for _, file := range present {
		if !utf8.ValidString(file) {
			all.adopt(b.Workspace, file, []findings.Finding{notLinted("its name is not UTF-8, so no linter can report on it")})
		}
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
		own := slices.DeleteFunc(slices.Clone(batches), func(b Batch) bool { return b.Tool != tool })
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
				files := make([]File, len(names))
				for i, name := range names {
					files[i] = work[name]
				}
				return b.linter.fix(ctx, files)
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

// CheckRules fails for a rule name that none of these files' linters knows. A mistyped name would
// select nothing, and so read as clean.
func (s *Set) CheckRules(ctx context.Context, names []string, result Result) error {
	if len(names) == 0 {
		return nil
	}
	reported := result.rules()
	batches := Batches(result.Files(), s.LintersOf)
	for _, name := range names {
		candidates := slices.Clone(reported)
		known := slices.ContainsFunc(candidates, func(rule string) bool { return findings.Means(name, rule) })
		for _, b := range batches {
			if known {
				break
			}
			var others []string
			var err error
			if known, others, err = b.linter.knows(ctx, name, b.present()); err != nil {
				return err
			}
			candidates = append(candidates, others...)
		}
		if !known {
			for _, rule := range candidates {
				candidates = append(candidates, findings.Base(rule))
			}
			return fmt.Errorf("no linter here knows the rule %q%s", name, config.Suggest(name, candidates))
		}
	}
	return nil
}

// among answers knows from a full list of rules.
func among(name string, rules []string) (known bool, others []string, err error) {
	return slices.ContainsFunc(rules, func(rule string) bool { return findings.Means(name, rule) }), rules, nil
}

// present returns the batch's files that exist, as the workspace's paths. Linters disagree on what
// a missing file means, and a pipe would hang them.
func (b Batch) present() []string {
	var files []string
	for _, file := range b.Files {
		if info, err := os.Stat(filepath.Join(b.set.root, file)); err == nil && info.Mode().IsRegular() {
			files = append(files, b.local(file))
		}
	}
	return files
}

// argumentLimit keeps a command line well within macOS's limit of 1 MiB, in bytes.
const argumentLimit = 512 << 10

// chunks splits files into as few command lines as the system allows.
func chunks(files []string) iter.Seq[[]string] {
	const perArgument = len("./\x00") + 8 // and its pointer
	return func(yield func([]string) bool) {
		for len(files) > 0 {
			n, size := 0, 0
			for ; n < len(files) && size < argumentLimit; n++ {
				size += len(files[n]) + perArgument
			}
			if !yield(files[:n]) {
				return
			}
			files = files[n:]
		}
	}
}

func paths(files []File) []string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Path
	}
	return names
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
