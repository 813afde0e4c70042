package supervisor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lintburn/supervisor/autofix"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

// autofixRounds is how often a file's autofix goes to the gate. Each later round leaves out the
// rules that seem to have spoiled the one before, since whatever autofix leaves is paid for.
const autofixRounds = 3

// autofix takes the linter's own fixes and the formatter's layout through the gate.
func (r *run) autofix(ctx context.Context) error {
	// Under --rule the diff holds that rule's fixes alone, so only what was formatted is kept so.
	reformat := len(r.Options.Rules) == 0
	files := slices.DeleteFunc(slices.Clone(r.chosen), func(f *file) bool { return !r.fixable(f) && (f.formatted || !reformat) })
	for round := 1; len(files) > 0; round++ {
		batch := make([]*proposal, len(files))
		for i, f := range files {
			batch[i] = &proposal{base: f.landed, verdict: record.Attempt{Number: round}, Draft: autofix.Draft{Path: f.path,
				Version: f.landed, Linted: true, Wants: r.wants(f), Format: reformat || f.formatted, Formatted: f.formatted}}
		}
		err := r.gate.judge(ctx, batch)
		var again []*file
		for i, f := range files {
			err = errors.Join(err, r.conclude(f, batch[i]))
			switch p := batch[i]; p.verdict.Outcome {
			case record.CheckFailed, record.Introduced, record.Refused:
				if f.noFixes = round == autofixRounds || !f.ban(p); !f.noFixes {
					again = append(again, f)
				}
			default:
				f.formatted = f.formatted || p.Formatted && p.verdict.Outcome != record.Superseded
			}
		}
		if err != nil {
			return err
		}
		files = again
	}

	fixed, changed := 0, 0
	for _, f := range r.chosen {
		if fixed += f.autofixed; f.changed() {
			changed++
		}
	}
	if changed > 0 {
		r.view.Say(r.view.Colors.Bold("autofix:"), fmt.Sprintf("fixed %s; changed %s", output.Count(fixed, "finding"), output.Count(changed, "file")))
	}
	return nil
}

// ban blames a refused autofix on the rules that it fixed closest to the new errors, and on the risky
// ones. If the errors are all elsewhere, it blames those whose fixes the linter does not vouch for in
// every case. It reports whether that leaves anything new to try.
func (f *file) ban(p *proposal) bool {
	trouble := p.verdict.Introduced
	if p.failure != nil {
		trouble = findings.Filter(p.failure.Errors, func(e findings.Finding) bool { return e.File == f.path })
	}
	fixed := findings.Filter(p.change.Fixed, func(x findings.Finding) bool { return x.Fix != findings.NoFix && !f.banned[x.Rule] })
	blamed := findings.Filter(fixed, func(x findings.Finding) bool { return rules.Risk(x.Rule) != "" })
	back := diff.MapLines(p.Text, p.base.Text)
	for _, e := range trouble {
		first, last := back.Follow(e.Line)
		for _, lines := range []int{0, 10, 50} {
			near := findings.Filter(fixed, func(x findings.Finding) bool { return x.Line <= last+lines && x.EndLine >= first-lines })
			if blamed = append(blamed, near...); len(near) > 0 {
				break
			}
		}
	}
	if len(blamed) == 0 {
		blamed = findings.Filter(fixed, func(x findings.Finding) bool { return x.Fix != findings.SafeFix })
	}
	if f.banned == nil {
		f.banned = map[string]bool{}
	}
	for _, x := range blamed {
		f.banned[x.Rule] = true
	}
	return len(blamed) > 0
}
