package gate

import (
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

	// Wants chooses the findings whose fixes are asked for. The policy and the bans narrow that.
	Wants func(findings.Finding) bool
	// OnlyAutofixes leaves out rewrites and suggestions.
	OnlyAutofixes bool
	Bans          Bans
	Layout        Layout

	earlier *earlierRound // what an autofix goes on from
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
	// Whole is the verdict on an agent's edit as it came, if only a part of it has landed.
	Whole *Verdict

	// Version is the file after autofix and formatting, as far as the candidate got.
	findings.Version
	Formatted  bool
	Comparison findings.Comparison // with the base
	Introduced []findings.Finding  // those among the new findings that count against it

	Evidence record.Evidence // the weakest of the changes that stay
	Cleared  record.ByEvidence
	Unproved []record.Change // those among them that are not proved
	Dropped  []record.Change // of the agent's
	// Withheld is the file with the changes too that --require has kept out, if there are any.
	Withheld   findings.Version
	HeldLayout string // why the formatter's work was not taken whole
	Undone     string // how autofix has undone the agent's edit, in a sentence
}

// Unreadable is the verdict on an edit that cannot be taken for the text of a source file.
func Unreadable(reason string) Verdict {
	return Verdict{Outcome: record.Refused, Guard: syntaxGuard, Reason: reason}
}

// Abandoned is the verdict on a text that the gate never got to decide.
func Abandoned(text []byte) Verdict {
	return Verdict{Outcome: record.Abandoned, Reason: "The run ended before the edit was verified.", Version: findings.Version{Text: text}}
}
