package linters

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// oxlintRootOptions are those that Oxlint takes only from the configuration of the folder where it starts.
var (
	oxlintRootOptions = regexp.MustCompile(`\b(?:typeAware|typeCheck|reportUnusedDisableDirectives|respectEslintDisableDirectives)\b`)
	biomeNested       = regexp.MustCompile(`"root"\s*:\s*false|"extends"\s*:\s*"//"`)
)

// RootSettings returns the settings that the linter takes only from the folder in which it starts:
// those in force when it starts in this workspace, and those among them that the workspace's own
// file states. Started further up, it refuses to load a file that states any.
func (w *Workspace) RootSettings(ctx context.Context) (inForce, stated []string, err error) {
	own := w.ownText()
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
