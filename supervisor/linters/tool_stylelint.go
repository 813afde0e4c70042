package linters

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

var stylelintTool = Tool{
	Name:    "stylelint",
	Package: "stylelint",
	oldest:  "15.0.0",
	since:   since{"--compute-edit-info": "17.0.0"}, // before that, only some rules give their edits
	configs: append(withEndings(".stylelintrc", "", ".json", ".yaml", ".yml", ".js", ".mjs", ".cjs"),
		withEndings("stylelint.config", scriptEndings...)...),
	sections:   inPackageJSON("stylelint"),
	companions: []string{".stylelintignore"},
	handles:    byExtension(styles),
	opaque:     true,
	linter:     func(w *Workspace) linter { return stylelint{w} },
}

// stylelint runs beside a linter of scripts, so the arguments after "--" are not for it.
type stylelint struct{ *Workspace }

type stylelintWarning struct {
	Rule, Severity, Text, URL string
	Line, Column, EndLine     int // the column in UTF-16 units
	Fix                       *rangeFix
}

// stylelintFindings is the exit code for findings; 1 is a crash.
const stylelintFindings = 2

func (s stylelint) lint(ctx context.Context, files []string) (Result, error) {
	var report []struct {
		Source                string
		Ignored               bool
		Warnings              []json.RawMessage
		InvalidOptionWarnings []struct{ Text string }
	}
	out, err := s.report(ctx, &report, append(s.Invocation.Arguments(), s.supported("--formatter=json", "--allow-empty-input", "--compute-edit-info")...), "--output-file", files)
	if err != nil {
		return nil, err
	} else if out.Code != 0 && out.Code != stylelintFindings {
		return nil, s.failure(out)
	}
	broken := func(words string) error { return &Broken{Workspace: s.Workspace, Code: out.Code, Words: words} }
	result := Result{}
	for _, linted := range report {
		if len(linted.InvalidOptionWarnings) > 0 {
			return nil, broken(linted.InvalidOptionWarnings[0].Text)
		}
		if linted.Ignored {
			continue
		}
		file := s.relative(linted.Source)
		index := s.index(file)
		result[file] = nil
		for _, raw := range linted.Warnings {
			var w stylelintWarning
			if err := json.Unmarshal(raw, &w); err != nil {
				return nil, s.failure(out)
			} else if strings.HasPrefix(w.Text, "Unknown rule ") {
				return nil, broken(w.Text)
			}
			f := findings.Finding{Rule: w.Rule, Message: strings.TrimSuffix(w.Text, " ("+w.Rule+")"), URL: w.URL, Raw: raw,
				Severity: severityOf(w.Severity), Line: w.Line, Column: index.FromUTF16(w.Line, w.Column), EndLine: w.EndLine}
			switch {
			case w.Rule == "CssSyntaxError":
				f.Rule = findings.ParseError
			case w.Fix != nil:
				f.Fix = findings.SafeFix
			case strings.Contains(w.Rule, "/") || !s.has("--compute-edit-info"):
				f.Fix = findings.MaybeFix // a plugin, or an old version, may fix without saying how
			}
			result[file] = append(result[file], f)
		}
	}
	return result, nil
}

// fix has Stylelint fix the files in which every fix is wanted. It cannot fix only some rules, so
// in the others the edits that came with the findings are applied.
func (s stylelint) fix(ctx context.Context, files []File) error {
	if !s.has("--compute-edit-info") {
		return s.fixWithOthersOff(ctx, files)
	}
	var whole []string
	for _, file := range files {
		if len(s.set.options.Rules) == 0 && !slices.ContainsFunc(file.Others, func(f findings.Finding) bool { return f.Fix != findings.NoFix }) {
			whole = append(whole, file.Path)
		} else if err := s.rewrite(file, rangeFixes(file)); err != nil {
			return err
		}
	}
	if len(whole) == 0 {
		return nil
	}
	return s.fixAll(ctx, whole, s.Invocation.Arguments())
}

// fixWithOthersOff fixes under a configuration that extends the project's. Files share one if they keep the same rules.
func (s stylelint) fixWithOthersOff(ctx context.Context, files []File) (err error) {
	own := filepath.Join(s.set.root, s.Config)
	base, flags := own, slices.Clone(s.Invocation.Flags)
	if at := slices.IndexFunc(flags, func(flag string) bool { return flagName(flag) == "--config" }); at >= 0 { // a package's name
		base, flags = strings.TrimPrefix(flags[at], "--config="), slices.Delete(flags, at, at+1)
	}
	// They stand beside the project's, since the patterns of overrides start from its folder.
	var written []string
	write := func(text []byte) string {
		name := filepath.Join(filepath.Dir(own), ".lintburn-"+rand.Text()+".json")
		written, err = append(written, name), errors.Join(err, os.WriteFile(name, text, 0o600))
		return name
	}
	defer func() {
		for _, name := range written {
			err = errors.Join(err, os.Remove(name))
		}
	}()
	if manifest := (struct{ Stylelint json.RawMessage }{}); filepath.Base(base) == "package.json" { // which cannot be extended
		err = source.ReadJSON(base, &manifest)
		base = write(manifest.Stylelint)
	}
	extends, _ := json.Marshal(base) // any string can be
	calls := map[string][]string{}
	for _, file := range files {
		off, wanted := map[string]*struct{}{}, findings.ByRule(file.Wanted)
		for _, f := range file.Others {
			if wanted[f.Rule] == 0 && !strings.HasPrefix(f.Rule, "--") { // those are about comments, and no rules
				off[f.Rule] = nil
			}
		}
		rules, _ := json.Marshal(off)
		text := fmt.Sprintf(`{"extends": %s, "overrides": [{"files": ["**/*"], "rules": %s}]}`, extends, rules)
		calls[text] = append(calls[text], file.Path)
	}
	for text, names := range calls {
		if config := write([]byte(text)); err == nil {
			err = s.fixAll(ctx, names, append(flags, "--config="+config))
		}
	}
	return err
}

func (s stylelint) fixAll(ctx context.Context, files, args []string) error {
	out, err := s.capture(ctx, append(args, "--fix", "--allow-empty-input"), files)
	if err == nil && out.Code != 0 && out.Code != stylelintFindings {
		return s.failure(out)
	}
	return err
}

func (s stylelint) knows(ctx context.Context, name string, files []string) (bool, []string, error) {
	if len(files) == 0 {
		return false, nil, nil
	}
	// Old versions take a name with brackets for a glob, and refuse it.
	plain := slices.IndexFunc(files, func(file string) bool { return !globSyntax.MatchString(file) })
	rules, err := s.configuredRules(ctx, files[max(plain, 0)])
	if err != nil {
		return false, nil, err
	}
	return among(name, rules)
}

func (stylelint) crossFile(context.Context) bool { return false }

func (s stylelint) ignoredFolders(_ context.Context, nests []nest) []nest {
	return lists.Filter(nests, func(n nest) bool { return s.listedIn(".stylelintignore", n) })
}

func (s stylelint) rulesOn(ctx context.Context, files []string) (on []string, err error) {
	for owner, files := range s.onePerConfig(files) {
		on = append(on, namedRules(owner.configText())...) // an override may be for other files than these
		for _, file := range files {
			var printed struct{ Rules map[string]json.RawMessage }
			if err := s.printed(ctx, &printed, "{\n", append(s.Invocation.Arguments(), "--print-config", "./"+file)...); err != nil {
				return nil, err
			}
			for rule, setting := range printed.Rules {
				if !strings.HasPrefix(strings.TrimLeft(string(setting), "[ \n"), "null") {
					on = append(on, rule)
				}
			}
		}
	}
	return on, nil
}
