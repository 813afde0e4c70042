// Package owners reads a CODEOWNERS file, as GitHub and GitLab do.
package owners

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"lintburn/supervisor/source"
)

// places are searched in this order, which suits both services.
var places = []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", gitLabPlace}

const gitLabPlace = ".gitlab/CODEOWNERS"

// Owners is the rules of one file, by section. On GitHub there is one, with no name.
type Owners struct{ sections map[string][]rule }

type rule struct {
	globs    []string
	owners   []string
	excludes bool // GitLab's !pattern, which no later rule of its section overrides
}

// Load reads the CODEOWNERS file of the project at root.
func Load(root string) (*Owners, error) {
	for _, place := range places {
		text, err := os.ReadFile(filepath.Join(root, place))
		if err == nil {
			return Parse(text, place == gitLabPlace), nil
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return nil, fmt.Errorf("read the owners: %w", err)
		}
	}
	return nil, errors.New("the project has no CODEOWNERS file in its root, .github, .gitlab or docs")
}

// Parse reads a file's text. One that has sections is taken for GitLab's too. Lines that make no sense are passed over.
func Parse(text []byte, isGitLab bool) *Owners {
	heading := regexp.MustCompile(`^\^?\[([^\]]+)\](?:\[\d*\])?(?:\s+(.*))?$`)
	entry := regexp.MustCompile(`^((?:\\.|\S)+)(.*)$`)
	lines := strings.Split(string(source.Plain(text)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	isGitLab = isGitLab || slices.ContainsFunc(lines, heading.MatchString)

	o := &Owners{sections: map[string][]rule{}}
	var section string
	var defaults []string
	for _, line := range lines {
		if match := heading.FindStringSubmatch(line); match != nil {
			section, defaults = strings.ToLower(match[1]), names(match[2])
		} else if match := entry.FindStringSubmatch(line); match != nil && line[0] != '#' && (isGitLab || line[0] != '!') {
			pattern, excludes := strings.CutPrefix(match[1], "!")
			r := rule{globs(pattern, isGitLab), names(match[2]), excludes}
			if r.owners == nil {
				r.owners = defaults
			}
			o.sections[section] = append(o.sections[section], r)
		}
	}
	return o
}

// names returns the users, teams, roles and addresses among some words, up to a comment.
func names(words string) (list []string) {
	for word := range strings.FieldsSeq(words) {
		if word[0] == '#' {
			break
		} else if strings.Contains(word, "@") {
			list = append(list, word)
		}
	}
	return list
}

// globs translates a pattern. On GitHub, as in .gitignore, a slash inside it ties it to the root, but brackets are plain
// text, and a last * stops at one level. On GitLab only a first slash ties it.
func globs(pattern string, isGitLab bool) []string {
	plain := []string{"{", `\{`, "}", `\}`}
	if !isGitLab {
		plain = append(plain, `\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`)
	}
	glob, isFolder := strings.CutSuffix(strings.NewReplacer(plain...).Replace(pattern), "/")
	if !strings.HasPrefix(pattern, "/") && (isGitLab || !strings.Contains(glob, "/")) {
		glob = "**/" + glob
	}
	below := strings.TrimPrefix(glob+"/**/*", "/")
	glob = strings.TrimPrefix(glob, "/")
	switch {
	case isFolder:
		return []string{below}
	case glob == "*" || strings.HasSuffix(glob, "/*"):
		return []string{glob}
	}
	return []string{glob, below}
}

// Of returns the owners of a project file, sorted. In each section, the last rule that matches decides.
func (o *Owners) Of(file string) (all []string) {
	for _, rules := range o.sections {
		var owners []string
		for _, r := range rules {
			if !slices.ContainsFunc(r.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }) {
				continue
			}
			owners = r.owners
			if r.excludes {
				owners = nil
				break
			}
		}
		all = append(all, owners...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
