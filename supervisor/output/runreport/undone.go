package runreport

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// Undone is what `undo` did.
type Undone struct {
	ID       string
	Repairs  []string // of killed runs, made first
	Restored []string
	Changed  []string // left alone, since they have changed after the run
	// Remembered are the files, of those that were named, whose edits no run makes again.
	Remembered []string
	Commits    []string // the run's, which stay
}

// WriteUndone prints it for a person.
func WriteUndone(w io.Writer, undone Undone) error {
	out := bufio.NewWriter(w)
	for _, repair := range undone.Repairs {
		fmt.Fprintln(out, "repair:", output.Line(repair))
	}
	for _, path := range undone.Restored {
		fmt.Fprintln(out, "restored", output.Line(path))
	}
	for _, path := range undone.Changed {
		fmt.Fprintln(out, "left alone", output.Line(path)+": it has changed since the run")
	}
	fmt.Fprintf(out, "Run %s is undone in %s.\n", record.Short(undone.ID), output.Count(len(undone.Restored), "file"))
	if len(undone.Remembered) > 0 {
		fmt.Fprintf(out, "Later runs leave those fixes out of %s; `lintburn fix --ask-again` offers them anew.\n", output.Count(len(undone.Remembered), "file"))
	}
	if len(undone.Commits) > 0 {
		fmt.Fprintf(out, "Its commits stay, and the working tree now differs from them:\n%s", output.Block("  ", strings.Join(undone.Commits, "\n")))
	}
	return out.Flush()
}
