package linters

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/config"
	"lintburn/supervisor/project"
)

// StraySettings fails for a file above those in scope that is meant for lintburn and that it does not
// read. To go on would drop its checks in silence.
func (s *Scope) StraySettings() error {
	files := s.Files
	if len(files) == 0 { // the stray file may be what declares their linter
		files = s.all
	}
	for _, f := range s.set.foldersOf(files) {
		for _, name := range f.names {
			if err := config.Stray(s.set.root, path.Join(f.dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// IdleExcludes has a note for each glob that leaves nothing out, which is most often a slip.
func IdleExcludes(p *project.Project, globs, excluded []string) (notes []string) {
	for _, glob := range globs {
		patterns, _ := project.Globs(".", []string{glob}) // all of them were read a moment ago
		// What git ignores is left out twice.
		literal := strings.TrimSuffix(strings.TrimSuffix(glob, "*"), "*")
		if !strings.HasPrefix(glob, "!") && !slices.ContainsFunc(excluded, patterns.Match) && (literal == "" || !project.Exists(p.Abs(literal))) {
			notes = append(notes, fmt.Sprintf("exclude %q matches no file; it is read from the project root, as in a .gitignore", glob))
		}
	}
	return notes
}
