package supervisor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
)

// commitMessage describes the agent's edits of these files, or their autofixes if it has made none.
func commitMessage(j *job, files []*file, checks []string) string {
	byAgent := slices.ContainsFunc(files, func(f *file) bool { return f.fixed > 0 })
	verb, how := "Autofix", "the linter's own fixes and the formatter"
	if byAgent {
		verb, how = "Fix", j.Agent.Name()
	}
	gain, counts := 0, map[string]int{}
	for _, f := range files {
		attempts, fixed := f.autofixes, f.autofixed
		if byAgent {
			attempts, fixed = f.attempts, f.fixed
		}
		gain += fixed
		for _, attempt := range attempts {
			for _, finding := range attempt.Fixed {
				counts[finding.Rule]++
			}
		}
	}
	rules := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	var message strings.Builder
	switch where := output.Count(len(files), "file"); len(rules) {
	case 0:
		fmt.Fprintf(&message, "Format %s", where)
	case 1:
		fmt.Fprintf(&message, "%s %s in %s", verb, output.Count(gain, output.Line(rules[0])+" finding"), where)
	default:
		fmt.Fprintf(&message, "%s %s in %s", verb, output.Count(gain, "lint finding"), where)
	}
	fmt.Fprintf(&message, "\n\nEdited by %s.\nVerified by %s.\n\n", how, output.Line(strings.Join(append([]string{"the linter"}, checks...), ", ")))
	for _, rule := range rules {
		fmt.Fprintf(&message, "- %s: %d\n", output.Line(rule), counts[rule])
	}
	fmt.Fprintf(&message, "\nLintburn-Run: %s\n", record.Short(j.id))
	return secrets.Known.Redact(message.String())
}
