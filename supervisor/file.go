package supervisor

import (
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

// file is what the run knows about one linted file. While it is being worked on it belongs to one
// goroutine, which changes it only under the run's lock.
type file struct {
	path    string
	found   []findings.Finding // the selected findings of the first lint
	skipped string             // why nothing may change the file

	// landed is the last verified version. Only a chosen file has its text.
	landed    findings.Version
	original  []byte // the text before the run's first edit, or after the user's last
	earlier   string // the patch of what landed before the user's last edit
	formatted bool   // the formatter leaves the landed text as it is

	chosen, deferred bool
	failures         int  // in how many earlier runs an agent has had all its attempts at this very text
	stuck            bool // it has had them in this run
	meddled          bool // someone else changed it during the run

	noFixes bool            // its autofix was refused, and nobody knows for which rule
	banned  map[string]bool // rules whose autofix broke a check in it

	// slices gives each landed finding the slice, from 1, in which the agent gets it; 0 for none.
	slices []int

	autofixed, fixed    int
	autofixes, attempts []record.Attempt
}

// sliceSize is about how many findings one attempt can take.
const sliceSize = 50

// cut shares out the findings that eligible accepts, top to bottom, into slices of even size. It
// returns how many there are.
func (f *file) cut(eligible func(findings.Finding) bool) int {
	total := len(findings.Filter(f.landed.Findings, eligible))
	count := (total + sliceSize - 1) / sliceSize
	f.slices = make([]int, len(f.landed.Findings))
	n := 0
	for i, finding := range f.landed.Findings {
		if eligible(finding) {
			f.slices[i] = n*count/total + 1
			n++
		}
	}
	return count
}

// todo returns what is left of a slice in the landed version.
func (f *file) todo(slice int) []findings.Finding {
	var list []findings.Finding
	for i, finding := range f.landed.Findings {
		if f.slices[i] == slice {
			list = append(list, finding)
		}
	}
	return list
}

// follow returns the slices of a later version's findings. A new finding's is what place says.
func (f *file) follow(next findings.Version, change findings.Comparison, place func(findings.Finding) int) []int {
	labels := make([]int, len(next.Findings))
	for i, origin := range change.Origin {
		if origin >= 0 {
			labels[i] = f.slices[origin]
		} else {
			labels[i] = place(next.Findings[i])
		}
	}
	return labels
}

// heldBack says why a finding is left to a person, or "" if the run may fix it.
func (r *run) heldBack(f findings.Finding) string {
	if why := rules.NeedsPerson(f); why != "" {
		return why
	}
	o := r.Options
	if risk := rules.Risk(f.Rule); risk != "" && !o.Unsafe && len(o.Checks) == 0 && !r.selection.Names(f.Rule) {
		return riskyPrefix + risk
	}
	return ""
}

const riskyPrefix = "a risky rule: "

// forAgent reports whether an agent is given the finding.
func (r *run) forAgent(f findings.Finding) bool { return r.selection.Has(f) && r.heldBack(f) == "" }

func (r *run) needsAgent(f *file) bool {
	return r.Agent != nil && slices.ContainsFunc(f.landed.Findings, r.forAgent)
}

// wants says whose autofixes a file gets. Fixes of mere infos are free, so they are taken unless
// --severity says otherwise. So are fixes of what only an edit has brought in, where that would
// keep the edit from landing: an agent's, or any under a baseline.
func (r *run) wants(f *file) func(findings.Finding) bool {
	if f.noFixes {
		return nil
	}
	selection := r.selection
	if selection.Severity == "" {
		selection.Severity = findings.Info
	}
	had, noTrades := findings.ByRule(f.landed.Findings), f.slices != nil || r.debt != nil
	return func(finding findings.Finding) bool {
		return (selection.Has(finding) || noTrades && had[finding.Rule] == 0) && !f.banned[finding.Rule] && r.heldBack(finding) == ""
	}
}
