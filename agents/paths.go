package agents

import (
	"os"
	"path/filepath"
	"strings"

	"lintburn/supervisor/project"
)

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// realPath returns the path without its symbolic links, or as it is if it names nothing.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// mainCheckout returns the root of the repository that holds dir, and of a linked worktree
// that of its main checkout. Outside a repository it returns dir.
func mainCheckout(dir string) (root string, inRepository bool) {
	dir = realPath(dir)
	for root = dir; !project.Exists(filepath.Join(root, ".git")); root = filepath.Dir(root) {
		if root == filepath.Dir(root) {
			return dir, false
		}
	}
	// Anyone can write a .git file, so the repository that it names must name it back.
	private := pathIn(root, ".git")
	if common := pathIn(private, "commondir"); common != "" && pathIn(private, "gitdir") == filepath.Join(root, ".git") {
		return strings.TrimSuffix(common, "/.git"), true
	}
	return root, true
}

// pathIn returns the path that one of git's one-line files holds, or "".
func pathIn(dir, file string) string {
	text, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil || dir == "" {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return realPath(path)
}
