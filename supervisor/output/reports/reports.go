// Package reports prints a run's record, one file a format.
package reports

import (
	"encoding/json"
	"io"

	"lintburn/supervisor/record"
)

// Page is what a report is made from. Only Run is needed.
type Page struct {
	Run     *record.Run
	History []*record.Head // the stored runs, oldest first
	Store   record.Store   // has the transcripts
	Root    string         // the project's, to keep it out of what gets shared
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
	{"markdown", writeMarkdown},
	{"html", writeHTML},
}

func writeJSON(w io.Writer, page Page) error { return JSON(w, page.Run) }

// JSON prints any value as lintburn's commands do.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
