package linters

import (
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// SuppressionsName is the file in which ESLint keeps the debt that a project has accepted.
const SuppressionsName = "eslint-suppressions.json"

// usesEslintrc reports whether the workspace has the kind of configuration that came before the flat one.
func (e eslint) usesEslintrc() bool {
	name := path.Base(e.Config)
	return strings.Contains(name, "eslintrc") || slices.Contains([]string{"", ".json", ".yaml", ".yml"}, path.Ext(name)) ||
		!strings.HasPrefix(name, "eslint.config.") && !e.has(eslintFlatFirst)
}

// eslintEnvironment names the kind, which versions 8 and 9 would else guess from the folders above.
func eslintEnvironment(w *Workspace) []string {
	return []string{"ESLINT_USE_FLAT_CONFIG=" + strconv.FormatBool(!eslint{w}.usesEslintrc())}
}

func (e eslint) canReadConfig() error {
	fact := fmt.Sprintf("%s %s does not read %s", e.Name, e.release(), e.Config)
	switch {
	case e.release() == nil:
	case e.usesEslintrc() && e.has(eslintFlatOnly):
		return &Unsupported{fact, "Move it to an eslint.config.js, or install version 9."}
	case !e.usesEslintrc() && !e.has(eslintFlat):
		return &Unsupported{fact, "Upgrade eslint to " + e.since[eslintFlat] + " or later."}
	}
	return nil
}

//go:embed node/eslintrc.cjs
var eslintrcScript []byte

// preload returns the variables that have Node load eslintrcScript.
func (e eslint) preload(files []string) (env []string, remove func(), err error) {
	dir, err := os.MkdirTemp("", "lintburn-eslintrc-")
	if err != nil {
		return nil, nil, fmt.Errorf("run %s: %w", e.Name, err)
	}
	script, remove := filepath.Join(dir, "eslintrc.cjs"), func() { os.RemoveAll(dir) }
	if err := os.WriteFile(script, eslintrcScript, 0o600); err != nil {
		remove()
		return nil, nil, fmt.Errorf("run %s: %w", e.Name, err)
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(script)
	return []string{"NODE_OPTIONS=" + os.Getenv("NODE_OPTIONS") + ` --require "` + quoted + `"`,
		"LINTBURN_EXTENSIONS=" + strings.Join(e.extensions(files), ",")}, remove, nil
}

// extensions returns those that the project lints beyond what ESLint takes from a folder.
func (e eslint) extensions(files []string) (list []string) {
	switch {
	case e.Invocation.Tool == "next" && !hasFlag(e.Invocation.Flags, "--ext"):
		return scripts
	case e.Invocation.Tool == "" && strings.Contains(string(e.configText()), "@typescript-eslint"):
		return []string{".ts", ".tsx"}
	}
	for _, file := range files {
		names := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path.Join(e.Dir, file)) }
		if !slices.Contains(list, path.Ext(file)) && slices.ContainsFunc(e.Invocation.Paths, names) {
			list = append(list, path.Ext(file))
		}
	}
	return list
}
