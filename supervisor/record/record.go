// Package record describes what a run did, and keeps that in the state folder.
// A Run, as JSON, is also what `--format json` prints.
package record

import (
	"cmp"
	"slices"
	"time"

	"lintburn/supervisor/findings"
)

// SchemaVersion changes when a field changes its meaning or goes. Added fields do not change it.
const SchemaVersion = 1

// Run is the record of one `lintburn fix`. All its texts may come from source files, linters or agents.
type Run struct {
	SchemaVersion int       `json:"schema_version"`
	ID            string    `json:"id"`
	Started       time.Time `json:"started"`
	Seconds       float64   `json:"seconds"`
	Command       string    `json:"command"` // as a shell would take it
	Agent         string    `json:"agent,omitempty"`
	Shard         string    `json:"shard,omitempty"` // "I/N"
	// Scope is the same for runs that counted the same findings: same paths, rules, severity and shard.
	Scope   string   `json:"scope"`
	Checks  []string `json:"checks,omitempty"` // those that covered every changed file
	Ended   Ending   `json:"ended"`
	Why     string   `json:"why,omitempty"` // the budget, the signal or the error
	Summary Summary  `json:"summary"`
	Rules   []Rule   `json:"rules"` // most remaining first
	// Decisions are for the maintainers: no agent is asked for these findings any more.
	Decisions []Decision `json:"decisions,omitempty"`
	Commits   []string   `json:"commits,omitempty"`
	Notes     []string   `json:"notes,omitempty"`
	Next      []Step     `json:"next,omitempty"`
	Parts     []Part     `json:"parts,omitempty"` // the runs that Merge made this one from
	Files     []File     `json:"files"`           // by path; those with findings or changes
}

// Ending is how a run ended.
type Ending string

// The endings.
const (
	Finished    Ending = "finished"
	OutOfBudget Ending = "budget"
	Interrupted Ending = "interrupted"
	Failed      Ending = "error"
	Unfinished  Ending = "unfinished" // still running, or killed
)

// Summary counts selected findings. Unless someone else edited the files meanwhile,
// Found = Autofixed + Fixed + Remaining.
type Summary struct {
	Found     int `json:"found"`
	Autofixed int `json:"autofixed"`
	Fixed     int `json:"fixed"` // by the agent
	Remaining int `json:"remaining"`
	Skipped   int `json:"skipped"`  // among the remaining
	Held      int `json:"held"`     // likewise: the linter has a fix, and that is not proved
	Declined  int `json:"declined"` // likewise: an agent has given a reason to leave it
	// Lines shares out the lines that were added or removed.
	Lines ByEvidence `json:"changed_lines"`
	// Evidence shares out Autofixed + Fixed.
	Evidence ByEvidence `json:"evidence"`
	// Introduced counts the findings that edits brought in. Those of the agent's attempts never land.
	Introduced   int   `json:"introduced"`
	New          int   `json:"new"`    // among the introduced: those that landed with an autofix
	Traded       int   `json:"traded"` // the findings that autofix took away in exchange, which Autofixed leaves out
	FilesLinted  int   `json:"files_linted"`
	FilesChanged int   `json:"files_changed"`
	Attempts     int   `json:"attempts"`
	Spend        Spend `json:"spend"`
}

// Spend is what the agent's program reported. Zero may mean that it reports nothing.
type Spend struct {
	InputTokens  int64   `json:"input_tokens"` // cached ones among them
	CachedTokens int64   `json:"cached_tokens"`
	OutputTokens int64   `json:"output_tokens"`
	Cost         float64 `json:"cost_usd"`
}

// Add adds more to the spend.
func (s *Spend) Add(more Spend) {
	s.InputTokens += more.InputTokens
	s.CachedTokens += more.CachedTokens
	s.OutputTokens += more.OutputTokens
	s.Cost += more.Cost
}

// Tokens is all tokens in and out.
func (s Spend) Tokens() int64 { return s.InputTokens + s.OutputTokens }

// Rule counts one rule's selected findings.
type Rule struct {
	Rule      string `json:"rule"`
	Found     int    `json:"found"`
	Fixed     int    `json:"fixed"`  // by autofix or the agent
	Proved    int    `json:"proved"` // among the fixed
	Traded    int    `json:"traded"`
	New       int    `json:"new"`
	Remaining int    `json:"remaining"`
}

// Add adds more findings to the rule's.
func (r *Rule) Add(more Rule) {
	r.Found += more.Found
	r.Fixed += more.Fixed
	r.Proved += more.Proved
	r.Traded += more.Traded
	r.New += more.New
	r.Remaining += more.Remaining
}

// AddRule adds more findings to those of their rule.
func AddRule(byRule map[string]Rule, more Rule) {
	more.Add(byRule[more.Rule])
	byRule[more.Rule] = more
}

// Decision is a rule and message that an agent has declined in several files.
type Decision struct {
	Rule     string `json:"rule"`
	Message  string `json:"message"`
	Reason   string `json:"reason"`   // the agent's
	Findings int    `json:"findings"` // that remain
	Files    int    `json:"files"`
}

// Step is a command that the user may want to type next.
type Step struct {
	Command string `json:"command"`
	Why     string `json:"why"`
}

// File is what happened to one file.
type File struct {
	Path      string     `json:"path"` // empty for findings about the whole project
	Status    Status     `json:"status"`
	Found     int        `json:"found"`
	Autofixed int        `json:"autofixed"`
	Fixed     int        `json:"fixed"`
	Evidence  Evidence   `json:"evidence,omitempty"` // the weakest of the changes that landed
	Cleared   ByEvidence `json:"cleared"`            // shares out Autofixed + Fixed
	Lines     ByEvidence `json:"changed_lines"`
	Unproved  []Change   `json:"unproved,omitempty"` // the changes that need reading, at their places in the last text
	Remaining []Left     `json:"remaining"`
	Diff      string     `json:"diff,omitempty"`    // all that landed, as a unified patch
	Checks    []string   `json:"checks,omitempty"`  // those that covered what landed
	Autofix   []Attempt  `json:"autofix,omitempty"` // the linter's and the formatter's edits
	Attempts  []Attempt  `json:"attempts"`          // the agent's
}

// Status is where a file stands at the end.
type Status string

// The statuses.
const (
	Clean     Status = "fixed"     // no selected finding is left
	Formatted Status = "formatted" // it had none, and was formatted
	Improved  Status = "improved"  // some are gone
	Unfixed   Status = "unfixed"   // none is gone
	Skipped   Status = "skipped"   // none is gone, and all were skipped
	Deferred  Status = "deferred"  // the run's limits left it for a later one
)

// Left is a finding that remains.
type Left struct {
	findings.Finding
	Skipped  string `json:"skipped,omitempty"`  // why nothing was tried
	Held     string `json:"held,omitempty"`     // why the linter's own fix was not applied
	Declined string `json:"declined,omitempty"` // the agent's reason for leaving it
	New      bool   `json:"new,omitempty"`      // an autofix of this run brought it in
}

// Attempt is one proposed edit, and the gate's verdict on it.
type Attempt struct {
	Number  int     `json:"number"`          // from 1 in each slice
	Slice   int     `json:"slice,omitempty"` // from 1, in a file that went in slices
	Model   string  `json:"model,omitempty"`
	Outcome Outcome `json:"outcome"`
	Guard   string  `json:"guard,omitempty"`  // the one that refused it
	Reason  string  `json:"reason,omitempty"` // why it did not land, in a sentence
	Output  string  `json:"output,omitempty"` // of the check that failed

	Unproved []Change `json:"unproved,omitempty"` // those of its changes that landed and are not proved
	Dropped  []Change `json:"dropped,omitempty"`  // those that were taken out of it

	Fixed      []findings.Finding `json:"fixed,omitempty"` // only if it landed; at their old positions
	Introduced []findings.Finding `json:"introduced"`
	Discarded  []string           `json:"discarded,omitempty"` // other files that the agent wrote

	Diff       string  `json:"diff,omitempty"`       // against the version that had landed before
	Patch      string  `json:"patch,omitempty"`      // the file that keeps a refused Diff
	Transcript string  `json:"transcript,omitempty"` // the file that keeps the agent's output
	Said       string  `json:"said,omitempty"`       // the agent's last words
	Seconds    float64 `json:"seconds"`
	Spend      Spend   `json:"spend"`
}

// Outcome is what became of an attempt.
type Outcome string

// The outcomes.
const (
	Undecided   Outcome = "" // never stored
	Landed      Outcome = "landed"
	Unchanged   Outcome = "unchanged"    // no edit was made
	Declined    Outcome = "declined"     // no edit was made, and the agent said why
	NoProgress  Outcome = "no-progress"  // the edit fixed no selected finding
	Introduced  Outcome = "introduced"   // it brought in findings
	Refused     Outcome = "refused"      // by a guard
	CheckFailed Outcome = "check-failed" // it broke the type check or a --check
	TimedOut    Outcome = "timeout"
	AgentFailed Outcome = "agent-failed"
	Superseded  Outcome = "superseded" // someone else changed the file meanwhile
	Abandoned   Outcome = "abandoned"  // the run ended before a verdict
)

// SortRules puts the rules with most remaining findings first.
func SortRules(rules []Rule) {
	slices.SortFunc(rules, func(a, b Rule) int {
		return cmp.Or(b.Remaining-a.Remaining, b.Found-a.Found, cmp.Compare(a.Rule, b.Rule))
	})
}

// SortDecisions puts first those on which most findings rest.
func SortDecisions(list []Decision) {
	slices.SortFunc(list, func(a, b Decision) int {
		return cmp.Or(b.Findings-a.Findings, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
}
