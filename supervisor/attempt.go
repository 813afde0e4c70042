package supervisor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"time"

	"lintburn/agents"
	"lintburn/prompt"
	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
	"lintburn/supervisor/source"
)

// brief is what an attempt starts from.
type brief struct {
	number, slice int // the slice is noSlice in a file that has only one
	text          []byte
	todo          []findings.Finding
	last          *prompt.Setback
}

// attempt is one run of the agent.
type attempt struct {
	record.Attempt              // what it spent and said
	verdict        gate.Verdict // Undecided, with the agent's text, if there is an edit for the gate
	transcript     string
	agentErr       error
}

// launcher starts the agent.
type launcher struct {
	*job
	scratch string // holds the attempts' private folders
	mirror  string
}

// transcriptLimit is how much of an agent's output is kept with the record, in bytes.
const transcriptLimit = 128 << 10

const timeoutReason = "The attempt ran out of time."

// launch runs the agent once in a private folder. All that it takes from there is the file's new bytes.
func (l launcher) launch(ctx context.Context, f *file, b brief) attempt {
	o := l.Options
	a := attempt{Attempt: record.Attempt{Number: b.number, Slice: b.slice}}
	a.verdict.Text = f.landed.Text
	if len(o.Models) > 0 {
		a.Model = o.Models[min(b.number, len(o.Models))-1]
	}
	run, err := l.agentSetup()
	if a.agentErr = err; err != nil {
		return a
	}
	folder, err := sandbox.NewFolder(l.scratch, f.path, b.text)
	if a.agentErr = err; err != nil {
		return a
	}
	defer folder.Close()
	task := l.task(f.path, b)
	diagnostics, err := prompt.DiagnosticsFile(f.path, task.Diagnostics)
	if err == nil {
		task.DiagnosticsPath, err = folder.Attach("diagnostics.json", secrets.Known.RedactJSON(diagnostics))
	}
	if a.agentErr = err; err != nil {
		return a
	}

	defer l.view.StartAttempt(f.path, b.number)()
	transcript, began := sandbox.NewExcerpt(transcriptLimit), time.Now()
	run.Protected, run.Hidden = append(run.Protected, l.mirror), append(run.Hidden, l.mirror)
	run.Folder, run.File, run.Diagnostics, run.Attempt = folder, f.path, task.DiagnosticsPath, b.number
	run.System, run.Prompt, run.Model, run.Timeout, run.Transcript = prompt.System, promptOf(task), a.Model, o.Timeout.Duration, transcript
	result, err := l.Agent.Run(ctx, run)
	a.agentErr, a.transcript, a.Discarded = err, transcript.String(), folder.Strays()
	a.Seconds, a.Said, a.Spend = time.Since(began).Seconds(), result.Said, record.Spend(result.Usage)
	l.view.Update(func(s *progress.State) { s.Tokens, s.Cost = s.Tokens+a.Spend.Tokens(), s.Cost+a.Spend.Cost })

	text, err := folder.Candidate()
	if err != nil {
		a.verdict = gate.Unreadable(fmt.Sprintf("The file could not be taken back (%v); edit it in place, and keep it a regular text file.", err))
		a.verdict.Text = f.landed.Text
		return a
	}
	a.verdict.Text = source.MatchLineEndings(text, f.landed.Text)
	if bytes.Equal(a.verdict.Text, b.text) || bytes.Equal(a.verdict.Text, f.landed.Text) {
		a.verdict.Outcome, a.verdict.Reason = withoutEdit(ctx, a.agentErr)
	}
	return a
}

// withoutEdit says what became of an attempt that left the gate nothing to judge.
func withoutEdit(ctx context.Context, agentErr error) (record.Outcome, string) {
	switch {
	case agentErr == nil:
		return record.Unchanged, "The attempt made no edit to the file."
	case errors.Is(agentErr, agents.ErrTimeout):
		return record.TimedOut, timeoutReason
	case ctx.Err() != nil:
		return record.Abandoned, gate.Abandoned(nil).Reason
	}
	return record.AgentFailed, agentErr.Error()
}

// task collects what the agent is told.
func (j *job) task(file string, b brief) prompt.Task {
	task := prompt.Task{Project: j.Project.Root, Conventions: j.conventions(file), Instructions: j.Options.Instructions,
		File: file, Text: string(source.Plain(b.text)), Guidance: j.Options.GuidanceFor(b.todo),
		Attempt: b.number, Attempts: j.Options.Attempts, Last: b.last}
	for _, x := range b.todo {
		task.Diagnostics = append(task.Diagnostics, prompt.Diagnostic{File: x.File, Line: x.Line, Column: x.Column, Rule: x.Rule,
			Message: x.Message, Severity: string(x.Severity), Help: x.Help, URL: x.URL, Raw: x.Raw})
		if x.IsHeld() && x.Hold.Suggestion != "" {
			task.Suggestions = append(task.Suggestions, prompt.Suggestion{Line: x.Line, Text: string(source.Plain([]byte(x.Hold.Suggestion)))})
		}
	}
	return task
}

// promptOf returns a task's prompt with its secrets masked. What is quoted is masked first, since
// the prompt cuts it and breaks it into lines.
func promptOf(task prompt.Task) string {
	redact := secrets.Known.Redact
	if task.Last != nil {
		last := *task.Last
		last.Output, last.Diff = redact(last.Output), redact(last.Diff)
		task.Last = &last
	}
	if text := redact(task.Text); text != task.Text {
		task.Text, task.Mask = text, secrets.Mask
	}
	return redact(task.String())
}

// conventions returns the nearest file in which the project tells agents how it writes code.
func (j *job) conventions(file string) string {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
			if _, err := os.Stat(j.Project.Abs(path.Join(dir, name))); err == nil {
				return j.Project.Abs(path.Join(dir, name))
			}
		}
	}
	return ""
}
