package supervisor

import (
	"context"
	"strings"

	"lintburn/prompt"
	"lintburn/supervisor/excerpt"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/secrets"
	"lintburn/supervisor/source"
)

// task collects what the agent is told. What is quoted is masked here, since the prompt cuts it and
// breaks it into lines.
func (s *surroundings) task(ctx context.Context, f *file, b brief) prompt.Task {
	o, redact := s.job.Options, secrets.Known.Redact
	text := string(source.Plain(b.Text))
	masked := redact(text)
	task := prompt.Task{Project: s.job.Project.Root, Conventions: s.conventions(f.path), Instructions: o.Instructions,
		File: f.path, Setting: s.setting(f), Lines: excerpt.Of(f.path, text, masked, b.todo), LineCount: strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1,
		Guidance: o.GuidanceFor(b.todo), Siblings: rules.Siblings(b.todo, func() []string { return s.rules(ctx, f.path) }),
		Attempt: b.number, Attempts: o.Attempts}
	if masked != text {
		task.Mask = secrets.Mask
	}
	if b.last != nil {
		last := *b.last
		last.Reason, last.Output, last.Diff, last.Dropped = redact(last.Reason), redact(last.Output), redact(last.Diff), nil
		for _, why := range b.last.Dropped {
			last.Dropped = append(last.Dropped, redact(why))
		}
		task.Last = &last
	}
	for _, x := range b.todo {
		task.Diagnostics = append(task.Diagnostics, prompt.Diagnostic{File: x.File, Line: x.Line, Column: x.Column, Rule: x.Rule,
			Message: redact(x.Message), Severity: string(x.Severity), Help: redact(x.Help), URL: x.URL, Raw: x.Raw})
		if x.IsHeld() && x.Hold.Suggestion != "" {
			task.Suggestions = append(task.Suggestions, prompt.Suggestion{Line: x.Line, Text: redact(string(source.Plain([]byte(x.Hold.Suggestion))))})
		}
	}
	return task
}

// promptOf returns a task's prompt with its secrets masked.
func promptOf(task prompt.Task) string { return secrets.Known.Redact(task.String()) }
