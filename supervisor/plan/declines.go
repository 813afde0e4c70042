package plan

import (
	"cmp"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
)

// Decline is the findings of one rule that an agent has left for one reason, outside any decision.
type Decline struct {
	Rule     string `json:"rule"`
	Reason   string `json:"reason"`
	Findings int    `json:"findings"`
	Files    int    `json:"files"`
	First    string `json:"first"` // the position of the first
}

// reasons says why each of a file's findings is declined, or "" for one that is not.
func (p *planner) reasons(file string, v findings.Version) []string {
	if p.Declines == nil {
		return make([]string, len(v.Findings))
	}
	return p.Declines.Reasons(file, v)
}

// declined sums up what agents have declined, as far as those findings still stand.
func (p *planner) declined(all []rated) ([]record.Decision, []Decline) {
	decisions, declines := []record.Decision{}, []Decline{}
	if p.Declines == nil {
		return decisions, declines
	}
	stored := p.Declines.Decisions()
	decided, single := map[record.Decision][]*rated{}, map[Decline][]*rated{}
	for i := range all {
		x := &all[i]
		if x.effort.Declined == 0 {
			continue
		}
		if d, covered := stored.For(*x.Finding); covered {
			key := record.Decision{Rule: d.Rule, Message: d.Message, Reason: d.Reason}
			decided[key] = append(decided[key], x)
		} else {
			key := Decline{Rule: x.Rule, Reason: x.reason}
			single[key] = append(single[key], x)
		}
	}
	for d, group := range decided {
		d.Findings, d.Files = len(group), len(filesOf(group))
		decisions = append(decisions, d)
	}
	for d, group := range single {
		d.Findings, d.Files, d.First = len(group), len(filesOf(group)), group[0].Position()
		declines = append(declines, d)
	}
	record.SortDecisions(decisions)
	slices.SortFunc(declines, func(a, b Decline) int {
		return cmp.Or(b.Findings-a.Findings, cmp.Compare(a.First, b.First), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Reason, b.Reason))
	})
	return decisions, declines
}
