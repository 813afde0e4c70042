package branch

import (
	"fmt"
	"io"
	"strings"

	"lintburn/supervisor/output"
)

// WriteText lists the files that a person has to read, and counts the rest.
func (r Report) WriteText(w io.Writer) error {
	var out strings.Builder
	colors := output.ColorsFor(w)
	for _, verdict := range []Verdict{Differs, Unknown} {
		label := colors.Yellow(string(verdict))
		if verdict == Differs {
			label = colors.Red(string(verdict))
		}
		for _, f := range r.Files {
			if f.Verdict == verdict {
				fmt.Fprintf(&out, "%s  %s  %s\n", label, output.Line(f.Path), output.Line(f.Reason))
			}
		}
	}
	if out.Len() > 0 {
		out.WriteByte('\n')
	}
	fmt.Fprintln(&out, colors.Bold(r.headline()))
	_, err := io.WriteString(w, out.String())
	return err
}

func (r Report) headline() string {
	base := r.Base[:7]
	if len(r.Files) == 0 {
		return fmt.Sprintf("No file has changed since %s.", base)
	}
	var parts []string
	for _, verdict := range []Verdict{Proved, Differs, Unknown} {
		if n := r.Count(verdict); n > 0 {
			parts = append(parts, output.Number(n)+" "+string(verdict))
		}
	}
	return fmt.Sprintf("%s changed since %s: %s.", output.Count(len(r.Files), "file"), base, strings.Join(parts, ", "))
}
