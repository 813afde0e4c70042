// Package declines remembers the findings that a model has left with a reason, so that it is not asked
// again, and tells which rules it leaves so often that the maintainers have to decide.
package declines

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// Book is the declines of one state folder. It is safe for concurrent use.
//
// Its methods take models, which are any names that change when the model does. None stands for all.
type Book struct {
	path string

	mu      sync.Mutex
	kept    contents
	changed map[string]bool // the files whose entries the next Save writes
	taken   map[topic]int   // since the last Save
	codes   map[string]*codes
	tallies *tallies // of kept and taken
}

// entry is one declined finding.
type entry struct {
	topic
	Help   string    `json:"help,omitempty"`
	Code   string    `json:"code"` // see codes
	Reason string    `json:"reason"`
	At     time.Time `json:"at"`
}

// topic is a rule and message, as put to one model.
type topic struct {
	Model   string `json:"model"`
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

func (t topic) isOf(models []string) bool {
	return len(models) == 0 || slices.Contains(models, t.Model)
}

// AskAgain sets aside the declines so far, and the decisions that they make. They stay in the book.
// It is for a book that has just been opened.
func (b *Book) AskAgain() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tallies = newTallies(b.kept, time.Now())
}

// Has reports whether any finding of a file has been declined.
func (b *Book) Has(file string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.kept.Files[file]) > 0
}

// Reasons returns, for each finding of a version, why one of the models has declined it or its whole
// kind, or "". Without the version's text only decisions are known.
func (b *Book) Reasons(file string, v findings.Version, models ...string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	own, rules := map[string]string{}, map[string]bool{}
	for _, e := range b.kept.Files[file] {
		if e.isOf(models) && !e.At.Before(b.tallies.since) {
			own[e.Code], rules[e.Rule] = e.Reason, true
		}
	}
	decisions := b.tallies.decisions(models)
	reasons := make([]string, len(v.Findings))
	if len(own)+len(decisions) == 0 {
		return reasons
	}
	for i, f := range v.Findings {
		if rules[f.Rule] && v.Text != nil {
			reasons[i] = own[b.codesOf(file, v.Text).of(f)]
		}
		if d, decided := decisions.For(f); decided && reasons[i] == "" {
			reasons[i] = d.Reason
		}
	}
	return reasons
}

// Add notes that a model has declined a finding of a file with this text.
func (b *Book) Add(file string, text []byte, f findings.Finding, model, reason string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e := entry{topic{model, f.Rule, f.Message}, f.Help, b.codesOf(file, text).of(f), reason, time.Now().UTC()}
	b.replace(file, func(old entry) bool { return old.Code == e.Code && old.Model == model }, e)
}

// Took notes that a model has worked on a finding, which speaks against a decision on its kind.
func (b *Book) Took(f findings.Finding, model string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	of := topic{model, f.Rule, f.Message}
	b.taken[of]++
	b.tallies.touch(of).taken++
}

// Follow carries a file's declines over an edit of lintburn's own, which asks nothing anew. It drops
// those whose findings are gone.
func (b *Book) Follow(file string, before, after findings.Version) {
	b.mu.Lock()
	defer b.mu.Unlock()
	byCode := map[string][]entry{}
	for _, e := range b.kept.Files[file] {
		byCode[e.Code] = append(byCode[e.Code], e)
	}
	if len(byCode) == 0 {
		return
	}
	old, now := b.codesOf(file, before.Text), b.codesOf(file, after.Text)
	var moved []entry
	isMoved := map[[2]string]bool{} // findings in identical code share one entry
	for j, i := range findings.Compare(before, after).Origin {
		if i < 0 {
			continue
		}
		for _, e := range byCode[old.of(before.Findings[i])] {
			e.Code, e.Message = now.of(after.Findings[j]), after.Findings[j].Message
			if key := [2]string{e.Model, e.Code}; !isMoved[key] {
				moved, isMoved[key] = append(moved, e), true
			}
		}
	}
	// A run under --rule may not have seen the findings of other rules.
	seen := findings.ByRule(before.Findings)
	b.replace(file, func(e entry) bool { return seen[e.Rule] > 0 }, moved...)
}

// ForgetStale drops the declines whose findings a version no longer has, or whose code has changed, if
// among accepts their rule.
func (b *Book) ForgetStale(file string, v findings.Version, among func(rule string) bool) {
	current := sync.OnceValue(func() map[string]bool {
		current := map[string]bool{}
		for _, f := range v.Findings {
			current[b.codesOf(file, v.Text).of(f)] = true
		}
		return current
	})
	isStale := func(e entry) bool { return among(e.Rule) && !current()[e.Code] }
	b.mu.Lock()
	defer b.mu.Unlock()
	if slices.ContainsFunc(b.kept.Files[file], isStale) {
		b.replace(file, isStale)
	}
}

// replace takes out a file's outdated entries, and adds others.
func (b *Book) replace(file string, outdated func(entry) bool, added ...entry) {
	b.tallies.count(file, lists.Filter(b.kept.Files[file], outdated), -1)
	b.tallies.count(file, added, 1)
	b.kept.Files[file] = append(slices.DeleteFunc(b.kept.Files[file], outdated), added...)
	b.changed[file] = true
}

// codesOf keeps what it has worked out for the latest text of each file.
func (b *Book) codesOf(file string, text []byte) *codes {
	if c := b.codes[file]; c == nil || !bytes.Equal(c.text, text) {
		b.codes[file] = newCodes(file, text)
	}
	return b.codes[file]
}
