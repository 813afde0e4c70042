package gate

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/record"
)

// Candidate asks for a file to change: by an agent's edit, by autofix and by the formatter, in that order.
type Candidate struct {
	Path string
	Base findings.Version // what the user's file holds

	ByAgent bool
	Edited  []byte // the agent's text

	// Wants chooses the findings whose autofixes are asked for. The policy and the bans narrow that.
	Wants  func(findings.Finding) bool
	Bans   Bans
	Layout Layout
}

// Layout is what the formatter is to do with a file.
type Layout uint8

// The layouts.
const (
	LeaveLayout   Layout = iota // nothing
	KeepFormatted               // the base is formatted: format the file if it changes
	Reformat                    // format it in any case
)

// Verdict is what became of a candidate.
type Verdict struct {
	Outcome record.Outcome
	Reason  string // why it did not land, in a sentence
	Guard   string // the one that refused it
	Failure *checks.Failure

	// Version is the file after autofix and formatting, as far as the candidate got.
	findings.Version
	Formatted  bool
	Comparison findings.Comparison // with the base
	Introduced []findings.Finding  // those among the new findings that count against it
}

// Unreadable is the verdict on an edit that cannot be taken for the text of a source file.
func Unreadable(reason string) Verdict {
	return Verdict{Outcome: record.Refused, Guard: syntaxGuard, Reason: reason}
}

// Abandoned is the verdict on a text that the gate never got to decide.
func Abandoned(text []byte) Verdict {
	return Verdict{Outcome: record.Abandoned, Reason: "The run ended before the edit was verified.", Version: findings.Version{Text: text}}
}

// trial is a candidate on its way through the gate.
type trial struct {
	Verdict
	path      string
	base      findings.Version
	candidate Candidate

	linted        bool                       // Findings are those of Text
	ignored       bool                       // the linter does not look at the file
	unformattable bool                       // the formatter crashes on Text
	fixed         map[[sha256.Size]byte]bool // the texts that the linter's fixer has had
}

func newTrial(c Candidate) *trial {
	t := &trial{path: c.Path, base: c.Base, candidate: c, fixed: map[[sha256.Size]byte]bool{}}
	if c.ByAgent {
		t.Text = append([]byte{}, c.Edited...) // never nil, which would stage no file
	} else {
		t.Version, t.linted, t.Formatted = c.Base, true, c.Layout == KeepFormatted
	}
	return t
}

func (t *trial) decide(outcome record.Outcome, reason string) { t.Outcome, t.Reason = outcome, reason }

func (t *trial) abandon() { t.decide(record.Abandoned, Abandoned(nil).Reason) }

func (t *trial) supersede() {
	t.decide(record.Superseded, "The file was changed by someone else meanwhile.")
}

func (t *trial) refuse(guard, reason string) {
	t.decide(record.Refused, reason)
	t.Guard = guard
}

func (t *trial) reject(failure *checks.Failure) {
	t.decide(record.CheckFailed, "The edit broke "+failure.Check+".")
	t.Failure = failure
}

func (t *trial) unchanged() bool { return bytes.Equal(t.Text, t.base.Text) }

// partition splits a group by a test.
func partition(group []*trial, test func(*trial) bool) (yes, no []*trial) {
	for _, t := range group {
		if test(t) {
			yes = append(yes, t)
		} else {
			no = append(no, t)
		}
	}
	return yes, no
}

func filter(group []*trial, keep func(*trial) bool) []*trial {
	return slices.DeleteFunc(slices.Clone(group), func(t *trial) bool { return !keep(t) })
}

func paths(group []*trial) []string {
	names := make([]string, len(group))
	for i, t := range group {
		names[i] = t.path
	}
	return names
}
