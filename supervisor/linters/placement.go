package linters

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"lintburn/supervisor/script"
)

// Outer returns the nearest workspace of the same linter above this one, or nil.
func (w *Workspace) Outer() *Workspace {
	for dir := w.Dir; dir != "."; {
		dir = path.Dir(dir)
		for _, outer := range w.set.folder(dir).linters.configured {
			if outer.Tool == w.Tool {
				return outer
			}
		}
	}
	return nil
}

// oxlintRootOptions are those that Oxlint takes only from the configuration of the folder where it starts.
var (
	oxlintRootOptions = regexp.MustCompile(`\b(?:typeAware|typeCheck|reportUnusedDisableDirectives|respectEslintDisableDirectives)\b`)
	biomeNested       = regexp.MustCompile(`"root"\s*:\s*false|"extends"\s*:\s*"//"`)
)

// RootSettings returns the settings that the linter takes only from the folder in which it starts:
// those in force when it starts in this workspace, and those among them that the workspace's own
// file states. Started further up, it refuses to load a file that states any.
func (w *Workspace) RootSettings(ctx context.Context) (inForce, stated []string, err error) {
	own, _ := os.ReadFile(filepath.Join(w.set.root, w.Config)) // if it cannot be read, the lint says so
	o, isOxlint := w.linter.(*oxlint)
	switch {
	case w.Tool == &biomeTool && !biomeNested.Match(own):
		return nil, []string{"root"}, nil
	case !isOxlint:
		return nil, nil, nil
	case strings.HasPrefix(path.Base(w.Config), ".oxlintrc") && !oxlintRootOptions.Match(w.configText()):
		return nil, nil, nil // only a script can get them from where its text does not show
	}
	options, err := o.options.get(func() (map[string]jsontext.Value, error) {
		var printed struct{ Options map[string]jsontext.Value }
		err := w.printed(ctx, &printed, "{\n", "--print-config")
		return printed.Options, err
	})
	if err != nil {
		return nil, nil, err
	}
	named := oxlintRootOptions.FindAllString(string(own), -1)
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if value := string(options[name]); oxlintRootOptions.MatchString(name) && value != "null" {
			if value != "false" {
				inForce = append(inForce, "options."+name)
			}
			if slices.Contains(named, name) {
				stated = append(stated, "options."+name)
			}
		}
	}
	return inForce, stated, nil
}

// Configures reports whether a file with this path would tell a linter what to do, from the folder
// where it stands. Its text is asked for only if that depends on it.
func (s *Set) Configures(file string, text func() []byte) bool {
	name := path.Base(file)
	if slices.Contains(s.ScriptSettings(path.Dir(file)), file) || script.Declares(file, text) {
		return true
	}
	return slices.ContainsFunc(s.linters, func(t *Tool) bool {
		hasSection := t.sections[name]
		return slices.Contains(t.configs, name) || slices.Contains(t.companions, name) || hasSection != nil && hasSection(text())
	})
}

var packageName = regexp.MustCompile(`["'](?:(?:\.\.?/)*node_modules/)?((?:@[\w.-]+/)?\w[\w.-]*)(?:/[^"'\n]*)?["']`)

// References returns the project paths, and the npm packages, that a configuration file may build on.
func References(file string, text []byte) (paths, packages []string) {
	for _, ref := range reference.FindAllSubmatch(text, -1) {
		for _, match := range packageName.FindAllSubmatch(ref[1], -1) {
			packages = append(packages, string(match[1]))
		}
	}
	return buildsOn(file, text), packages
}
