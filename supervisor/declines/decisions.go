package declines

import (
	"cmp"
	"maps"
	"slices"
	"time"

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
	first, _ := slices.BinarySearchFunc(list, Decision{Rule: f.Rule, Message: f.Message}, byRuleAndMessage)
	for _, d := range list[first:] {
		if d.Rule != f.Rule || d.Message != f.Message {
			break
		}
		if d.helps == nil || slices.Contains(d.helps, f.Help) {
			return d, true
		}
	}
	return Decision{}, false
}

func byRuleAndMessage(a, b Decision) int {
	return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
}

// Decisions returns what any of the models has declined in several files, and has seldom taken on.
func (b *Book) Decisions(models ...string) Decisions {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tallies.decisions(models)
}

// tallies count the declines by topic. A change costs only as much as the entries that it touches.
type tallies struct {
	since   time.Time // earlier declines do not count
	byTopic map[topic]*tally
	decided map[topic]Decision
	stale   map[topic]bool // those whose entry in decided is out of date
}

// tally counts the declines of one topic, and the findings of it that the model has worked on.
type tally struct {
	declined, taken int
	files, reasons  counter
	byHelp          map[string]counter // the files
}

// counter holds no key whose count is 0.
type counter map[string]int

func (c counter) add(key string, n int) {
	c[key] += n
	if c[key] == 0 {
		delete(c, key)
	}
}

func newTallies(c contents, since time.Time) *tallies {
	all := &tallies{since: since, byTopic: map[topic]*tally{}, decided: map[topic]Decision{}, stale: map[topic]bool{}}
	for file, entries := range c.Files {
		all.count(file, entries, 1)
	}
	for _, taken := range c.Taken {
		all.touch(taken.topic).taken = taken.Findings
	}
	return all
}

// touch returns a topic's tally, for the caller to change.
func (all *tallies) touch(of topic) *tally {
	if all.byTopic[of] == nil {
		all.byTopic[of] = &tally{files: counter{}, reasons: counter{}, byHelp: map[string]counter{}}
	}
	all.stale[of] = true
	return all.byTopic[of]
}

// count adds some entries of a file with n = 1, and takes them away with n = -1.
func (all *tallies) count(file string, entries []entry, n int) {
	for _, e := range entries {
		if e.At.Before(all.since) {
			continue
		}
		t := all.touch(e.topic)
		t.declined += n
		t.files.add(file, n)
		t.reasons.add(e.Reason, n)
		if t.byHelp[e.Help] == nil {
			t.byHelp[e.Help] = counter{}
		}
		t.byHelp[e.Help].add(file, n)
		if len(t.byHelp[e.Help]) == 0 {
			delete(t.byHelp, e.Help)
		}
	}
}

func (all *tallies) decisions(models []string) (list Decisions) {
	for of := range all.stale {
		delete(all.decided, of)
		if t := all.byTopic[of]; len(t.files) >= severalFiles && t.declined >= declinesPerTaken*t.taken {
			all.decided[of] = t.decision(of)
		}
	}
	all.stale = map[topic]bool{} // clear would keep the map's size, and the time to range over it
	for of, d := range all.decided {
		if of.isOf(models) {
			list = append(list, d)
		}
	}
	slices.SortFunc(list, func(a, b Decision) int { return cmp.Or(byRuleAndMessage(a, b), cmp.Compare(a.Reason, b.Reason)) })
	return list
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
