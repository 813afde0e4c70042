package linters

import (
	"go/build"
	"os"
	"path"
	"regexp"
	"strings"

	"lintburn/supervisor/findings"
)

// goPackages holds the files that were asked about, by their folder.
type goPackages map[string][]string

// packages sorts files by module and package, and gives each an entry in the result. As in Go's
// own "./...", a file is out of scope in a folder such as testdata, or if it is for another system.
func (g golangci) packages(files []string, result Result) map[string]goPackages {
	system := build.Default
	system.BuildTags = g.buildTags()
	modules := map[string]goPackages{}
	for _, file := range files {
		dir := path.Dir(file)
		if builds, err := system.MatchFile(g.abs(dir), path.Base(file)); err == nil && !builds || ignoredByGo.MatchString(file) {
			continue
		}
		module := g.moduleOf(dir)
		if module == "" {
			result[file] = []findings.Finding{notLinted("it is in no Go module")}
			continue
		}
		if modules[module] == nil {
			modules[module] = goPackages{}
		}
		modules[module][dir], result[file] = append(modules[module][dir], file), nil
	}
	return modules
}

var ignoredByGo = regexp.MustCompile(`(^|/)(testdata|vendor|[._][^/]*)/`)

// moduleOf returns the folder of the nearest go.mod, "." if that is above the workspace, or "".
func (g golangci) moduleOf(dir string) string {
	for ; dir != "."; dir = path.Dir(dir) {
		if _, err := os.Stat(g.abs(path.Join(dir, "go.mod"))); err == nil {
			return dir
		}
	}
	if g.Above("go.mod") == "" {
		return ""
	}
	return "."
}

var (
	// A list in brackets, a list of YAML items, or one word.
	tagList = regexp.MustCompile(`(?:build-tags"?\s*[:= ]|-tags=)\s*(\[[^\]]*\]|(?:(?:-\s|#).*\s*)+|\S+)`)
	tagName = regexp.MustCompile(`#.*|[\w.]+`)
)

func (g golangci) buildTags() []string {
	settings := strings.Join([]string{string(g.configText()), strings.Join(g.set.options.LinterArgs, " "), os.Getenv("GOFLAGS")}, "\n")
	var tags []string
	for _, list := range tagList.FindAllStringSubmatch(settings, -1) {
		tags = append(tags, tagName.FindAllString(list[1], -1)...)
	}
	return tags
}

// setAsideBroken moves the packages that do not compile into the result, and reports whether there
// were any. Nothing is known about their files, so none of them is clean.
func (g golangci) setAsideBroken(issues []golangciIssue, packages goPackages, result Result) bool {
	reasons := map[string]string{}
	var reason string
	for _, issue := range issues {
		if issue.FromLinter != "typecheck" {
			continue
		}
		file := g.relative(issue.Pos.Filename)
		reason = strings.TrimSpace(compilerHeading.ReplaceAllString(issue.Text, ""))
		if !strings.Contains(reason, ".go:") {
			reason = findings.Finding{File: file, Line: issue.Pos.Line, Column: issue.Pos.Column}.Position() + ": " + reason
		}
		if dir := path.Dir(file); packages[dir] != nil && reasons[dir] == "" {
			reasons[dir] = reason
		}
	}
	if reason != "" && len(reasons) == 0 { // The fault lies in something that they import.
		for dir := range packages {
			reasons[dir] = reason
		}
	}
	for dir, why := range reasons {
		for _, file := range packages[dir] {
			result[file] = []findings.Finding{notLinted("its package does not compile: " + why)}
		}
		delete(packages, dir)
	}
	return reason != ""
}

var compilerHeading = regexp.MustCompile(`^: # .*\n`)
