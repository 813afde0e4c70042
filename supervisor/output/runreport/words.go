package runreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// edit is an attempt of the agent's or a pass of autofix.
type edit struct {
	record.Attempt
	Name    string // "attempt 2"
	ByAgent bool
}

// editsOf lists a file's edits in the order in which they were made.
func editsOf(f record.File) []edit {
	var edits []edit
	for _, a := range f.Autofix {
		edits = append(edits, edit{a, "autofix", false})
	}
	for _, a := range f.Attempts {
		name := fmt.Sprintf("attempt %d", a.Number)
		if a.Slice > 0 {
			name = fmt.Sprintf("slice %d, %s", a.Slice, name)
		}
		edits = append(edits, edit{a, name, true})
	}
	return edits
}

// Landed reports whether the edit is in the file.
func (e edit) Landed() bool { return e.Outcome == record.Landed }

// Verdict is the outcome, with the guard that gave it.
func (e edit) Verdict() string {
	if e.Guard != "" {
		return fmt.Sprintf("%s (guard: %s)", e.Outcome, e.Guard)
	}
	return string(e.Outcome)
}

// Cost is the model, the time and the spend, as far as they are known.
func (e edit) Cost() string {
	if !e.ByAgent {
		return ""
	}
	return joined(e.Model, output.Seconds(e.Seconds), spent(e.Spend))
}

func spent(s record.Spend) string { return output.Spend(s.Tokens(), s.Cost) }

// joined lists the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func headline(s record.Summary) string {
	if s.Found == 0 && s.Remaining == 0 {
		return "No findings"
	}
	return fmt.Sprintf("%s of %s fixed", output.Number(s.Autofixed+s.Fixed), output.Count(s.Found, "finding"))
}

// counted is a number with a word, or "" for none.
func counted(n int, word string) string {
	if n == 0 {
		return ""
	}
	return output.Number(n) + " " + word
}

// evidence says what speaks for the fixes, or is "" if there are none.
func evidence(s record.Summary) string {
	e := s.Evidence
	if levels := joined(counted(e.Proved, "proved to keep behaviour"), counted(e.Tested, "run by the checks"), counted(e.Review, "to review")); levels != "" {
		return "Of the fixes: " + levels
	}
	return ""
}

// unprovedChanges lists the changes that have landed and that a person should read, each made safe by quote.
func unprovedChanges(run *record.Run, quote func(string) string) (lines []string) {
	for _, f := range byInterest(run.Files) {
		for _, e := range editsOf(f) {
			for _, change := range e.Unproved {
				lines = append(lines, quote(fmt.Sprintf("%s:%d  %s  %s", f.Path, change.Line, cmp.Or(strings.Join(change.Rules, ", "), e.Name), change.Reason)))
			}
		}
	}
	return lines
}

// effort says how much a run did, and what that took.
func effort(run *record.Run) string {
	s, attempts, parts := run.Summary, "", ""
	if s.Attempts > 0 {
		attempts = output.Count(s.Attempts, "attempt")
	}
	if len(run.Parts) > 0 {
		parts = "merged from " + output.Count(len(run.Parts), "run")
	}
	changed := fmt.Sprintf("%s of %s changed", output.Number(s.FilesChanged), output.Count(s.FilesLinted, "file"))
	return joined(changed, attempts, spent(s.Spend), output.Seconds(run.Seconds), parts)
}

// stopped says why a run did not finish, or is "" if it did.
func stopped(run *record.Run) string {
	if run.Ended == record.Finished {
		return ""
	}
	return cmp.Or(run.Why, "it was killed, or is still running")
}

// byInterest orders files for a reviewer: the agent's edits, its failures, autofixes, then the rest.
func byInterest(files []record.File) []record.File {
	rank := func(f record.File) int {
		return slices.Index([]bool{f.Fixed > 0, len(f.Attempts) > 0, f.Diff != "", f.Status != record.Deferred, true}, true)
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b record.File) int { return rank(a) - rank(b) })
}

// clip cuts text after so many bytes, between characters.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// checked names the checks of the changed files, or is "" if none covered any.
func checked(run *record.Run) string { return output.Checks(run.ChecksByFile()) }
