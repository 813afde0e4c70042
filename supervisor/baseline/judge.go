package baseline

import (
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
)

// Linted holds the sorted findings of each file that a linter judged, of every rule.
type Linted = map[string][]findings.Finding

// Verdict is how the selected findings of some files stand to the baseline.
type Verdict struct {
	New      []findings.Finding // beyond the baseline, sorted
	Accepted int
	// AcceptedRules counts the rules that have findings, none of them new.
	AcceptedRules int
	// Spare counts what the baseline would accept in these files and they no longer have.
	Spare int
}

// Beyond returns those of one file's sorted findings that the baseline does not accept. The file
// may have been renamed. A finding that says that the linter could not judge it is never accepted.
func (b *Baseline) Beyond(ctx context.Context, file string, text []byte, list []findings.Finding) []findings.Finding {
	all := findings.Selection{Severity: findings.Info}
	return b.judge(ctx, Linted{file: list}, all, func(string) []byte { return text }).New
}

// Judge is Beyond for the selected findings of many files, as they are on disk.
func (b *Baseline) Judge(ctx context.Context, linted Linted, selection findings.Selection) Verdict {
	return b.judge(ctx, linted, selection, b.read)
}

func (b *Baseline) judge(ctx context.Context, linted Linted, selection findings.Selection, read func(string) []byte) Verdict {
	if b == nil {
		b = &Baseline{}
	}
	origins := b.renames(ctx, linted, read)
	recordedAs := func(file string) string {
		if origin, renamed := origins[file]; renamed {
			return origin
		}
		return file
	}

	// Counts settle most files. Marks are needed only where a rule has both old and new findings.
	files := slices.Sorted(maps.Keys(linted))
	var selected, excess, spare int
	fails := map[string]bool{} // has each rule that reported
	over, mixed := map[string]map[string]bool{}, map[string]bool{}
	for _, file := range files {
		counts, unselected := map[string]int{}, map[string]int{}
		for _, f := range linted[file] {
			if !selection.Has(f) {
				unselected[f.Rule]++
			} else {
				counts[f.Rule]++
				selected++
			}
		}
		for rule, e := range b.files[recordedAs(file)] {
			if e.flags == "" { // or else its rule may just not have run
				spare += max(len(e.marks)-counts[rule]-unselected[rule], 0)
			}
		}
		over[file] = map[string]bool{}
		for rule, count := range counts {
			accepted := b.accepts(recordedAs(file), rule)
			if fails[rule] = fails[rule] || count > len(accepted); count > len(accepted) {
				over[file][rule], excess = true, excess+count-len(accepted)
				if len(accepted) > 0 {
					mixed[recordedAs(file)] = true
				}
			}
		}
	}

	v := Verdict{New: make([]findings.Finding, 0, excess), Accepted: selected - excess, Spare: spare}
	for _, failed := range fails {
		if !failed {
			v.AcceptedRules++
		}
	}
	texts := b.earlier(ctx, slices.Collect(maps.Keys(mixed)))
	for _, file := range files {
		start := len(v.New)
		for _, f := range linted[file] {
			if over[file][f.Rule] && selection.Has(f) {
				v.New = append(v.New, f)
			}
		}
		if name := recordedAs(file); mixed[name] {
			v.New = append(v.New[:start], b.newAmong(v.New[start:], name, texts[name], read(file))...)
		}
	}
	return v
}

func (b *Baseline) accepts(file, rule string) []mark {
	if (findings.Finding{Rule: rule}).IsLintFailure() {
		return nil
	}
	return b.files[file][rule].marks
}

// newAmong returns the findings that are left when each of the file's marks has taken one. The
// earlier text may be unknown.
func (b *Baseline) newAmong(list []findings.Finding, file string, earlier, text []byte) []findings.Finding {
	marks, back := new(wording).read(text).marks(list), diff.MapLines(text, earlier)
	// On an untouched line, a finding is known by the mark that it had there. An edit nearby may
	// have spoiled that mark, and given it to a new finding.
	moved := slices.Clone(list)
	for i, f := range list {
		moved[i].Line, _ = back.Follow(f.Line)
	}
	had := new(wording).read(earlier).marks(moved)
	byRule := map[string][]int{}
	for i, f := range list {
		byRule[f.Rule] = append(byRule[f.Rule], i)
	}
	var fresh []findings.Finding
	for rule, indexes := range byRule {
		stood := func(n int) bool { return back.Keeps(list[indexes[n]].Line) }
		recorded := map[mark]bool{}
		for _, m := range b.accepts(file, rule) {
			recorded[m] = true
		}
		now := make([]mark, len(indexes))
		for n, i := range indexes {
			if now[n] = marks[i]; stood(n) && recorded[had[i]] {
				now[n] = had[i]
			}
		}
		for _, n := range unmatched(b.accepts(file, rule), now, likeness, stood) {
			fresh = append(fresh, list[indexes[n]])
		}
	}
	findings.Sort(fresh)
	return fresh
}
