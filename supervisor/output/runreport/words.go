package runreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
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

// distinct leaves out the rounds of autofix that were refused as an earlier one was.
func distinct(edits []edit) []edit {
	seen := map[string]bool{}
	return slices.DeleteFunc(edits, func(e edit) bool {
		if e.ByAgent || e.Landed() {
			return false
		}
		again := seen[e.Reason+e.Output]
		seen[e.Reason+e.Output] = true
		return again
	})
}

// Landed reports whether the edit is in the file.
func (e edit) Landed() bool { return e.Outcome == record.Landed }

// Rejected reports whether there was an edit, and it or a part of it did not land.
func (e edit) Rejected() bool {
	if e.Landed() {
		return len(e.Dropped) > 0 || e.Output != "" || len(e.KeptOut()) > 0
	}
	return len(e.Dropped) > 0 || !e.Idle()
}

// KeptOut returns the findings that the edit would have brought in. Only those of an autofix can land.
func (e edit) KeptOut() []findings.Finding {
	if e.Landed() && !e.ByAgent {
		return nil
	}
	return e.Introduced
}

// Idle reports whether the attempt ended without an edit to judge.
func (e edit) Idle() bool {
	judged := []record.Outcome{record.Landed, record.NoProgress, record.Introduced, record.Refused, record.CheckFailed}
	return e.Diff == "" && !slices.Contains(judged, e.Outcome)
}

// Failed reports whether an attempt with no edit is worth a line. A decline has its own, and an
// attempt that changed nothing matters only as a file's last.
func (e edit) Failed(last bool) bool {
	return e.ByAgent && e.Idle() && e.Outcome != record.Declined && e.Outcome != record.Abandoned && (last || e.Outcome != record.Unchanged)
}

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

// counted is a number with a word, or "" for none.
func counted(n int, word string) string {
	if n == 0 {
		return ""
	}
	return output.Number(n) + " " + word
}

// progress says whether a run finished, how much it did, and what that took.
func progress(run *record.Run) string {
	s, verb, attempts, parts := run.Summary, "Finished in ", "", ""
	if run.Ended != record.Finished {
		verb = "Stopped after "
	}
	if s.Attempts > 0 {
		attempts = output.Count(s.Attempts, "attempt")
	}
	if len(run.Parts) > 0 {
		parts = "merged from " + output.Count(len(run.Parts), "run")
	}
	changed := fmt.Sprintf("%s of %s changed", output.Number(s.FilesChanged), output.Count(s.FilesLinted, "file"))
	return verb + output.Seconds(run.Seconds) + ": " + joined(changed, attempts, spent(s.Spend), parts)
}

// passed says what has checked the edits, each name made safe by quote, or is "" if there are no edits.
func passed(run *record.Run, quote func(string) string) string {
	switch checks := checked(run); {
	case run.Summary.FilesChanged == 0:
		return ""
	case checks == "":
		return "The edits passed the linter. No type check or test ran on them"
	default:
		return "The edits passed the linter and " + quote(checks)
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
