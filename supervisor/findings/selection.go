package findings

import (
	"cmp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

// Selection is the findings that a command is about. The zero value takes errors and warnings of every rule.
type Selection struct {
	Rules    []string // as the user typed them; none means all
	Except   []string
	Severity Severity // the lowest that counts
}

// Has reports whether a finding is selected.
func (s Selection) Has(f Finding) bool {
	if f.IsLintFailure() {
		return true
	}
	floor := cmp.Or(s.Severity, Warning)
	if len(s.Rules) > 0 {
		floor = cmp.Or(s.Severity, Info) // a rule asked for by name counts at whatever severity it has
	}
	return f.Severity.AtLeast(floor) && (len(s.Rules) == 0 || s.Names(f.Rule)) && !namedIn(s.Except, f.Rule)
}

// Of returns the selected findings.
func (s Selection) Of(list []Finding) []Finding { return lists.Filter(list, s.Has) }

// Names reports whether the user asked for the rule by name.
func (s Selection) Names(rule string) bool { return namedIn(s.Rules, rule) }

func namedIn(names []string, rule string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Means(name, rule) })
}

// Means reports whether a name that a user typed means the rule. The plugin's prefix may be left
// out, or spelled in any linter's way.
func Means(name, rule string) bool {
	if name == rule {
		return true
	}
	namePlugin, nameBase := Split(name)
	rulePlugin, ruleBase := Split(rule)
	return nameBase == ruleBase && (namePlugin == "" || namePlugin == cmp.Or(rulePlugin, "eslint"))
}

// Base is the rule's name without its plugin or group.
func Base(rule string) string { return rule[strings.LastIndexByte(rule, '/')+1:] }

// Split returns the plugin of a rule, spelled one way for all linters, and its name within that plugin.
func Split(rule string) (plugin, base string) {
	if outer, inner, ok := strings.Cut(rule, "("); ok {
		rule = outer + "/" + strings.TrimSuffix(inner, ")")
	}
	base = Base(rule)
	plugin = strings.TrimSuffix(strings.TrimSuffix(rule, base), "/")
	for _, prefix := range []string{"lint/", "@", "eslint-plugin-"} {
		plugin = strings.TrimPrefix(plugin, prefix)
	}
	switch plugin {
	case "typescript-eslint":
		plugin = "typescript"
	case "next/next", "nextjs":
		plugin = "next"
	case "react-hooks":
		plugin = "react"
	}
	return strings.ReplaceAll(plugin, "_", "-"), base
}
