package baseline

import (
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/findings"
)

// Shrink returns the baseline lowered to the accepted findings that are left in edited files, with
// marks that fit the edited texts. The look dates from before the edits. So do the texts, of which
// a file has none if anyone but the gate has changed it since.
//
// The branches of shards are merged later, so a shard rewrites only an entry that would otherwise
// no longer accept its findings.
func (b *Baseline) Shrink(ctx context.Context, before Look, texts map[string][]byte, after map[string]findings.Version) *Baseline {
	read := func(file string) []byte {
		if text, edited := texts[file]; edited {
			return text
		}
		return b.read(file)
	}
	lintedThen, lintedNow := Linted{}, Linted{}
	for file, now := range after {
		lintedNow[file] = now.Findings
		if texts[file] != nil {
			lintedThen[file] = before.Linted[file]
		}
	}
	origins := b.renames(ctx, before.Linted, read)
	matchesThen := b.match(ctx, lintedThen, origins, read)
	matchesNow := b.match(ctx, lintedNow, origins, func(file string) []byte { return after[file].Text })

	u := b.edit(before.Options, origins)
	u.selected = func(rule string) bool { return rule != findings.Layout } // which the look has not judged
	for file, now := range after {
		if slices.ContainsFunc(now.Findings, findings.Finding.IsLintFailure) {
			continue
		}
		was := findings.Version{Text: texts[file], Findings: lintedThen[file]}
		old := mostOf(now.Findings, carryOver(was, now, matchesThen[file]), matchesNow[file].accepts)
		now.Marks = findings.Marks(now)
		if before.Options.Shard.Count > 0 {
			lost := unrecognised(u.files[origins.recordedName(file)], now, old)
			if len(lost) == 0 {
				continue
			}
			u.selected = func(rule string) bool { return lost[rule] > 0 }
		}
		u.follow(file)
		reported := findings.ByRule(slices.Concat(before.Linted[file], now.Findings))
		unsure, wasUnsure := matchesNow[file].unsure(), matchesThen[file].unsure()
		maps.DeleteFunc(unsure, func(rule string, _ bool) bool { return !wasUnsure[rule] })
		u.lower(file, now, old, reported, unsure)
		u.moveUnseen(file, was.Text, now.Text, reported)
	}
	if !u.rewritten {
		return b
	}
	return u.result()
}

// mostOf takes, for each rule, the one of two answers that accepts more of its findings. The marks
// fit the text from before the run, or the one at which the run last shrank the baseline.
func mostOf(list []findings.Finding, first, second func(index int) bool) func(index int) bool {
	lead := map[string]int{}
	for i, f := range list {
		if first(i) {
			lead[f.Rule]++
		}
		if second(i) {
			lead[f.Rule]--
		}
	}
	return func(i int) bool {
		if lead[list[i].Rule] >= 0 {
			return first(i)
		}
		return second(i)
	}
}

// carryOver returns what says whether a finding of an edited file is accepted debt. The gate lets no
// new finding in, so one that several edits together have changed past recognition is old too,
// unless its rule had new findings beforehand.
func carryOver(was, now findings.Version, m match) func(index int) bool {
	c := findings.Compare(was, findings.Version{Text: now.Text, Findings: now.Findings})
	room := findings.ByRule(c.Fixed)
	for i, f := range was.Findings {
		if !m.accepts(i) {
			delete(room, f.Rule)
		}
	}
	accepted := make([]bool, len(now.Findings))
	for i, f := range now.Findings {
		if origin := c.Origin[i]; origin >= 0 {
			accepted[i] = m.accepts(origin)
		} else if room[f.Rule] > 0 {
			accepted[i] = true
			room[f.Rule]--
		}
	}
	return func(index int) bool { return accepted[index] }
}

// unrecognised counts, by rule, the old findings that the entries' marks alone leave in doubt.
func unrecognised(d debt, now findings.Version, old func(index int) bool) map[string]int {
	lost := map[string]int{}
	for rule, marks := range marksByRule(now, old) {
		if !identify(d[rule].marks, marks) {
			lost[rule] = len(marks)
		}
	}
	return lost
}

// moveUnseen takes the marks of rules that did not run through an edit of their file.
func (u *update) moveUnseen(file string, before, after []byte, reported map[string]int) {
	for rule, e := range u.files[file] {
		if reported[rule] > 0 || covers(u.flags, e) {
			continue
		}
		recorded := debt{rule: e}.version()
		recorded.Text = before
		if marks := findings.Follow(recorded, after); !identify(e.marks, marks) {
			u.set(file, rule, entry{marks, e.flags})
		}
	}
}

// Shrank reports whether the second text of a baseline accepts no finding that the first did not.
func Shrank(before, after []byte) (bool, error) {
	old, err := parse(before, false)
	if err != nil {
		return false, err
	}
	now, err := parse(after, false)
	if err != nil {
		return false, err
	}
	for file, d := range now {
		for rule, e := range d {
			if was := old[file][rule]; len(e.marks) > len(was.marks) || e.flags != was.flags {
				return false, nil
			}
		}
	}
	return true, nil
}
