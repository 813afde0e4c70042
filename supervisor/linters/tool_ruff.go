package linters

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

var ruffTool = Tool{
	Name:     "ruff",
	configs:  []string{".ruff.toml", "ruff.toml"},
	sections: map[string]func([]byte) bool{"pyproject.toml": hasTable(`tool\.ruff`)},
	handles:  byExtension([]string{".py", ".pyi"}),
	locate:   func(w *Workspace) ([]string, error) { return w.installed("ruff", ".venv/bin", "venv/bin") },
	linter:   func(w *Workspace) linter { return ruff{w} },
}

// Many who lint with ruff format with Black, so its formatter needs a sign of its own.
var ruffFormatTool = Tool{
	Name: "ruff",
	sections: map[string]func([]byte) bool{
		".ruff.toml":              hasTable("format"),
		"ruff.toml":               hasTable("format"),
		"pyproject.toml":          hasTable(`tool\.ruff\.format`),
		".pre-commit-config.yaml": regexp.MustCompile(`(?m)^[ -]*id: *["']?ruff-format\b`).Match,
	},
	handles:   ruffTool.handles,
	locate:    ruffTool.locate,
	formatter: func(w *Workspace) formatter { return ruff{w} },
}

// hasTable looks at the text alone, so that a TOML file with a mistake in it still gets ruff's own error.
func hasTable(name string) func([]byte) bool {
	return regexp.MustCompile(`(?m)^\s*(?:\[\s*` + name + `\s*[.\]]|` + name + `\.)`).Match
}

type ruff struct{ *Workspace }

type ruffMessage struct {
	Filename, Code, Name, Message, URL, Severity string
	Location                                     struct{ Row, Column int } // the column in code points, after any BOM
	End                                          struct{ Row int }         `json:"end_location"`
	Fix                                          *struct{ Applicability, Message string }
}

// check runs "ruff check". Without --force-exclude, ruff lints an excluded file that is named.
func (r ruff) check(ctx context.Context, files []string, args ...string) (sandbox.Output, error) {
	args = slices.Concat([]string{"check", "--no-cache", "--force-exclude", "--exit-zero"}, r.arguments(), args)
	out, err := r.capture(ctx, args, files)
	if err == nil && out.Code != 0 {
		err = r.failure(out)
	}
	return out, err
}

func (r ruff) lint(ctx context.Context, files []string) (Result, error) {
	// A configuration can turn fixing on for every run.
	out, err := r.check(ctx, files, "--no-fix", "--no-fix-only", "--output-format=json")
	if err != nil {
		return nil, err
	}
	var report []json.RawMessage
	if json.Unmarshal(out.Stdout, &report) != nil {
		return nil, r.failure(out)
	}
	shown, err := r.check(ctx, files, "--show-files")
	if err != nil {
		return nil, err
	}
	result, isShown := Result{}, lineSet(string(shown.Stdout))
	for _, file := range files {
		if isShown(r.abs(file)) {
			result[file] = nil
		}
		// Unless rule E902 is on, a file that ruff cannot read gets only a warning.
		if _, why, failed := bytes.Cut(out.Stderr, []byte("Failed to lint "+file+": ")); failed {
			why, _, _ = bytes.Cut(why, []byte("\n"))
			result[file] = []findings.Finding{notLinted("ruff could not read it: " + string(why))}
		}
	}
	for _, raw := range report {
		var m ruffMessage
		if json.Unmarshal(raw, &m) != nil {
			return nil, r.failure(out)
		}
		file := r.relative(m.Filename)
		result[file] = append(result[file], m.finding(raw))
	}
	return result, nil
}

func (m ruffMessage) finding(raw json.RawMessage) findings.Finding {
	f := findings.Finding{Rule: cmp.Or(m.Code, m.Name), Message: m.Message, URL: m.URL, Severity: severityOf(m.Severity),
		Line: m.Location.Row, Column: m.Location.Column, EndLine: m.End.Row, Raw: raw}
	switch f.Rule { // A rule in preview may have only a name. In old versions a syntax error has neither.
	case "", "invalid-syntax", "E999":
		f.Rule = findings.ParseError
	case "E902":
		f.Rule = findings.NotLinted
	}
	if m.Fix != nil {
		f.Help = m.Fix.Message
		f.Fix = map[string]findings.Fix{"safe": findings.SafeFix, "unsafe": findings.UnsafeFix}[m.Fix.Applicability]
	}
	return f
}

// fix lets ruff apply the edits, since only it knows which of them cannot go together. Files share
// a call unless one must keep a finding of a rule that another wants fixed.
func (r ruff) fix(ctx context.Context, files []File) error {
	all := slices.Sorted(maps.Keys(wantedRules(files)))
	calls := map[string][]string{}
	for _, file := range files {
		wanted, others := findings.ByRule(file.Wanted), findings.ByRule(file.Others)
		rules := strings.Join(lists.Without(all, func(rule string) bool {
			return others[rule] > 0 && wanted[rule] == 0 || rule == findings.ParseError || rule == findings.NotLinted
		}), ",")
		calls[rules] = append(calls[rules], file.Path)
	}
	delete(calls, "")
	safety := "--no-unsafe-fixes"
	if r.set.options.Unsafe {
		safety = "--unsafe-fixes"
	}
	for rules, names := range calls {
		if _, err := r.checkWrites(r.check(ctx, names, "--fix-only", safety, "--fixable="+rules)); err != nil {
			return err
		}
	}
	return nil
}

func (r ruff) knows(ctx context.Context, name string, _ []string) (bool, []string, error) {
	var all []struct{ Code, Name string }
	err := r.printed(ctx, &all, "[\n", "rule", "--all", "--output-format=json")
	if err != nil {
		return false, nil, err
	}
	codes := make([]string, len(all))
	for i, rule := range all {
		codes[i] = cmp.Or(rule.Code, rule.Name)
	}
	return among(name, codes)
}

func (ruff) crossFile(context.Context) bool { return false }

func (r ruff) format(ctx context.Context, files []string) error {
	_, err := r.runFormatter(ctx, files)
	return err
}

func (r ruff) unformatted(ctx context.Context, files []string) ([]string, error) {
	out, err := r.runFormatter(ctx, files, "--diff")
	return inDiff(out, files, ""), err
}

func (r ruff) runFormatter(ctx context.Context, files []string, args ...string) (sandbox.Output, error) {
	out, err := r.checkWrites(r.capture(ctx, slices.Concat([]string{"format", "--no-cache", "--force-exclude"}, r.Invocation.Arguments(), args), files))
	// Exit code 2 is also for a file that does not parse. Only a failure of the whole run says so.
	if err == nil && (out.Code > 2 || bytes.Contains(out.Stderr, []byte("ruff failed"))) {
		err = r.failure(out)
	}
	return out, err
}

func (r ruff) ignoredFolders(ctx context.Context, nests []nest) []nest {
	out, err := r.check(ctx, []string{""}, "--show-files")
	return lists.Filter(nests, func(n nest) bool { return err == nil && !bytes.Contains(out.Stdout, []byte(r.abs(r.local(n.dir))+"/")) })
}

var (
	ruffEnabled = regexp.MustCompile(`(?s)linter\.rules\.enabled = \[(.*?)\]`)
	ruffName    = regexp.MustCompile(`[\w-]+`)
)

func (r ruff) rulesOn(ctx context.Context, files []string) (on []string, err error) {
	for _, files := range r.onePerConfig(files) {
		out, err := r.capture(ctx, append([]string{"check", "--no-cache", "--show-settings"}, r.arguments()...), files[:1])
		list := ruffEnabled.FindSubmatch(out.Stdout)
		if err != nil || list == nil {
			return nil, errUnsure
		}
		on = append(on, ruffName.FindAllString(string(list[1]), -1)...)
	}
	return on, nil
}
