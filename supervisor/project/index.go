package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lintburn/sandbox"
	"lintburn/supervisor/source"
)

// index is one of our own, in which a commit is put together.
type index struct {
	project *Project
	scratch *sandbox.Scratch
	path    string
}

func (b *Branch) newIndex(ctx context.Context) (*index, error) {
	scratch, err := sandbox.OpenScratch(ctx, b.project.TempDir(), "commit"+b.project.Root)
	if err != nil {
		return nil, err
	}
	return &index{b.project, scratch, filepath.Join(scratch.Dir, "index")}, nil
}

func (x *index) close() { _ = x.scratch.Close() } // the next run sweeps up

func (x *index) env() []string { return []string{"GIT_INDEX_FILE=" + x.path, "GIT_EDITOR=:"} }

func (x *index) git(ctx context.Context, stdin []byte, args ...string) (string, error) {
	out, err := x.project.git(ctx, sandbox.Command{Argv: args, Stdin: stdin, Env: append(x.env(), "GIT_LITERAL_PATHSPECS=1")})
	return strings.TrimSuffix(string(out), "\n"), err
}

// startAt fills the index from a commit. It starts from the user's, so that hooks find its flags and file times.
func (x *index) startAt(ctx context.Context, commit string) error {
	users := filepath.Join(x.project.GitDir, "index")
	info, err := os.Stat(users)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(users)
	if err = cmp.Or(err, os.WriteFile(x.path, text, 0o600), os.Chtimes(x.path, time.Time{}, info.ModTime())); err != nil {
		return err
	}
	_, err = x.git(ctx, nil, "read-tree", "--reset", "-i", commit)
	return err
}

// add has git read the files, and returns the blobs of those that held their texts before and after.
func (x *index) add(ctx context.Context, texts map[string][]byte, flags ...string) (map[string]string, error) {
	changed := func(file string) bool { return !source.Holds(x.project.Abs(file), texts[file]) }
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(texts)), changed)
	if _, err := x.git(ctx, joinPaths(files), slices.Concat([]string{"update-index", "--add", "--remove"}, flags, []string{"-z", "--stdin"})...); err != nil {
		return nil, err
	}
	entries, err := x.git(ctx, nil, "ls-files", "-z", "--stage")
	blobs := map[string]string{}
	for _, entry := range splitPaths(entries) {
		fields, file, _ := strings.Cut(entry, "\t") // "MODE BLOB STAGE"
		if _, asked := slices.BinarySearch(files, file); asked && !changed(file) {
			blobs[file] = strings.Fields(fields)[1]
		}
	}
	return blobs, err
}

// put makes the index hold these texts, whatever their files hold. Git reads the others from a work tree of our own, so
// that it treats their line ends as it would at home. A filter may need the real one.
func (x *index) put(ctx context.Context, texts map[string][]byte) error {
	added, err := x.add(ctx, texts)
	others := maps.Clone(texts)
	maps.DeleteFunc(others, func(file string, _ []byte) bool { return added[file] != "" })
	if err != nil || len(others) == 0 {
		return err
	}
	filtered, err := x.project.filtered(ctx, others)
	if err != nil {
		return err
	}
	for _, file := range filtered {
		blob, err := x.git(ctx, others[file], "hash-object", "-w", "--stdin", "--path="+file)
		entry, listErr := x.git(ctx, nil, "ls-files", "--stage", "--", file)
		if err = cmp.Or(err, listErr); err != nil {
			return err
		}
		mode, _, _ := strings.Cut(entry, " ")
		if _, err := x.git(ctx, nil, "update-index", "--cacheinfo", mode, blob, file); err != nil {
			return err
		}
		delete(others, file)
	}
	tree := filepath.Join(x.scratch.Dir, "tree")
	for file, text := range others {
		path := filepath.Join(tree, file)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return err
		}
	}
	if len(others) == 0 {
		return nil
	}
	// Without core.fileMode, each file keeps the mode that the index has.
	_, err = x.git(ctx, joinPaths(slices.Sorted(maps.Keys(others))), "--work-tree="+tree, "-c", "core.fileMode=false", "-c", "core.fsmonitor=false",
		"update-index", "-z", "--stdin")
	return err
}

// preCommit runs that hook, and returns the tree to commit. It notes in c what the hook has changed.
func (x *index) preCommit(ctx context.Context, d Draft, c *Commit) (tree string, err error) {
	if tree, err = x.git(ctx, nil, "write-tree"); err != nil {
		return "", err
	}
	if err := x.project.runHook(ctx, x.env(), "pre-commit"); err != nil {
		return "", err
	}
	changed, err := x.git(ctx, nil, "diff-index", "--cached", "-z", "--name-only", tree, "--")
	if err != nil || changed == "" {
		return tree, err
	}
	var overruled []string
	c.Rewritten = map[string][]byte{}
	for _, file := range splitPaths(changed) {
		switch _, given := d.Texts[file]; {
		case d.Later[file]:
			overruled = append(overruled, file)
		case given:
			// One that the hook has removed has no text.
			c.Rewritten[file], _ = x.project.git(ctx, sandbox.Command{Argv: []string{"cat-file", "--filters", ":0:" + file}, Env: x.env()})
		default:
			c.LeftOut, overruled = append(c.LeftOut, file), append(overruled, file)
		}
	}
	if overruled != nil {
		if _, err := x.git(ctx, joinPaths(overruled), "reset", "--quiet", tree, "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
			return "", err
		}
	}
	return x.git(ctx, nil, "write-tree")
}

// editMessage gives the hooks their turn at a commit's message.
func (x *index) editMessage(ctx context.Context, message string) (string, error) {
	file := filepath.Join(x.project.GitDir, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(message), 0o644); err != nil {
		return "", err
	}
	for _, hook := range [][]string{{"prepare-commit-msg", file, "message"}, {"commit-msg", file}} {
		if err := x.project.runHook(ctx, x.env(), hook[0], hook[1:]...); err != nil {
			return "", err
		}
	}
	edited, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	message, err = x.git(ctx, edited, "stripspace")
	return message + "\n", err
}

// runHook runs one of the repository's hooks, if it has that one.
func (p *Project) runHook(ctx context.Context, env []string, name string, args ...string) error {
	argv := slices.Concat([]string{"git", "hook", "run", "--ignore-missing", name, "--"}, args)
	if builtins, _ := p.gitLine(ctx, "--list-cmds=builtins"); !slices.Contains(strings.Fields(builtins), "hook") { // before git 2.36
		file, err := p.gitLine(ctx, "rev-parse", "--git-path", "hooks/"+name)
		if err != nil {
			return err
		}
		argv = slices.Concat([]string{"sh", "-c", `[ ! -x "$0" ] || exec "$0" "$@"`, file}, args)
	}
	said := sandbox.NewExcerpt(64 << 10)
	code, err := sandbox.Run(ctx, sandbox.Command{Argv: argv, Dir: p.Root, Env: env, Stdout: said, Stderr: said})
	if err == nil && code != 0 {
		return fmt.Errorf("the %s hook failed:\n%s", name, strings.TrimSpace(said.String()))
	}
	return err
}

func joinPaths(files []string) []byte {
	var list []byte
	for _, file := range files {
		list = append(append(list, file...), 0)
	}
	return list
}

func splitPaths(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}
