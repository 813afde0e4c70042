// Package rules says what each rule's fix may do, and who may fix a finding.
package rules

import (
	"strings"

	"lintburn/supervisor/findings"
)

const (
	keyOrder = "key order shows in JSON, iteration and schemas"
	arrows   = "an arrow function has no name, cannot be bound and cannot be called with new"
	pushes   = "it merges calls of any push method, and a stream's takes one chunk"
)

// risky lists the rules whose fixes linters call safe, but which change behaviour in ways that no
// type check sees. docs/checks.md gives the evidence for each.
var risky = map[string]string{
	"sort-keys":             keyOrder,
	"sort-objects":          keyOrder,
	"useSortedKeys":         keyOrder,
	"prefer-arrow-callback": arrows,
	"useArrowFunction":      arrows,
	"prefer-single-call":    pushes,
	"no-array-push-push":    pushes,
}

// Risk says how fixing the rule can change behaviour unseen, or "" if it is not known to.
func Risk(rule string) string { return risky[findings.Base(rule)] }

const (
	needsRename   = "the file has to be renamed or moved"
	needsOthers   = "the fix spans several files"
	needsLineEnds = "lintburn keeps a file's BOM and line ends as they are"
)

// beyondOneFile lists the rules that no edit of the reported file's text can satisfy.
var beyondOneFile = map[string]string{
	"filename-case":              needsRename,
	"filename-naming-convention": needsRename,
	"folder-naming-convention":   needsRename,
	"filenames-match-regex":      needsRename,
	"consistent-test-filename":   needsRename,
	"jsx-filename-extension":     needsRename,
	"useFilenamingConvention":    needsRename,
	"N999":                       needsRename,
	"INP001":                     needsOthers,
	"no-cycle":                   needsOthers,
	"noImportCycles":             needsOthers,
	"no-barrel-file":             needsOthers,
	"noBarrelFile":               needsOthers,
	"no-default-export":          needsOthers,
	"noDefaultExport":            needsOthers,
	"no-named-export":            needsOthers,
	"no-unused-modules":          needsOthers,
	"no-extraneous-dependencies": needsOthers,
	"noUndeclaredDependencies":   needsOthers,
	"max-lines":                  needsOthers,
	"noExcessiveLinesPerFile":    needsOthers,
	"max-classes-per-file":       needsOthers,
	"noExcessiveClassesPerFile":  needsOthers,
	"linebreak-style":            needsLineEnds,
	"unicode-bom":                needsLineEnds,
}

// NeedsPerson says why no agent that edits one file can fix the finding, or "" if one could.
func NeedsPerson(f findings.Finding) string {
	switch {
	case f.File == "":
		return "it is about the whole project"
	case f.Rule == findings.ParseError:
		return "the file does not parse"
	case f.Rule == findings.NotLinted:
		return f.Message
	}
	return beyondOneFile[findings.Base(f.Rule)]
}

// SpansFiles reports whether an edit of another file can take the finding away.
func SpansFiles(f findings.Finding) bool {
	return f.File == "" || strings.Contains(strings.ToLower(f.Rule), "cycle") || strings.HasPrefix(f.Rule, "import/") && f.Fix == findings.NoFix
}
