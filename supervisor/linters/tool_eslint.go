package linters

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
)

var eslintTool = Tool{
	Name:       "eslint",
	Package:    "eslint",
	configs:    spellings("eslint.config", scriptEndings...),
	companions: []string{"eslint-suppressions.json"},
	// Plugins lint all of these; ESLint says which ones the configuration does not cover.
	handles: byExtension(scripts, components, styles, data, documents),
	linter:  func(w *Workspace) linter { return eslint{w} },
}

type eslint struct{ *Workspace }

type eslintMessage struct {
	RuleID                string
	Fatal                 bool
	Severity              int // 1 warning, 2 error
	Message               string
	Line, Column, EndLine int // the column in UTF-16 units
	Fix                   *rangeFix
	Suggestions           []struct{ Desc string }
}

func (e eslint) lint(ctx context.Context, files []string) (Result, error) {
	var report struct {
		Results []struct {
			FilePath string
			Messages []json.RawMessage
		}
		Metadata struct {
			RulesMeta map[string]struct{ Docs struct{ URL string } }
		}
	}
	args := []string{"--format=json-with-metadata", "--no-warn-ignored", "--no-error-on-unmatched-pattern"}
	if _, err := os.Stat(e.abs("eslint-suppressions.json")); err == nil {
		args = append(args, "--pass-on-unpruned-suppressions") // or our own fixes would fail the next run
	}
	out, err := e.report(ctx, &report, append(args, e.arguments()...), "--output-file", files)
	if err != nil {
		return nil, err
	} else if out.Code > 1 {
		return nil, e.failure(out)
	}
	result := Result{}
	for _, linted := range report.Results {
		file := e.relative(linted.FilePath)
		result[file] = nil
		if len(linted.Messages) == 0 {
			continue
		}
		index := e.index(file)
		for _, raw := range linted.Messages {
			var m eslintMessage
			if err := json.Unmarshal(raw, &m); err != nil {
				return nil, e.failure(out)
			}
			f := m.finding()
			f.Column, f.URL, f.Raw = index.FromUTF16(m.Line, m.Column), report.Metadata.RulesMeta[m.RuleID].Docs.URL, raw
			result[file] = append(result[file], f)
		}
	}
	return result, nil
}

func (m eslintMessage) finding() findings.Finding {
	f := findings.Finding{Rule: m.RuleID, Message: m.Message, Line: m.Line, EndLine: m.EndLine, Severity: findings.Error}
	switch {
	case m.Fatal:
		f.Rule = findings.ParseError
	case m.RuleID == "":
		f.Rule = unusedDirective
	}
	if m.Severity == 1 {
		f.Severity = findings.Warning
	}
	if m.Fix != nil {
		f.Fix = findings.SafeFix
	}
	if len(m.Suggestions) > 0 {
		f.Help = m.Suggestions[0].Desc
	}
	return f
}

// fix applies the edits that came with the findings. ESLint has no flag that fixes some rules and
// keeps the configuration, and this way it need not be started at all.
func (e eslint) fix(_ context.Context, files []File) error {
	for _, file := range files {
		if err := e.rewrite(file, rangeFixes(file)); err != nil {
			return err
		}
	}
	return nil
}

// knows looks among ESLint's own rules, and then among those configured for each kind of file.
func (e eslint) knows(ctx context.Context, name string, files []string) (bool, []string, error) {
	rules := []string{unusedDirective}
	own, _ := os.ReadDir(e.npmFile("eslint/lib/rules")) // under Plug'n'Play, only the configured ones are known
	for _, file := range own {
		rules = append(rules, strings.TrimSuffix(file.Name(), ".js"))
	}
	asked := map[string]bool{}
	for _, file := range files {
		_, kind, _ := strings.Cut(path.Base(file), ".") // "test.ts" is a kind of its own
		if known, _, _ := among(name, rules); known || asked[kind] {
			continue
		}
		asked[kind] = true
		configured, err := e.configuredRules(ctx, file)
		if err != nil {
			return false, nil, err
		}
		rules = append(rules, configured...)
	}
	return among(name, rules)
}

// configuredRules returns the rules that --print-config shows for a file, as ESLint and Stylelint print it.
func (w *Workspace) configuredRules(ctx context.Context, file string) ([]string, error) {
	var printed struct{ Rules map[string]json.RawMessage }
	err := w.printed(ctx, &printed, "{\n", append(w.Invocation.Arguments(), "--print-config", "./"+file)...)
	return slices.Collect(maps.Keys(printed.Rules)), err
}

// Shared presets may turn types on out of our sight, so any sign of them counts.
var eslintTypeAware = regexp.MustCompile(`projectService|\bproject["']?\s*:|TypeChecked|type-checked|tsconfig|ultracite`)

func (e eslint) crossFile(context.Context) bool {
	return e.set.options.TypeAware || eslintTypeAware.Match(e.configText())
}
