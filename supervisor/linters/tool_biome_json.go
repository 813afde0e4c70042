package linters

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// biomeRecord is a diagnostic of the json reporter, which every version has, in one of two shapes.
type biomeRecord struct {
	Category string        `json:"category"`
	Severity string        `json:"severity"`
	Message  string        `json:"message"`
	Path     string        `json:"-"`
	Start    biomePosition `json:"-"`
	End      biomePosition `json:"-"`
	Fix      findings.Fix  `json:"-"`
	Diff     *biomeDiff    `json:"diff,omitempty"` // of an assist, from a version that cannot apply one alone
}

type biomePosition struct{ Line, Column int }

type biomeSummary struct{ Unchanged, Skipped int } // files

// records runs a command that changes nothing, with the json reporter.
func (b *biome) records(ctx context.Context, args, files []string) (list []biomeRecord, summary biomeSummary, err error) {
	if len(files) == 0 { // it would take the whole folder
		return nil, summary, nil
	}
	indexes := map[string]*source.Index{}
	index := func(file string) *source.Index {
		if indexes[file] == nil {
			indexes[file] = b.index(file)
		}
		return indexes[file]
	}
	decode := b.decodeLineRecord
	if !b.has(biomeCountsLines) {
		decode = b.decodeSpanRecord
	}
	code, err := b.stream(ctx, append(slices.Clone(args), "--reporter=json"), files, func(output io.Reader) error {
		output, err := skipTo(output, `{"summary":`)
		if err == nil && b.has(biomeCountsLines) {
			output, err = escapeBiomeStrings(output)
		}
		if err != nil {
			return err
		}
		decoder := json.NewDecoder(output)
		skip := func(tokens ...string) (err error) {
			for range tokens {
				_, err = decoder.Token()
			}
			return err
		}
		if err := cmp.Or(skip("{", "summary"), decoder.Decode(&summary), skip("diagnostics", "[")); err != nil {
			return err
		}
		for decoder.More() { // one at a time, since each may hold its whole file
			record, err := decode(decoder, index)
			if err != nil {
				return err
			}
			list = append(list, record)
		}
		return skip("]")
	})
	if err == nil && code != 0 && len(list) == 0 {
		err = &Broken{Workspace: b.Workspace, Code: code}
	}
	return list, summary, err
}

var biomeString = regexp.MustCompile(`(?s)("(?:message|path|text)":)(".*?")(,"(?:category|start)":|\}[,\]])`)

// escapeBiomeStrings mends the report of a version that prints paths, or messages too, as they are.
func escapeBiomeStrings(output io.Reader) (io.Reader, error) {
	text, err := io.ReadAll(output)
	if !json.Valid(text) {
		text = biomeString.ReplaceAllFunc(text, func(field []byte) []byte {
			parts := biomeString.FindSubmatch(field)
			if json.Valid(parts[2]) {
				return field
			}
			escaped, _ := json.Marshal(string(parts[2][1 : len(parts[2])-1])) // any string can be
			return slices.Concat(parts[1], escaped, parts[3])
		})
	}
	return bytes.NewReader(text), err
}

func (b *biome) decodeLineRecord(decoder *json.Decoder, index func(string) *source.Index) (biomeRecord, error) {
	var d struct {
		Category, Severity, Message string
		Location                    struct {
			Path       string
			Start, End biomePosition // code points, the BOM among them
		}
	}
	err := decoder.Decode(&d)
	r := biomeRecord{Category: d.Category, Severity: d.Severity, Message: d.Message, Path: b.relative(d.Location.Path),
		Start: d.Location.Start, End: d.Location.End, Fix: findings.MaybeFix}
	if r.Start.Line == 1 {
		r.Start.Column = index(r.Path).FromBOM(1, r.Start.Column)
	}
	return r, err
}

func (b *biome) decodeSpanRecord(decoder *json.Decoder, index func(string) *source.Index) (biomeRecord, error) {
	var d struct {
		Category, Severity, Description string
		Message                         biomeMarkup
		Location                        struct {
			Path struct{ File string }
			Span *[2]int // in bytes
		}
		Advices struct {
			Advices []struct {
				Log  [2]json.RawMessage // a severity and markup
				Diff *biomeDiff
			}
		}
	}
	err := decoder.Decode(&d)
	r := biomeRecord{Category: d.Category, Severity: d.Severity, Message: cmp.Or(d.Description, d.Message.String()), Path: b.relative(path.Clean(d.Location.Path.File))}
	if span := d.Location.Span; span != nil {
		r.Start.Line, r.Start.Column = index(r.Path).At(span[0])
		r.End.Line, _ = index(r.Path).At(span[1])
	}
	for _, advice := range d.Advices.Advices {
		var log biomeMarkup
		_ = json.Unmarshal(advice.Log[1], &log) // other kinds of advice have none
		switch rule, _ := biomeRuleOf(r.Category); {
		case strings.HasPrefix(log.String(), "Safe fix:"):
			r.Fix = findings.SafeFix
		case strings.HasPrefix(log.String(), "Unsafe fix:"):
			r.Fix = max(r.Fix, findings.UnsafeFix)
		case advice.Diff != nil && isAssist(rule):
			r.Diff, r.Fix = advice.Diff, cmp.Or(r.Fix, findings.SafeFix)
			r.Start = biomePosition{max(r.Start.Line, 1), max(r.Start.Column, 1)} // version 1 gives no place for imports
		}
	}
	return r, err
}

type biomeMarkup []struct{ Content string }

func (m biomeMarkup) String() string {
	var text strings.Builder
	for _, part := range m {
		text.WriteString(part.Content)
	}
	return text.String()
}

// lintByJSON is lint for the versions whose rdjson reporter is missing, or gives no severities.
func (b *biome) lintByJSON(ctx context.Context, files []string) (Result, error) {
	list, summary, err := b.records(ctx, b.lintArgs(), files)
	if err != nil {
		return nil, err
	}
	looked := func(string) bool { return true }
	if summary.Unchanged != len(files) || summary.Skipped > 0 {
		out, err := b.capture(ctx, b.lintArgs("--max-diagnostics=0", "--verbose"), files)
		if err != nil {
			return nil, err
		} else if out.Code > 1 {
			return nil, b.failure(out)
		}
		looked = biomeProcessed(out)
	}
	result := Result{}
	for _, file := range lists.Filter(files, looked) {
		result[file] = nil
	}
	return result, b.addRecords(result, list, files)
}

// addRecords adds the json reporter's findings. What it says of a whole file, unless a rule says it, is that it skipped the file.
func (b *biome) addRecords(result Result, list []biomeRecord, files []string) error {
	given := lists.Set(files)
	for _, r := range list {
		rule, isRule := biomeRuleOf(r.Category)
		f := findings.Finding{Rule: rule, Message: r.Message, Severity: severityOf(r.Severity), Line: r.Start.Line, Column: r.Start.Column, EndLine: r.End.Line}
		switch {
		case !given[r.Path] && f.Severity == findings.Error:
			return &Broken{Workspace: b.Workspace, Code: 1, Words: r.Path + ": " + r.Message}
		case !given[r.Path], r.Category == "format": // a remark on the configuration, or the formatter's business
			continue
		case f.Line == 0 && (!isRule || r.Category == "organizeImports"):
			if !slices.ContainsFunc(result[r.Path], findings.Finding.IsLintFailure) { // version 1 says it for each of its passes
				result[r.Path] = append(result[r.Path], notLinted("biome did not lint it: "+cmp.Or(r.Message, "it is over files.maxSize")))
			}
			continue
		case isRule:
			f.Fix, f.Suggested, f.URL = r.Fix, r.Fix == findings.UnsafeFix, biomeURL(rule)
		}
		f.Raw, _ = json.Marshal(r) // it holds only strings and numbers
		result[r.Path] = append(result[r.Path], f)
	}
	return nil
}

var capital = regexp.MustCompile(`[A-Z]`)

func biomeURL(rule string) string {
	section := "linter/rules/"
	if isAssist(rule) {
		section = "assist/actions/"
	}
	return "https://biomejs.dev/" + section + strings.ToLower(capital.ReplaceAllString(findings.Base(rule), "-$0"))
}

// biomeDiff turns a file's text into the fixed one. Its ranges are pieces of the dictionary.
type biomeDiff struct {
	Dictionary string `json:"dictionary"`
	Ops        []struct {
		DiffOp map[string]struct {
			Range [2]int `json:"range"`
		} `json:"diffOp,omitempty"` // one of equal, delete and insert
		EqualLines *struct {
			Count int `json:"line_count"` // one fewer than the line breaks
		} `json:"equalLines,omitempty"`
	} `json:"ops"`
}

// edits returns none unless the diff fits the text.
func (d biomeDiff) edits(text []byte) (edits []edit) {
	at := 0
	for _, op := range d.Ops {
		for n := 0; op.EqualLines != nil && n <= op.EqualLines.Count; n++ {
			_, rest, _ := bytes.Cut(text[at:], []byte("\n"))
			at = len(text) - len(rest)
		}
		for kind, piece := range op.DiffOp {
			if !orderly([]edit{{start: piece.Range[0], end: piece.Range[1]}}, len(d.Dictionary)) {
				return nil
			}
			switch words := d.Dictionary[piece.Range[0]:piece.Range[1]]; {
			case kind == "insert":
				edits = append(edits, edit{at, at, words})
			case !bytes.HasPrefix(text[at:], []byte(words)):
				return nil
			case kind == "delete":
				edits = append(edits, edit{at, at + len(words), ""})
				fallthrough
			default:
				at += len(words)
			}
		}
	}
	return edits
}

// applyAssist applies a file's first wanted assist. Each diff is of the whole file, so the others wait for the next pass.
func (b *biome) applyAssist(file File) error {
	for _, f := range file.Wanted {
		var record biomeRecord
		if json.Unmarshal(f.Raw, &record) == nil && record.Diff != nil && (f.Fix == findings.SafeFix || b.set.options.Unsafe) {
			return b.rewrite(file, [][]edit{record.Diff.edits(file.Text)})
		}
	}
	return nil
}
