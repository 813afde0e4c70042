package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"lintburn/supervisor/source"
)

// optionBelowTable names the first option that TOML puts in a table, as it does with all that is typed below one.
func optionBelowTable(text []byte) error {
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() { // the decoder reports a mistake in the text
		expression := parser.Expression()
		parts := expression.Key()
		parts.Next()
		first := parts.Node()
		switch key := string(first.Data); {
		case expression.Kind != unstable.KeyValue:
			table = key
		case table != "" && isOption(key) && (table != "linter" || !slices.Contains(keys(), "linter."+key)):
			return fmt.Errorf("%s, line %d: the option %s stands below [%s], and so counts as part of that table; move it above the first table",
				Name, parser.Shape(first.Raw).Start.Line, key, table)
		}
	}
	return nil
}

// isOption also takes the usual slips, such as "checks" and "max_cost".
func isOption(key string) bool {
	key = strings.ReplaceAll(strings.ToLower(key), "_", "-")
	return slices.Contains(keys(), key) || slices.Contains(keys(), strings.TrimSuffix(key, "s"))
}

var (
	// A lintburn.yml or lintburn.json is rather a workflow, a hook or a report.
	lookAlike = regexp.MustCompile(`(?i)^(?:\.?lintburn\.toml(?:\.txt)?|\.lintburnrc(?:\.\w+)?|lintburn\.config\.\w+)$`)
	pyproject = regexp.MustCompile(`(?m)^\s*\[tool\.lintburn[.\]]`)
)

// Stray fails for a project file that holds settings for lintburn, and is not the one that it reads.
func Stray(root, file string) error {
	switch {
	case !holdsSettings(root, file):
		return nil
	case path.Dir(file) != ".":
		return fmt.Errorf("%s has settings that lintburn does not read; move them to %s in the project root, where paths and commands start, or exclude %s/", file, Name, path.Dir(file))
	}
	return fmt.Errorf("%s has settings that lintburn does not read; they belong in %s", file, Name)
}

func holdsSettings(root, file string) bool {
	abs := filepath.Join(root, file)
	switch name := path.Base(file); {
	case name == "package.json":
		var manifest struct{ Lintburn json.RawMessage }
		return source.ReadJSON(abs, &manifest) == nil && manifest.Lintburn != nil
	case name == "pyproject.toml":
		text, _ := os.ReadFile(abs) // one that cannot be read sets nothing
		return pyproject.Match(source.WithoutBOM(text))
	case !lookAlike.MatchString(name):
		return false
	}
	// A link, or a disk that ignores case, can give the one file another name.
	info, err := os.Stat(abs)
	own, _ := os.Stat(filepath.Join(root, Name))
	return err == nil && info.Mode().IsRegular() && info.Size() > 0 && !os.SameFile(info, own)
}
