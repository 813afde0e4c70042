// Package project finds the project's root, its files and its state folder, and talks to its git.
package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Project is the tree that lintburn works on.
type Project struct {
	Root   string // absolute, free of symbolic links
	GitDir string // of this work tree; empty without git
	Here   string // the absolute folder that the user's relative paths start from
}

// Find returns the project that holds a folder. With git, that is the work tree. Without, it is
// the nearest folder with a lintburn.toml, else the outermost that looks like a project.
func Find(dir string) (*Project, error) {
	here, err := filepath.Abs(dir)
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err != nil {
		return nil, fmt.Errorf("find the project: %w", err)
	}
	home, _ := os.UserHomeDir() // with no home, there is none to stay out of
	root, settled := here, false
	for dir := here; ; dir = filepath.Dir(dir) {
		if gitDir := GitDirOf(dir); gitDir != "" {
			return &Project{Root: dir, GitDir: gitDir, Here: here}, nil
		}
		if dir == filepath.Dir(dir) {
			return &Project{Root: root, Here: here}, nil
		}
		settled = settled || dir == home || dir == filepath.Clean(os.TempDir())
		if !settled && holds(dir, rootMarks...) {
			root, settled = dir, holds(dir, "lintburn.toml")
		}
	}
}

var rootMarks = []string{"lintburn.toml", "package.json", "go.mod", "pyproject.toml", "ruff.toml",
	".oxlintrc.json", "biome.json", "biome.jsonc", "eslint.config.js", "eslint.config.mjs"}

func holds(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Exists(filepath.Join(dir, name)) })
}

// GitDirOf reads dir/.git, which in a linked work tree or a submodule is a file that names the folder.
func GitDirOf(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	if link, err := os.ReadFile(gitDir); err == nil {
		gitDir = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
		if !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(dir, gitDir)
		}
	}
	if !holds(gitDir, "HEAD") {
		return ""
	}
	return gitDir
}

// CommonDir returns the git directory that a linked work tree shares with the others, and any other as it is.
func CommonDir(gitDir string) string {
	link, err := os.ReadFile(filepath.Join(gitDir, "commondir"))
	if err != nil {
		return gitDir
	}
	common := strings.TrimSpace(string(link))
	if filepath.IsAbs(common) {
		return common
	}
	return filepath.Join(gitDir, common)
}

// Repository lists what the project shares its history with, in or outside its root: the git
// directory, and the repository's other work trees.
func (p *Project) Repository() []string {
	if p.GitDir == "" {
		return nil
	}
	common := CommonDir(p.GitDir)
	places := []string{common}
	if filepath.Base(common) == ".git" {
		places = append(places, filepath.Dir(common))
	}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees")) // most repositories have none
	for _, entry := range linked {
		dir := filepath.Join(common, "worktrees", entry.Name())
		if link, err := os.ReadFile(filepath.Join(dir, "gitdir")); err == nil {
			tree := filepath.Dir(strings.TrimSpace(string(link)))
			if !filepath.IsAbs(tree) {
				tree = filepath.Join(dir, tree)
			}
			places = append(places, tree)
		}
	}
	return slices.DeleteFunc(places, func(place string) bool { return Within(place, p.Root) })
}

// Abs returns the absolute path of a project file.
func (p *Project) Abs(file string) string { return filepath.Join(p.Root, file) }

// Rel turns a path, absolute or from Here, into a project path. Links among its folders are
// followed, and a link at its end is not.
func (p *Project) Rel(path string) (string, error) {
	abs := path
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(p.Here, path)
	}
	dir, name := filepath.Split(filepath.Clean(abs))
	if info, err := os.Stat(abs); err == nil && info.IsDir() {
		dir, name = abs, ""
	} else if _, err := os.Lstat(abs); err != nil {
		return "", fmt.Errorf("%s: %w", path, cause(err))
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, cause(err))
	}
	rel, err := filepath.Rel(p.Root, filepath.Join(dir, name))
	if err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s is outside the project %s; start lintburn in the project that holds it", path, p.Root)
	}
	return rel, nil
}

// cause strips the operation and the path from a file error.
func cause(err error) error {
	if wrapped, ok := errors.AsType[*fs.PathError](err); ok {
		return wrapped.Err
	}
	return err
}

// TempDir returns a folder for temporary files that lies outside the project.
func (p *Project) TempDir() string {
	if _, err := p.Rel(os.TempDir()); err == nil {
		return "/var/tmp"
	}
	return os.TempDir()
}

// StateDir returns the folder for journals and records: chosen if it is set, else one in the git
// directory, else one in the user's state directory. It may not exist yet.
func (p *Project) StateDir(chosen string) (string, error) {
	switch {
	case chosen != "":
		return filepath.Abs(chosen)
	case p.GitDir != "":
		return filepath.Join(p.GitDir, "lintburn"), nil
	}
	base := os.Getenv("XDG_STATE_HOME")
	if base == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("no place to keep the journal: %w; pass --state-dir", err)
		}
		base = filepath.Join(home, ".local", "state")
	}
	sum := sha256.Sum256([]byte(p.Root))
	return filepath.Join(base, "lintburn", fmt.Sprintf("%s-%x", filepath.Base(p.Root), sum[:6])), nil
}

// Above returns the nearest file of this relative name at or above an absolute folder, or "".
func Above(dir, name string) string {
	for ; !holds(dir, name); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return filepath.Join(dir, name)
}
