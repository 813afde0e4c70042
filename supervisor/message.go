package supervisor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/convention"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
)

// commitMessage describes the agent's edits of these files, or their autofixes if it has made none.
func commitMessage(j *job, style convention.Style, files []*file, suite *checks.Suite) string {
	byAgent := slices.ContainsFunc(files, func(f *file) bool { return f.fixed > 0 })
	verb, how := "Autofix", "the linter's own fixes and the formatter"
	if byAgent {
		verb, how = "Fix", j.Agent.Name()
	}
	gain, counts := 0, map[string]int{}
	var checked [][]string
	for _, f := range files {
		checked = append(checked, append([]string{"the linter"}, suite.Covering(f.path)...))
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
	where := " in " + output.Count(len(files), "file")
	summaries := []string{verb + " " + output.Count(gain, "lint finding") + where}
	switch len(rules) {
	case 0:
		summaries = []string{"Format " + output.Count(len(files), "file")}
	case 1:
		summaries = slices.Insert(summaries, 0, verb+" "+output.Count(gain, output.Line(rules[0])+" finding")+where)
	}
	var body strings.Builder
	fmt.Fprintf(&body, "Edited by %s.\nVerified by %s.\n", how, output.Line(output.Checks(checked)))
	for _, rule := range rules {
		fmt.Fprintf(&body, "\n- %s: %d", output.Line(rule), counts[rule])
	}
	// Masked before it is wrapped, which could part a secret.
	message := convention.Message{Summaries: summaries, Body: secrets.Known.Redact(body.String()), Trailers: []string{"Lintburn-Run: " + record.Short(j.id)}}
	return secrets.Known.Redact(style.Write(message))
}
