package runreport

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// List prints the stored runs as a table, the latest last, and names the records that cannot be read.
func List(w io.Writer, heads []*record.Head, unreadable []error) error {
	out := bufio.NewWriter(w)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(heads) > 0 {
		fmt.Fprintln(table, "RUN\tSTARTED\tFOUND\tFIXED\tREMAINING\tENDED\tSPEND\tCOMMAND")
	} else if len(unreadable) == 0 {
		fmt.Fprintln(table, "No runs yet. Each `lintburn fix` is recorded here.")
	}
	for _, head := range heads {
		s := head.Summary
		cells := []string{record.Short(head.ID), head.Started.Local().Format("2006-01-02 15:04"), output.Number(s.Found),
			output.Number(s.Autofixed + s.Fixed), output.Number(s.Remaining), string(head.Ended), spent(s.Spend), output.Clip(head.Command, 80)}
		for i, cell := range cells {
			cells[i] = output.Line(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // out keeps the error
	for _, err := range unreadable {
		fmt.Fprintln(out, "Unreadable:", output.Line(err.Error()))
	}
	return out.Flush()
}

// ListJSON is List for programs. Each run is as in its report, without its files.
func ListJSON(w io.Writer, heads []*record.Head, unreadable []error) error {
	type entry struct {
		record.Run
		Files []record.File `json:"files,omitempty"` // hides the Run's
	}
	list := struct {
		SchemaVersion int      `json:"schema_version"`
		Runs          []entry  `json:"runs"`
		Unreadable    []string `json:"unreadable"`
	}{record.SchemaVersion, []entry{}, []string{}}
	for _, head := range heads {
		list.Runs = append(list.Runs, entry{Run: head.Run})
	}
	for _, err := range unreadable {
		list.Unreadable = append(list.Unreadable, err.Error())
	}
	return output.JSON(w, list)
}
