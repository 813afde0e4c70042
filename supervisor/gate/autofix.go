package gate

import (
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

// Bans are the rules whose autofixes have failed in a file. The zero value bans none.
type Bans struct {
	all   bool // its autofix failed, and nobody knows for which rule
	rules map[string]bool
}

// Has reports whether a rule is banned.
func (b Bans) Has(rule string) bool { return b.all || b.rules[rule] }

// Autofixed is what autofix has made of one file.
type Autofixed struct {
	Rounds []Verdict // only the last can have landed
	Bans   Bans
}

// autofixRounds is how often a file's autofix is judged. Each later round leaves out the rules that
// seem to have spoiled the one before, since whatever autofix leaves is paid for.
const autofixRounds = 3

// Autofix takes the linter's own fixes and the formatter's layout through the gate. It returns a
// result for each candidate, even with an error.
func (g *Gate) Autofix(ctx context.Context, candidates []Candidate) ([]Autofixed, error) {
	results := make([]Autofixed, len(candidates))
	var open []int
	for i, c := range candidates {
		if results[i].Bans = c.Bans; g.HasWork(c) {
			open = append(open, i)
		}
	}
	for round := 1; len(open) > 0; round++ {
		batch := make([]Candidate, len(open))
		for n, i := range open {
			batch[n] = candidates[i]
			batch[n].Bans = results[i].Bans
		}
		verdicts, err := g.Judge(ctx, batch)
		var again []int
		for n, i := range open {
			results[i].Rounds = append(results[i].Rounds, verdicts[n])
			if !slices.Contains([]record.Outcome{record.CheckFailed, record.Introduced, record.Refused}, verdicts[n].Outcome) {
				continue
			}
			blamed := blame(batch[n], verdicts[n])
			if len(blamed) == 0 || round == autofixRounds {
				results[i].Bans.all = true
				continue
			}
			maps.Copy(blamed, batch[n].Bans.rules)
			results[i].Bans.rules, again = blamed, append(again, i)
		}
		if err != nil {
			return results, err
		}
		open = again
	}
	return results, nil
}

// blame puts a failed autofix down to the rules that it fixed closest to the new errors, and to the
// risky ones. If the errors are all elsewhere, it blames those whose fixes the linter does not vouch
// for in every case.
func blame(c Candidate, v Verdict) map[string]bool {
	errors := v.Introduced
	if v.Failure != nil {
		errors = v.Failure.In(c.Path).Errors
	}
	fixed := findings.Filter(v.Comparison.Fixed, func(f findings.Finding) bool { return f.Fix != findings.NoFix && !c.Bans.Has(f.Rule) })
	blamed := findings.Filter(fixed, func(f findings.Finding) bool { return rules.Risk(f.Rule) != "" })
	back := diff.MapLines(v.Text, c.Base.Text)
	for _, e := range errors {
		first, last := back.Follow(e.Line)
		for _, lines := range []int{0, 1, 10, 50} {
			near := findings.Filter(fixed, func(f findings.Finding) bool { return f.Line <= last+lines && f.EndLine >= first-lines })
			if len(near) > 0 {
				blamed = append(blamed, near...)
				break
			}
		}
	}
	if len(blamed) == 0 {
		blamed = findings.Filter(fixed, func(f findings.Finding) bool { return f.Fix != findings.SafeFix })
	}
	names := map[string]bool{}
	for _, f := range blamed {
		names[f.Rule] = true
	}
	return names
}
