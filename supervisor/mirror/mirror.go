// Package mirror is a private copy of the project, in which tools and checks work on unverified
// text, and the one way by which verified text reaches the project (publish.go).
//
// The copy stands at the project's own path below a temporary folder, with links for what stands
// beside the way there. So a relative path that leaves the project, such as Go's `replace ../lib`,
// means what it does at home.
//
//	TEMP/fs/home/me/lib      -> /home/me/lib
//	TEMP/fs/home/me/project     the mirror's root
//
// A mirror starts sparse: only the files that it is asked for are copies, the folders above them
// are real, and the rest is links. That is enough for a linter that is told which files to read.
// Tools follow a link to where the file really is, so one that could read anything needs the
// mirror whole. Then only dependencies and very large ignored folders are links (layout.go).
package mirror

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// Options say what a mirror holds.
type Options struct {
	// Purpose names the mirror. Two of one purpose and project take turns.
	Purpose string
	Whole   bool
	// Copies are the files that a sparse mirror copies from the start. It adds each that it is given
	// to stage, with those that Imports returns for it, if that is set.
	Copies  []string
	Imports func(file string, text []byte) []string
	// ProbesFor makes it the mirror in which that one's checks run with probes. It lies in that one's
	// Dir, and shares no cache with it or with the project.
	ProbesFor *Mirror
}

// Mirror has one owner, and is not safe for concurrent use.
type Mirror struct {
	Root string // stands for the project's root

	project *project.Project
	options Options
	scratch *sandbox.Scratch
	tree    *node
	staged  map[string][]byte

	copiesPackages bool
	env            []string // for its commands
}

// Open makes a mirror of the project as it is now.
func Open(ctx context.Context, p *project.Project, options Options) (*Mirror, error) {
	m, parent := &Mirror{project: p, options: options, tree: &node{}}, parentDir(p)
	if first := options.ProbesFor; first != nil {
		m.copiesPackages, parent = first.copiesPackages, first.Dir()
	}
	scratch, err := sandbox.OpenScratch(ctx, parent, options.Purpose+p.Root)
	if err != nil {
		return nil, err
	}
	m.scratch = scratch
	m.Root = filepath.Join(m.Top(), p.Root)
	// Under Yarn's Plug'n'Play, a file that is reached through a link belongs to no package.
	if project.Exists(p.Abs(pnpName)) {
		m.options.Whole = true
	}
	for _, file := range options.Copies {
		m.tree.want(file)
	}
	if err = m.linkAncestors(); err == nil {
		err = m.Sync(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// parentDir prefers /var/tmp, which is on disk where /tmp may be memory. Besides, a program that
// Landlock keeps out of the mirror can add no file to the folders above it.
func parentDir(p *project.Project) string {
	if os.Getenv("TMPDIR") == "" && writable("/var/tmp") {
		return "/var/tmp"
	}
	return p.TempDir()
}

// Sweep removes the mirrors, and the other temporary folders, that killed runs have left.
func Sweep(p *project.Project) {
	for _, parent := range slices.Compact([]string{parentDir(p), p.TempDir()}) {
		sandbox.SweepScratch(parent)
	}
}

// Close removes the mirror.
func (m *Mirror) Close() error { return m.scratch.Close() }

// Dir holds all of the mirror, copies of secret files included.
func (m *Mirror) Dir() string { return m.scratch.Dir }

// Top is what the mirror's paths have before the project's.
func (m *Mirror) Top() string { return filepath.Join(m.scratch.Dir, "fs") }

// AsProject rewrites the paths in what a tool has said, so that they read as the project's.
func (m *Mirror) AsProject(text string) string { return strings.ReplaceAll(text, m.Top(), "") }

// Explain does the same for a tool's error.
func (m *Mirror) Explain(err error) error {
	if err == nil || !strings.Contains(err.Error(), m.Top()) {
		return err
	}
	return errors.New(m.AsProject(err.Error()))
}

func (m *Mirror) abs(file string) string { return filepath.Join(m.Root, file) }

func (m *Mirror) linkAncestors() error {
	if err := os.MkdirAll(m.Root, 0o755); err != nil {
		return failed(err)
	}
	for below := m.project.Root; below != "/"; below = filepath.Dir(below) {
		dir := filepath.Dir(below)
		entries, _ := os.ReadDir(dir) // what cannot be listed at home is not needed here
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); path != below && entry.Name() != gitName {
				if err := os.Symlink(path, filepath.Join(m.Top(), path)); err != nil && !errors.Is(err, fs.ErrExist) {
					return failed(err)
				}
			}
		}
	}
	return nil
}

// Sync takes in what the user has changed, and puts right what tools have. Staged texts stay.
func (m *Mirror) Sync(ctx context.Context) error { return m.update(ctx, everything) }

// CopyPackages puts copies in place of the links to installed packages. It takes seconds, and is
// for tools that refuse a link out of the project, as Turbopack does, or that write into a package.
func (m *Mirror) CopyPackages(ctx context.Context) error {
	m.copiesPackages = true
	return m.Sync(ctx)
}

// Stage makes the mirror hold these texts, and the user's version of every other file. A nil text
// stands for no file.
func (m *Mirror) Stage(ctx context.Context, texts map[string][]byte) error {
	for file := range m.staged {
		m.tree.want(file)
	}
	for file, text := range texts {
		m.tree.want(file)
		if m.options.Imports != nil && !m.options.Whole && !bytes.Equal(text, m.staged[file]) {
			for _, imported := range m.options.Imports(file, text) {
				m.tree.want(imported)
			}
		}
	}
	m.staged = maps.Clone(texts)
	return m.update(ctx, wanted)
}

// UserHas reports whether the user's own file holds a text.
func (m *Mirror) UserHas(file string, text []byte) bool {
	return source.Holds(m.project.Abs(file), text)
}

// Read returns what a file holds in the mirror.
func (m *Mirror) Read(file string) ([]byte, error) { return os.ReadFile(m.abs(file)) }

func failed(err error) error {
	return fmt.Errorf("make a private copy of the project: %w; TMPDIR says where it goes", err)
}
