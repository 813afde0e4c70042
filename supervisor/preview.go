package supervisor

import (
	"context"

	"lintburn/prompt"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/output/progress"
)

// Preview is what a run would take on.
type Preview struct {
	Files    []PreviewFile `json:"files"`
	Deferred int           `json:"deferred_files"`
	Found    int           `json:"found"`
	Notes    []string      `json:"notes,omitempty"`
	// Prompt is for the first file that an agent would get, as that stands before autofix.
	Prompt string `json:"prompt,omitempty"`
}

// PreviewFile is one file of a Preview.
type PreviewFile struct {
	Path     string `json:"path"`
	Findings int    `json:"findings"`
}

// DryRun lints and chooses as Fix does. It starts no agent and no check, and writes nothing.
func DryRun(ctx context.Context, request Request, view *progress.View) (*Preview, error) {
	r, err := newRun(request, view)
	if err == nil {
		err = r.choose(ctx)
	}
	if err != nil {
		return nil, err
	}
	preview := &Preview{Files: []PreviewFile{}, Notes: r.notes}
	for _, f := range r.files {
		if preview.Found += len(f.found); f.deferred {
			preview.Deferred++
		}
	}
	for _, f := range r.chosen {
		preview.Files = append(preview.Files, PreviewFile{f.path, len(f.found)})
		needsThought := func(x findings.Finding) bool { return r.forAgent(x) && x.Fix != findings.SafeFix }
		if preview.Prompt == "" && f.cut(needsThought) > 0 {
			task := r.task(f, brief{number: 1, text: f.landed.Text, todo: f.todo(1)})
			task.DiagnosticsPath = "a temporary file"
			preview.Prompt = prompt.System + "\n\n" + task.String()
		}
	}
	return preview, nil
}
