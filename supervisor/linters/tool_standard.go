package linters

import (
	"context"
	_ "embed"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

var standardTool = Tool{
	Name:     "standard",
	Package:  "standard",
	oldest:   "16.0.0",
	sections: runByPackage("standard"),
	handles:  byExtension([]string{".js", ".jsx", ".mjs", ".cjs"}),
	linter:   func(w *Workspace) linter { return standard{w} },
}

// runByPackage describes a tool that needs no configuration: package.json has its key, or a script that starts it.
func runByPackage(name string) map[string]func([]byte) bool {
	hasKey, starts := inPackageJSON(name)["package.json"], regexp.MustCompile(`(?:^|[;&|]|\bnpx)\s*`+name+`(?:$|[\s;&|])`)
	return map[string]func([]byte) bool{"package.json": func(text []byte) bool {
		var manifest struct{ Scripts map[string]string }
		_ = json.Unmarshal(text, &manifest) // a damaged one starts nothing
		return hasKey(text) || slices.ContainsFunc(slices.Collect(maps.Values(manifest.Scripts)), starts.MatchString)
	}}
}

//go:embed node/standard.cjs
var standardScript string

type standard struct{ *Workspace }

func (s standard) lint(ctx context.Context, files []string) (Result, error) {
	program, err := s.program()
	if err != nil {
		return nil, err
	}
	c, err := s.command(slices.Concat([]string{"--eval", standardScript, "--"}, s.Invocation.Flags), files)
	if err != nil {
		return nil, err
	}
	node := []string{"node"}
	if program[0] == "yarn" {
		node = []string{"yarn", "node"}
	}
	c.Argv = append(node, c.Argv[len(program):]...)
	out, err := s.start(ctx, c)
	if err != nil {
		return nil, err
	}
	return s.eslintPrinted(out)
}

func (s standard) fix(_ context.Context, files []File) error { return s.applyRangeFixes(files) }

// knows reads the rules of the presets that standard is made of.
func (s standard) knows(_ context.Context, name string, _ []string) (bool, []string, error) {
	var rules []string
	for _, preset := range []string{"eslint-config-standard", "eslint-config-standard-jsx"} {
		for _, file := range []string{".eslintrc.json", "eslintrc.json"} {
			var config struct{ Rules map[string]json.RawMessage }
			_ = source.ReadJSON(project.Above(s.packageDir(), filepath.Join("node_modules", preset, file)), &config) // each version has one of them
			rules = slices.AppendSeq(rules, maps.Keys(config.Rules))
		}
	}
	return among(name, rules)
}

func (standard) crossFile(context.Context) bool { return false }
