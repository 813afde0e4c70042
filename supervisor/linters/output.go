package linters

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// skipTo drops what a tool's configuration printed before the report, which begins with start.
func skipTo(output io.Reader, start string) (io.Reader, error) {
	reader := bufio.NewReaderSize(output, 64<<10)
	for {
		if _, err := reader.Peek(len(start)); err != nil {
			return nil, err
		}
		// Neither peeking at what is buffered nor discarding it can fail.
		window, _ := reader.Peek(reader.Buffered())
		if at := bytes.Index(window, []byte(start)); at >= 0 {
			_, _ = reader.Discard(at)
			return reader, nil
		}
		_, _ = reader.Discard(len(window) - len(start) + 1)
	}
}

// lineSet returns a test for whether a name is one of the lines of a tool's output. A name may
// itself hold a line break.
func lineSet(output string) func(name string) bool {
	lines := lists.Set(strings.Split(output, "\n"))
	return func(name string) bool {
		return lines[name] || strings.Contains(name, "\n") && strings.Contains("\n"+output, "\n"+name+"\n")
	}
}

// severityOf reads any linter's word for a severity.
func severityOf(word string) findings.Severity {
	switch strings.ToLower(word) {
	case "warning", "warn":
		return findings.Warning
	case "info", "information", "advice", "hint", "note", "none":
		return findings.Info
	}
	return findings.Error
}

// inDiff returns the files whose old side a unified diff names, with this ending.
func inDiff(out sandbox.Output, files []string, ending string) []string {
	isLine := lineSet(string(out.Stdout))
	return lists.Filter(files, func(file string) bool { return isLine("--- " + file + ending) })
}
