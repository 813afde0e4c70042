package linters

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/suppressions"
)

var eslintTool = Tool{
	Name:    "eslint",
	Package: "eslint",
	oldest:  "7.0.0",
	since:   since{eslintFlat: "8.23.0", eslintFlatMetadata: "8.57.0", readsSuppressions: "9.24.0", eslintFlatOnly: "10.0.0"},
	// The flat ones come first, since an .eslintrc beside one is not read.
	configs:     append(withEndings("eslint.config", scriptEndings...), withEndings(".eslintrc", ".js", ".cjs", ".yaml", ".yml", ".json", "")...),
	sections:    inPackageJSON("eslintConfig"),
	companions:  []string{suppressions.Name, ".eslintignore"},
	environment: eslintEnvironment,
	// Plugins lint all of these; ESLint says which ones the configuration does not cover.
	handles: byExtension(scripts, components, styles, data, documents, eslintOthers),
	linter:  func(w *Workspace) linter { return eslint{w} },
}

const (
	eslintFlat         = "reads eslint.config.js"
	eslintFlatMetadata = "is known to give the metadata of a flat configuration, and not to crash"
	eslintFlatOnly     = "reads no .eslintrc"
)

// eslintOthers are the further kinds for which there is a parser or a processor.
var eslintOthers = []string{".toml", ".xml", ".svg", ".htm", ".xhtml", ".markdown", ".mdc", ".pcss", ".postcss", ".sass", ".styl", ".graphqls", ".webmanifest",
	".es6", ".es", ".jsm", ".flow", ".coffee", ".gjs", ".gts", ".hbs", ".ejs", ".liquid", ".pug", ".marko", ".riot"}

type eslint struct{ *Workspace }

func (e eslint) lint(ctx context.Context, files []string) (Result, error) {
	format := "--format=json-with-metadata"
	if e.isFlat() && !e.has(eslintFlatMetadata) {
		format = "--format=json"
	}
	args := append([]string{format, "--no-error-on-unmatched-pattern"}, e.arguments()...)
	if err := e.canReadConfig(); err != nil {
		return nil, err
	}
	if report, code, ok := e.lintWarm(ctx, args, files); ok {
		return e.eslintResult(report, code)
	}
	var env []string
	if e.usesEslintrc() {
		scripts, err := writeScripts(ctx)
		if err != nil {
			return nil, fmt.Errorf("run %s: %w", e.Name, err)
		}
		defer scripts.Close()
		env = []string{e.preloading(scripts, eslintrcScript), extensionsVariable + "=" + e.extensions(files)}
	}
	report := &eslintReport{keepRaw: e.set.KeepRaw}
	out, err := e.report(ctx, report, args, "--output-file", files, env...)
	if err != nil {
		return nil, err
	} else if eslintFailed(out.Code, string(out.Stderr)) {
		return nil, e.failure(out)
	}
	return e.eslintResult(report, out.Code)
}

// eslintFailed does not count unused suppressions, which each of our fixes leaves.
func eslintFailed(code int, stderr string) bool {
	return code > 1 && !strings.Contains(stderr, "There are suppressions left")
}

// fix applies the edits that came with the findings. ESLint has no flag that fixes some rules and
// keeps the configuration, and this way it need not be started at all.
func (e eslint) fix(_ context.Context, files []File) error { return e.applyRangeFixes(files) }

// knows looks among ESLint's own rules, and then among those configured for each kind of file.
func (e eslint) knows(ctx context.Context, name string, files []string) (bool, []string, error) {
	return e.amongConfigured(ctx, name, eslintRules(e.npmFile("eslint/lib/rules")), files)
}

// eslintRules lists ESLint's own rules from their folder.
func eslintRules(dir string) []string {
	rules := []string{unusedDirective}
	own, _ := os.ReadDir(dir) // under Plug'n'Play, only the configured ones are known
	for _, file := range own {
		rules = append(rules, strings.TrimSuffix(file.Name(), ".js"))
	}
	return rules
}

// amongConfigured answers knows from some rules, and then from those configured for each kind of file.
func (w *Workspace) amongConfigured(ctx context.Context, name string, rules, files []string) (bool, []string, error) {
	asked := map[string]bool{}
	for _, file := range files {
		_, kind, _ := strings.Cut(path.Base(file), ".") // "test.ts" is a kind of its own
		if isAmong(name, rules) || asked[kind] {
			continue
		}
		asked[kind] = true
		configured, err := w.configuredRules(ctx, file)
		if err != nil {
			return false, nil, err
		}
		rules = append(rules, configured...)
	}
	return among(name, rules)
}

// configuredRules returns the rules that --print-config shows for a file, as ESLint, xo and Stylelint print it.
func (w *Workspace) configuredRules(ctx context.Context, file string) ([]string, error) {
	var printed struct{ Rules map[string]json.RawMessage }
	_, err := w.stream(ctx, append(w.Invocation.Arguments(), "--print-config", "./"+file), nil, func(output io.Reader) error {
		rest, err := skipTo(output, "{\n") // xo indents with tabs
		if err != nil {
			return err
		}
		return json.NewDecoder(rest).Decode(&printed)
	})
	return slices.Collect(maps.Keys(printed.Rules)), err
}

// Shared presets may turn types on out of our sight, so any sign of them counts.
var eslintTypeAware = regexp.MustCompile(`projectService|\bproject["']?\s*:|TypeChecked|type-checked|tsconfig|ultracite`)

func (e eslint) crossFile(context.Context) bool {
	return e.set.options.TypeAware || eslintTypeAware.Match(e.configText())
}

func (e eslint) ignoredFolders(ctx context.Context, nests []nest) []nest {
	ignored, _ := e.ask(ctx, "ignored", lists.Map(nests, func(n nest) string { return e.local(n.dir) }))
	return lists.Filter(nests, func(n nest) bool { return slices.Contains(ignored, e.local(n.dir)) })
}

func (e eslint) rulesOn(ctx context.Context, files []string) ([]string, error) {
	if hasFlag(e.set.options.LinterArgs, "-c") || hasFlag(e.set.options.LinterArgs, "--config") {
		return nil, errNoList
	}
	return e.ask(ctx, "rules", files)
}
