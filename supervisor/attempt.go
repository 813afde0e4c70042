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
	"lintburn/supervisor/autofix"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
)

// transcriptLimit is how much of an agent's output is kept with the record, in bytes.
const transcriptLimit = 128 << 10

const timeoutReason = "The attempt ran out of time."

// attempt runs the agent once in a private folder. All that it takes from there is the file's new
// bytes. The proposal is decided already if there is nothing for the gate to judge; trouble is the
// agent's error.
func (w *worker) attempt(ctx context.Context, b brief) (p *proposal, trouble error) {
	f, o := w.file, w.Options
	p = &proposal{base: f.landed, byAgent: true, done: make(chan struct{}), verdict: record.Attempt{Number: b.number, Slice: b.slice},
		Draft: autofix.Draft{Path: f.path, Version: findings.Version{Text: f.landed.Text}, Wants: w.wants(f), Format: f.formatted}}
	if len(o.Models) > 0 {
		p.verdict.Model = o.Models[min(b.number, len(o.Models))-1]
	}
	folder, err := sandbox.NewFolder(w.scratch, f.path, b.text)
	if err != nil {
		return p, err
	}
	defer folder.Close()
	task := w.task(f, b)
	diagnostics, err := prompt.DiagnosticsFile(f.path, task.Diagnostics)
	if err == nil {
		task.DiagnosticsPath, err = folder.Attach("diagnostics.json", diagnostics)
	}
	if err != nil {
		return p, err
	}

	defer w.view.StartAttempt(f.path, b.number)()
	transcript, began := sandbox.NewExcerpt(transcriptLimit), time.Now()
	result, trouble := w.Agent.Run(ctx, agents.Task{Folder: folder, Project: w.Project.Root, Protected: w.protected(), File: f.path,
		Diagnostics: task.DiagnosticsPath, Attempt: b.number, System: prompt.System, Prompt: task.String(),
		Model: p.verdict.Model, Args: o.AgentArgs, Timeout: o.Timeout.Duration, Transcript: transcript})
	p.transcript = transcript.String()
	p.verdict.Seconds, p.verdict.Said, p.verdict.Spend = time.Since(began).Seconds(), result.Said, record.Spend(result.Usage)
	p.verdict.Discarded = folder.Strays()
	w.view.Update(func(s *progress.State) {
		s.Tokens, s.Cost = s.Tokens+p.verdict.Spend.Tokens(), s.Cost+result.Usage.Cost
	})

	text, err := folder.Candidate()
	if err != nil {
		p.refuse(syntaxGuard, fmt.Sprintf("The file could not be taken back (%v); edit it in place, and keep it a regular text file.", err))
		return p, trouble
	}
	p.Text = source.MatchLineEndings(text, f.landed.Text)
	switch {
	case !bytes.Equal(p.Text, b.text) && !p.unchanged():
	case errors.Is(trouble, agents.ErrTimeout):
		p.decide(record.TimedOut, timeoutReason)
	case trouble != nil && ctx.Err() == nil:
		p.decide(record.AgentFailed, trouble.Error())
	case trouble == nil:
		p.decide(record.Unchanged, "The attempt made no edit to the file.")
	}
	return p, trouble
}

// protected lists what an agent must not write beside the project: both may lie outside it.
func (r *run) protected() []string {
	if r.Project.GitDir == "" {
		return []string{r.store.RunsDir()}
	}
	return []string{r.store.RunsDir(), r.Project.GitDir}
}

// task collects what the agent is told.
func (r *run) task(f *file, b brief) prompt.Task {
	task := prompt.Task{Project: r.Project.Root, Conventions: r.conventions(f.path), Instructions: r.Options.Instructions,
		File: f.path, Text: string(source.Plain(b.text)), Guidance: r.Options.GuidanceFor(b.todo),
		Attempt: b.number, Attempts: r.Options.Attempts, Last: b.last}
	for _, x := range b.todo {
		task.Diagnostics = append(task.Diagnostics, prompt.Diagnostic{File: x.File, Line: x.Line, Column: x.Column, Rule: x.Rule,
			Message: x.Message, Severity: string(x.Severity), Help: x.Help, URL: x.URL, Raw: x.Raw})
	}
	return task
}

// conventions returns the nearest file in which the project tells agents how it writes code.
func (r *run) conventions(file string) string {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
			if _, err := os.Stat(r.Project.Abs(path.Join(dir, name))); err == nil {
				return r.Project.Abs(path.Join(dir, name))
			}
		}
	}
	return ""
}
