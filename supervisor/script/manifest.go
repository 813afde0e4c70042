package script

import (
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"lintburn/supervisor/source"
)

const (
	manifestName = "package.json"
	pnpmName     = "pnpm-workspace.yaml"
)

type manifest struct {
	Scripts    map[string]string
	Workspaces json.RawMessage // a list of globs, or an object with one under "packages"
}

// readManifest takes what it can from a damaged file, of which the package manager will complain.
func readManifest(root, dir string) (m manifest) {
	_ = source.ReadJSON(filepath.Join(root, dir, manifestName), &m)
	return m
}

// Members is the globs for the packages that one install covers, relative to the project root.
type Members []string

// MembersOf reads the workspaces that a folder declares for npm, Yarn, Bun or pnpm.
func MembersOf(root, dir string) Members {
	var declared struct{ Packages []string }
	if text, err := os.ReadFile(filepath.Join(root, dir, pnpmName)); err == nil {
		_ = yaml.Unmarshal(source.WithoutBOM(text), &declared) // pnpm could not have installed from a damaged one
	}
	if list := readManifest(root, dir).Workspaces; declared.Packages == nil && json.Unmarshal(list, &declared.Packages) != nil {
		_ = json.Unmarshal(list, &declared) // most packages have no members
	}
	var members Members
	for _, glob := range declared.Packages {
		if rest, negated := strings.CutPrefix(glob, "!"); negated {
			members = append(members, "!"+path.Join(dir, rest))
		} else {
			members = append(members, path.Join(dir, glob))
		}
	}
	return members
}

// Has reports whether a folder is a member, if it holds a package.
func (m Members) Has(dir string) bool {
	matches := func(negated bool) bool {
		return slices.ContainsFunc(m, func(glob string) bool {
			glob, not := strings.CutPrefix(glob, "!")
			return not == negated && doublestar.MatchUnvalidated(glob, dir)
		})
	}
	return matches(false) && !matches(true)
}

// any reports whether something holds for the folder of any member.
func (m Members) any(root string, holds func(dir string) bool) bool {
	return slices.ContainsFunc(m, func(glob string) bool {
		// "**" would lead through every node_modules. Few members lie deeper than this.
		glob = strings.ReplaceAll(glob, "**", "{*,*/*}")
		return errors.Is(doublestar.GlobWalk(os.DirFS(root), glob+"/"+manifestName, func(file string, _ os.DirEntry) error {
			if holds(path.Dir(file)) {
				return errFound
			}
			return nil
		}), errFound)
	})
}

var errFound = errors.New("found")

// mention matches a package.json that may bear on what is linted.
var mention = regexp.MustCompile(`lint|biome|ultracite|\bxo\b|standard|ruff|"workspaces"`)

// Declares reports whether a file may say what the project's lint covers, through its scripts or its
// members. Its text is asked for only if that depends on it.
func Declares(file string, text func() []byte) bool {
	return path.Base(file) == pnpmName || path.Base(file) == manifestName && mention.Match(Essence(file, text()))
}

// Essence returns the text of a file without what cannot bear on a lint: for a package.json, its
// version and dependencies, which change often.
func Essence(file string, text []byte) []byte {
	var fields map[string]json.RawMessage
	text = source.Plain(text)
	if path.Base(file) != manifestName || json.Unmarshal(text, &fields) != nil {
		return text
	}
	for _, key := range []string{"version", "dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
		delete(fields, key)
	}
	essence, _ := json.Marshal(fields) // it has just been read
	return essence
}
