package linters

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

// reportReaders has a reader for each format that many tools print.
var reportReaders = map[string]func([]byte) ([]located, error){"sarif": readSARIF, "agent": readAgentFormat, "eslint": readESLint}

// decodeReport reads the object that begins a line of the text, whatever a tool says around it.
func decodeReport(text []byte, into any) error {
	text = bytes.TrimSpace(source.WithoutBOM(text))
	if !bytes.HasPrefix(text, []byte("{")) {
		start := bytes.Index(text, []byte("\n{"))
		if start < 0 {
			return errors.New("it holds no JSON object")
		}
		text = text[start:]
	}
	return json.NewDecoder(bytes.NewReader(text)).Decode(into)
}

// firstSignalCode is the first exit code that a shell keeps for a program that could not run or was killed.
const firstSignalCode = 126

// readReport gives an entry to each of the files, and keeps their findings and those about the
// whole tree. A tool that fails and reports nothing is broken, not clean.
func (w *Workspace) readReport(out sandbox.Output, format string, files []string) (Result, error) {
	list, err := reportReaders[format](out.Stdout)
	if err != nil {
		out.Stderr = fmt.Appendf(bytes.TrimSpace(out.Stderr), "\nIts output is not a report in the %s format: %v", format, err)
	}
	if err != nil || out.Code != 0 && len(list) == 0 || out.Code >= firstSignalCode {
		return nil, w.failure(out)
	}
	result := Result{}
	for _, file := range files {
		result[file] = nil
	}
	indexes := map[string]*source.Index{}
	for _, f := range list {
		f.Rule, f.Line, f.Column = cmp.Or(f.Rule, w.Name), max(f.Line, 0), max(f.Column, 0)
		file := w.relative(filepath.Clean(f.File))
		if _, asked := result[file]; !asked {
			if info, err := os.Stat(w.abs(file)); err == nil && info.Mode().IsRegular() {
				continue
			}
			// It is about a folder, a missing file, or a path that we cannot place.
			if f.File != "" {
				f.Message = f.Position() + ": " + f.Message
			}
			file, f.Line, f.Column, f.EndLine, f.Fix = "", 0, 0, 0, findings.NoFix
		}
		if f.utf16 && f.Line > 0 {
			if indexes[file] == nil {
				indexes[file] = w.index(file)
			}
			f.Column = indexes[file].FromUTF16(f.Line, max(f.Column, 1))
		}
		result[file] = append(result[file], f.Finding)
	}
	return result, nil
}
