package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"lintburn/sandbox"
	"lintburn/supervisor/lists"
)

// ErrNoGit reports that something needs a git repository, and the project has none.
var ErrNoGit = errors.New("the project is not in a git repository")

// Git runs a git command that changes nothing, in the root. Paths among its arguments are never patterns.
func (p *Project) Git(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	return p.git(ctx, sandbox.Command{Argv: args, Stdin: stdin, Brief: true,
		Env: []string{"GIT_LITERAL_PATHSPECS=1", "GIT_OPTIONAL_LOCKS=0"}})
}

func (p *Project) git(ctx context.Context, c sandbox.Command) ([]byte, error) {
	if p.GitDir == "" {
		return nil, ErrNoGit
	}
	verb := c.Argv[0]
	c.Argv, c.Dir = append([]string{"git"}, c.Argv...), p.Root
	out, err := sandbox.Capture(ctx, c)
	switch {
	case err != nil:
		return nil, fmt.Errorf("git %s: %w", verb, err)
	case out.Code != 0:
		return nil, fmt.Errorf("git %s failed: %s", verb, bytes.TrimSpace(append(out.Stderr, out.Stdout...)))
	}
	return out.Stdout, nil
}

// gitPaths runs a command that prints NUL-terminated paths.
func (p *Project) gitPaths(ctx context.Context, args ...string) ([]string, error) {
	out, err := p.Git(ctx, nil, args...)
	return splitPaths(string(out)), err
}

// Base returns the commit at which the current branch left ref. That is ref itself if the branch holds it.
func (p *Project) Base(ctx context.Context, ref string) (string, error) {
	commit, err := p.Git(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if errors.Is(err, ErrNoGit) {
		return "", fmt.Errorf("compare with %q: %w", ref, err)
	} else if err != nil {
		return "", fmt.Errorf("git knows no commit %q; check the name, or fetch it", ref)
	}
	// A shallow clone may hold no common ancestor; then the two trees are compared as they are.
	if base, err := p.Git(ctx, nil, "merge-base", string(bytes.TrimSpace(commit)), "HEAD"); err == nil {
		commit = base
	}
	return string(bytes.TrimSpace(commit)), nil
}

// ChangedSince returns the files that differ from a commit, with uncommitted and untracked ones.
func (p *Project) ChangedSince(ctx context.Context, commit string) (map[string]bool, error) {
	changed, err := p.gitPaths(ctx, "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := p.gitPaths(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return lists.Set(slices.Concat(changed, untracked)), err
}

// Uncommitted returns the files with staged, unstaged or untracked changes.
func (p *Project) Uncommitted(ctx context.Context) (map[string]bool, error) {
	entries, err := p.gitPaths(ctx, "status", "-z", "--porcelain", "--no-renames", "--untracked-files=all")
	set := map[string]bool{}
	for _, entry := range entries {
		set[entry[len("XY "):]] = true
	}
	return set, err
}
