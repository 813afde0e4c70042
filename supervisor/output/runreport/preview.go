package runreport

import (
	"bufio"
	"fmt"
	"io"

	"lintburn/supervisor/output"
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

// WritePreview prints the result of `fix --dry-run` for a person.
func WritePreview(w io.Writer, preview *Preview) error {
	out, colors := bufio.NewWriter(w), output.ColorsFor(w)
	if preview.Prompt != "" {
		fmt.Fprintf(out, "%s\n%s\n", colors.Bold("The first prompt, before autofix"), output.Block("  | ", preview.Prompt))
	}
	fmt.Fprintln(out, colors.Bold("Would take on "+output.Count(len(preview.Files), "file")))
	for _, f := range preview.Files {
		fmt.Fprintf(out, "  %s  %s\n", output.Line(f.Path), colors.Dim(output.Count(f.Findings, "finding")))
	}
	if preview.Deferred > 0 {
		fmt.Fprintf(out, "and leave %s for later; --max-files sets that\n", output.Count(preview.Deferred, "file"))
	}
	for _, note := range preview.Notes {
		fmt.Fprintln(out, "Note:", output.Line(note))
	}
	return out.Flush()
}
