package supervisor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"lintburn/agents"
	"lintburn/prompt"
	"lintburn/sandbox"
	"lintburn/supervisor/answer"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
	"lintburn/supervisor/source"
)

// brief is what an attempt starts from.
type brief struct {
	number, slice int
	sliced        bool // the file has more than one slice
	start
	last *prompt.Setback
}

// start is a version of a file, with the findings to work on.
type start struct {
	findings.Version
	base []byte // the landed text that it is, or that an earlier attempt has made it from
	todo []findings.Finding
}

// attempt is one run of the agent.
type attempt struct {
	record.Attempt              // what it spent and said, and those of its edits that could not be made
	verdict        gate.Verdict // Undecided, with the agent's text, if there is an edit for the gate
	base           []byte       // the landed text from which the verdict's is made
	declines       []answer.Decline
	transcript     string
	agentErr       error

	// joined says that it has landed in one edit with a later attempt, which has the diff of them all.
	joined bool
	// unlanded is where a retry can go on from, if the edit only needs more work.
	unlanded *start
}

// launcher starts the agent.
type launcher struct {
	*surroundings
	scratch string // holds the attempts' private folders
	mirror  string
}

// transcriptLimit is how much of an agent's output is kept with the record, in bytes.
const transcriptLimit = 128 << 10

const timeoutReason = "The attempt ran out of time."

// launch runs the agent once in a private folder. All that it takes from there is the file's new bytes,
// and the agent's answer.
func (l launcher) launch(ctx context.Context, f *file, b brief) attempt {
	j, o := l.job, l.job.Options
	a := attempt{Attempt: record.Attempt{Number: b.number, Model: modelFor(o, b.number)}, base: b.base}
	a.verdict.Text = b.base
	if b.sliced {
		a.Slice = b.slice
	}
	notStarted := func(err error) attempt {
		a.agentErr = err
		return a
	}
	run, err := j.agentSetup()
	if err != nil {
		return notStarted(err)
	}
	folder, err := sandbox.NewFolder(l.scratch, f.path, b.Text)
	if err != nil {
		return notStarted(err)
	}
	defer folder.Close()
	task := l.task(ctx, f, b)
	diagnostics, err := prompt.DiagnosticsFile(f.path, task.Diagnostics)
	if err == nil {
		task.DiagnosticsPath, err = folder.Attach("diagnostics.json", secrets.Known.RedactJSON(diagnostics))
	}
	if err != nil {
		return notStarted(err)
	}

	defer j.view.StartAttempt(f.path, b.number)()
	transcript, began := sandbox.NewExcerpt(transcriptLimit), time.Now()
	run.Protected, run.Hidden = append(run.Protected, l.mirror), append(run.Hidden, l.mirror)
	run.Folder, run.File, run.Diagnostics, run.Attempt = folder, f.path, task.DiagnosticsPath, b.number
	run.System, run.Prompt, run.Model, run.Timeout, run.Transcript = prompt.System, promptOf(task), a.Model, o.Timeout.Duration, transcript
	result, err := j.Agent.Run(ctx, run)
	a.agentErr, a.transcript, a.Discarded = err, transcript.String(), folder.Strays()
	a.Seconds, a.Said, a.Spend = time.Since(began).Seconds(), result.Said, record.Spend(result.Usage)
	j.view.Update(func(s *progress.State) { s.Tokens, s.Cost = s.Tokens+a.Spend.Tokens(), s.Cost+a.Spend.Cost })

	text, err := folder.Candidate()
	if err != nil {
		a.verdict = gate.Unreadable(fmt.Sprintf("The file could not be taken back (%v); edit it in place, and keep it a regular text file.", err))
		a.verdict.Text = b.base
		return a
	}
	if a.agentErr == nil { // or its answer may break off anywhere
		said := answer.Parse(result.Answer, run.System+"\n"+run.Prompt, string(b.Text))
		text = a.takeIn(said, task, source.Plain(b.Text), text)
	}
	a.verdict.Text = source.MatchLineEndings(text, b.base)
	if bytes.Equal(a.verdict.Text, b.Text) || bytes.Equal(a.verdict.Text, b.base) {
		a.verdict.Outcome, a.verdict.Reason = a.withoutEdit(ctx, b.todo)
	}
	return a
}

// takeIn makes an answer's edits in the text that the agent was shown, and merges them with what it has
// done to the copy. If the two conflict, the copy stands alone.
func (a *attempt) takeIn(said answer.Answer, task prompt.Task, shown, copied []byte) []byte {
	a.declines = said.Declines
	if len(said.Ops) == 0 {
		return copied
	}
	a.Said = answer.Short(secrets.Known.Redact(said.Prose))
	edited, refused := answer.Apply(task.File, string(shown), task.Lines, said.Ops)
	merged, conflicts := diff.Merge(shown, source.Plain(copied), []byte(edited))
	if conflicts != nil {
		line, _ := source.NewIndex(shown).At(conflicts[0].Start)
		a.Dropped = []record.Change{{Line: line, Reason: "the copy was edited there too, so none of the answer's edits were made"}}
		return copied
	}
	a.Dropped = refused
	return merged
}

// withoutEdit says what became of an attempt that left the gate nothing to judge.
func (a *attempt) withoutEdit(ctx context.Context, todo []findings.Finding) (record.Outcome, string) {
	switch {
	case len(a.Dropped) > 0:
		return record.Refused, a.Dropped[0].WhyDropped()
	case errors.Is(a.agentErr, agents.ErrTimeout):
		return record.TimedOut, timeoutReason
	case a.agentErr != nil && ctx.Err() != nil:
		return record.Abandoned, gate.Abandoned(nil).Reason
	case a.agentErr != nil:
		return record.AgentFailed, a.agentErr.Error()
	}
	for _, d := range a.declines {
		if len(d.Covers(todo)) > 0 {
			return record.Declined, reasonOf(d)
		}
	}
	return record.Unchanged, "The attempt made no edit to the file."
}
