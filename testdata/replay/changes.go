package main

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/lists"
)

// reportChanges judges each edit as an agent's. A change counts as a fix if a finding on its lines has gone:
// the others serve rules that the replay does not have, or are other work.
func reportChanges(samples []sample) {
	files, fixes, dropped, others := 0, 0, 0, 0
	for _, s := range samples {
		for i := range s.remaining {
			s.remaining[i].File = strings.TrimPrefix(s.remaining[i].File, "after")
		}
		cleared := findings.Compare(findings.Version{Text: s.Before, Findings: s.Findings}, findings.Version{Text: s.After, Findings: s.remaining}).Fixed
		if len(cleared) == 0 {
			continue
		}
		files++
		result := changes.FromAgent(changes.Candidate{
			Path: s.Path, Before: s.Before, After: s.After, Findings: s.Findings, Resolves: func(string) bool { return true },
		})
		for _, change := range slices.Concat(result.Kept, result.Dropped) {
			own := lists.Filter(cleared, func(f findings.Finding) bool {
				return slices.ContainsFunc(change.Old, func(lines changes.Lines) bool { return lines.First <= f.Line && f.Line <= lines.Last })
			})
			if len(own) == 0 {
				others++
				continue
			}
			if fixes++; change.Evidence == "" {
				dropped++
				fmt.Printf("DROPPED %s %v: %s\n", s.label, findings.ByRule(own), change.Reason)
				printParts(s, change)
			}
		}
	}
	fmt.Printf("TOTAL %d fixes in %d files, %d dropped; %d other changes\n", fixes, files, dropped, others)
}

func printParts(s sample, change changes.Change) {
	before, after := diff.Lines(s.Before), diff.Lines(s.After)
	for i, old := range change.Old {
		was, now := before[old.First-1:old.Last], after[change.New[i].First-1:change.New[i].Last]
		fmt.Printf("@@ -%d\n", old.First)
		printHunks(was, now)
	}
}

func printHunks(before, after []string) {
	for _, h := range diff.Hunks(before, after) {
		for _, line := range before[h.Old:h.OldEnd] {
			fmt.Print("-", line)
		}
		for _, line := range after[h.New:h.NewEnd] {
			fmt.Print("+", line)
		}
	}
}
