package script

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"lintburn/supervisor/project"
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
		i.Flags = slices.DeleteFunc(slices.Clone(i.Flags), func(flag string) bool {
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

// nextFolders are those that `next lint` takes unless it is given others.
var nextFolders = []string{"app", "components", "lib", "pages", "src"}

// tool records the start of a tool, and reports whether the program is one.
func (r *reader) tool(at place, name string, args []word) bool {
	u, known := tools[name]
	if !known {
		return false
	}
	i := Invocation{Tool: name, Dir: at.dir, Origin: r.origin, Settings: at.manifests}
	if u.jobs[""] == nil {
		if len(args) == 0 || u.jobs[args[0].text] == nil {
			return true
		}
		i.Subcommand, args = args[0].text, args[1:]
	}
	afterStranger := false // a flag that we do not know, whose value the next word may be
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if !strings.HasPrefix(arg.text, "-") {
			if arg.unknown {
				r.cannotRead("gives " + name + " the argument " + arg.text)
				return true
			}
			if !afterStranger || isGlob(arg.text) || r.exists(path.Join(at.dir, arg.text)) {
				r.addPath(&i, arg)
			}
			afterStranger = false
			continue
		}
		flag, value, joined := strings.Cut(arg.text, "=")
		long, valued, kept := lookUp(u.kept, flag)
		isConfig, listed := slices.Contains(u.config, flag), kept
		if !kept {
			long, valued, listed = lookUp(u.skipped, flag)
		}
		if (valued || isConfig) && !joined && len(args) > 0 {
			arg, args = args[0], args[1:]
			value, joined = arg.text, true
		}
		afterStranger = !listed && !joined && !plainFlag.MatchString(flag)
		switch {
		case !kept && noRun.MatchString(flag):
			return true
		case arg.unknown && (kept || isConfig), isConfig && path.IsAbs(value):
			r.cannotRead("gives " + name + " the argument " + arg.text)
			return true
		case isConfig:
			r.addConfig(&i, u.config[0], value)
		case name == "next" && (long == "--dir" || long == "--file"):
			r.addPath(&i, word{text: value})
		case kept && joined:
			i.Flags = append(i.Flags, long+"="+value)
			if long == "--ignore-path" {
				i.Settings = union(i.Settings, []string{path.Join(at.dir, value)})
			}
		case kept:
			i.Flags = append(i.Flags, long)
		}
	}
	if name == "next" && (len(i.Paths) == 0 || slices.Equal(i.Paths, []string{at.dir})) { // its one argument is the application's folder
		i.Paths = nil
		for _, folder := range nextFolders {
			r.addPath(&i, word{text: folder})
		}
	}
	r.found = append(r.found, i)
	return true
}

// plainFlag matches the usual flags that take no value.
var plainFlag = regexp.MustCompile(`^(?:--|--(?:fix|write|check|cache|quiet|list-different)|-[wlcu])$`)

func (r *reader) addConfig(i *Invocation, flag, value string) {
	file := path.Join(i.Dir, value)
	for _, name := range []string{"biome.json", "biome.jsonc"} { // Biome also takes the folder
		if i.Tool == "biome" && r.exists(path.Join(file, name)) {
			file = path.Join(file, name)
		}
	}
	if !r.exists(file) && (i.Tool == "stylelint" || i.Tool == "ruff") { // a package's name, or a setting
		i.Flags = append(i.Flags, flag+"="+value)
		return
	}
	i.Config, i.Settings = file, union(i.Settings, []string{file})
}

// alternatives matches "@(js|ts)", "+(js|ts)" and "(js|ts)", which here mean "{js,ts}", and "?(x)".
var alternatives = regexp.MustCompile(`([@+?]?)\(([^()]*)\)`)

func (r *reader) addPath(i *Invocation, arg word) {
	text, negated := strings.CutPrefix(arg.text, "!")
	if !r.exists(path.Join(i.Dir, text)) {
		text = alternatives.ReplaceAllStringFunc(text, func(group string) string {
			match := alternatives.FindStringSubmatch(group)
			return "{" + strings.ReplaceAll(match[2], "|", ",") + map[string]string{"?": ","}[match[1]] + "}"
		})
	}
	pattern := path.Join(i.Dir, text)
	if negated {
		i.Except = append(i.Except, pattern)
		return
	}
	if arg.bare && r.shellExpands(i.Dir, pattern) {
		pattern = strings.ReplaceAll(pattern, "**", "*")
	}
	i.Paths = append(i.Paths, pattern)
}

// shellExpands reports whether sh replaces an unquoted "**" before the tool sees it. It does when
// something matches, and takes it for "*". The shells of Yarn and Bun read it as the tools do.
func (r *reader) shellExpands(dir, pattern string) bool {
	abs := filepath.Join(r.root, dir)
	if !strings.Contains(pattern, "**") || strings.Contains(pattern, "{") ||
		slices.ContainsFunc([]string{".yarnrc.yml", "bun.lock", "bun.lockb"}, func(name string) bool { return project.Above(abs, name) != "" }) {
		return false
	}
	matches, _ := doublestar.Glob(os.DirFS(r.root), strings.ReplaceAll(pattern, "**", "*"), doublestar.WithNoHidden())
	return len(matches) > 0
}
