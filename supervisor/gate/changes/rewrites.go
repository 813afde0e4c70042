package changes

import (
	"lintburn/supervisor/rewrite"
	"lintburn/supervisor/syntax"
)

// FromRewrites makes our own rewrites for a candidate's findings, and keeps those that are proved. It needs no After.
func FromRewrites(c Candidate) Result {
	before, err := syntax.Parse(c.Path, c.Before)
	if err != nil {
		return Result{Text: c.Before}
	}
	if c.After = rewrite.Apply(before, c.Findings); string(c.After) == before.Text {
		return Result{Text: c.Before}
	}
	t := toolEditOf(c, before)
	t.admitProved()
	return t.result()
}
