package project

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/lists"
)

// Texts returns what files held in a commit, as git's filters would check them out. A file that the
// commit lacks has no entry, nor has one with a line break in its name, which older versions of git
// cannot be asked for.
func (p *Project) Texts(ctx context.Context, commit string, files []string) (map[string][]byte, error) {
	texts, err := p.blobs(ctx, commit, files)
	if err != nil {
		return nil, err
	}
	filtered, err := p.filtered(ctx, texts)
	for _, file := range filtered { // one at a time: in a batch, git gives the size from before the filter
		if text, err := p.Git(ctx, nil, "cat-file", "--filters", commit+":"+file); err == nil {
			texts[file] = text
		}
	}
	return texts, err
}

// Recommitted returns what texts would become if they were committed and checked out again. Only the
// files that have a filter have an entry. The repository stays as it is.
func (p *Project) Recommitted(ctx context.Context, texts map[string][]byte) (map[string][]byte, error) {
	filtered, err := p.filtered(ctx, texts)
	if len(filtered) == 0 {
		return nil, err
	}
	objects, err := os.MkdirTemp(p.TempDir(), "lintburn-objects-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(objects)
	git := func(stdin []byte, args ...string) ([]byte, error) {
		return p.git(ctx, sandbox.Command{Argv: args, Stdin: stdin, Brief: true, Env: []string{"GIT_OBJECT_DIRECTORY=" + objects}})
	}
	results := map[string][]byte{}
	for _, file := range filtered {
		id, err := git(texts[file], "hash-object", "-w", "--stdin", "--path="+file)
		if err != nil {
			continue // a filter that is not installed has changed nothing
		}
		if text, err := git(nil, "cat-file", "--filters", "--path="+file, string(bytes.TrimSpace(id))); err == nil {
			results[file] = text
		}
	}
	return results, nil
}

// filtered returns the files that git stores as other bytes than they hold, line ends aside.
func (p *Project) filtered(ctx context.Context, texts map[string][]byte) (files []string, err error) {
	if len(texts) == 0 {
		return nil, nil
	}
	out, err := p.Git(ctx, joinPaths(slices.Sorted(maps.Keys(texts))), "check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding")
	for record := range slices.Chunk(strings.Split(string(out), "\x00"), 3) { // file, attribute, value
		if len(record) == 3 && record[2] != "unspecified" && record[2] != "unset" {
			files = append(files, record[0])
		}
	}
	return slices.Compact(files), err
}

func (p *Project) blobs(ctx context.Context, commit string, files []string) (map[string][]byte, error) {
	files = lists.Without(files, func(file string) bool { return strings.ContainsAny(file, "\r\n") })
	texts := map[string][]byte{}
	if len(files) == 0 {
		return texts, nil
	}
	var asked bytes.Buffer
	for _, file := range files {
		fmt.Fprintf(&asked, "%s:%s\n", commit, file)
	}
	out, err := p.Git(ctx, asked.Bytes(), "cat-file", "--batch=%(objectsize) %(objecttype)")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		head, rest, _ := bytes.Cut(out, []byte("\n"))
		out = rest
		var size int
		var kind string
		if _, err := fmt.Sscanf(string(head), "%d %s", &size, &kind); err != nil || bytes.HasSuffix(head, []byte(" missing")) || size >= len(rest) {
			continue
		}
		out = rest[size+1:]
		if kind == "blob" {
			texts[file] = rest[:size:size]
		}
	}
	return texts, nil
}
