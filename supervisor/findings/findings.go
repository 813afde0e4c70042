// Package findings says what a finding is, which ones a run selects, and which are the same
// finding in two versions of a file.
package findings

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
)

// Finding is one thing that a linter or a compiler reports.
type Finding struct {
	File      string   `json:"file"`   // from the project root, with slashes; empty if about the whole tree
	Line      int      `json:"line"`   // from 1; 0 if about the whole file
	Column    int      `json:"column"` // in code points from 1, not counting a BOM
	OtherLine int      `json:"-"`      // of a second place that it points at, such as the other of two duplicates
	EndLine   int      `json:"-"`
	Rule      string   `json:"rule"` // "no-empty", "typescript/no-explicit-any", "style/useConst"
	Message   string   `json:"message"`
	Severity  Severity `json:"severity"`
	Help      string   `json:"-"`
	URL       string   `json:"-"`
	Linter    string   `json:"-"`
	Hold      *Hold    `json:"-"` // set once its autofix has been tried, and is held
	Fix       Fix      `json:"-"`
	Tried     Fixer    `json:"-"` // those that have had their turn at it, and left it
	Suggested bool     `json:"-"` // the linter may offer a fix that it does not apply by default
	Undone    bool     `json:"-"` // the user has taken a fix of it back
	// Suppressed says that the linter's own list of accepted debt, such as eslint-suppressions.json, covers it.
	Suppressed bool `json:"-"`
	// Raw is the linter's own record.
	Raw json.RawMessage `json:"-"`
}

// Rules of our own, for a file that the linter could not judge. They hide whatever else the file
// holds, so no selection leaves them out.
const (
	ParseError = "parse-error"
	NotLinted  = "not-linted"
)

// Layout is our rule for a file that is not formatted, where that fails the project's own lint.
const Layout = "format"

// IsLintFailure reports whether the finding means that the linter could not judge the file.
func (f Finding) IsLintFailure() bool { return f.Rule == ParseError || f.Rule == NotLinted }

// Position is path:line:column, as far as the finding has them.
func (f Finding) Position() string {
	switch {
	case f.File == "":
		return "(project)"
	case f.Line == 0:
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line) + ":" + strconv.Itoa(max(f.Column, 1))
}

// Site tells apart the findings of one version of a file.
type Site struct {
	Rule         string
	Line, Column int
}

// Site returns the finding's rule and place.
func (f Finding) Site() Site { return Site{f.Rule, f.Line, f.Column} }

// Sites returns the set of those of some findings.
func Sites(list []Finding) map[Site]bool {
	sites := make(map[Site]bool, len(list))
	for _, f := range list {
		sites[f.Site()] = true
	}
	return sites
}

// Fix says whether the linter can fix a finding itself.
type Fix uint8

// Linters that rate their rules, and not each finding, give MaybeFix for a rule that fixes only some cases.
const (
	NoFix     Fix = iota
	UnsafeFix     // only with --unsafe
	MaybeFix
	SafeFix
)

// Severity is how much a finding matters to the linter.
type Severity string

// The severities, from the highest.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Severities lists them from the highest.
var Severities = []Severity{Error, Warning, Info}

// AtLeast reports whether s matters as much as floor.
func (s Severity) AtLeast(floor Severity) bool {
	return slices.Index(Severities, s) <= slices.Index(Severities, floor)
}

// Sort orders findings by place, since linters report them in an order that varies between runs.
func Sort(list []Finding) {
	slices.SortFunc(list, func(a, b Finding) int {
		if order := cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
}

// ByRule counts the findings of each rule.
func ByRule(list []Finding) map[string]int {
	counts := map[string]int{}
	for _, f := range list {
		counts[f.Rule]++
	}
	return counts
}
