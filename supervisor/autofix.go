package supervisor

import (
	"context"
	"errors"
	"fmt"

	"lintburn/supervisor/gate"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// autofix takes the linter's own fixes and the formatter's layout through the gate.
func autofix(ctx context.Context, g *runGate, files []*file, log *recorder) error {
	candidates := make([]gate.Candidate, len(files))
	for i, f := range files {
		candidates[i] = f.candidate(g.Selection, g.NoTrades)
		if !f.formatted && log.job.reformats() && !log.work.keepsLayout(f.path) {
			candidates[i].Layout = gate.Reformat
		}
	}
	results, err := g.Autofix(ctx, candidates)

	fixed, changed := 0, 0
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
		if f.changed() {
			fixed, changed = fixed+f.autofixed, changed+1
		}
	}
	if view := log.job.view; changed > 0 {
		view.Say(view.Colors.Bold("autofix:"), fmt.Sprintf("fixed %s; changed %s", output.Count(fixed, "finding"), output.Count(changed, "file")))
	}
	return err
}
