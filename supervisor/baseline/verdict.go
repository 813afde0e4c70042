package baseline

import (
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// Linted holds the sorted findings of each file that a linter looked at, of every rule.
type Linted = map[string][]findings.Finding

// Verdict is how the selected findings of some files stand to the baseline.
type Verdict struct {
	New      []findings.Finding // beyond the baseline, sorted
	Accepted int
	// AcceptedRules counts the rules that have findings, none of them new.
	AcceptedRules int
	// Spare counts what the baseline would accept in these files and they no longer have.
	Spare int
	// Unsure are those of New that may be old findings, edited past what their marks can follow without the earlier text.
	Unsure []findings.Finding
	// NeedHistory lists, sorted, the files with findings that only their earlier text has shown to be old.
	NeedHistory []string
	// Guessed lists, sorted, the files where the fingerprints of version 1 may have let a swap through.
	Guessed []string
}

// Beyond returns those of one file's sorted findings that the baseline does not accept. The file
// may have been renamed. A lint failure is never accepted, and what the linter suppresses always is.
func (b *Baseline) Beyond(ctx context.Context, file string, text []byte, list []findings.Finding) []findings.Finding {
	all := findings.Selection{Severity: findings.Info}
	return b.check(ctx, Linted{file: list}, all, func(string) []byte { return text }).New
}

// Check is Beyond for the selected findings of many files, as they are on disk.
func (b *Baseline) Check(ctx context.Context, linted Linted, selection findings.Selection) Verdict {
	return b.check(ctx, linted, selection, b.read)
}

func (b *Baseline) check(ctx context.Context, linted Linted, selection findings.Selection, read func(string) []byte) Verdict {
	if b == nil {
		b = &Baseline{}
	}
	origins := b.renames(ctx, linted, read)
	matches := b.match(ctx, linted, origins, read)

	var v Verdict
	var beyond []*findings.Finding // a finding is large, so each is copied once
	fails := map[string]bool{}     // has each rule that reported
	for _, file := range slices.Sorted(maps.Keys(linted)) {
		m := matches[file]
		if m.needsHistory {
			v.NeedHistory = append(v.NeedHistory, file)
		}
		if file != "" && m.guessed(b.files[origins.recordedName(file)]) {
			v.Guessed = append(v.Guessed, file)
		}
		unsure := m.unsure()
		for i, f := range linted[file] {
			if !selection.Has(f) {
				continue
			}
			accepted := m.accepts(i) || f.Suppressed
			fails[f.Rule] = fails[f.Rule] || !accepted
			if accepted {
				v.Accepted++
			} else {
				beyond = append(beyond, &linted[file][i])
			}
			if !accepted && unsure[f.Rule] && file != "" {
				v.Unsure = append(v.Unsure, f)
			}
		}
		entries := b.files[origins.recordedName(file)]
		for _, f := range m.Fixed {
			if entries[f.Rule].flags == "" { // or else its rule may just not have run
				v.Spare++
			}
		}
	}
	v.New = lists.Map(beyond, func(f *findings.Finding) findings.Finding { return *f })
	for _, failed := range fails {
		if !failed {
			v.AcceptedRules++
		}
	}
	return v
}
