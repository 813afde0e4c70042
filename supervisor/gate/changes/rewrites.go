package changes

import (
	"lintburn/supervisor/prove/loads"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rewrite"
	"lintburn/supervisor/syntax"
)

// FromRewrites makes those of our own rewrites for a candidate's findings that are proved, as one change. It needs no
// After. It reports whether another pass may fix more of these findings.
func FromRewrites(c Candidate) (r Result, more bool) {
	nothing := Result{Text: c.Before}
	// A rewrite that trips over one odd file must not end every run on the project. Its findings stay for the other fixers.
	defer func() {
		if recover() != nil {
			r, more = nothing, false
		}
	}()
	before, err := syntax.Parse(c.Path, c.Before)
	if err != nil {
		return nothing, false
	}
	after, more := rewrite.Proved(before, c.Findings, c.Facts)
	if after == before || len(loads.Faults(before, after, c.Resolves)) > 0 {
		return nothing, false
	}
	return Result{Text: []byte(after.Text), Kept: []Change{{Evidence: record.Proved}}}, more
}
