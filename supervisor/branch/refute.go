package branch

import (
	"context"
	"fmt"

	"lintburn/supervisor/output"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/syntax"
)

// maxSearched is how many files are searched for a counterexample, which costs far more than a proof.
const maxSearched = 50

// refute looks for an input on which each unknown script differs. changes are in the order of the report's files.
func (r *Report) refute(ctx context.Context, changes []change) error {
	var open []int
	for i, c := range changes {
		if r.Files[i].Verdict == Unknown && c.obstacle == "" && syntax.Supports(c.path) {
			open = append(open, i)
		}
	}
	if len(open) > maxSearched {
		r.Notes = append(r.Notes, fmt.Sprintf("an input that shows a difference was looked for in the first %d of %s that are not proved; name a path to search others",
			maxSearched, output.Count(len(open), "script")))
		open = open[:maxSearched]
	}
	return forEach(ctx, len(open), func(n int) {
		c := changes[open[n]]
		before, oldErr := syntax.Parse(c.path, c.before)
		after, newErr := syntax.Parse(c.path, c.after)
		if oldErr != nil || newErr != nil {
			return
		}
		found := refute.Search(before, after, refute.Options{})
		if found == nil {
			return
		}
		reason := found.String()
		if found.Function != "" {
			reason = fmt.Sprintf("%s, line %d: %s", found.Function, found.Line, reason)
		}
		r.Files[open[n]] = File{Path: c.path, Verdict: Differs, Reason: reason, Function: found.Function, Input: &found.Input, Context: found.Context}
	})
}
