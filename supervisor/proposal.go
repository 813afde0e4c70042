package supervisor

import (
	"bytes"
	"slices"

	"lintburn/supervisor/autofix"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/record"
)

// proposal is an edit that waits for the gate: an agent's candidate, or the wish to autofix.
type proposal struct {
	autofix.Draft                  // starts as the proposed text, and ends as it came to rest
	base          findings.Version // what has landed
	byAgent       bool

	verdict    record.Attempt // decided once it has an Outcome
	change     findings.Comparison
	failure    *checks.Failure
	transcript string
	done       chan struct{}
}

func (p *proposal) decide(outcome record.Outcome, reason string) {
	p.verdict.Outcome, p.verdict.Reason = outcome, reason
}

func (p *proposal) supersede() {
	p.decide(record.Superseded, "The file was changed by someone else meanwhile.")
}

// syntaxGuard also takes the blame for what only the linter or the private folder can show.
const syntaxGuard = "syntax"

func (p *proposal) refuse(guard, reason string) {
	p.decide(record.Refused, reason)
	p.verdict.Guard = guard
}

func (p *proposal) condemn(failure *checks.Failure) {
	p.decide(record.CheckFailed, "The edit broke "+failure.Check+".")
	p.failure, p.verdict.Output = failure, failure.Output
}

// unchanged reports whether the proposal has come to rest where it began.
func (p *proposal) unchanged() bool { return bytes.Equal(p.Text, p.base.Text) }

func (p *proposal) unlinted() bool { return findings.ByRule(p.Findings)[findings.NotLinted] > 0 }

func undecided(batch []*proposal) []*proposal {
	return slices.DeleteFunc(slices.Clone(batch), func(p *proposal) bool { return p.verdict.Outcome != "" })
}

func proposed(batch []*proposal) []string {
	paths := make([]string, len(batch))
	for i, p := range batch {
		paths[i] = p.Path
	}
	return paths
}
