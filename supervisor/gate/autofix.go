package gate

import (
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

// Bans are the rules whose autofixes have failed in a file. The zero value bans none.
type Bans struct {
	all   bool // its autofix failed, and nobody knows for which rule
	rules map[string]bool
}

// Has reports whether a rule is banned.
func (b Bans) Has(rule string) bool { return b.all || b.rules[rule] }

// with returns the bans, and those of the rules of some findings.
func (b Bans) with(list []findings.Finding) Bans {
	b.rules = maps.Collect(maps.All(b.rules))
	for _, f := range list {
		b.rules[f.Rule] = true
	}
	return b
}

// Autofixed is what autofix has made of one file.
type Autofixed struct {
	Rounds []Verdict // only the last can have landed
	Bans   Bans
}

// autofixRounds is how often a file's autofix is judged. Each later round leaves out what seems to have
// spoiled the one before, since whatever autofix leaves is paid for.
const autofixRounds = 4

// Autofix takes the fixes that need no model, and the formatter's layout, through the gate. It returns a
// result for each candidate, even with an error.
func (g *Gate) Autofix(ctx context.Context, candidates []Candidate) ([]Autofixed, error) {
	results, next := make([]Autofixed, len(candidates)), slices.Clone(candidates)
	var open []int
	for i, c := range candidates {
		if results[i].Bans = c.Bans; g.HasWork(c) {
			open = append(open, i)
		}
	}
	for round := 1; len(open) > 0; round++ {
		batch := make([]Candidate, len(open))
		for n, i := range open {
			batch[n] = next[i]
		}
		verdicts, err := g.Judge(ctx, batch)
		var failed []int
		for n, i := range open {
			results[i].Rounds, results[i].Bans = append(results[i].Rounds, verdicts[n]), next[i].Bans
			if slices.Contains([]record.Outcome{record.CheckFailed, record.Introduced, record.Refused}, verdicts[n].Outcome) {
				failed, results[i].Bans = append(failed, i), Bans{all: true}
			}
		}
		if err != nil || round == autofixRounds {
			return results, err
		}
		lists.EachParallel(failed, func(i int) { next[i] = g.retreat(next[i], results[i].Rounds[round-1]) })
		open = slices.DeleteFunc(failed, func(i int) bool { return next[i].Bans.all })
	}
	return results, nil
}
