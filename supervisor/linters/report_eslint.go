package linters

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

// eslintReport is what ESLint's json-with-metadata format holds. Its json format is the results alone.
type eslintReport struct {
	Results []struct {
		FilePath                     string
		Messages, SuppressedMessages []json.RawMessage
	}
	Metadata struct {
		RulesMeta map[string]struct{ Docs struct{ URL string } }
	}
}

// UnmarshalJSON reads either format.
func (r *eslintReport) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("[")) {
		return json.Unmarshal(text, &r.Results)
	}
	type object eslintReport
	return json.Unmarshal(text, (*object)(r))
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
func decodeESLint(text []byte) (report eslintReport, err error) {
	text = source.WithoutBOM(text)
	start := eslintReportStart.FindIndex(text)
	if start == nil {
		return report, errors.New("it holds no list of results")
	}
	err = json.NewDecoder(bytes.NewReader(text[start[0]:])).Decode(&report)
	return report, err
}

func readESLint(text []byte) ([]located, error) {
	report, err := decodeESLint(text)
	if err != nil {
		return nil, err
	}
	list, _, err := report.read()
	return list, err
}

// read returns the findings, and the paths of the files that were linted and not ignored.
func (r eslintReport) read() (list []located, linted []string, err error) {
	for _, result := range r.Results {
		ignored := false
		for _, raw := range slices.Concat(result.Messages, result.SuppressedMessages) {
			var m eslintMessage
			if err := json.Unmarshal(raw, &m); err != nil {
				return nil, nil, err
			}
			switch {
			case m.RuleID == "" && m.Line == 0 && strings.HasPrefix(m.Message, "File ignored"):
				ignored = true
			case len(m.Suppressions) > 0 && m.Suppressions[0].Kind != "file":
			// With an .eslintrc, a rule that does not exist is reported at the first character of every file.
			case strings.HasPrefix(m.Message, "Definition for rule ") && m.Line == 1 && m.Column == 1 && m.EndLine <= 1 && m.EndColumn <= 2:
				return nil, nil, errors.New("The configuration names a rule that is not found. " + m.Message)
			default:
				f := m.finding()
				f.File, f.URL, f.Raw = result.FilePath, r.Metadata.RulesMeta[m.RuleID].Docs.URL, raw
				list = append(list, located{f, true})
			}
		}
		if !ignored {
			linted = append(linted, result.FilePath)
		}
	}
	return list, linted, nil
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
func (w *Workspace) eslintResult(report eslintReport, code int) (Result, error) {
	list, linted, err := report.read()
	if err != nil {
		return nil, &Broken{Workspace: w, Code: code, Words: err.Error()}
	}
	result, indexes := Result{}, map[string]*source.Index{}
	for _, file := range linted {
		result[w.relative(file)] = nil
	}
	for _, f := range list {
		file := w.relative(f.File)
		if indexes[file] == nil {
			indexes[file] = w.index(file)
		}
		f.Column = indexes[file].FromUTF16(f.Line, f.Column)
		result[file] = append(result[file], f.Finding)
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
	if err == nil && out.Code != 0 && len(result.All()) == 0 {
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
