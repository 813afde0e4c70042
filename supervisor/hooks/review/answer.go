package review

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"lintburn/prompt"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/secrets"
)

// outcome is what one firing has to say.
type outcome struct {
	blocking, spent []findings.Finding
	failure         error // unless the user has been told of it
}

func (r *review) answer(files []*file) (hooks.Answer, error) {
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	var o outcome
	if err := r.memory.update(func(c *conversation) { o = r.decide(c, files) }); err != nil {
		return hooks.Answer{}, err
	}
	feedback := r.feedback(files, o.blocking)
	text, err := feedback.Within(r.event.Agent.Limit, func() (string, error) { return r.save(feedback.Diagnostics) })
	a := hooks.Answer{Text: text, Block: len(o.blocking) > 0, Notice: gaveUp(o.spent, feedback.HiddenBy)}
	if o.failure != nil {
		a.Notice = strings.TrimSpace(Failure(o.failure).Notice + "\n" + a.Notice)
		if len(files) == 0 && r.event.Moment == hooks.After {
			a.Text = prompt.Unchecked
		}
	}
	return a, err
}

// decide counts each new finding, and moves the conversation on.
func (r *review) decide(c *conversation, files []*file) (o outcome) {
	stopping, now := r.event.Moment == hooks.Stop, time.Now()
	if stopping && !r.event.Again {
		c.Returns = 0
	}
	for _, f := range files {
		for i, identity := range identities(f) {
			switch c.countBlock(identity, r.event, r.started, now) {
			case block:
				o.blocking = append(o.blocking, f.newFindings[i])
			case tellUser:
				o.spent = append(o.spent, f.newFindings[i])
			case letPass:
			}
		}
	}
	c.trim()
	switch {
	case stopping && len(o.blocking) > 0:
		c.Returns++
	case stopping && r.failure == nil:
		c.endTurn()
	}

	// A tool's own words may vary from run to run, so the first line tells one failure from another.
	headline := ""
	if r.failure != nil {
		headline, _, _ = strings.Cut(secrets.Known.Redact(r.failure.Error()), "\n")
	}
	if headline != c.Failure {
		c.Failure, o.failure = headline, r.failure
	}
	return o
}

// identities names each new finding by its rule and its line's text, so that it stays the same
// while the file changes around it.
func identities(f *file) []string {
	if len(f.newFindings) == 0 {
		return nil
	}
	lines, seen := diff.Lines(f.Text), map[string]int{}
	names, line, code := make([]string, len(f.newFindings)), -1, ""
	for i, x := range f.newFindings {
		if x.Line != line {
			line, code = x.Line, digest(wordsOf(lineAt(lines, x.Line)))
		}
		seen[x.Rule+code]++
		names[i] = digest(f.path, x.Rule, code, strconv.Itoa(seen[x.Rule+code]))
	}
	return names
}

func (r *review) feedback(files []*file, blocking []findings.Finding) prompt.Feedback {
	_, noSkill := os.Stat(r.project.Abs(path.Join(r.event.Agent.Skills, prompt.SkillName)))
	feedback := prompt.Feedback{Occasion: prompt.AfterEdit, Skill: noSkill == nil, Wider: map[string]string{}, Guidance: r.options.GuidanceFor(blocking),
		Rewritten: paths(lists.Filter(files, func(f *file) bool { return f.rewritten })),
		Unsure:    slices.ContainsFunc(files, func(f *file) bool { return !f.sure && len(f.newFindings) > 0 })}
	if slices.ContainsFunc(files, func(f *file) bool { return f.hidden }) {
		feedback.HiddenBy = r.changedSettings
	}
	feedback.PosesAsGenerated = paths(lists.Filter(files, func(f *file) bool { return f.generated && len(f.newFindings) > 0 }))
	if r.event.Moment == hooks.Stop {
		feedback.Occasion = prompt.AtStop
	} else if r.event.Shell {
		feedback.Occasion = prompt.AfterCommand
	}
	for _, f := range blocking {
		feedback.Diagnostics = append(feedback.Diagnostics, prompt.Diagnostic{File: f.File, Line: f.Line, Column: f.Column,
			Rule: f.Rule, Message: output.Line(strings.Join(strings.Fields(f.Message), " ")), Severity: string(f.Severity), Help: f.Help, URL: f.URL, Raw: f.Raw})
		if !f.IsLintFailure() {
			feedback.Wider[f.Rule] = rules.NeedsPerson(f)
		}
	}
	return feedback
}

// save writes the findings that do not fit an answer, and returns the file's path.
func (r *review) save(all []prompt.Diagnostic) (string, error) {
	file := ""
	if all[0].File == all[len(all)-1].File {
		file = all[0].File
	}
	text, err := prompt.DiagnosticsFile(file, all)
	if err != nil {
		return "", err
	}
	key := string(text)
	return r.memory.path(overflows, key), r.memory.write(overflows, key, text)
}

// noticeLimit is the longest thing that the user is told, in bytes.
const noticeLimit = 1200

func gaveUp(spent []findings.Finding, hiddenBy []string) string {
	if len(spent) == 0 {
		return ""
	}
	advice := "`lintburn check` lists what remains"
	if len(hiddenBy) > 0 {
		advice = "look at its change of " + output.Line(hiddenBy[0]) + ", which may hide them from `lintburn check`"
	}
	notice := fmt.Sprintf("lintburn has stopped asking the agent to fix %s; %s:", output.Count(len(spent), "new finding"), advice)
	for _, f := range spent {
		line := "\n" + output.Line(f.Position()+" "+f.Rule)
		if len(notice)+len(line) > noticeLimit {
			return notice + "\n…"
		}
		notice += line
	}
	return notice
}

// Failure is the answer of a hook that could not do its job. It never blocks.
func Failure(err error) hooks.Answer {
	first, rest, _ := strings.Cut(err.Error(), "\n")
	notice := strings.TrimSpace("lintburn hook: " + output.Line(first) + "\n" + output.Block("  | ", rest))
	return hooks.Answer{Notice: output.Clip(notice, noticeLimit)}
}
