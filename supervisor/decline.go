package supervisor

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"lintburn/supervisor/answer"
	"lintburn/supervisor/config"
	"lintburn/supervisor/declines"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
)

// declineBook is the stored declines, as a run's models see them. With --model a,b, what a declines
// goes on to b, and is settled when b has declined it too.
type declineBook struct {
	*declines.Book
	models  []string // the names in the book, by attempt; none in a run without an agent, which goes by all
	savedAt atomic.Int64
}

func openDeclines(j *job) (*declineBook, error) {
	book, err := declines.Open(j.store.RunsDir())
	if j.Options.AskAgain {
		book.AskAgain()
	}
	b := &declineBook{Book: book}
	for n := 1; j.Agent != nil && n <= min(max(len(j.Options.Models), 1), j.Options.Attempts); n++ {
		b.models = append(b.models, modelName(j.Agent.Name(), j.Options, n))
	}
	return b, err
}

func modelFor(o config.Options, number int) string {
	if len(o.Models) == 0 {
		return ""
	}
	return o.Models[min(number, len(o.Models))-1]
}

// modelName changes with all that is known to choose the model: a custom command, and an argument that names one.
func modelName(agent string, o config.Options, number int) string {
	var choices []string
	if agent == "custom" {
		choices = append(choices, o.AgentCmd)
	}
	namesModel := func(arg string) bool { return arg == "-m" || strings.Contains(arg, "model") }
	for i, arg := range o.AgentArgs {
		if namesModel(arg) || i > 0 && namesModel(o.AgentArgs[i-1]) {
			choices = append(choices, arg)
		}
	}
	if choices != nil { // they may hold a key
		agent += " " + digest([]byte(strings.Join(choices, "\x00")))
	}
	return strings.TrimSpace(agent + " " + modelFor(o, number))
}

// from returns the models of an attempt and of those after it.
func (b *declineBook) from(number int) []string {
	return b.models[max(min(number, len(b.models))-1, 0):]
}

func (b *declineBook) last() []string { return b.from(len(b.models)) }

// saveNowAndThen bounds what a killed run has to ask again. The run's last save reports what is wrong.
func (b *declineBook) saveNowAndThen() {
	const every = 5 // seconds
	if last, now := b.savedAt.Load(), time.Now().Unix(); now-last >= every && b.savedAt.CompareAndSwap(last, now) {
		_ = b.Save()
	}
}

// declined says why each finding of the landed version is not asked for any more, or "". The caller holds the lock.
func (f *file) declined() []string { return f.reasons(f.declines.last()) }

func (f *file) reasons(models []string) []string {
	v := findings.Version{Findings: f.landed.Findings()}
	if f.declines.Has(f.path) {
		v.Text = f.landed.Text()
	}
	return f.declines.Reasons(f.path, v, models...)
}

// hasOpen reports whether the landed version has a finding that eligible accepts, and that is not declined.
func (f *file) hasOpen(eligible func(findings.Finding) bool) bool {
	return slices.Contains(f.open(eligible), true)
}

func (f *file) open(eligible func(findings.Finding) bool) []bool {
	list := f.landed.Findings()
	open := make([]bool, len(list))
	for i, reason := range f.declined() {
		open[i] = reason == "" && eligible(list[i])
	}
	return open
}

// openSlices is the slicing without what an attempt's model, or a later one, has declined. The caller holds the lock.
func (f *file) openSlices(number int) slicing {
	open := slices.Clone(f.slices)
	for i, reason := range f.reasons(f.declines.from(number)) {
		if reason != "" {
			open[i] = noSlice
		}
	}
	return open
}

// claimed is a finding of a brief that an answer declines.
type claimed struct {
	findings.Finding
	reason string
}

// sortOut says what an attempt has done with the findings of its brief. A decline of a whole rule is in
// doubt for a finding whose line it has edited: that may have been a fix, which the gate has yet to judge.
func sortOut(b brief, a attempt) (sure, doubtful []claimed, taken []findings.Finding) {
	var lines diff.LineMap
	if a.verdict.Outcome == record.Undecided {
		lines = diff.MapLines(b.Text, a.verdict.Text)
	}
	covered := map[int]bool{}
	for _, d := range a.declines {
		for _, i := range d.Covers(b.todo) {
			covered[i] = true
			if d.Places != nil || lines.Keeps(b.todo[i].Line) {
				sure = append(sure, claimed{b.todo[i], reasonOf(d)})
			} else {
				doubtful = append(doubtful, claimed{b.todo[i], reasonOf(d)})
			}
		}
	}
	for i, x := range b.todo {
		if !covered[i] && !lines.Keeps(x.Line) {
			taken = append(taken, x)
		}
	}
	return sure, doubtful, taken
}

func reasonOf(d answer.Decline) string { return answer.Short(secrets.Known.Redact(d.Reason)) }

// decline notes findings of a brief as declined, as far as the landed version still has them.
func (f *file) decline(b brief, list []claimed) {
	if len(list) == 0 {
		return
	}
	type place struct {
		line, column  int
		rule, message string
	}
	placeOf := func(x findings.Finding) place { return place{x.Line, x.Column, x.Rule, x.Message} }
	reasons := map[place]string{}
	for _, c := range list {
		reasons[placeOf(c.Finding)] = c.reason
	}
	f.update(func() {
		now := f.landed.Unpack()
		then := now.Findings
		if !bytes.Equal(b.Text, now.Text) {
			then = make([]findings.Finding, len(then))
			for i, origin := range findings.Compare(b.Version, now).Origin {
				if origin >= 0 {
					then[i] = b.Findings[origin]
				}
			}
		}
		for i, x := range now.Findings {
			if reason := reasons[placeOf(then[i])]; reason != "" {
				f.declines.Add(f.path, now.Text, x, f.declines.from(b.number)[0], reason)
			}
		}
	})
	f.declines.saveNowAndThen()
}

// forgetStale drops the declines of files that are gone, and of code that has changed. A rule that
// this run reports nowhere may only be off for it, as without --type-aware, so its declines stay.
func (w *worklist) forgetStale() {
	names := w.declines.Files()
	if len(names) == 0 {
		return
	}
	reported := findings.ByRule(w.survey.Result.All())
	for _, name := range names {
		text, err := os.ReadFile(w.job.Project.Abs(name))
		if list, linted := w.survey.Result[name]; errors.Is(err, fs.ErrNotExist) {
			w.declines.ForgetStale(name, findings.Version{}, func(string) bool { return true })
		} else if linted && err == nil && !slices.ContainsFunc(list, findings.Finding.IsLintFailure) && !w.touchedSinceStart(name) {
			w.declines.ForgetStale(name, findings.Version{Text: text, Findings: list}, func(rule string) bool { return reported[rule] > 0 })
		}
	}
}

// decisions sums up the findings that remain under each decision.
func (b *declineBook) decisions(files []record.File) (list []record.Decision) {
	stored := b.Decisions(b.last()...)
	index := map[record.Decision]int{}
	for _, f := range files {
		counted := map[int]bool{}
		for _, left := range f.Remaining {
			d, covered := stored.For(left.Finding)
			if !covered || left.Declined == "" {
				continue
			}
			key := record.Decision{Rule: d.Rule, Message: d.Message, Reason: d.Reason}
			i, known := index[key]
			if !known {
				i, index[key], list = len(list), len(list), append(list, key)
			}
			if list[i].Findings++; !counted[i] {
				list[i].Files, counted[i] = list[i].Files+1, true
			}
		}
	}
	record.SortDecisions(list)
	return list
}
