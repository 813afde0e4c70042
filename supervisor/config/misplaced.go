package config

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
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
	lookAlike = regexp.MustCompile(`(?i)^\.?lintburn(?:rc|(?:rc|\.config)?\.(?:toml|ya?ml|jsonc?|toml\.txt))$`)
	sections  = map[string]*regexp.Regexp{
		"package.json":   regexp.MustCompile(`"lintburn"\s*:\s*\{`),
		"pyproject.toml": regexp.MustCompile(`(?m)^\s*\[tool\.lintburn[.\]]`),
	}
	// A report is often saved under such a name.
	report = regexp.MustCompile(`^\s*\[|"schema_version"|"\$schema"`)
)

// Stray fails for a project file that holds settings for lintburn, and is not the one that it reads.
func Stray(root, file string) error {
	name := path.Base(file)
	section := sections[name]
	if file == Name || section == nil && (!strings.Contains(strings.ToLower(name), "lintburn") || !lookAlike.MatchString(name)) {
		return nil
	}
	text, _ := os.ReadFile(filepath.Join(root, file)) // a folder of that name sets nothing
	switch {
	case len(bytes.TrimSpace(text)) == 0, section != nil && !section.Match(text), strings.HasSuffix(name, ".json") && section == nil && report.Match(text):
		return nil
	case path.Dir(file) != ".":
		return fmt.Errorf("%s has settings that lintburn does not read; move them to %s in the project root, where paths and commands start, or exclude %s/", file, Name, path.Dir(file))
	}
	return fmt.Errorf("%s has settings that lintburn does not read; they belong in %s", file, Name)
}
