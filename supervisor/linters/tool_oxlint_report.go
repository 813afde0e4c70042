package linters

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"runtime"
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
		Span struct {
			Offset int `json:"offset"` // in bytes, like the length
			Length int `json:"length"`
		} `json:"span"`
	} `json:"labels"`
}

// oxlintReport reads one run's JSON. Oxlint prints it when all its work is done, so every core is
// free to decode a part.
type oxlintReport struct {
	*oxlint
	given  map[string]string // each file, by the name that Oxlint prints for it
	linted int               // how many files it says that it looked at

	mu       sync.Mutex
	result   Result
	unplaced []string          // errors about no file of ours
	crashes  map[string]string // what a plugin threw, by file
}

func (o *oxlint) newReport(files []string) *oxlintReport {
	r := &oxlintReport{oxlint: o, result: Result{}, given: map[string]string{}, crashes: map[string]string{}, linted: -1}
	for _, file := range files {
		r.given[strings.ReplaceAll(file, `\`, "/")] = file
	}
	return r
}

const (
	partSize  = 256 << 10 // how much of the report is decoded at a time, in bytes
	partLimit = 32 << 20  // a record is held whole, and may quote much of its file twice
)

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func (r *oxlintReport) read(output io.Reader) error {
	// A configuration in JavaScript may print before the report does.
	report, err := skipTo(output, `{ "diagnostics"`)
	if err != nil {
		return err
	}
	part := &io.LimitedReader{R: report, N: partLimit}
	decoder := jsontext.NewDecoder(part, lenient)
	for range len([]string{"{", "diagnostics", "["}) {
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
	}
	var parts errgroup.Group
	parts.SetLimit(runtime.GOMAXPROCS(0))
	for err == nil && decoder.PeekKind() == '{' {
		var records []jsontext.Value
		part.N = partLimit
		if records, err = readPart(decoder); err == nil {
			parts.Go(func() error { return r.add(records) })
		}
	}
	if err := cmp.Or(parts.Wait(), err); err != nil {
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

// readPart returns the next records, in one piece of memory.
func readPart(decoder *jsontext.Decoder) (records []jsontext.Value, err error) {
	for part := make([]byte, 0, partSize+partSize/16); len(part) < partSize && decoder.PeekKind() == '{'; {
		record, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		part = append(part, record...)
		records = append(records, part[len(part)-len(record):len(part):len(part)])
	}
	return records, nil
}

// add decodes records, in which a file's findings come together.
func (r *oxlintReport) add(records []jsontext.Value) error {
	var d oxlintDiagnostic
	var file string
	var index *source.Index
	list := make([]findings.Finding, 0, len(records))
	flush := func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(list) > 0 {
			r.result[file], list = append(r.result[file], list...), list[:0]
		}
	}
	defer flush()
	rules := map[string]string{} // by code, so that a rule's findings share its name
	for _, record := range records {
		d = oxlintDiagnostic{Labels: d.Labels[:0]}
		if err := json.Unmarshal(record, &d, lenient); err != nil {
			return err
		}
		name, ours := r.given[d.Filename]
		if !ours {
			r.addUnplaced(d)
			continue
		}
		if name != file {
			flush()
			file, index = name, r.index(name)
		}
		if d.Code == "" || rules[d.Code] == "" {
			rules[d.Code] = d.rule()
		}
		f := findings.Finding{Rule: rules[d.Code], Message: d.Message, Help: d.Help, URL: d.URL, Severity: severityOf(d.Severity)}
		if d.Code == "" && strings.HasPrefix(d.Message, pluginCrash) {
			f = r.addCrash(name, d.Message)
		}
		if r.set.KeepRaw {
			f.Raw = []byte(record)
		}
		if len(d.Labels) > 0 {
			span := d.Labels[0].Span
			f.Line, f.Column = index.At(span.Offset)
			f.EndLine, _ = index.At(span.Offset + span.Length)
			if len(d.Labels) > 1 {
				f.OtherLine, _ = index.At(d.Labels[1].Span.Offset)
			}
		}
		list = append(list, f)
	}
	return nil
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

// addUnplaced takes an error with no file name of ours. One about a file that cannot be read names it in its text.
func (r *oxlintReport) addUnplaced(d oxlintDiagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if match := unreadable.FindStringSubmatch(d.Message); match != nil {
		if file, ours := r.given[r.relative(strings.ReplaceAll(match[1], `\`, "/"))]; ours {
			r.result[file] = append(r.result[file], notLinted("oxlint cannot read it: "+match[2]))
			return
		}
	}
	r.unplaced = append(r.unplaced, strings.TrimSpace(d.Filename+" "+d.Message+" "+d.Help))
}

// pluginCrash starts the message for what a JavaScript plugin threw. The file's path and a stack trace follow.
const pluginCrash = "Error running JS plugin."

func (r *oxlintReport) addCrash(file, message string) findings.Finding {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.crashes[file] = message
	return notLinted("a plugin of oxlint crashed on it: " + (&Broken{Words: message}).cause())
}

var unreadable = regexp.MustCompile(`(?s)^Failed to open file (.+) with error "?(.*?)"?$`)

// unusedDirective is our name for the report on a suppression that suppresses nothing, which has no rule.
const unusedDirective = "unused-disable-directive"

func oxlintRuleName(plugin, rule string) string {
	if plugin = strings.TrimSuffix(strings.TrimPrefix(plugin, "eslint-plugin-"), "-eslint"); plugin == "eslint" {
		return rule
	}
	return plugin + "/" + rule
}
