package typecheck

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
)

// pageTool is a program that checks one kind of page.
type pageTool struct {
	Name                string
	program, npmPackage string
	// wrapsCompiler says that it is tsc with one more kind of file: it needs a tsconfig, and lists what it reads.
	wrapsCompiler bool
	alwaysTyped   bool // its pages hold TypeScript without saying so
	// command gets a file in which the tool may keep something between calls.
	command func(c *PageChecker, cache string) string
	// parse gives paths as they were printed, and reports whether the tool got to its end.
	parse func(c *PageChecker, output string, exitCode int) (errors []findings.Finding, finished bool)
}

var pageTools = map[string]*pageTool{
	".vue":    {Name: "vue-tsc", program: "vue-tsc", npmPackage: "vue-tsc", wrapsCompiler: true, command: vueCommand, parse: parseVue},
	".svelte": {Name: "svelte-check", program: "svelte-check", npmPackage: "svelte-check", command: svelteCommand, parse: parseSvelte},
	// Without that package, Astro offers to install it.
	".astro": {Name: "astro check", program: "astro", npmPackage: "@astrojs/check", alwaysTyped: true, command: astroCommand, parse: parseAstro},
}

// Command returns the shell command to run in the root of a copy of the project. It writes there, and in scratch.
func (c *PageChecker) Command(scratch string) string {
	cache := filepath.Join(scratch, fmt.Sprintf("%.8x.tsbuildinfo", sha256.Sum256([]byte(c.Config))))
	return "cd " + sandbox.Quote("./"+c.Dir) + " && " + c.command(c, cache)
}

func (c *PageChecker) call(program string) string { return c.launcher + program }

func (c *PageChecker) configFlag(flag string) string {
	if c.Config == "" {
		return ""
	}
	config, _ := filepath.Rel(c.Dir, c.Config)
	return " " + flag + " " + sandbox.Quote("./"+config)
}

// PageRun is what a checker has said.
type PageRun struct {
	Errors []findings.Finding // sorted
	read   map[string]bool    // the files whose types vue-tsc got to
}

// Parse reads the output of Command, which ran in the copy at root.
func (c *PageChecker) Parse(root, output string, exitCode int) (PageRun, error) {
	output = strings.ReplaceAll(ansi.Strip(output), "\r\n", "\n")
	errors, finished := c.parse(c, output, exitCode)
	if !finished {
		excerpt := sandbox.NewExcerpt(2000)
		fmt.Fprint(excerpt, strings.TrimSpace(output))
		return PageRun{}, fmt.Errorf("type check: %s failed on %s, with exit code %d:\n%s\nRepair that, or pass --no-typecheck to go on without it",
			c.Name, cmp.Or(c.Config, c.Dir), exitCode, excerpt)
	}
	fromRoot := func(file string) string {
		if path.IsAbs(file) {
			return strings.TrimPrefix(file, root+"/")
		}
		return path.Join(c.Dir, file)
	}
	run := PageRun{Errors: errors, read: map[string]bool{}}
	for i, e := range errors {
		errors[i].Severity = findings.Error
		if e.File != "" {
			errors[i].File = fromRoot(e.File)
		}
	}
	findings.Sort(errors)
	if c.wrapsCompiler && (len(errors) == 0 || slices.ContainsFunc(errors, isAboutTypes)) {
		for line := range strings.SplitSeq(output, "\n") {
			run.read[fromRoot(line)] = true
		}
	}
	return run, nil
}

// isAboutTypes tells an error that shows that tsc got to the types. It stops at those in syntax or options.
func isAboutTypes(e findings.Finding) bool {
	code, _ := strconv.Atoi(strings.TrimPrefix(e.Rule, "TS"))
	return e.File != "" && path.Ext(e.File) != ".json" && (code >= 2000 && code < 8000 || code >= 18040)
}

func at(file, line, column, rule, message string) findings.Finding {
	e := findings.Finding{File: file, Rule: rule, Message: strings.TrimSpace(message)}
	e.Line, _ = strconv.Atoi(line) // an error about the whole project has none
	e.Column, _ = strconv.Atoi(column)
	return e
}

func vueCommand(c *PageChecker, cache string) string {
	return c.call("vue-tsc") + c.configFlag("--project") + " --noEmit --emitDeclarationOnly false --pretty false --listFiles --incremental --tsBuildInfoFile " + sandbox.Quote(cache)
}

// src/A.vue(2,7): error TS2322: Type 'number' is not assignable to type 'string'.
var vueError = regexp.MustCompile(`(?m)^(?:(.+)\((\d+),(\d+)\): )?error (TS\d+): (.*(?:\n  .*)*)`)

func parseVue(_ *PageChecker, output string, exitCode int) (errors []findings.Finding, finished bool) {
	for _, m := range vueError.FindAllStringSubmatch(output, -1) {
		errors = append(errors, at(m[1], m[2], m[3], m[4], m[5]))
	}
	return errors, exitCode == 0 || exitCode <= 2 && len(errors) > 0
}

func svelteCommand(c *PageChecker, _ string) string {
	command := c.call("svelte-check") + c.configFlag("--tsconfig") + " --output machine-verbose"
	if bytes.Contains(c.manifest, []byte(`"@sveltejs/kit"`)) { // it makes the types of routes from their code
		return c.call("svelte-kit") + " sync; " + command
	}
	return command
}

var (
	svelteRecord = regexp.MustCompile(`(?m)^\d+ (\{.*)`)
	svelteEnd    = regexp.MustCompile(`(?m)^\d+ COMPLETED `)
)

func parseSvelte(c *PageChecker, output string, _ int) (errors []findings.Finding, finished bool) {
	strict := bytes.Contains(c.manifest, []byte("--fail-on-warnings"))
	for _, m := range svelteRecord.FindAllStringSubmatch(output, -1) {
		var record struct {
			Type, Filename, Message, Source string
			Start                           struct{ Line, Character int } // from 0
			Code                            json.RawMessage               // TypeScript's number, or Svelte's word
		}
		if json.Unmarshal([]byte(m[1]), &record) != nil {
			return nil, false
		}
		rule := strings.Trim(string(record.Code), `"`)
		if _, err := strconv.Atoi(rule); err == nil {
			rule = "TS" + rule
		}
		if record.Type == "ERROR" || strict {
			errors = append(errors, findings.Finding{File: record.Filename, Line: record.Start.Line + 1, Column: record.Start.Character + 1,
				Rule: cmp.Or(rule, record.Source, "svelte"), Message: record.Message})
		}
	}
	return errors, svelteEnd.MatchString(output)
}

func astroCommand(c *PageChecker, _ string) string {
	// Under CI it never offers to install anything.
	return "CI=1 ASTRO_TELEMETRY_DISABLED=1 " + c.call("astro") + " check --minimumSeverity error" + c.configFlag("--tsconfig")
}

var (
	// src/a.astro:2:7 - error ts(2322): Type 'number' is not assignable to type 'string'.
	astroError = regexp.MustCompile(`(?m)^(\S.*):(\d+):(\d+) - error ?(\w*)(?:\((\w+)\))?: (.*(?:\n  .*)*)`)
	astroEnd   = regexp.MustCompile(`(?m)^Result \(\d+ files?\)`)
)

func parseAstro(_ *PageChecker, output string, exitCode int) (errors []findings.Finding, finished bool) {
	for _, m := range astroError.FindAllStringSubmatch(output, -1) {
		errors = append(errors, at(m[1], m[2], m[3], strings.ToUpper(m[4])+m[5], m[6]))
	}
	return errors, astroEnd.MatchString(output) && (exitCode == 0 || len(errors) > 0)
}
