package changes

import (
	"lintburn/supervisor/prove/loads"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rewrite"
	"lintburn/supervisor/syntax"
)

// FromRewrites makes those of our own rewrites for a candidate's findings that are proved, as one change. It needs no
// After. It reports whether another pass may fix more of these findings.
func FromRewrites(c Candidate) (_ Result, more bool) {
	nothing := Result{Text: c.Before}
	before, err := syntax.Parse(c.Path, c.Before)
	if err != nil {
		return nothing, false
	}
	after, more := rewrite.Proved(before, c.Findings, c.Facts)
	if after == before || loads.Faults(before, after, c.Resolves) != nil {
		return nothing, false
	}
	return Result{Text: []byte(after.Text), Kept: []Change{{Evidence: record.Proved}}}, more
}
