package linters

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"lintburn/supervisor/source"
)

// usesEslintrc reports whether the workspace has the kind of configuration that came before the flat one.
func (e eslint) usesEslintrc() bool {
	if path.Base(e.Config) == "package.json" && e.major() >= 9 { // It may only stand for a script that has no configuration.
		return e.sections["package.json"](source.WithoutBOM(e.ownText()))
	}
	return !e.isFlat()
}

// keepsToEslintrc matches the scripts that use an .eslintrc even below a flat configuration.
var keepsToEslintrc = regexp.MustCompile(`ESLINT_USE_FLAT_CONFIG=false|\bnext lint\b`)

// eslintAbove returns the workspace above that takes the place of an .eslintrc's own, or nil. They
// cascade, so only a package needs a start of its own; and a flat configuration above hides them all.
func (f *folder) eslintAbove(w *Workspace) *Workspace {
	if w.Tool != &eslintTool || w.isFlat() || w.Invocation.Tool != "" {
		return nil
	}
	manifest, _ := os.ReadFile(w.abs("package.json")) // most folders have none
	for above := f.parent; above != nil; above = above.parent {
		for _, outer := range above.linters.configured {
			hides := outer.isFlat() && w.has(eslintFlat) && !keepsToEslintrc.Match(manifest)
			if outer.Tool == w.Tool && (hides || !outer.isFlat() && manifest == nil) {
				return outer
			}
		}
	}
	return nil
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

// extensionsVariable is read by eslintrcScript.
const extensionsVariable = "LINTBURN_EXTENSIONS"

// extensions returns those that the project lints beyond what ESLint takes from a folder, with commas between.
func (e eslint) extensions(files []string) string {
	switch {
	case e.Invocation.Tool == "next" && !hasFlag(e.Invocation.Flags, "--ext"):
		return strings.Join(scripts, ",")
	case e.Invocation.Tool == "" && strings.Contains(string(e.configText()), "@typescript-eslint"):
		return ".ts,.tsx"
	}
	var list []string
	for _, file := range files {
		names := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path.Join(e.Dir, file)) }
		if !slices.Contains(list, path.Ext(file)) && slices.ContainsFunc(e.Invocation.Paths, names) {
			list = append(list, path.Ext(file))
		}
	}
	return strings.Join(list, ",")
}
