package changes_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"lintburn/supervisor/findings"
)

// A sample is one file of an archive under testdata, with an agent's edit marked as in git's word diff:
// [-old-]{+new+}. A finding starts at <<rule>> or <<rule message>>. A last line that starts with "? "
// is the probe: an expression whose value the edit changes.
type sample struct {
	name, before, after, probe string
	findings                   []findings.Finding
}

var (
	editMark    = regexp.MustCompile(`(?s)\[-(.*?)-\]\{\+(.*?)\+\}`)
	findingMark = regexp.MustCompile(`<<([\w@/-]+) ?(.*?)>>`)
)

func parseSample(name, text string) sample {
	s := sample{name: name}
	text, s.probe, _ = strings.Cut(text, "\n? ")
	text = strings.TrimSuffix(text, "\n") + "\n"
	s.after = findingMark.ReplaceAllString(editMark.ReplaceAllString(text, "$2"), "")
	s.before = editMark.ReplaceAllString(text, "$1")
	for {
		at := findingMark.FindStringSubmatchIndex(s.before)
		if at == nil {
			return s
		}
		head := s.before[:at[0]]
		line := strings.Count(head, "\n") + 1
		s.findings = append(s.findings, findings.Finding{
			File: name, Line: line, EndLine: line, Column: len(head) - strings.LastIndexByte(head, '\n'),
			Rule: s.before[at[2]:at[3]], Message: s.before[at[4]:at[5]],
		})
		s.before = head + s.before[at[1]:]
	}
}

func samples(t *testing.T, kind string) (all []sample) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", kind, "*.txtar"))
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			s := parseSample(file.Name, string(file.Data))
			if len(s.findings) == 0 || s.before == s.after {
				t.Fatalf("%s has no finding or no edit", s.name)
			}
			all = append(all, s)
		}
	}
	if len(all) == 0 {
		t.Fatalf("no samples of %s", kind)
	}
	return all
}
