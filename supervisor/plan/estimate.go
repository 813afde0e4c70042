package plan

import (
	"slices"

	"lintburn/supervisor/record"
)

// Estimate is what an agent would take for the findings that may need one, at the pace of this
// project's recorded runs. Their failed attempts are part of that pace.
type Estimate struct {
	Agent    string  `json:"agent"`
	Runs     int     `json:"runs"`
	Fixed    int     `json:"fixed"` // by the agent in those runs
	Findings int     `json:"findings"`
	Seconds  float64 `json:"seconds"`
	Tokens   int64   `json:"tokens,omitempty"`   // if the agent reports them
	Cost     float64 `json:"cost_usd,omitempty"` // likewise
}

// forAgent is how many findings an agent gets at most. Conventions and declines are not among them.
func (e Effort) forAgent() int { return e.Agent + e.Maybe + e.Rewrite }

// estimate goes by the runs of the agent that last fixed anything, or returns nil.
func estimate(history []*record.Head, effort Effort) *Estimate {
	e := Estimate{Findings: effort.forAgent()}
	var spend record.Spend
	for _, run := range slices.Backward(history) {
		if e.Agent == "" && run.Summary.Fixed > 0 {
			e.Agent = run.Agent
		}
	}
	for _, run := range history {
		if run.Agent == e.Agent && run.Summary.Attempts > 0 {
			e.Runs, e.Fixed, e.Seconds = e.Runs+1, e.Fixed+run.Summary.Fixed, e.Seconds+run.Seconds
			spend.Add(run.Summary.Spend)
		}
	}
	if e.Fixed <= 0 {
		return nil
	}
	scale := float64(e.Findings) / float64(e.Fixed)
	e.Seconds, e.Tokens, e.Cost = e.Seconds*scale, int64(float64(spend.Tokens())*scale), spend.Cost*scale
	return &e
}
