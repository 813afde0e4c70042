package linters

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// isVendored reports whether a configuration merely came along in a copy of someone else's package:
// its tool is not installed, and no install of this project would bring it. The folder then stays
// with the workspace around it. Anywhere else a missing tool is an error.
func (w *Workspace) isVendored() bool {
	var manifest struct {
		Version string
		Private bool
	}
	if w.Dir == "." || w.Package == "" || source.ReadJSON(w.abs("package.json"), &manifest) != nil || manifest.Version == "" || manifest.Private {
		return false
	}
	installsItself := slices.ContainsFunc([]string{"node_modules", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"},
		func(name string) bool {
			_, err := os.Lstat(w.abs(name))
			return err == nil
		})
	_, missing := w.program()
	return missing != nil && !installsItself && !members(w.set.root).Match(w.Dir+"/")
}

var (
	npmMembers  = regexp.MustCompile(`"workspaces"\s*:[^\[]*\[([^\]]*)\]`)
	pnpmMembers = regexp.MustCompile(`(?m)^packages:((?:.*\n?)(?:[\s#-].*\n?)*)`)
	memberGlob  = regexp.MustCompile(`[\w.*!@][\w.*/@-]*`)
)

// members returns the folders that the project's package manager installs for.
func members(root string) project.Patterns {
	var globs []byte
	for name, list := range map[string]*regexp.Regexp{"package.json": npmMembers, "pnpm-workspace.yaml": pnpmMembers} {
		text, _ := os.ReadFile(filepath.Join(root, name)) // most projects have neither
		if match := list.FindSubmatch(source.WithoutBOM(text)); match != nil {
			for _, glob := range memberGlob.FindAll(match[1], -1) {
				globs = append(append(globs, glob...), '\n')
			}
		}
	}
	return project.IgnoreFile(".", globs)
}

// VendoredConfigs says which configurations were passed over so far.
func (s *Set) VendoredConfigs() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var notes []string
	for _, w := range s.passedOver {
		notes = append(notes, fmt.Sprintf("%s is not used: %s is a copy of a published package, and %s is not installed", w.Config, w.Dir, w.Name))
	}
	return slices.Compact(notes)
}
