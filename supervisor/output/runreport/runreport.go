// Package runreport prints a run's record, one file a format.
package runreport

import (
	"io"
	"slices"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// Page is what a report is made from. Only Run is needed.
type Page struct {
	Run     *record.Run
	History []*record.Head // the stored runs, oldest first
	Store   record.Store   // has the transcripts
	Root    string         // the project's, to keep it out of what gets shared
}

// AddStore adds what a project's state knows about the run. A report from elsewhere does without.
func (p *Page) AddStore(store record.Store) {
	ids, _ := store.IDs()
	if slices.ContainsFunc(p.Run.Origins(), func(part record.Part) bool { return slices.Contains(ids, part.ID) }) {
		store.Relocate(p.Run)
		p.Store = store
		p.History, _ = store.Heads() // a chart can do without a damaged record
	}
}

// Format is one way to print a run.
type Format struct {
	Name  string
	Write func(io.Writer, Page) error
}

// Formats lists them; the first is the default.
var Formats = []Format{
	{"text", writeText},
	{"json", writeJSON},
	{"markdown", redacted(writeMarkdown)},
	{"html", redacted(writeHTML)},
}

func writeJSON(w io.Writer, page Page) error { return output.JSON(w, page.Run) }

// redacted masks the record before a format escapes it.
func redacted(write func(io.Writer, Page) error) func(io.Writer, Page) error {
	return func(w io.Writer, page Page) (err error) {
		if page.Run, err = page.Run.Redacted(); err != nil {
			return err
		}
		return write(w, page)
	}
}
