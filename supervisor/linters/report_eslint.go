package linters

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

// eslintReport reads ESLint's json-with-metadata format, or its json format, which is the results alone.
type eslintReport struct {
	keepRaw     bool // even of a finding with no fix
	texts       interner
	files       []eslintFile
	missingRule string // what ESLint says of a configured rule that does not exist
}

// eslintFile is one result. Its findings' columns count UTF-16 units.
type eslintFile struct {
	path     string
	ignored  bool
	findings []findings.Finding
}

// UnmarshalJSONFrom reads either format.
func (r *eslintReport) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	r.texts = interner{}
	var report struct {
		Results  eachRecord
		Metadata struct {
			RulesMeta map[string]struct{ Docs struct{ URL string } }
		}
	}
	report.Results = r.addFile
	if decoder.PeekKind() == '[' {
		return report.Results.UnmarshalJSONFrom(decoder)
	}
	err := json.UnmarshalDecode(decoder, &report)
	for _, file := range r.files {
		for i, f := range file.findings {
			file.findings[i].URL = report.Metadata.RulesMeta[f.Rule].Docs.URL
		}
	}
	return err
}

func (r *eslintReport) addFile(record jsontext.Value) error {
	var result struct {
		FilePath                     string
		Messages, SuppressedMessages []jsontext.Value
	}
	if err := decodeRecord(record, &result); err != nil {
		return err
	}
	file := eslintFile{path: result.FilePath, findings: slices.Grow([]findings.Finding(nil), len(result.Messages))}
	for _, raw := range slices.Concat(result.Messages, result.SuppressedMessages) {
		var m eslintMessage
		if err := decodeRecord(raw, &m); err != nil {
			return err
		}
		switch {
		case m.RuleID == "" && m.Line == 0 && strings.HasPrefix(m.Message, "File ignored"):
			file.ignored = true
		case len(m.Suppressions) > 0 && m.Suppressions[0].Kind != "file":
		// With an .eslintrc, a rule that does not exist is reported at the first character of every file.
		case strings.HasPrefix(m.Message, "Definition for rule ") && m.Line == 1 && m.Column == 1 && m.EndLine <= 1 && m.EndColumn <= 2:
			r.missingRule = cmp.Or(r.missingRule, "The configuration names a rule that is not found. "+m.Message)
		default:
			f := r.texts.share(m.finding())
			if r.keepRaw || m.Fix != nil || len(m.Suggestions) > 0 { // rangeFixes reads the edits from it
				f.Raw = []byte(raw)
			}
			file.findings = append(file.findings, f)
		}
	}
	r.files = append(r.files, file)
	return nil
}

type eslintMessage struct {
	RuleID                           string
	Fatal                            bool
	Severity                         int // 1 warning, 2 error
	Message                          string
	Line, Column, EndLine, EndColumn int // the columns in UTF-16 units
	Fix                              *rangeFix
	Suggestions                      []struct{ Desc string }
	Suppressions                     []struct{ Kind string } // "directive" for a comment, "file" for the suppressions file
}

var eslintReportStart = regexp.MustCompile(`(?m)^(?:\[\s*(?:\{\s*"filePath"|\]\s*\z)|\{\s*"results"\s*:\s*\[)`)

// decodeESLint reads a report in either format, whatever a configuration has printed before it.
func decodeESLint(text []byte) (*eslintReport, error) {
	text = source.WithoutBOM(text)
	start := eslintReportStart.FindIndex(text)
	if start == nil {
		return nil, errors.New("it holds no list of results")
	}
	report := &eslintReport{keepRaw: true}
	return report, decodeFirst(bytes.NewReader(text[start[0]:]), report)
}

func readESLint(text []byte) (list []located, err error) {
	report, err := decodeESLint(text)
	if err != nil {
		return nil, err
	} else if report.missingRule != "" {
		return nil, errors.New(report.missingRule)
	}
	for _, file := range report.files {
		for _, f := range file.findings {
			f.File = file.path
			list = append(list, located{f, true})
		}
	}
	return list, nil
}

func (m eslintMessage) finding() findings.Finding {
	f := findings.Finding{Rule: m.RuleID, Message: m.Message, Line: m.Line, Column: m.Column, EndLine: m.EndLine,
		Severity: findings.Error, Suppressed: len(m.Suppressions) > 0}
	switch {
	case m.Fatal:
		f.Rule = findings.ParseError
	case m.RuleID == "":
		f.Rule = unusedDirective
	}
	if m.Severity == 1 {
		f.Severity = findings.Warning
	}
	if m.Fix != nil {
		f.Fix = findings.SafeFix
	}
	if len(m.Suggestions) > 0 {
		f.Help, f.Suggested = m.Suggestions[0].Desc, m.Fix == nil
	}
	return f
}

// eslintResult places a report's findings in the workspace.
func (w *Workspace) eslintResult(report *eslintReport, code int) (Result, error) {
	if report.missingRule != "" {
		return nil, &Broken{Workspace: w, Code: code, Words: report.missingRule}
	}
	result := Result{}
	for _, file := range report.files {
		name := w.relative(file.path)
		if len(file.findings) > 0 {
			index := w.index(name)
			for i, f := range file.findings {
				file.findings[i].Column = index.FromUTF16(f.Line, f.Column)
			}
		} else if file.ignored {
			continue
		}
		result.add(name, file.findings)
	}
	return result, w.markSuppressed(result)
}

// eslintPrinted is eslintResult for a tool that prints its report, and exits with 1 for errors and for a crash.
func (w *Workspace) eslintPrinted(out sandbox.Output) (Result, error) {
	report, err := decodeESLint(out.Stdout)
	if err != nil || out.Code > 1 {
		return nil, w.failure(out)
	}
	result, err := w.eslintResult(report, out.Code)
	if err == nil && out.Code != 0 && len(result.rules()) == 0 {
		return nil, w.failure(out)
	}
	return result, err
}

// applyRangeFixes applies the edits that came with the wanted findings.
func (w *Workspace) applyRangeFixes(files []File) error {
	for _, file := range files {
		if err := w.rewrite(file, rangeFixes(file)); err != nil {
			return err
		}
	}
	return nil
}
