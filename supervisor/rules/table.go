// Package rules says what each rule's fix may do, and who may fix a finding.
package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/findings"
)

// Rule is one row of the table. The zero Rule is one that is not in the table: it has no licence.
type Rule struct {
	Names      []string // each linter's name for it
	Licence    Licence
	Shape      Shape
	Autofix    Soundness
	Risk       string // how its fix can change behaviour unseen
	Person     string // why no edit of the reported file can satisfy it
	SpansFiles bool   // an edit of another file can take its finding away
}

// Known reports whether the rule is in the table.
func (r Rule) Known() bool { return len(r.Names) > 0 }

// Is reports whether the rule goes by any of the names.
func (r Rule) Is(names ...string) bool {
	return r.Known() && slices.ContainsFunc(names, func(name string) bool {
		other := Named(name)
		return other.Known() && other.Names[0] == r.Names[0]
	})
}

// Named returns the row of a rule, as any linter spells it: the row of that plugin's rule, else of
// the rule in any plugin, else of the whole plugin.
func Named(rule string) Rule {
	row, known := named.Load(rule)
	if !known {
		row, _ = named.LoadOrStore(rule, lookUp(rule))
	}
	return row.(Rule)
}

// named keeps each spelling's Rule, since a run asks about every finding many times.
var named sync.Map

func lookUp(rule string) Rule {
	plugin, base := findings.Split(rule)
	for _, name := range []string{plugin + "/" + base, base, plugin + "/*"} {
		if row, ok := table()[key(name)]; ok {
			return *row
		}
	}
	return Rule{}
}

// checkPrefix is how a linter that golangci-lint runs names one of its many checks: "SA4006: ...".
var checkPrefix = regexp.MustCompile(`^([\w-]+)(?:\(related information\))?: `)

// Of returns the row of a finding's rule. A linter that is a bundle of checks, such as govet, has a
// row for each check that its messages name.
func Of(f findings.Finding) Rule {
	if !strings.Contains(f.Message, ": ") { // far quicker than the pattern
		return Named(f.Rule)
	}
	if check := checkPrefix.FindStringSubmatch(f.Message); check != nil {
		if row, ok := table()[key(f.Rule+":"+check[1])]; ok {
			return *row
		}
	}
	return Named(f.Rule)
}

// LicenceOf returns all that the fixes of some findings may change.
func LicenceOf(list []findings.Finding) (all Licence) {
	for _, f := range list {
		all |= Of(f).Licence
	}
	return all
}

// Risk says how fixing the rule can change behaviour unseen, or "" if it is not known to.
func Risk(rule string) string { return Named(rule).Risk }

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
	rule := Of(f)
	if !rule.Known() && (pathRule.MatchString(f.Rule) || pathMessage.MatchString(f.Message)) {
		rule = Named("filename-case")
	}
	return rule.Person
}

// A project may name its own rules, so one about a file's name is also told by its words:
// "file-name-casing" or "Filename is not in kebab case", but not "detect-non-literal-fs-filename".
var (
	pathRule = regexp.MustCompile(`(?i)(?:^|[/(:])(?:use-?)?(?:(?:file|folder|dir(?:ectory)?)[-_]?nam(?:es?|ing)(?:[-_]?(?:cas|conv|ext|format|match|regex|style|block)|\)?$)` +
		`|(?:kebab|snake|pascal|camel)[-_]?(?:case[-_]?)?(?:file[-_]?names?|files|folders))|naming-convention[/-]filename`)
	pathMessage = regexp.MustCompile(`(?i)^(?:(?:the|this|invalid|bad) )?(?:file|folder|directory) ?names?(?: stem| basename)?(?: ["'\x60].*["'\x60]| \S+\.\w+)?` +
		`(?::|\.?$| (?:is not|isn't|is invalid|should|must|does|contains|violates))|^rename (?:this|the) file\b`)
)

// SpansFiles reports whether an edit of another file can take the finding away. A rule about imports
// that is not in the table is taken to, unless the linter can fix it here.
func SpansFiles(f findings.Finding) bool {
	rule := Of(f)
	if f.File == "" || rule.Known() {
		return f.File == "" || rule.SpansFiles
	}
	return strings.Contains(strings.ToLower(f.Rule), "cycle") || strings.HasPrefix(f.Rule, "import/") && f.Fix == findings.NoFix
}
