package script

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

// Job is what a tool is for. Of the tools for one job, a project uses those that its scripts start.
type Job string

// The jobs.
const (
	LintScripts  Job = "JavaScript"
	LintStyles   Job = "styles"
	LintPython   Job = "Python"
	Format       Job = "layout"
	FormatPython Job = "Python layout"
)

// usage is a tool's command line. In the lists of flags, "=" marks one that takes a value, a short
// form follows a comma, and "*" stands for any letters.
type usage struct {
	jobs    map[string][]Job // by subcommand
	config  []string         // the flag that names the configuration, then its short form
	kept    string           // the flags that choose files or rules, or a layout
	skipped string           // the other flags that take a value
}

var (
	lints   = map[string][]Job{"": {LintScripts}}
	formats = map[string][]Job{"": {Format}}
	both    = []Job{LintScripts, Format}
	dashC   = []string{"--config", "-c"}
)

const eslintSkipped = "--format,-f= --output-file,-o= --max-warnings= --cache-*= --fix-type= --concurrency= --suppress-rule= --stdin-filename= "

var tools = map[string]usage{
	"eslint": {lints, dashC,
		"--ext= --rule= --rulesdir= --plugin= --parser= --parser-options= --env= --global= --flag= --ignore-path= --ignore-pattern= --no-ignore " +
			"--no-eslintrc --no-config-lookup --no-inline-config --resolve-plugins-relative-to= --suppressions-location= " +
			"--report-unused-disable-directives --report-unused-disable-directives-severity= --report-unused-inline-configs=", eslintSkipped},
	"next": {map[string][]Job{"lint": {LintScripts}}, dashC,
		"--ext= --rulesdir= --ignore-path= --no-ignore --no-inline-config --resolve-plugins-relative-to=", eslintSkipped + "--dir,-d= --file="},
	"xo": {lints, []string{"--config"},
		"--space --semicolon --no-semicolon --prettier --react --ignore= --env= --global= --plugin= --extend= --extension= --node-version=", "--reporter= --cwd="},
	"standard": {lints, nil, "--ext= --global= --plugin= --env= --parser=", ""},
	"oxlint": {lints, dashC,
		"--allow,-A= --warn,-W= --deny,-D= --*-plugin --tsconfig= --ignore-path= --ignore-pattern= --no-ignore --disable-nested-config " +
			"--type-aware --type-check --report-unused-disable-directives --report-unused-disable-directives-severity=",
		"--format,-f= --max-warnings= --threads="},
	"biome": {map[string][]Job{"lint": {LintScripts}, "format": {Format}, "check": both, "ci": both}, []string{"--config-path"},
		"--only= --skip= --vcs-*= --files-*= --*-enabled= --enforce-assist= --*-parse-*= --indent-*= --line-*= --*-formatter-*= --*quote-*= " +
			"--trailing-commas= --semicolons= --arrow-parentheses= --bracket-*= --use-editorconfig=",
		"--reporter= --reporter-file= --max-diagnostics= --diagnostic-level= --colors= --log-*= --since= --threads="},
	"ultracite": {map[string][]Job{"check": both, "fix": both, "lint": both, "format": both}, nil,
		"--type-aware --type-check", "--diagnostic-level= --linter="},
	"stylelint": {map[string][]Job{"": {LintStyles}}, dashC,
		"--config-basedir= --ignore-path,-i= --ignore-pattern,--ip= --custom-syntax= --ignore-disables,--id --disable-default-ignores,--di " +
			"--report-needless-disables,--rd --report-invalid-scope-disables,--risd --report-descriptionless-disables,--rdd",
		"--formatter,-f= --custom-formatter= --output-file,-o= --max-warnings,--mw= --cache-*="},
	"prettier": {formats, []string{"--config"},
		"--ignore-path= --plugin= --plugin-search-dir= --parser= --no-config --no-editorconfig --config-precedence= --require-pragma --arrow-parens= --bracket-same-line " +
			"--no-bracket-spacing --end-of-line= --jsx-single-quote --object-wrap= --print-width= --prose-wrap= --quote-props= --no-semi --single-* " +
			"--tab-width= --trailing-comma= --use-tabs --vue-indent-script-and-style --html-whitespace-sensitivity= --embedded-language-formatting=",
		"--log-level= --loglevel= --cache-*="},
	"oxfmt": {formats, dashC, "--ignore-path= --disable-nested-config", "--threads="},
	"ruff": {map[string][]Job{"check": {LintPython}, "format": {FormatPython}}, []string{"--config"},
		"--select= --ignore= --extend-select= --exclude= --extend-exclude= --per-file-ignores= --line-length= --target-version= --preview --isolated",
		"--output-format= --output-file,-o= --cache-dir="},
}

// noRun matches the flags with which a tool checks no files.
var noRun = regexp.MustCompile(`^--(?:init|help|version|print-config|inspect-config|rules|lsp|stdin|stdin-file-?path|migrate)$`)

// biomeLayout matches Biome's flags for its formatter, which `biome lint` refuses.
var biomeLayout = regexp.MustCompile(`^--(?:indent-|line-|.*formatter-|.*quote-|trailing-|semicolons|arrow-|bracket-|use-editorconfig)`)

// biomeRules matches those that `biome format` refuses.
var biomeRules = regexp.MustCompile(`^--(?:only|skip|.*(?:linter|assists?|imports)-enabled|formatter-enabled|enforce-assist)=`)

// JobsOf returns what a tool of this name can be used for; nil for one that no script is read for.
func JobsOf(tool string) []Job {
	var jobs []Job
	for _, list := range tools[tool].jobs {
		jobs = append(jobs, list...)
	}
	return jobs
}

func (i Invocation) does(job Job) bool {
	return slices.Contains(tools[i.Tool].jobs[i.Subcommand], job) &&
		!slices.Contains(i.Flags, map[Job]string{Format: "--formatter-enabled=false", LintScripts: "--linter-enabled=false"}[job])
}

// forJob leaves out the flags that a tool with two jobs takes only for the other.
func (i Invocation) forJob(job Job) Invocation {
	other := biomeLayout
	if job == Format {
		other = biomeRules
	}
	if i.Tool == "biome" || i.Tool == "ultracite" {
		i.Flags = lists.Without(i.Flags, func(flag string) bool {
			return other.MatchString(flag) || job == Format && strings.HasPrefix(flag, "--type-")
		})
	}
	return i
}

// lookUp finds a flag in a list of a usage, and returns its long form.
func lookUp(list, name string) (long string, valued, found bool) {
	for entry := range strings.FieldsSeq(list) {
		entry, valued = strings.CutSuffix(entry, "=")
		long, short, _ := strings.Cut(entry, ",")
		if name == short {
			return long, valued, true
		} else if matches, _ := path.Match(long, name); matches {
			return name, valued, true
		}
	}
	return name, false, false
}
