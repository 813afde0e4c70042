package gate

import (
	"bytes"
	"maps"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/probe"
	"lintburn/supervisor/record"
)

// trial is a candidate on its way through the gate.
type trial struct {
	Verdict
	path      string
	base      findings.Version
	candidate Candidate
	rounds    []Verdict // of an autofix: the earlier ones, which have failed

	linted        bool             // Findings are those of Text
	lastLinted    findings.Version // if they are not
	ignored       bool             // the linter does not look at the file
	unformattable bool             // the formatter crashes on Text

	asEdited    map[string]int // by rule: the findings of an agent's edit, before autofix
	provedFixes map[string]int // by rule: the findings that proved changes answer
	unproved    []unprovedChange
	fixing
	probing
}

// probing is what the runs of the checks have shown.
type probing struct {
	probes       *probe.File
	probesFailed bool                // in the last probed run
	unprobed     bool                // its own probes seem to fail the check
	whyUntested  map[changeID]string // set in a trial that is repeated without its weak changes
}

func newTrial(c Candidate) *trial {
	t := &trial{path: c.Path, base: c.Base, candidate: c, lastLinted: c.Base, provedFixes: map[string]int{},
		fixing: fixing{passes: map[pass]bool{}, autofixed: map[string]bool{}, held: map[string]bool{}}}
	if c.ByAgent {
		t.Text = append([]byte{}, c.Edited...) // never nil, which would stage no file
	} else {
		t.Version, t.linted, t.Formatted = c.Base, true, c.Layout == KeepFormatted
	}
	return t
}

// restart forgets all but the earlier rounds.
func (t *trial) restart(c Candidate) {
	rounds := t.rounds
	*t = *newTrial(c)
	t.rounds = rounds
}

func (t *trial) isUndecided() bool { return t.Outcome == record.Undecided }

func (t *trial) clone() trial {
	c := *t
	c.provedFixes, c.passes, c.autofixed, c.held = maps.Clone(t.provedFixes), maps.Clone(t.passes), maps.Clone(t.autofixed), maps.Clone(t.held)
	return c
}

func (t *trial) setText(text []byte) {
	if bytes.Equal(text, t.Text) {
		return
	}
	if t.linted {
		t.lastLinted = t.Version
	}
	t.Text, t.linted, t.Formatted = append([]byte{}, text...), false, false
}

func (t *trial) setFindings(list []findings.Finding) {
	t.Findings, t.linted = findings.CarryOver(t.lastLinted, findings.Version{Text: t.Text, Findings: list}), true
	if t.candidate.ByAgent && t.asEdited == nil {
		t.asEdited = findings.ByRule(list)
	}
	if t.last.fixer == findings.Rewrites { // only the linter can tell what they have fixed
		now := findings.ByRule(list)
		for rule, count := range findings.ByRule(t.lastLinted.Findings) {
			t.provedFixes[rule] += max(count-now[rule], 0)
		}
	}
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

func paths(group []*trial) []string { return lists.Map(group, func(t *trial) string { return t.path }) }

func findingsOf(group []*trial) linters.Result {
	result := linters.Result{}
	for _, t := range group {
		result[t.path] = t.Findings
	}
	return result
}
