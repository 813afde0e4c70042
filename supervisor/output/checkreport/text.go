package checkreport

import (
	"bufio"
	"fmt"
	"io"

	"lintburn/supervisor/output"
)

// writeText gives each finding a line that an editor can jump to, and ends with what to do about them.
func writeText(w io.Writer, r Report) error {
	out, colors := bufio.NewWriterSize(w, 64<<10), output.ColorsFor(w)
	for _, f := range r.Findings {
		fmt.Fprintln(out, output.FindingWithSeverity(f, colors))
	}
	if len(r.Findings) == 0 {
		fmt.Fprintln(out, colors.Green(r.summary()))
	} else {
		fmt.Fprintf(out, "\n%s\n", colors.Bold(r.summary()))
	}
	for _, step := range r.Next {
		fmt.Fprintf(out, "  %s%s\n", output.Line(step.Command), colors.Dim("  # "+step.Why))
	}
	return out.Flush()
}

func (r Report) summary() string {
	noun, files := "finding", map[string]bool{}
	if r.Baseline {
		noun = "new finding"
	}
	for _, f := range r.Findings {
		if f.File != "" {
			files[f.File] = true
		}
	}
	text := fmt.Sprintf("No %ss in %s", noun, output.Count(r.Files, "file"))
	if len(r.Findings) > 0 {
		text = fmt.Sprintf("%s in %s of %s", output.Count(len(r.Findings), noun), output.Number(len(files)), output.Count(r.Files, "file"))
	}
	if r.Accepted > 0 {
		text += "; the baseline accepts " + output.Count(r.Accepted, "older one")
	}
	return text + "."
}
