package declines

import (
	"cmp"
	"maps"
	"slices"

	"lintburn/supervisor/findings"
)

const (
	// severalFiles is in how many files a rule and message must have been declined to be a decision.
	severalFiles = 3
	// declinesPerTaken keeps a rule that is often fixed, such as no-explicit-any, from ending after a few hard cases.
	declinesPerTaken = 4
)

// Decision is a rule and message that no agent is asked for any more.
type Decision struct {
	Rule, Message string
	Reason        string // the commonest that was given
	// helps narrows it to the findings with one of these. Oxlint says "Invalid tag name found." of every
	// tag, and names the tag in the help. It is nil where each finding has a help of its own.
	helps []string
}

// Decisions are sorted by rule and message.
type Decisions []Decision

// For returns the decision that covers a finding.
func (list Decisions) For(f findings.Finding) (Decision, bool) {
	for _, d := range list {
		if d.Rule == f.Rule && d.Message == f.Message && (d.helps == nil || slices.Contains(d.helps, f.Help)) {
			return d, true
		}
	}
	return Decision{}, false
}

// Decisions returns what any of the models has declined in several files, and has seldom taken on.
func (b *Book) Decisions(models ...string) Decisions {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.decisions(models)
}

func (b *Book) decisions(models []string) (list Decisions) {
	if b.tallies == nil {
		b.tallies = b.count()
	}
	for t, counted := range b.tallies {
		if t.isOf(models) {
			list = append(list, counted.decision(t))
		}
	}
	slices.SortFunc(list, func(a, b Decision) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Reason, b.Reason))
	})
	return list
}

// tally counts the declines of one topic.
type tally struct {
	findings int
	files    map[string]bool
	byHelp   map[string]map[string]bool // the files
	reasons  map[string]int
}

// count returns the tallies that make a decision.
func (b *Book) count() map[topic]*tally {
	tallies := map[topic]*tally{}
	for file, entries := range b.kept.Files {
		for _, e := range entries {
			if e.At.Before(b.since) {
				continue
			}
			t := tallies[e.topic]
			if t == nil {
				t = &tally{files: map[string]bool{}, byHelp: map[string]map[string]bool{}, reasons: map[string]int{}}
				tallies[e.topic] = t
			}
			if t.byHelp[e.Help] == nil {
				t.byHelp[e.Help] = map[string]bool{}
			}
			t.findings++
			t.reasons[e.Reason]++
			t.files[file], t.byHelp[e.Help][file] = true, true
		}
	}
	taken := b.kept.taken()
	maps.DeleteFunc(tallies, func(of topic, t *tally) bool {
		return len(t.files) < severalFiles || t.findings < declinesPerTaken*(taken[of]+b.taken[of])
	})
	return tallies
}

func (t *tally) decision(of topic) Decision {
	d := Decision{Rule: of.Rule, Message: of.Message}
	d.Reason = slices.MaxFunc(slices.Sorted(maps.Keys(t.reasons)), func(a, b string) int { return t.reasons[a] - t.reasons[b] })
	for _, files := range t.byHelp {
		if len(files) > 1 {
			d.helps = slices.Sorted(maps.Keys(t.byHelp))
			break
		}
	}
	return d
}
