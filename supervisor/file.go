package supervisor

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/levels"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/packed"
	"lintburn/supervisor/record"
)

// file is what the run knows about one linted file. It changes only under mu, since the record is
// written meanwhile. While its slices run side by side, only the holder of turn changes what has landed.
type file struct {
	turn    *semaphore.Weighted // of one
	mu      sync.Mutex
	path    string
	first   packed.Version // with the findings of the first lint
	found   map[string]int // by rule: the selected ones among those
	status  status
	skipped string // why nothing may change the file

	// landed is the last verified version. Only a file that was taken on has its text.
	landed    packed.Version
	original  packed.Version // the text before the run's first edit, or after the user's last
	earlier   string         // the patch of what landed before the user's last edit
	formatted bool           // the formatter takes each edit of it

	editedExternally bool // during the run
	failedRuns       int  // how many earlier runs have spent all their attempts on this very text
	priority         int  // lowest for the files that are due first
	bans             gate.Bans
	slices           slicing
	withheld         withheld
	declines         *declineBook
	waiting          []*submission
	barren           atomic.Int64 // how many attempts in a row have come to nothing

	autofixed, fixed    int
	evidence            record.Evidence // the weakest of all that has landed
	cleared             record.ByEvidence
	autofixes, attempts []record.Attempt
	trail               levels.Trail
	split               *levels.Split // set at the end, unless there is no need
	needsUncommitted    bool          // a commit of what has landed would fail the checks
}

// status is how far the run has got with a file.
type status uint8

const (
	passedOver status = iota // it needs no work, or may get none
	postponed                // --max-files leaves it for a later run
	taken
	outOfBudget // taken, and a budget ran out before its attempts did
	exhausted   // taken, and the agent has had all its attempts
)

func (f *file) update(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *file) changed() bool {
	return f.earlier != "" || f.status >= taken && !f.original.SameText(f.landed)
}

// dropVersions makes room for the run's last record, once that has the file.
func (f *file) dropVersions() {
	f.first, f.original, f.landed, f.trail, f.split = packed.Version{}, packed.Version{}, packed.Version{}, levels.Trail{}, nil
}

// countFound is how many selected findings the first lint had.
func (f *file) countFound() (count int) {
	for _, more := range f.found {
		count += more
	}
	return count
}

// diff is all that the run has landed in the file.
func (f *file) diff() string {
	if !f.changed() {
		return ""
	}
	return f.earlier + diff.Unified(f.path, f.original.Text(), f.landed.Text())
}

// candidate asks the gate for the file's autofixes, and to keep it formatted if it is.
//
// Fixes of mere infos are free, so they are taken unless --severity says otherwise. With
// repairs, so are fixes of any rule that only the edit has brought in, and that would keep it out.
func (f *file) candidate(selection findings.Selection, repairs bool) gate.Candidate {
	if selection.Severity == "" {
		selection.Severity = findings.Info
	}
	had := findings.ByRule(f.landed.Findings())
	c := gate.Candidate{Path: f.path, Base: f.landed.Unpack(), Bans: f.bans,
		Wants: func(x findings.Finding) bool { return selection.Has(x) || repairs && had[x.Rule] == 0 }}
	if f.formatted {
		c.Layout = gate.KeepFormatted
	}
	return c
}

// land takes in a verdict that has landed. The caller holds the lock.
func (f *file) land(v gate.Verdict) {
	next := packed.Pack(v.Version)
	if f.declines.Has(f.path) {
		f.declines.Follow(f.path, f.landed.Unpack(), v.Version)
	}
	f.trail.Add(f.landed, f.formatted, next, v.Unproved)
	f.landed, f.evidence = next, record.Weakest(f.evidence, v.Evidence)
	f.cleared.Add(v.Cleared)
}

// addAttempt takes in an agent's attempt, which has cleared gain findings if it has landed.
func (f *file) addAttempt(entry record.Attempt, a attempt, gain int) {
	f.update(func() {
		if v := a.verdict; v.Outcome == record.Landed && !a.joined {
			f.land(v)
			f.slices = f.slices.follow(v.Comparison, noSlice)
		}
		f.fixed, f.attempts = f.fixed+gain, append(f.attempts, entry)
	})
}

func digest(text []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(text)) }

func pathsOf(files []*file) []string { return lists.Map(files, func(f *file) string { return f.path }) }
