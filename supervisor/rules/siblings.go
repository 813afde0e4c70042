package rules

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/findings"
)

//go:embed siblings.txt
var siblingsText string

// siblings maps a rule to those that its usual fix can trip. Both go by their identity.
var siblings = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	for line := range strings.Lines(siblingsText) {
		fixed, tripped, found := strings.Cut(line, ":")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		for rule := range strings.FieldsSeq(fixed) {
			for other := range strings.FieldsSeq(tripped) {
				all[identity(rule)] = append(all[identity(rule)], identity(other))
			}
		}
	}
	return all
})

// identity is the same for each linter's name of a rule.
func identity(rule string) string {
	if row := Named(findings.Base(rule)); row.Known() {
		return key(row.Names[0])
	}
	return key(findings.Base(rule))
}

// Siblings returns the rules that the usual fixes of some findings can trip, apart from their own. It
// calls on for the rules that are on, if there is any to look for.
func Siblings(list []findings.Finding, on func() []string) (names []string) {
	wanted := map[string]bool{}
	own := findings.ByRule(list)
	for rule := range own {
		for _, other := range siblings()[identity(rule)] {
			wanted[other] = true
		}
	}
	for rule := range own {
		delete(wanted, identity(rule))
	}
	if len(wanted) == 0 {
		return nil
	}
	for _, rule := range slices.Sorted(slices.Values(on())) {
		if wanted[identity(rule)] {
			names = append(names, findings.Base(rule))
			delete(wanted, identity(rule))
		}
	}
	return names
}
