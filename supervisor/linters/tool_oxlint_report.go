package linters

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

type oxlintDiagnostic struct {
	Message  string `json:"message"`
	Code     string `json:"code"` // "plugin(rule)"; none for a parse error
	Severity string `json:"severity"`
	URL      string `json:"url"`
	Help     string `json:"help"`
	Filename string `json:"filename"` // with a slash for each backslash
	Labels   []struct {
		Span oxlintSpan `json:"span"`
	} `json:"labels"`
}

// oxlintSpan counts bytes.
type oxlintSpan struct {
	Offset int `json:"offset"`
	Length int `json:"length"`
}

// oxlintReport is what one run says, or some of its records.
type oxlintReport struct {
	linted   int // how many files it says that it looked at; -1 if it has not said
	result   Result
	unplaced []string          // errors about no file of ours
	crashes  map[string]string // what a plugin threw, by file
}

func newOxlintReport() oxlintReport {
	return oxlintReport{linted: -1, result: Result{}, crashes: map[string]string{}}
}

func (r *oxlintReport) merge(part oxlintReport) {
	r.linted, r.unplaced = max(r.linted, part.linted), append(r.unplaced, part.unplaced...)
	maps.Copy(r.crashes, part.crashes)
	for file, list := range part.result {
		r.result.add(file, list)
	}
}

// run lints the files.
func (o *oxlint) run(ctx context.Context, files []string) (report oxlintReport, code int, err error) {
	code, err = o.stream(ctx, o.args("--format=json"), files, func(output io.Reader) (err error) {
		report, err = o.decodeReport(output, files)
		return err
	})
	return report, code, err
}

// decodeReport decodes on all cores. Oxlint prints only when it has finished, so the whole of that time is added to its own.
func (o *oxlint) decodeReport(output io.Reader, files []string) (oxlintReport, error) {
	given := map[string]string{}
	for _, file := range files {
		given[strings.ReplaceAll(file, `\`, "/")] = file
	}
	readers, pieces := make([]*oxlintReader, runtime.GOMAXPROCS(0)), make(chan *bytes.Buffer)
	var group errgroup.Group
	for i := range readers {
		readers[i] = &oxlintReader{oxlint: o, oxlintReport: newOxlintReport(), given: given, rules: map[string]string{}, texts: interner{}}
		group.Go(func() (err error) {
			for piece := range pieces {
				err = cmp.Or(err, readers[i].read(piece))
				sparePieces.Put(piece)
			}
			return err
		})
	}
	err := splitOxlintReport(output, pieces)
	close(pieces)
	err = cmp.Or(group.Wait(), err)
	report := newOxlintReport()
	for _, reader := range readers {
		report.merge(reader.oxlintReport)
	}
	if err == nil && report.linted < 0 {
		err = errors.New("no number_of_files")
	}
	return report, err
}

// Sizes in bytes. A record is held whole, and may quote much of its file twice.
const (
	oxlintPieceSize = 1 << 20
	recordLimit     = 32 << 20
)

// sparePieces keeps a large report from passing through the heap, which would double the peak of memory.
var sparePieces = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// splitOxlintReport cuts a report into pieces, each of them a report with some of the records.
func splitOxlintReport(output io.Reader, pieces chan<- *bytes.Buffer) error {
	// A string holds no line break, and a record within another starts none.
	const start, between = `{ "diagnostics"`, ",\n" + `{"message"`
	output, err := skipTo(output, start) // a configuration in JavaScript may print first
	if err != nil {
		return err
	}
	scanner, opening, closing := bufio.NewScanner(output), "", "]}"
	scanner.Buffer(nil, recordLimit)
	scanner.Split(func(text []byte, atEnd bool) (advance int, piece []byte, err error) {
		from := min(len(text), oxlintPieceSize)
		if at := bytes.Index(text[from:], []byte(between)); at >= 0 {
			return from + at + len(","), text[:from+at], nil
		}
		if !atEnd || len(text) == 0 {
			return 0, nil, nil
		}
		closing = ""
		return len(text), text, nil
	})
	for ; scanner.Scan(); opening = start + ": [" {
		piece := sparePieces.Get().(*bytes.Buffer)
		piece.Reset()
		piece.WriteString(opening)
		piece.Write(scanner.Bytes())
		piece.WriteString(closing)
		pieces <- piece
	}
	return scanner.Err()
}

// oxlintReader decodes pieces of a report, one after another.
type oxlintReader struct {
	*oxlint
	oxlintReport
	given map[string]string // each file, by the name that Oxlint prints for it
	rules map[string]string // by code
	texts interner

	file    string // of the latest record
	text    bytes.Buffer
	index   *source.Index      // of that text
	pending []findings.Finding // of that file, not yet in the result
}

func (r *oxlintReader) read(piece *bytes.Buffer) error {
	report := struct {
		Diagnostics *oxlintReader `json:"diagnostics"`
		Linted      *int          `json:"number_of_files"`
	}{r, &r.linted}
	return json.UnmarshalDecode(jsontext.NewDecoder(piece, anyText), &report)
}

// UnmarshalJSONFrom reads a list of records.
func (r *oxlintReader) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	defer r.flush()
	var d oxlintDiagnostic
	return eachItem(decoder, func() error {
		d = oxlintDiagnostic{Labels: d.Labels[:0]}
		raw, err := r.decode(decoder, &d)
		if err == nil {
			r.add(d, raw)
		}
		return err
	})
}

// decode reads the next record. It returns its text if that is to be kept, which takes a second pass.
func (r *oxlintReader) decode(decoder *jsontext.Decoder, into *oxlintDiagnostic) (raw []byte, err error) {
	if !r.set.KeepRaw {
		return nil, json.UnmarshalDecode(decoder, into)
	}
	record, err := decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	return record.Clone(), json.Unmarshal(record, into, anyText)
}

// add turns a record's offsets into lines and columns, and takes its finding.
func (r *oxlintReader) add(d oxlintDiagnostic, raw []byte) {
	file, f, ours := r.finding(d)
	if !ours {
		r.unplaced = append(r.unplaced, strings.TrimSpace(d.Filename+" "+d.Message+" "+d.Help))
		return
	}
	if file != r.file {
		r.flush()
		r.open(file)
	}
	if len(d.Labels) > 0 {
		span := d.Labels[0].Span
		f.Line, f.Column = r.index.At(span.Offset)
		f.EndLine, _ = r.index.At(span.Offset + span.Length)
	}
	if len(d.Labels) > 1 {
		f.OtherLine, _ = r.index.At(d.Labels[1].Span.Offset)
	}
	f.Raw = raw
	r.pending = append(r.pending, f)
}

// open reads a file into the one buffer. One that is gone has an empty index.
func (r *oxlintReader) open(file string) {
	r.text.Reset()
	if opened, err := os.Open(r.abs(file)); err == nil {
		_, _ = r.text.ReadFrom(opened)
		opened.Close()
	}
	r.file, r.index = file, source.NewIndex(r.text.Bytes())
}

func (r *oxlintReader) flush() {
	if len(r.pending) > 0 {
		findings.Sort(r.pending) // which leaves little for the last sort, on one core
		r.result.add(r.file, slices.Clone(r.pending))
		r.pending = r.pending[:0]
	}
}

// finding returns a record's finding, with no position, and its file if that is one of ours.
func (r *oxlintReader) finding(d oxlintDiagnostic) (file string, f findings.Finding, ours bool) {
	file, ours = r.given[d.Filename]
	switch {
	case !ours:
		// A record about a file that cannot be read names it only in its message.
		if match := unreadable.FindStringSubmatch(d.Message); match != nil {
			file, ours = r.given[r.relative(strings.ReplaceAll(match[1], `\`, "/"))]
			f = notLinted("oxlint cannot read it: " + match[2])
		}
		return file, f, ours
	case d.Code == "" && strings.HasPrefix(d.Message, pluginCrash):
		r.crashes[file] = d.Message
		return file, notLinted("a plugin of oxlint crashed on it: " + (&Broken{Words: d.Message}).cause()), true
	}
	rule := r.rules[d.Code]
	if rule == "" || d.Code == "" {
		rule = d.rule()
		r.rules[d.Code] = rule
	}
	return file, findings.Finding{Rule: rule, Severity: severityOf(d.Severity),
		Message: r.texts.intern(d.Message), Help: r.texts.intern(d.Help), URL: r.texts.intern(d.URL)}, true
}

func (d oxlintDiagnostic) rule() string {
	if plugin, rule, ok := strings.Cut(strings.TrimSuffix(d.Code, ")"), "("); ok && plugin != "TS" {
		return oxlintRuleName(plugin, rule)
	}
	if d.Code == "" && strings.Contains(d.Message, "directive") {
		return unusedDirective
	}
	return findings.ParseError
}

// pluginCrash starts the message for what a JavaScript plugin threw. The file's path and a stack trace follow.
const pluginCrash = "Error running JS plugin."

var unreadable = regexp.MustCompile(`(?s)^Failed to open file (.+) with error "?(.*?)"?$`)

// unusedDirective is our name for the report on a suppression that suppresses nothing, which has no rule.
const unusedDirective = "unused-disable-directive"

func oxlintRuleName(plugin, rule string) string {
	plugin = strings.TrimSuffix(strings.TrimPrefix(plugin, "eslint-plugin-"), "-eslint")
	if plugin == "eslint" {
		return rule
	}
	return plugin + "/" + rule
}
