package levels

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/facts"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/packed"
	"lintburn/supervisor/record"
)

// world stands in for the mirror and its tools. The proof is the real one.
type world struct {
	t      *testing.T
	last   map[string][]byte
	staged map[string][]byte
	rules  map[string]string // the linter reports each line that matches
	format func(string) string
	// compile returns the errors of a state.
	compile  func(files map[string][]byte) []findings.Finding
	measured int
	others   map[string][]byte
}

func newWorld(t *testing.T) *world {
	return &world{t: t, last: map[string][]byte{}, rules: map[string]string{"no-console": `console\.`, "no-var": `\bvar\b`, "curly": `if \(\w+\) [^{]`}}
}

func (w *world) Sync(context.Context) error { return nil }
func (w *world) Stage(_ context.Context, texts map[string][]byte) error {
	w.staged = maps.Clone(w.last)
	maps.Copy(w.staged, texts)
	return nil
}
func (w *world) Read(file string) ([]byte, error) { return w.staged[file], nil }

func (w *world) version(file, text string) findings.Version {
	v := findings.Version{Text: []byte(text)}
	for i, line := range strings.Split(text, "\n") {
		for rule, pattern := range w.rules {
			if at := regexp.MustCompile(pattern).FindStringIndex(line); at != nil {
				v.Findings = append(v.Findings, findings.Finding{File: file, Line: i + 1, EndLine: i + 1, Column: at[0] + 1, Rule: rule, Severity: findings.Error})
			}
		}
	}
	findings.Sort(v.Findings)
	return v
}

func (w *world) Lint(_ context.Context, files []string) (linters.Result, error) {
	result := linters.Result{}
	for _, file := range files {
		result[file] = w.version(file, string(w.staged[file])).Findings
	}
	return result, nil
}

func (w *world) Format(_ context.Context, files []string) error {
	for _, file := range files {
		w.staged[file] = []byte(w.format(string(w.staged[file])))
	}
	return nil
}

func (w *world) Formatter(string) string {
	if w.format == nil {
		return ""
	}
	return "stand-in"
}

func (w *world) errorsIn(files map[string][]byte) checks.Errors {
	state := map[string]findings.Version{}
	if w.compile != nil {
		for _, e := range w.compile(files) {
			state[e.File] = findings.Version{Text: files[e.File], Findings: append(state[e.File].Findings, e)}
		}
	}
	return checks.Errors{Checks: []map[string]findings.Version{state}}
}

func (w *world) Measure(context.Context) (checks.Errors, error) {
	w.measured++
	return w.errorsIn(w.staged), nil
}
func (w *world) Landed() checks.Errors { return w.errorsIn(w.last) }
func (w *world) Imports(_ string, text []byte) (files []string) {
	for _, match := range regexp.MustCompile(`from "\./(.+)"`).FindAllSubmatch(text, -1) {
		files = append(files, string(match[1]))
	}
	return files
}

// file has changed in one step. Each mark names a line of the new text by some of its words, with "tested:" before them for that level.
func (w *world) file(path, before, after string, marks ...string) File {
	var unproved []record.Change
	for _, mark := range marks {
		words, isTested := strings.CutPrefix(mark, "tested:")
		line := slices.IndexFunc(strings.Split(after, "\n"), func(line string) bool { return strings.Contains(line, words) }) + 1
		c := record.Change{Rules: []string{"no-console"}, Said: "It was noise.", Evidence: record.Review, Places: []record.Lines{{First: line, Last: line}}}
		if isTested {
			c.Evidence = record.Tested
		}
		unproved = append(unproved, c)
	}
	var trail Trail
	last := w.version(path, after)
	trail.Add(packed.Pack(w.version(path, before)), w.format == nil || w.format(before) == before, packed.Pack(last), unproved)
	w.last[path] = last.Text
	return trail.File(path, last, true)
}

func (w *world) split(files ...File) (*Verifier, []*Split) {
	w.t.Helper()
	root := w.t.TempDir()
	v := &Verifier{Mirror: w, Checks: w, Others: w.others, Facts: func(texts map[string][]byte) Facts { return facts.New(root, nil, facts.Options{Texts: texts}) }}
	splits, err := v.Split(w.t.Context(), files)
	if err != nil {
		w.t.Fatal(err)
	}
	return v, splits
}
