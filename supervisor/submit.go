package supervisor

import (
	"bytes"
	"context"
	"math"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

// submission is an attempt that waits for its file's turn.
type submission struct {
	*attempt
	brief  brief
	logged bool
	err    error
}

// maxJoined is how many slices' edits make one candidate. The search for counterexamples has a budget
// for each candidate, which more would spread too thin.
const maxJoined = 6

// submit has the gate decide an attempt's edit, if it has one, and logs the attempt. A file has one
// candidate at the gate at a time, so whoever gets its turn takes along the edits that are waiting.
func (r *retrier) submit(f *file, b brief, a *attempt) error {
	own := &submission{attempt: a, brief: b}
	f.update(func() { f.waiting = append(f.waiting, own) })
	_ = f.turn.Acquire(context.Background(), 1) // it cannot fail: an attempt is logged even if the run is ending
	defer f.turn.Release(1)
	for !own.logged {
		var group []*submission
		f.update(func() { group, f.waiting = f.waiting, nil })
		for _, s := range group {
			if s.verdict.Outcome != record.Undecided {
				r.conclude(f, s, s.verdict)
			}
		}
		r.judge(f, slices.DeleteFunc(group, func(s *submission) bool { return s.logged }))
	}
	return own.err
}

// judge merges edits onto the landed text, and has the gate decide them as one. If that does not land,
// each half is judged alone, so that one slice's fault costs no other an attempt.
func (r *retrier) judge(f *file, waiting []*submission) {
	for len(waiting) > 0 {
		landed := f.landed.Text()
		text := landed
		var group, later []*submission
		for _, s := range waiting {
			merged, conflicts := diff.Merge(s.base, text, s.verdict.Text)
			if conflicts != nil && group == nil {
				merged = s.withoutConflicts(f.path, text, conflicts)
			}
			switch {
			case group != nil && (conflicts != nil || len(group) == maxJoined):
				later = append(later, s) // what it conflicts with may not land
			case bytes.Equal(merged, landed):
				f.barren.Add(1)
				r.conclude(f, s, gate.Verdict{Outcome: record.Superseded, Version: s.verdict.Version,
					Reason: "Another edit has changed the same code meanwhile."})
			default:
				text, group = merged, append(group, s)
			}
		}
		waiting = later
		if group == nil {
			continue
		}
		c := f.candidate(r.policy.Selection, true)
		c.ByAgent, c.Edited = true, text
		switch v := r.verify(c); {
		case v.Outcome == record.Landed:
			f.barren.Store(0)
			// To mend a new finding costs less than to write again the function that was dropped for it.
			if len(group) == 1 && v.Whole != nil && v.Whole.Outcome == record.Introduced {
				group[0].goOnFrom(f, *v.Whole, v.Text)
			}
			r.shareOut(f, group, v)
		case len(group) == 1:
			f.barren.Add(1)
			r.turnDown(f, group[0], v)
		case v.Outcome == record.Abandoned, v.Outcome == record.Superseded:
			for _, s := range group {
				r.conclude(f, s, gate.Verdict{Outcome: v.Outcome, Reason: v.Reason, Version: s.verdict.Version})
			}
		default:
			r.judge(f, group[:len(group)/2])
			r.judge(f, group[len(group)/2:])
		}
	}
}

// withoutConflicts takes out of an edit the functions that conflict with the landed text, and returns the
// merge of the rest.
func (s *submission) withoutConflicts(path string, landed []byte, conflicts []diff.Conflict) []byte {
	rest, lost := changes.WithoutConflicts(path, s.base, s.verdict.Text, conflicts)
	merged, conflicts := diff.Merge(s.base, landed, rest)
	if conflicts != nil || bytes.Equal(merged, landed) {
		return landed
	}
	s.verdict.Text = rest
	for _, line := range lost {
		s.Dropped = append(s.Dropped, record.Change{Line: line, Reason: "another edit has changed the same code meanwhile"})
	}
	return merged
}

// turnDown concludes a lone edit that has not landed.
func (r *retrier) turnDown(f *file, s *submission, v gate.Verdict) {
	s.base = f.landed.Text()
	if v.Outcome == record.Introduced || v.Outcome == record.NoProgress && s.agentErr != nil {
		s.goOnFrom(f, v, s.base)
	}
	r.conclude(f, s, v)
}

// goOnFrom has the next attempt start from an edit that has not landed, if that leaves it anything to do. By then
// the file will hold base.
func (s *submission) goOnFrom(f *file, v gate.Verdict, base []byte) {
	var open slicing
	f.update(func() { open = f.openSlices(s.brief.number + 1) })
	if todo := open.follow(v.Comparison, s.brief.slice).of(v.Findings, s.brief.slice); len(todo) > 0 {
		s.unlanded = &start{v.Version, base, todo}
	}
}

// shareOut concludes the edits that have landed as one. Each gets the findings and the dropped changes
// that are nearest to its slice, and the last that has fixed any gets the diff. An unproved change gets
// the words of the nearest.
func (r *retrier) shareOut(f *file, group []*submission, v gate.Verdict) {
	landed := f.landed.Unpack()
	ownerAt := func(line int) (owner *submission) {
		nearest := math.MaxInt
		for i, x := range landed.Findings {
			at := slices.IndexFunc(group, func(s *submission) bool { return s.brief.slice == f.slices[i] })
			if distance := max(x.Line-line, line-x.Line); at >= 0 && distance < nearest {
				owner, nearest = group[at], distance
			}
		}
		if owner == nil {
			return group[0]
		}
		return owner
	}
	fixed, dropped := map[*submission][]findings.Finding{}, map[*submission][]record.Change{}
	carrier := group[0]
	for _, x := range r.policy.Selection.Of(v.Comparison.Fixed) {
		carrier = ownerAt(x.Line)
		fixed[carrier] = append(fixed[carrier], x)
	}
	for _, change := range v.Dropped {
		owner := ownerAt(change.Line)
		dropped[owner] = append(dropped[owner], change)
	}
	v.Unproved = slices.Clone(v.Unproved)
	for i, change := range v.Unproved {
		v.Unproved[i].Said = ownerAt(change.Line).Said
	}
	for _, s := range append(lists.Filter(group, func(s *submission) bool { return s != carrier }), carrier) {
		own := v
		own.Dropped = dropped[s]
		if own.Dropped == nil {
			own.Whole = nil
		}
		s.base, s.Fixed, s.joined = landed.Text, fixed[s], s != carrier
		r.conclude(f, s, own)
	}
}

func (r *retrier) conclude(f *file, s *submission, v gate.Verdict) {
	v.Dropped = slices.Concat(s.Dropped, v.Dropped)
	s.verdict, s.logged = v, true
	s.err = r.log.attempted(f, *s.attempt)
}
