package linters

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

var golangciConfigs = withEndings(".golangci", ".yml", ".yaml", ".toml", ".json")

var golangciTool = Tool{
	Name:    "golangci-lint",
	configs: golangciConfigs,
	handles: byExtension([]string{".go"}),
	locate:  func(w *Workspace) ([]string, error) { return w.installed("golangci-lint", "bin") },
	linter:  func(w *Workspace) linter { return golangci{w} },
}

// With no formatter enabled, "golangci-lint fmt" would still apply gofmt.
var golangciFormatTool = Tool{
	Name: "golangci-lint",
	sections: func() map[string]func([]byte) bool {
		sections := map[string]func([]byte) bool{}
		for _, name := range golangciConfigs {
			sections[name] = regexp.MustCompile(`(?m)^formatters *:|^\[formatters|"formatters" *:`).Match
		}
		return sections
	}(),
	handles:   golangciTool.handles,
	locate:    golangciTool.locate,
	formatter: func(w *Workspace) formatter { return golangci{w} },
}

var goFormatters = []string{"gci", "gofmt", "gofumpt", "goimports", "golines", "swaggo"}

type golangci struct{ *Workspace }

type golangciIssue struct {
	FromLinter, Text, Severity string
	SourceLines                []string
	Pos                        struct {
		Filename     string
		Line, Column int // the column in bytes
	}
	LineRange      struct{ To int }
	SuggestedFixes []struct {
		Message   string
		TextEdits []struct {
			Pos, End int // in bytes from the start of the file
			NewText  []byte
		}
	}
	Replacement *golangciReplacement
	raw         json.RawMessage
}

// golangciFlags undo all by which a configuration can hide findings, or write into the tree.
// They are those of versions 1 and 2 together.
var golangciFlags = slices.Concat(
	[]string{
		"--max-issues-per-linter=0", "--max-same-issues=0", "--uniq-by-line=false",
		"--new=false", "--new-from-rev=", "--new-from-merge-base=", "--new-from-patch=",
		"--fix=false", "--issues-exit-code=0", "--timeout=24h", "--allow-parallel-runners",
		"--show-stats=false", "--path-mode=abs", "--path-prefix=", "--output.json.path=stdout", "--out-format=json",
	},
	withEndings("--output.", "text.path=", "tab.path=", "html.path=", "checkstyle.path=", "code-climate.path=",
		"junit-xml.path=", "teamcity.path=", "sarif.path="),
)

func (g golangci) lint(ctx context.Context, files []string) (Result, error) {
	result := Result{}
	for module, packages := range g.packages(files, result) {
		// One package that does not compile hides the findings of all, so the rest get another run.
		for len(packages) > 0 {
			issues, err := g.run(ctx, module, packages)
			if err != nil {
				return nil, err
			}
			if g.setAsideBroken(issues, packages, result) {
				continue
			}
			for _, issue := range issues {
				file := g.relative(issue.Pos.Filename)
				if slices.Contains(packages[path.Dir(file)], file) {
					result[file] = append(result[file], issue.finding())
				}
			}
			break
		}
	}
	return result, nil
}

// run lints whole packages, from a folder of their module.
func (g golangci) run(ctx context.Context, module string, packages goPackages) ([]golangciIssue, error) {
	var dirs []string
	for dir := range packages {
		dirs = append(dirs, strings.TrimPrefix(g.abs(dir)+"/", g.abs(module)+"/"))
	}
	slices.Sort(dirs)
	flags, err := g.flags(ctx)
	if err != nil {
		return nil, err
	}
	c, err := g.command(slices.Concat([]string{"run"}, flags, g.set.options.LinterArgs), dirs)
	if err != nil {
		return nil, err
	}
	c.Dir, c.Env = g.abs(module), append(c.Env, "GOLANGCI_LINT_CACHE="+golangciCache(g.abs(module)))
	out, err := g.start(ctx, c)
	if err != nil {
		return nil, err
	}
	var report struct{ Issues []json.RawMessage }
	if out.Code != 0 || json.Unmarshal(out.Stdout, &report) != nil {
		out.Stdout = nil // a report of nothing, which would bury the reason
		return nil, g.failure(out)
	}
	issues := make([]golangciIssue, len(report.Issues))
	for i, raw := range report.Issues {
		issues[i].raw = raw
		if json.Unmarshal(raw, &issues[i]) != nil {
			return nil, g.failure(out)
		}
		issues[i].Pos.Filename = g.place(issues[i].Pos.Filename, module, packages)
	}
	return issues, nil
}

// golangciCache gives each folder its own. A shared cache answers for a second checkout with the
// paths of the first, and that would read as clean.
func golangciCache(dir string) string {
	user, _ := os.UserCacheDir()
	shared := cmp.Or(os.Getenv("GOLANGCI_LINT_CACHE"), filepath.Join(cmp.Or(user, os.TempDir()), "lintburn", "golangci-lint"))
	return filepath.Join(shared, fmt.Sprintf("%.8x", sha256.Sum256([]byte(dir))))
}

func (issue golangciIssue) finding() findings.Finding {
	f := findings.Finding{Rule: issue.FromLinter, Message: issue.Text, Severity: severityOf(issue.Severity),
		Line: issue.Pos.Line, Column: max(issue.Pos.Column, 1), EndLine: issue.LineRange.To, Raw: issue.raw}
	var before string
	if len(issue.SourceLines) > 0 && f.Column <= len(issue.SourceLines[0])+1 {
		before = strings.TrimPrefix(issue.SourceLines[0][:f.Column-1], "\ufeff")
		f.Column = utf8.RuneCountInString(before) + 1
	}
	if len(issue.SuggestedFixes) > 0 {
		f.Help, f.Fix = issue.SuggestedFixes[0].Message, findings.SafeFix
	} else if issue.Replacement != nil {
		f.Fix = findings.SafeFix
	}
	// Outside a comment, a spelling may be a key that other programs depend on.
	inComment := strings.Contains(" "+strings.TrimSpace(before), " //")
	if f.Fix == findings.SafeFix && issue.FromLinter == "misspell" && !inComment {
		f.Fix = findings.UnsafeFix
	}
	return f
}

// fix applies the edits that came with the findings: --fix would change every file of a package.
func (g golangci) fix(ctx context.Context, files []File) error {
	flags, err := g.flags(ctx)
	if err != nil {
		return err
	}
	hasFmt := !slices.Contains(flags, "--out-format=json") // the one came when the other went
	var toFormat []string
	for _, file := range files {
		var fixes [][]edit
		for _, f := range file.Wanted {
			var issue golangciIssue
			switch {
			case hasFmt && slices.Contains(goFormatters, f.Rule): // Its edits cover only the first difference.
				toFormat = append(toFormat, file.Path)
			case f.Fix == findings.UnsafeFix && !g.set.options.Unsafe:
			case json.Unmarshal(f.Raw, &issue) != nil:
			case issue.Replacement != nil:
				fixes = append(fixes, []edit{issue.Replacement.edit(file.Text, f.Line, f.EndLine)})
			case len(issue.SuggestedFixes) > 0:
				var fix []edit
				for _, e := range issue.SuggestedFixes[0].TextEdits {
					fix = append(fix, edit{e.Pos, max(e.Pos, e.End), string(e.NewText)})
				}
				slices.SortStableFunc(fix, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
				fixes = append(fixes, fix)
			}
		}
		if err := g.rewrite(file, fixes); err != nil {
			return err
		}
	}
	if len(toFormat) == 0 {
		return nil
	}
	return g.format(ctx, slices.Compact(toFormat))
}

var golangciLinter = regexp.MustCompile(`(?m)^([a-z]\w*)(?::| [(\[])`)

func (g golangci) knows(ctx context.Context, name string, _ []string) (bool, []string, error) {
	out, err := g.capture(ctx, []string{"help", "linters"}, nil)
	if err != nil {
		return false, nil, err
	}
	names := slices.Clone(goFormatters)
	for _, match := range golangciLinter.FindAllSubmatch(out.Stdout, -1) {
		names = append(names, string(match[1]))
	}
	return among(name, names)
}

func (golangci) crossFile(context.Context) bool { return true }

func (g golangci) format(ctx context.Context, files []string) error {
	out, err := g.capture(ctx, []string{"fmt"}, files)
	if err == nil && out.Code != 0 {
		err = g.failure(out)
	}
	return err
}

func (g golangci) unformatted(ctx context.Context, files []string) ([]string, error) {
	out, err := g.capture(ctx, []string{"fmt", "--diff"}, files)
	differ := inDiff(out, files, ".orig")
	if err == nil && out.Code != 0 && len(differ) == 0 {
		err = g.failure(out)
	}
	return differ, err
}

var golangciName = regexp.MustCompile(`(?m)^(\w+)[ :]`)

func (g golangci) rulesOn(ctx context.Context, _ []string) ([]string, error) {
	out, err := g.capture(ctx, []string{"linters"}, nil)
	enabled, _, found := strings.Cut(string(out.Stdout), "Disabled by")
	if err != nil || !found || len(g.arguments()) > 0 {
		return nil, errUnsure
	}
	on := lists.Filter(goFormatters, func(name string) bool { return strings.Contains(string(g.configText()), name) })
	for _, match := range golangciName.FindAllStringSubmatch(enabled, -1) {
		on = append(on, match[1])
	}
	return on, nil
}
