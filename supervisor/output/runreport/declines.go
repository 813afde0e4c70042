package runreport

import (
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// decline is the findings that an agent has left for one reason.
type decline struct {
	Reason   string
	Findings []findings.Finding
}

// declines groups the declined findings by reason. It leaves out those that a decision stands for.
func declines(run *record.Run) []decline {
	var declined []record.Left
	decided := decidedIn(run)
	for _, f := range run.Files {
		declined = append(declined, lists.Filter(f.Remaining, func(left record.Left) bool { return left.Declined != "" && !decided(left) })...)
	}
	return lists.Map(lists.GroupBy(declined, func(left record.Left) string { return left.Declined }), func(group []record.Left) decline {
		return decline{group[0].Declined, lists.Map(group, func(left record.Left) findings.Finding { return left.Finding })}
	})
}

// decidedIn returns a test for the findings that one of the run's decisions stands for.
func decidedIn(run *record.Run) func(record.Left) bool {
	decided := map[[2]string]bool{}
	for _, d := range run.Decisions {
		decided[[2]string{d.Rule, d.Message}] = true
	}
	return func(left record.Left) bool { return left.Declined != "" && decided[[2]string{left.Rule, left.Message}] }
}

// decisionSize says how much rests on a decision.
func decisionSize(d record.Decision) string {
	return output.Count(d.Findings, "finding") + " in " + output.Count(d.Files, "file")
}

// decisionAdvice stands once above the decisions.
const decisionAdvice = "The agent declined each in several files, and is not asked again. Allow it in the lint configuration, or fix it by hand."
