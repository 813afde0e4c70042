package linters

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

var biomeTool = Tool{
	Name:       "biome",
	Package:    "@biomejs/biome",
	oldest:     "1.9.0",
	since:      since{biomeSkipsFolders: "2.3.11", biomeCountsLines: "2.4.0", biomeFixesOneAssist: "2.4.0", biomeRdjson: "2.6.12"},
	configs:    []string{"biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"},
	companions: []string{".editorconfig"},
	handles:    byExtension(scripts, components, []string{".css", ".json", ".jsonc", ".graphql", ".gql", ".html", ".md"}),
	locate:     locateBiome,
	portable:   biomePortable,
	linter:     func(w *Workspace) linter { return &biome{Workspace: w} },
	formatter:  func(w *Workspace) formatter { return &biome{Workspace: w} },
}

const (
	biomeSkipsFolders   = "is known to skip a named file of an ignored folder"
	biomeCountsLines    = "json gives lines, and not bytes"
	biomeFixesOneAssist = "check takes --only"
	biomeRdjson         = "rdjson is known to give severities and fixes"
)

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

// biomeAnchored matches what a nested configuration may resolve from the folder where Biome starts.
var biomeAnchored = regexp.MustCompile(`"plugins"|"extends"\s*:\s*\[[^\]]*"[\w@]`)

// biomePortable holds for the root's configuration and for those nested in it. Started beside one of
// those, Biome goes up to the root's all the same.
func biomePortable(w *Workspace) bool {
	if !w.has(biomeRdjson) || len(w.set.options.LinterArgs) > 0 {
		return false
	}
	for ; w != nil; w = w.Outer() {
		text := w.configText()
		switch {
		case path.Dir(w.Config) != w.Dir, biomeCrossFile.Match(text), biomeFixSetting.Match(text):
			return false
		case w.Dir == ".":
			return true
		case !biomeNested.Match(w.ownText()), biomeAnchored.Match(text):
			return false
		}
	}
	return false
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
	Suggestions []struct{}
}

var biomeArgs = []string{"--colors=off", "--max-diagnostics=none", "--no-errors-on-unmatched"}

// lintArgs has assists count where the project's own command does. Layout is left to the formatter.
func (b *biome) lintArgs(instead ...string) []string {
	assists := slices.Contains([]string{"check", "ci"}, b.Invocation.Subcommand)
	return b.args(assists, instead...)
}

// biomeCheckOnly matches the flags of "biome check" that "biome lint" refuses.
var biomeCheckOnly = regexp.MustCompile(`^--(?:(?:linter|assists?|organize-imports|.*-assists?)-enabled|enforce-assist)=`)

func (b *biome) args(assists bool, own ...string) []string {
	if assists {
		return withoutRepeats(slices.Concat([]string{"check", "--formatter-enabled=false"}, own, biomeArgs, b.arguments()))
	}
	return withoutRepeats(slices.Concat([]string{"lint"}, own, biomeArgs, slices.DeleteFunc(b.arguments(), biomeCheckOnly.MatchString)))
}

// withoutRepeats drops the repeats of flags that Biome takes only once.
func withoutRepeats(args []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(args, func(arg string) bool {
		name := flagName(arg)
		repeated := seen[name] && strings.HasPrefix(name, "--") && name != "--only" && name != "--skip"
		seen[name] = true
		return repeated
	})
}

// biomeRuleOf names the rule or assist of a diagnostic's category, as --only does.
func biomeRuleOf(category string) (rule string, isRule bool) {
	switch kind, rule, found := strings.Cut(category, "/"); {
	case category == "parse":
		return findings.ParseError, false
	case category == "organizeImports": // in version 1
		return "source/organizeImports", true
	case found && slices.Contains([]string{"lint", "assist", "assists"}, kind):
		return rule, true
	}
	return category, false
}

func isAssist(rule string) bool { return strings.HasPrefix(rule, "source/") }

// biomeProcessed reads what --verbose says of the files that were looked at.
func biomeProcessed(out sandbox.Output) func(file string) bool {
	_, processed, _ := strings.Cut(string(out.Stdout)+string(out.Stderr), "Files processed:")
	listed := lineSet(processed)
	return func(file string) bool { return listed("  - "+file) || listed("  - ./"+file) }
}

func (b *biome) lint(ctx context.Context, files []string) (Result, error) {
	if !b.has(biomeRdjson) {
		return b.lintByJSON(ctx, b.unignored(files))
	}
	result, given, texts := Result{}, lists.Set(files), interner{}
	records, unplaced := 0, false
	report := struct{ Diagnostics eachRecord }{func(record jsontext.Value) error {
		var d biomeDiagnostic
		if err := decodeRecord(record, &d); err != nil {
			return err
		}
		records++
		switch file := b.relative(d.Location.Path); {
		case d.Code.Value == "format":
		case !given[file]:
			unplaced = true
		default:
			f := texts.share(d.finding())
			if b.set.KeepRaw {
				f.Raw = bytes.Clone(record)
			}
			result[file] = append(result[file], f)
		}
		return nil
	}}
	// Only the verbose summary says which files were looked at.
	args := append(b.lintArgs(), "--verbose", "--reporter=summary", "--reporter=rdjson")
	out, err := b.report(ctx, &report, args, "--reporter-file", files)
	if err != nil {
		return nil, err
	}
	if out.Code > 1 || out.Code == 1 && records == 0 {
		return nil, b.failure(out)
	}
	for file, list := range result {
		index := sync.OnceValue(func() *source.Index { return b.index(file) })
		for i, f := range list {
			if f.Line == 1 {
				list[i].Column = index().FromBOM(f.Line, f.Column)
			}
		}
	}
	for _, file := range lists.Filter(files, biomeProcessed(out)) {
		if result[file] == nil {
			result.add(file, nil)
		}
	}
	if unplaced {
		return result, b.addWholeFile(ctx, result, files)
	}
	return result, nil
}

// addWholeFile adds what Biome says of a file as a whole, such as that it skipped it. The rdjson
// reporter gives no path for that.
func (b *biome) addWholeFile(ctx context.Context, result Result, files []string) error {
	list, _, err := b.records(ctx, b.lintArgs(), files)
	if err != nil {
		return err
	}
	list = slices.DeleteFunc(list, func(r biomeRecord) bool { return result[r.Path] != nil && r.Start.Line > 0 })
	for i := range list {
		list[i].Fix = findings.NoFix
	}
	return b.addRecords(result, list, files)
}

func (d biomeDiagnostic) finding() findings.Finding {
	at := d.Location.Range
	f := findings.Finding{Message: d.Message, URL: d.Code.URL,
		Severity: severityOf(d.Severity), Line: at.Start.Line, Column: at.Start.Column, EndLine: at.End.Line}
	f.Rule, _ = biomeRuleOf(d.Code.Value)
	if f.Rule != findings.ParseError && len(d.Suggestions) > 0 {
		f.Fix = findings.MaybeFix
	}
	return f
}
