package linters

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lintburn/supervisor/findings"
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

// oxlintReport reads one run's JSON, a record at a time.
type oxlintReport struct {
	*oxlint
	given map[string]string // each file, by the name that Oxlint prints for it
	rules map[string]string // by code
	texts interner

	linted   int // how many files it says that it looked at
	result   Result
	unplaced []string          // errors about no file of ours
	crashes  map[string]string // what a plugin threw, by file
}

func (o *oxlint) newReport(files []string) *oxlintReport {
	r := &oxlintReport{oxlint: o, given: map[string]string{}, rules: map[string]string{}, texts: interner{},
		linted: -1, result: Result{}, crashes: map[string]string{}}
	for _, file := range files {
		r.given[strings.ReplaceAll(file, `\`, "/")] = file
	}
	return r
}

// recordLimit is in bytes. A record is held whole, and may quote much of its file twice.
const recordLimit = 32 << 20

func (r *oxlintReport) read(output io.Reader) error {
	// A configuration in JavaScript may print before the report does.
	report, err := skipTo(output, `{ "diagnostics"`)
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: report, N: recordLimit}
	decoder := jsontext.NewDecoder(limited, lenient)
	for range len([]string{"{", "diagnostics", "["}) {
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
	}
	if err := r.readRecords(decoder, limited); err != nil {
		return err
	}
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return errors.Join(errors.New("no number_of_files"), err)
		}
		if token.String() == "number_of_files" {
			return json.UnmarshalDecode(decoder, &r.linted)
		}
	}
}

// oxlintGroup is consecutive findings of one file, which have byte offsets and no lines yet.
type oxlintGroup struct {
	file     string
	findings []findings.Finding
	labels   []oxlintLabels // of each finding
}

// oxlintLabels holds the first two spans of a record.
type oxlintLabels struct {
	spans [2]oxlintSpan
	count int
}

// readRecords decodes, while another goroutine reads the files and turns offsets into lines.
func (r *oxlintReport) readRecords(decoder *jsontext.Decoder, limited *io.LimitedReader) error {
	groups := make(chan oxlintGroup, 64)
	var placing sync.WaitGroup
	placing.Go(func() {
		for g := range groups {
			r.place(g)
		}
	})
	defer placing.Wait()
	defer close(groups)

	var g oxlintGroup
	flush := func() {
		if len(g.findings) > 0 {
			groups <- oxlintGroup{g.file, slices.Clone(g.findings), slices.Clone(g.labels)}
		}
		g.findings, g.labels = g.findings[:0], g.labels[:0]
	}
	var d oxlintDiagnostic
	for decoder.PeekKind() == '{' {
		limited.N, d = recordLimit, oxlintDiagnostic{Labels: d.Labels[:0]}
		raw, err := r.decode(decoder, &d)
		if err != nil {
			return err
		}
		file, f, ours := r.finding(d)
		if !ours {
			r.unplaced = append(r.unplaced, strings.TrimSpace(d.Filename+" "+d.Message+" "+d.Help))
			continue
		}
		if file != g.file {
			flush()
		}
		f.Raw = raw
		g.file, g.findings, g.labels = file, append(g.findings, f), append(g.labels, d.labels())
	}
	flush()
	return nil
}

// decode reads the next record. It returns its text if that is to be kept, which takes a second pass.
func (r *oxlintReport) decode(decoder *jsontext.Decoder, into *oxlintDiagnostic) (raw []byte, err error) {
	if !r.set.KeepRaw {
		return nil, json.UnmarshalDecode(decoder, into)
	}
	record, err := decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	return record.Clone(), decodeRecord(record, into)
}

// finding returns a record's finding, with no position, and its file if that is one of ours.
func (r *oxlintReport) finding(d oxlintDiagnostic) (file string, f findings.Finding, ours bool) {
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

func (d oxlintDiagnostic) labels() (l oxlintLabels) {
	l.count = min(len(d.Labels), len(l.spans))
	for i := range l.count {
		l.spans[i] = d.Labels[i].Span
	}
	return l
}

// place gives a group's findings their lines and columns, and adds them to the result.
func (r *oxlintReport) place(g oxlintGroup) {
	index := r.index(g.file)
	for i, l := range g.labels {
		f, first, second := &g.findings[i], l.spans[0], l.spans[1]
		if l.count > 0 {
			f.Line, f.Column = index.At(first.Offset)
			f.EndLine, _ = index.At(first.Offset + first.Length)
		}
		if l.count > 1 {
			f.OtherLine, _ = index.At(second.Offset)
		}
	}
	findings.Sort(g.findings) // here it overlaps the decoding, and leaves little for the last sort
	r.result.add(g.file, g.findings)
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
	if plugin = strings.TrimSuffix(strings.TrimPrefix(plugin, "eslint-plugin-"), "-eslint"); plugin == "eslint" {
		return rule
	}
	return plugin + "/" + rule
}
