package runreport

import (
	"cmp"
	"fmt"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

func headline(s record.Summary) string {
	if s.Found == 0 && s.Remaining == 0 {
		return "No findings"
	}
	return fmt.Sprintf("%s of %s fixed", output.Number(s.Autofixed+s.Fixed), output.Count(s.Found, "finding"))
}

// evidence says what speaks for the fixes, or is "" if there are none.
func evidence(s record.Summary) string {
	e := s.Evidence
	if levels := joined(counted(e.Proved, "proved to keep behaviour"), counted(e.Tested, "run by the checks"), counted(e.Review, "to review")); levels != "" {
		return "Of the fixes: " + levels
	}
	return ""
}

// trades says what autofix has brought in, or is "".
func trades(s record.Summary) string {
	if s.New == 0 {
		return ""
	}
	text := "Autofix brought in " + output.Count(s.New, "new finding")
	if s.Traded > 0 {
		text += ", in trade for " + output.Number(s.Traded) + " not counted as fixed"
	}
	return text
}

// broughtIn lists the findings that autofix has brought in, and no later edit has fixed.
func broughtIn(run *record.Run) (list []findings.Finding) {
	for _, f := range run.Files {
		if !slices.ContainsFunc(f.Autofix, func(a record.Attempt) bool { return len(a.Introduced) > 0 }) {
			continue
		}
		for _, e := range f.Effects() {
			if e.Kind == record.BroughtIt && !e.Gone {
				list = append(list, e.Finding)
			}
		}
	}
	return list
}

// leftOver is a part of what remains, with the meaning of its word.
type leftOver struct {
	Count         int
	Word, Meaning string
}

func leftOvers(s record.Summary) []leftOver {
	return slices.DeleteFunc([]leftOver{
		{s.Held, "held", "there is a fix, and it lacks the evidence to land"},
		{s.Declined, "declined", "the agent has given a reason to leave them, and is not asked again"},
		{s.Skipped, "skipped", "nothing was tried, as with a risky rule, a generated file or a file's name"},
	}, func(part leftOver) bool { return part.Count == 0 })
}

const tidiedMeaning = "changed without a fix that is counted: its layout, or findings that were not selected"

// byFixes puts first the rules that the run did most about.
func byFixes(rules []record.Rule) []record.Rule {
	return slices.SortedStableFunc(slices.Values(rules), func(a, b record.Rule) int {
		return cmp.Or(b.Fixed-a.Fixed, b.Traded+b.New-a.Traded-a.New)
	})
}

// sumOf adds up rules under a name.
func sumOf(name string, rules []record.Rule) record.Rule {
	sum := record.Rule{Rule: name}
	for _, r := range rules {
		sum.Add(r)
	}
	return sum
}
