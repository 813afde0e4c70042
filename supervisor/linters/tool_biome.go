package linters

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

var biomeTool = Tool{
	Name:       "biome",
	Package:    "@biomejs/biome",
	configs:    []string{"biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"},
	companions: []string{".editorconfig"},
	handles:    byExtension(scripts, components, []string{".css", ".json", ".jsonc", ".graphql", ".gql", ".html", ".md"}),
	locate:     locateBiome,
	linter:     func(w *Workspace) linter { return &biome{Workspace: w} },
	formatter:  func(w *Workspace) formatter { return &biome{Workspace: w} },
}

// locateBiome prefers the native program, which starts five times faster than its Node launcher.
func locateBiome(w *Workspace) ([]string, error) {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	native := filepath.Join(w.packageDir(), "..", "cli-"+platform, "biome")
	_, err := os.Stat(native)
	_, noMusl := os.Stat(filepath.Join(native, "..", "..", "cli-"+platform+"-musl")) // with both, the launcher knows which
	if err == nil && filepath.IsAbs(native) && noMusl != nil && os.Getenv("BIOME_BINARY") == "" {
		return []string{native}, nil
	}
	return w.npmProgram()
}

type biome struct {
	*Workspace
	fixes sync.Map // rule → findings.Fix
}

// biomeDiagnostic is a record of the rdjson reporter, the only one that says whether there is a fix.
type biomeDiagnostic struct {
	Code     struct{ URL, Value string }
	Message  string
	Severity string
	Location struct {
		Path  string
		Range struct{ Start, End struct{ Line, Column int } } // code points, the BOM among them
	}
	Suggestions []json.RawMessage
}

var biomeArgs = []string{"--colors=off", "--max-diagnostics=none", "--no-errors-on-unmatched"}

func (b *biome) lint(ctx context.Context, files []string) (Result, error) {
	var report struct{ Diagnostics []json.RawMessage }
	// Only the verbose summary says which files were looked at.
	args := slices.Concat([]string{"lint"}, biomeArgs, b.arguments(), []string{"--verbose", "--reporter=summary", "--reporter=rdjson"})
	out, err := b.report(ctx, &report, args, "--reporter-file", files)
	if err != nil {
		return nil, err
	}
	if out.Code > 1 || out.Code == 1 && len(report.Diagnostics) == 0 {
		return nil, b.failure(out)
	}
	result := Result{}
	_, processed, _ := strings.Cut(string(out.Stdout)+string(out.Stderr), "Files processed:")
	listed, given := lineSet(processed), map[string]bool{}
	for _, file := range files {
		given[file] = true
		if listed("  - " + file) {
			result[file] = nil
		}
	}
	indexes, unplaced := map[string]*source.Index{}, false
	for _, raw := range report.Diagnostics {
		var d biomeDiagnostic
		if err := json.Unmarshal(raw, &d); err != nil {
			return nil, b.failure(out)
		}
		file := b.relative(d.Location.Path)
		if !given[file] {
			unplaced = true
			continue
		}
		f := d.finding(raw)
		if f.Line == 1 {
			if indexes[file] == nil {
				indexes[file] = b.index(file)
			}
			f.Column = indexes[file].FromBOM(f.Line, f.Column)
		}
		result[file] = append(result[file], f)
	}
	if unplaced {
		return result, b.addWholeFile(ctx, result, files, given)
	}
	return result, nil
}

// biomeReport is the json reporter's output.
type biomeReport struct {
	Diagnostics []struct {
		Category, Message, Severity string
		Location                    struct {
			Path  string
			Start struct{ Line int }
		}
	}
}

// addWholeFile adds what Biome says of a file as a whole, such as that it skipped it. The rdjson
// reporter gives no path for that.
func (b *biome) addWholeFile(ctx context.Context, result Result, files []string, given map[string]bool) error {
	var report biomeReport
	args := slices.Concat([]string{"lint"}, biomeArgs, b.arguments(), []string{"--reporter=json"})
	out, err := b.report(ctx, &report, args, "--reporter-file", files)
	if err != nil {
		return err
	}
	for _, d := range report.Diagnostics {
		file := b.relative(d.Location.Path)
		rule, isRule := strings.CutPrefix(d.Category, "lint/")
		switch severity := severityOf(d.Severity); {
		case !given[file] && severity == findings.Error:
			return &Broken{Workspace: b.Workspace, Code: out.Code, Words: file + ": " + d.Message}
		case !given[file], d.Location.Start.Line > 0: // a remark on the configuration, or one that rdjson has placed
		case isRule:
			result[file] = append(result[file], findings.Finding{Rule: rule, Message: d.Message, Severity: severity})
		default:
			result[file] = append(result[file], notLinted("biome did not lint it: "+d.Message))
		}
	}
	return nil
}

func (d biomeDiagnostic) finding(raw []byte) findings.Finding {
	at := d.Location.Range
	f := findings.Finding{Rule: strings.TrimPrefix(d.Code.Value, "lint/"), Message: d.Message, URL: d.Code.URL,
		Severity: severityOf(d.Severity), Line: at.Start.Line, Column: at.Start.Column, EndLine: at.End.Line, Raw: raw}
	if f.Rule == "parse" {
		f.Rule = findings.ParseError
	} else if len(d.Suggestions) > 0 {
		f.Fix = findings.MaybeFix
	}
	return f
}

// rate tells the safe fixes from the unsafe ones.
func (b *biome) rate(ctx context.Context, list []*findings.Finding) error {
	byRule := map[string][]*findings.Finding{}
	for _, f := range list {
		if f.Fix != findings.NoFix {
			byRule[f.Rule] = append(byRule[f.Rule], f)
		}
	}
	var rules errgroup.Group
	rules.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for rule, list := range byRule {
		rules.Go(func() error {
			fix, err := b.fixOf(ctx, rule)
			for _, f := range list {
				f.Fix = fix
			}
			return err
		})
	}
	return rules.Wait()
}

var biomeFixSetting = regexp.MustCompile(`"fix"\s*:\s*"(?:un)?safe"`)

// fixOf says whether a rule's fix is safe, which no report does.
func (b *biome) fixOf(ctx context.Context, rule string) (findings.Fix, error) {
	if fix, ok := b.fixes.Load(rule); ok {
		return fix.(findings.Fix), nil
	}
	out, err := b.capture(ctx, []string{"explain", findings.Base(rule)}, nil)
	if err != nil {
		return findings.NoFix, err
	}
	fix := findings.MaybeFix
	switch config := b.configText(); {
	case biomeFixSetting.Match(config) && bytes.Contains(config, []byte(findings.Base(rule))): // the project may have rated it anew
	case bytes.Contains(out.Stdout, []byte("Fix: safe")):
		fix = findings.SafeFix
	case bytes.Contains(out.Stdout, []byte("Fix: unsafe")):
		fix = findings.UnsafeFix
	}
	b.fixes.Store(rule, fix)
	return fix, nil
}

// fix goes rule by rule, since --only turns a rule on even in the files where the project has it off.
func (b *biome) fix(ctx context.Context, files []File) error {
	byRule := wantedRules(files)
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		args := slices.Concat([]string{"lint", "--write", "--only=" + rule}, biomeArgs)
		if b.set.options.Unsafe {
			args = append(args, "--unsafe")
		}
		for _, arg := range b.arguments() {
			if !strings.HasPrefix(arg, "--only=") {
				args = append(args, arg)
			}
		}
		if err := b.change(ctx, args, byRule[rule]); err != nil {
			return err
		}
	}
	return nil
}

// change runs a command that rewrites files. Exit code 1 only means that something is left.
func (b *biome) change(ctx context.Context, args, files []string) error {
	out, err := b.wrote(b.capture(ctx, append(args, "--reporter=json"), files))
	if err == nil && out.Code > 1 {
		return b.failure(out)
	}
	return err
}

func (b *biome) knows(ctx context.Context, name string, _ []string) (bool, []string, error) {
	out, err := b.capture(ctx, []string{"explain", findings.Base(name)}, nil)
	if match := biomeCategory.FindSubmatch(out.Stdout); err != nil || match != nil {
		return err == nil && findings.Means(name, string(match[1])), nil, err
	}
	var rules []string
	schema, _ := os.ReadFile(filepath.Join(b.packageDir(), "configuration_schema.json")) // only for the suggestion
	for _, match := range biomeRule.FindAllSubmatch(schema, -1) {
		rules = append(rules, string(match[1]))
	}
	return false, rules, nil
}

var (
	biomeCategory  = regexp.MustCompile(`Diagnostic category: lint/(\S+)`)
	biomeRule      = regexp.MustCompile(`"((?:no|use)[A-Z]\w+)":`)
	biomeCrossFile = regexp.MustCompile(`"(?:project|types)"\s*:\s*"(?:all|recommended)"|type-aware|noFloatingPromises|noMisusedPromises` +
		`|noUnresolvedImports|noUnnecessaryConditions|useExhaustiveSwitchCases|useAwaitThenable|noPrivateImports|noDeprecatedImports`)
)

func (b *biome) crossFile(context.Context) bool { return biomeCrossFile.Match(b.configText()) }

func (b *biome) format(ctx context.Context, files []string) error {
	return b.change(ctx, slices.Concat([]string{"format", "--write"}, biomeArgs, b.Invocation.Arguments()), files)
}

func (b *biome) unformatted(ctx context.Context, files []string) ([]string, error) {
	var report biomeReport
	if _, err := b.report(ctx, &report, slices.Concat([]string{"format"}, biomeArgs, b.Invocation.Arguments(), []string{"--reporter=json"}), "--reporter-file", files); err != nil {
		return nil, err
	}
	var differ []string
	for _, d := range report.Diagnostics {
		if d.Category == "format" {
			differ = append(differ, d.Location.Path)
		}
	}
	return differ, nil
}
