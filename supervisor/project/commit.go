package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lintburn/sandbox"
)

// Branch is where HEAD was at some moment, and where commits go.
//
// `git commit` takes whatever the files and HEAD are when it gets to them. So Commit does its steps
// one by one, hooks and signing included, and changes the index and the branch only from the state
// that it has seen to the next.
type Branch struct {
	project *Project
	ref     string // "refs/heads/NAME", or "HEAD" if that is detached
	tip     string // empty before the first commit
}

// Branch returns the current branch, or says what would keep Commit from working.
func (p *Project) Branch(ctx context.Context) (*Branch, error) {
	if _, err := p.Git(ctx, nil, "var", "GIT_COMMITTER_IDENT"); err != nil {
		return nil, err
	}
	return p.head(ctx)
}

func (p *Project) head(ctx context.Context) (*Branch, error) {
	switch {
	case holds(p.GitDir, "rebase-merge", "rebase-apply"):
		return nil, errors.New("a rebase is under way; finish it first")
	case holds(p.GitDir, "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"):
		return nil, errors.New("a merge is under way; finish it first")
	}
	// Each fails where there is no such thing.
	ref, _ := p.gitLine(ctx, "symbolic-ref", "--quiet", "HEAD")
	ref = cmp.Or(ref, "HEAD")
	tip, _ := p.gitLine(ctx, "rev-parse", "--verify", "--quiet", ref)
	return &Branch{p, ref, tip}, context.Cause(ctx)
}

func (p *Project) gitLine(ctx context.Context, args ...string) (string, error) {
	out, err := p.Git(ctx, nil, args...)
	return string(bytes.TrimSpace(out)), err
}

func (b *Branch) String() string {
	if b.ref == "HEAD" {
		return fmt.Sprintf("the commit %.8s", b.tip)
	}
	return strings.TrimPrefix(b.ref, "refs/heads/")
}

// Tip returns the commit that Follow last saw, or "" before the first.
func (b *Branch) Tip() string { return b.tip }

// Follow moves on to the branch's present tip. It fails if HEAD has left the branch.
func (b *Branch) Follow(ctx context.Context) error {
	now, err := b.project.head(ctx)
	switch {
	case err != nil:
		return err
	case now.ref != b.ref, b.ref == "HEAD" && now.tip != b.tip:
		return fmt.Errorf("HEAD has moved from %s to %s, and is left alone", b, now)
	}
	b.tip = now.tip
	return nil
}

// Blobs returns the name that git gives each text, with the filters of its file. A file that does not
// hold its text has none.
func (b *Branch) Blobs(ctx context.Context, texts map[string][]byte) (map[string]string, error) {
	index, err := b.newIndex(ctx)
	if err != nil {
		return nil, err
	}
	defer index.close()
	if _, err := index.git(ctx, nil, "read-tree", cmp.Or(b.tip, "--empty")); err != nil {
		return nil, err
	}
	return index.add(ctx, texts, "--info-only")
}

// Clean returns those of the files that have these blobs both at the tip and in the index, and that
// git has not been told to overlook.
func (b *Branch) Clean(ctx context.Context, blobs map[string]string) (map[string]bool, error) {
	clean := map[string]bool{}
	if b.tip == "" {
		return clean, nil
	}
	entries, err := b.project.gitPaths(ctx, "ls-files", "-z", "--stage", "-v")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		fields, file, _ := strings.Cut(entry, "\t") // "H MODE BLOB STAGE"
		if blob := blobs[file]; blob != "" && strings.HasPrefix(fields, "H ") && strings.HasSuffix(fields, " "+blob+" 0") {
			clean[file] = true
		}
	}
	staged, err := b.project.gitPaths(ctx, "diff-index", "--cached", "-z", "--name-only", b.tip, "--")
	for _, file := range staged {
		delete(clean, file)
	}
	return clean, err
}

// Commit is one that Branch.Commit has made.
type Commit struct {
	Name      string // short
	Subject   string
	Rewritten map[string][]byte // the texts that a hook has changed in it
	LeftOut   []string          // other files that a hook has staged
}

// Draft is what a commit is to hold.
type Draft struct {
	Texts map[string][]byte // of files that git tracks
	// Later are the files of which a later commit holds more. The working tree has all of that already, so a hook that
	// stages them again is overruled.
	Later map[string]bool
	// Message is asked once the pre-commit hook has run.
	Message func(rewritten map[string][]byte) string
}

// Commit commits a draft on the tip that Follow last saw.
func (b *Branch) Commit(ctx context.Context, d Draft) (c Commit, err error) {
	index, err := b.newIndex(ctx)
	if err != nil {
		return c, err
	}
	defer index.close()
	if err := index.startAt(ctx, b.tip); err != nil {
		return c, err
	}
	if err := index.put(ctx, d.Texts); err != nil {
		return c, err
	}
	tree, err := index.preCommit(ctx, d, &c)
	if err != nil {
		return c, err
	}
	message, err := index.editMessage(ctx, d.Message(c.Rewritten))
	if err != nil {
		return c, err
	}
	args := []string{"commit-tree", tree, "-p", b.tip}
	if sign, _ := b.project.gitLine(ctx, "config", "--type=bool", "commit.gpgSign"); sign == "true" {
		args = append(args, "--gpg-sign")
	}
	commit, err := index.git(ctx, []byte(message), args...)
	if err != nil {
		return c, err
	}
	c.Subject, _, _ = strings.Cut(message, "\n")
	if err := b.advance(ctx, commit, "commit: "+c.Subject); err != nil {
		return c, err
	}
	_ = b.project.runHook(ctx, nil, "post-commit") // as in git, it cannot take the commit back
	c.Name, err = b.project.gitLine(context.WithoutCancel(ctx), "rev-parse", "--short", commit)
	return c, err
}

// advance moves the index and then the branch to a child of the tip. Between the two, and after a
// kill there, the user has the fixes staged.
func (b *Branch) advance(ctx context.Context, commit, reason string) error {
	parent := b.tip
	if err := b.Follow(ctx); err != nil {
		return err
	}
	if b.tip != parent {
		return fmt.Errorf("%s got another commit just then", b)
	}
	ctx = context.WithoutCancel(ctx)
	if err := b.project.gitLocking(ctx, "read-tree", "-m", "-i", parent, commit); err != nil {
		return err
	}
	if err := b.project.gitLocking(ctx, "update-ref", "-m", reason, "--no-deref", b.ref, commit, parent); err != nil {
		return err
	}
	b.tip = commit
	_ = b.project.gitLocking(ctx, "update-index", "-q", "--refresh") // the user's next git command does that too
	return nil
}

// gitLocking runs a command that takes one of git's locks, which an editor's git may hold for a moment.
func (p *Project) gitLocking(ctx context.Context, args ...string) error {
	for deadline := time.Now().Add(3 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		_, err := p.git(ctx, sandbox.Command{Argv: args})
		if err == nil || !strings.Contains(err.Error(), ".lock") || time.Now().After(deadline) {
			return err
		}
	}
}
