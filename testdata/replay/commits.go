package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"lintburn/supervisor/gate/guards"
)

// The rule that picks the samples. It looks at subjects and file names, never at what a guard says.
const (
	commitsPerRepo = 25 // the newest that change a source file
	filesPerCommit = 8  // the first, by path
	linter         = `\b(\w*lint\w*|flake8|ruff|staticcheck|biome)\b`
)

var (
	cleanUp   = regexp.MustCompile(`(?i)\b(fix|resolv|address|clean|satisf|appeas)\w*\b.*` + linter + `|` + linter + `.*\b(fix|error|warning|issue|clean)`)
	otherWork = regexp.MustCompile(`(?i)bump|upgrad|updat|prettier|format|revert|merge|feat`)
	source    = regexp.MustCompile(`\.([cm]?[jt]sx?|vue|svelte|py|go)$`)
)

func git(repo string, args ...string) ([]byte, error) {
	out, err := exec.Command("git", append([]string{"-C", repo}, args...)...).Output()
	if err != nil {
		return nil, fmt.Errorf("git %s in %s: %w", strings.Join(args, " "), repo, err)
	}
	return out, nil
}

func cleanUps(project string, repos []string) ([]sample, error) {
	var samples []sample
	for _, repo := range repos {
		history, err := git(repo, "log", "--no-merges", "--min-parents=1", "--format=%h %s")
		if err != nil {
			return nil, err
		}
		taken := 0
		for line := range strings.Lines(string(history)) {
			commit, subject, _ := strings.Cut(line, " ")
			if taken == commitsPerRepo || !cleanUp.MatchString(subject) || otherWork.MatchString(subject) {
				continue
			}
			changes, err := fileChanges(repo, commit)
			if err != nil {
				return nil, err
			}
			samples, taken = append(samples, changes...), taken+min(len(changes), 1)
		}
	}
	return samples, addFindings(project, samples)
}

func fileChanges(repo, commit string) ([]sample, error) {
	paths, err := git(repo, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=M", commit+"^", commit)
	if err != nil {
		return nil, err
	}
	var samples []sample
	for path := range strings.SplitSeq(string(paths), "\x00") {
		if len(samples) == filesPerCommit || !source.MatchString(path) {
			continue
		}
		before, err := git(repo, "show", commit+"^:"+path)
		if err != nil {
			return nil, err
		}
		after, err := git(repo, "show", commit+":"+path)
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(before, after) {
			samples = append(samples, sample{label: repo + " " + commit + " " + path, Edit: guards.Edit{Path: path, Before: before, After: after}})
		}
	}
	return samples, nil
}

// addFindings lints both texts. Go files get none, as their linters need the whole package.
func addFindings(project string, samples []sample) error {
	dir, err := os.MkdirTemp("", "replay")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	config, err := os.ReadFile(filepath.Join(project, ".oxlintrc.json"))
	if err != nil {
		return err
	}
	name := func(i int) string { return strconv.Itoa(i) + "_" + filepath.Base(samples[i].Path) }
	files := map[string][]byte{".oxlintrc.json": config}
	for i, s := range samples {
		files[name(i)], files["after"+name(i)] = s.Before, s.After
	}
	for file, text := range files {
		if err := os.WriteFile(filepath.Join(dir, file), text, 0o600); err != nil {
			return err
		}
	}
	findings, err := oxlint(project, dir)
	if err != nil {
		return err
	}
	python, err := ruff(dir)
	if err != nil {
		return err
	}
	maps.Copy(findings, python)
	for i := range samples {
		samples[i].Findings, samples[i].remaining = findings[name(i)], findings["after"+name(i)]
	}
	return nil
}
