// Replay runs the guards over edits that others made, and prints each refusal with its diff.
//
//	replay -project DIR -fixed COPY   the autofixes: COPY is DIR after `oxlint --fix`
//	replay -project DIR REPO...       the lint clean-up commits of git repositories
//	replay -project DIR -changes REPO...   the same commits, under the policy for an agent's changes
//
// DIR is a project with Oxlint installed and configured. Python files need ruff on the PATH.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/guards"
)

// sample is one file change. Its label says where to find it again.
type sample struct {
	label string
	guards.Edit
	remaining []findings.Finding // those of After
}

func main() {
	project := flag.String("project", "", "the project whose Oxlint and configuration give the findings")
	fixed := flag.String("fixed", "", "a copy of the project after its autofixes")
	flag.Func("subjects", "a pattern for the subjects of the commits to take, in place of lint clean-ups", func(pattern string) (err error) {
		cleanUp, err = regexp.Compile(pattern)
		return err
	})
	byChange := flag.Bool("changes", false, "judge the commits change by change as an agent's, in place of running the guards")
	flag.Parse()
	log.SetFlags(0)
	if *project == "" || (*fixed == "") == (flag.NArg() == 0) || *byChange && *fixed != "" {
		log.Fatal("usage: replay -project DIR (-fixed COPY | [-changes] REPO...)")
	}
	var samples []sample
	var err error
	if *fixed != "" {
		samples, err = autofixes(*project, *fixed)
	} else {
		samples, err = cleanUps(*project, flag.Args())
	}
	if err != nil {
		log.Fatal(err)
	}
	if *byChange {
		reportChanges(samples)
		return
	}
	report(samples)
}

func autofixes(project, fixed string) ([]sample, error) {
	findings, err := oxlint(project, project)
	if err != nil {
		return nil, err
	}
	var samples []sample
	for path, reported := range findings {
		before, err := os.ReadFile(filepath.Join(project, path))
		if err != nil {
			return nil, err
		}
		after, err := os.ReadFile(filepath.Join(fixed, path))
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(before, after) {
			samples = append(samples, sample{label: path, Edit: guards.Edit{Path: path, Before: before, After: after, Findings: reported}})
		}
	}
	return samples, nil
}

// report asks each guard in turn, so that a right refusal cannot hide a wrong one.
func report(samples []sample) {
	refused, byGuard, byExtension := 0, map[string]int{}, map[string]int{}
	for _, s := range samples {
		byExtension[filepath.Ext(s.Path)]++
		var off []string
		for r := guards.Check(s.Edit, off); r != nil; r = guards.Check(s.Edit, off) {
			fmt.Printf("REFUSED %s [%s] %s\n", s.label, r.Guard, r.Reason)
			off = append(off, r.Guard)
			byGuard[r.Guard]++
		}
		if off != nil {
			refused++
			printChange(s)
		}
	}
	fmt.Printf("TOTAL %d file changes %v, %d refused %v\n", len(samples), byExtension, refused, byGuard)
}

func printChange(s sample) {
	before, after := diff.Lines(s.Before), diff.Lines(s.After)
	for _, h := range diff.Hunks(before, after) {
		var rules []string
		for _, f := range s.Findings {
			if h.Old < f.Line && f.Line <= h.OldEnd && !slices.Contains(rules, f.Rule) {
				rules = append(rules, f.Rule)
			}
		}
		fmt.Printf("@@ -%d +%d %v\n", h.Old+1, h.New+1, rules)
		for _, line := range before[h.Old:h.OldEnd] {
			fmt.Print("-", line)
		}
		for _, line := range after[h.New:h.NewEnd] {
			fmt.Print("+", line)
		}
	}
	fmt.Println()
}
