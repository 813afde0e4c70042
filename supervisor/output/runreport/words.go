package runreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

func spent(s record.Spend) string { return output.Spend(s.Tokens(), s.Cost) }

// joined lists the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// counted is a number with a word, or "" for none.
func counted(n int, word string) string {
	if n == 0 {
		return ""
	}
	return output.Number(n) + " " + word
}

// progress says whether a run finished, how much it did, and what that took.
func progress(run *record.Run) string {
	verb, parts := "Finished in ", ""
	if run.Ended != record.Finished {
		verb = "Stopped after "
	}
	if len(run.Parts) > 0 {
		parts = "merged from " + output.Count(len(run.Parts), "run")
	}
	return verb + output.Seconds(run.Seconds) + ": " + joined(workDone(run.Summary), parts)
}

// workDone is the files that changed, the attempts and the spend.
func workDone(s record.Summary) string {
	attempts := ""
	if s.Attempts > 0 {
		attempts = output.Count(s.Attempts, "attempt")
	}
	changed := fmt.Sprintf("%s of %s changed", output.Number(s.FilesChanged), output.Count(s.FilesLinted, "file"))
	return joined(changed, attempts, spent(s.Spend))
}

// passed says what has checked the edits, each name made safe by quote, or is "" if there are no edits.
func passed(run *record.Run, quote func(string) string) string {
	switch checks := output.QuotedChecks(run.ChecksByFile(), quote); {
	case run.Summary.FilesChanged == 0:
		return ""
	case checks == "":
		return "The edits passed the linter. No type check or test ran on them"
	default:
		return "The edits passed the linter and " + checks
	}
}

// stopped says why a run did not finish, or is "" if it did.
func stopped(run *record.Run) string {
	if run.Ended == record.Finished {
		return ""
	}
	return cmp.Or(run.Why, "it was killed, or is still running")
}

// firstLines is the start of a long text.
func firstLines(text string, most int) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) > most {
		lines = append(lines[:most], "…")
	}
	return strings.Join(lines, "\n")
}

// byInterest orders files for a reviewer: the agent's edits, its failures, autofixes, then the rest.
func byInterest(files []record.File) []record.File {
	rank := func(f record.File) int {
		switch {
		case f.Fixed > 0:
			return 0
		case len(f.Attempts) > 0:
			return 1
		case f.Diff != "":
			return 2
		case f.Status != record.Deferred:
			return 3
		}
		return 4
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b record.File) int { return rank(a) - rank(b) })
}

// checked names the checks of the changed files, or is "" if none covered any.
func checked(run *record.Run) string { return output.Checks(run.ChecksByFile()) }
