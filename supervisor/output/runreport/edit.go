package runreport

import (
	"fmt"
	"slices"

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
