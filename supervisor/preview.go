package supervisor

import (
	"context"
	"slices"

	"lintburn/prompt"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/output/runreport"
	"lintburn/supervisor/rules"
)

// DryRun lints and chooses as Fix does. It starts no agent and no check, and writes nothing.
func DryRun(ctx context.Context, request Request, view *progress.View) (*runreport.Preview, error) {
	j, err := newJob(ctx, request, view)
	if err != nil {
		return nil, err
	}
	tools := linters.New(j.Project.Root, j.Options)
	defer tools.KeepWarm()()
	work, err := choose(ctx, j, tools)
	if j.passesEmpty(err) {
		return &runreport.Preview{Files: []runreport.PreviewFile{}, Notes: []string{err.Error()}}, nil
	} else if err != nil {
		return nil, err
	}
	preview := &runreport.Preview{Files: []runreport.PreviewFile{}, Notes: slices.Concat(work.survey.Notes, work.tools.Crashes())}
	for _, f := range work.files {
		preview.Found += f.countFound()
		if f.status == postponed {
			preview.Deferred++
		}
	}
	needsThought := func(x findings.Finding) bool {
		return work.policy.ForAgent(x) && work.policy.Remedy(x) != rules.Autofix
	}
	for _, f := range work.chosen {
		preview.Files = append(preview.Files, runreport.PreviewFile{Path: f.path, Findings: f.countFound()})
		if preview.Prompt != "" {
			continue
		}
		var count int
		f.slices, count = cut(f.path, f.landed.Unpack(), f.open(needsThought))
		if count > 0 {
			task := newSurroundings(work).task(ctx, f, f.fill(brief{number: 1, slice: 1}))
			task.DiagnosticsPath = "a temporary file"
			preview.Prompt = prompt.System + "\n\n" + promptOf(task)
		}
	}
	return preview, nil
}
