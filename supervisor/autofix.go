package supervisor

import (
	"context"
	"errors"
	"fmt"

	"lintburn/supervisor/gate"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// maxUnchecked is how many bytes of text make one batch of a run that has no checks. With checks, all files
// are one batch, since each batch costs a run of them.
const maxUnchecked = 8 << 20

// autofix takes the linter's own fixes and the formatter's layout through the gate.
func autofix(ctx context.Context, g *runGate, files []*file, log *recorder) (err error) {
	for rest := files; len(rest) > 0 && err == nil; {
		var candidates []gate.Candidate
		for size := 0; len(candidates) < len(rest) && (size < maxUnchecked || len(g.suite.Names()) > 0); {
			c := autofixCandidate(g, rest[len(candidates)], log.work)
			candidates, size = append(candidates, c), size+len(c.Base.Text)
		}
		err, rest = autofixBatch(ctx, g, rest[:len(candidates)], candidates, log), rest[len(candidates):]
	}

	fixed, changed := 0, lists.Filter(files, (*file).changed)
	for _, f := range changed {
		fixed += f.autofixed
	}
	if view := log.job.view; len(changed) > 0 {
		view.Say(view.Colors.Bold("autofix:"), fmt.Sprintf("fixed %s; changed %s", output.Count(fixed, "finding"), output.Count(len(changed), "file")))
	}
	return err
}

func autofixCandidate(g *runGate, f *file, work *worklist) gate.Candidate {
	c := f.candidate(g.Selection, g.NoTrades)
	if !f.formatted && work.job.reformats() && !work.keepsLayout(f.path) {
		c.Layout = gate.Reformat
	}
	return c
}

func autofixBatch(ctx context.Context, g *runGate, files []*file, candidates []gate.Candidate, log *recorder) error {
	results, err := g.Autofix(ctx, candidates)
	for i, f := range files {
		f.bans = results[i].Bans
		for round, verdict := range results[i].Rounds {
			err = errors.Join(err, log.autofixed(f, round+1, verdict))
			switch verdict.Outcome {
			case record.Landed, record.Unchanged:
				f.formatted = f.formatted || verdict.Formatted
			case record.Superseded: // it gets its layout with the agent's edit
				f.formatted = candidates[i].Layout != gate.LeaveLayout
			default:
			}
		}
	}
	return err
}
