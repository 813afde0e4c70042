package runreport

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"lintburn/supervisor/output"
)

// Full prints every edit with its outcome, spend, diff and transcript, and then the text report.
func Full(w io.Writer, page Page) error {
	t := text{bufio.NewWriter(w), output.ColorsFor(w), page.Run}
	block := func(title, path, body string) {
		if body != "" || path != "" {
			fmt.Fprintf(t, "    %s\n%s", t.Dim(strings.TrimSpace(title+" "+output.Line(path))), output.Block("    | ", body))
		}
	}
	for _, f := range page.Run.Files {
		edits := editsOf(f)
		if len(edits) > 0 {
			fmt.Fprintf(t, "\n%s\n", t.Bold(output.Line(f.Path)))
		}
		for _, e := range edits {
			fmt.Fprintf(t, "  %s: %s\n%s", e.Name, output.Line(joined(e.Verdict(), e.Cost())), output.Block("    ", e.Reason))
			for _, x := range e.Fixed {
				fmt.Fprintln(t, "    fixed", t.finding(x))
			}
			for _, x := range e.Introduced {
				fmt.Fprintln(t, "    introduced", t.finding(x))
			}
			block("output:", "", e.Output)
			block("diff:", e.Patch, e.Diff)
			block("transcript:", e.Transcript, page.Store.Transcript(e.Attempt))
		}
		if slices.ContainsFunc(edits, func(e edit) bool { return e.Landed() && !e.ByAgent }) {
			fmt.Fprintf(t, "  all that landed:\n%s", output.Block("    | ", f.Diff))
		}
	}
	if err := t.Flush(); err != nil {
		return err
	}
	return writeText(w, page)
}
