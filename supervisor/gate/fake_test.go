package gate

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/facts"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/probe"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
)

// world stands in for the project, its mirror and its tools. Files are lines of words:
//
//	bad RULE       a finding that only an agent can fix
//	auto RULE TEXT a finding that the linter fixes, by making TEXT the line
//	!!             a parse error
type world struct {
	t            *testing.T
	user, mirror map[string]string
	// check says what is wrong with the mirror, if anything.
	check                              func(files map[string]string) *checks.Failure
	reset                              func() (worse bool)
	checkRuns, focusedRuns, probedRuns int
	published                          [][]string
}

func newWorld(t *testing.T, files map[string]string) (*world, *Gate) {
	w := &world{t: t, user: files, check: func(map[string]string) *checks.Failure { return nil }}
	return w, &Gate{Mirror: w, Checks: w, Publish: w.publish, Facts: facts.New(t.TempDir(), nil, facts.Options{}),
		Policy: Policy{GuardsOff: []string{"gutting", "reformat"}, Require: record.Review}}
}

func lint(path, text string) (list []findings.Finding) {
	for i, line := range strings.Split(text, "\n") {
		f := findings.Finding{File: path, Line: i + 1, EndLine: i + 1, Column: 1, Severity: findings.Error}
		switch words := append(strings.Fields(line), "", ""); words[0] {
		case "!!":
			f.Rule = findings.ParseError
		case "bad":
			f.Rule = words[1]
		case "auto":
			f.Rule, f.Fix = words[1], findings.SafeFix
		default:
			continue
		}
		list = append(list, f)
	}
	return list
}

func (w *world) autofix(path string) Candidate {
	return Candidate{Path: path, Base: findings.Version{Text: []byte(w.user[path]), Findings: lint(path, w.user[path])},
		Wants: func(findings.Finding) bool { return true }, Layout: KeepFormatted}
}

func (w *world) edit(path, text string) Candidate {
	c := w.autofix(path)
	c.ByAgent, c.Edited = true, []byte(text)
	return c
}

func (w *world) judge(g *Gate, candidates ...Candidate) []record.Outcome {
	w.t.Helper()
	verdicts, err := g.Judge(w.t.Context(), candidates)
	if err != nil {
		w.t.Fatal(err)
	}
	var outcomes []record.Outcome
	for _, v := range verdicts {
		outcomes = append(outcomes, v.Outcome)
	}
	return outcomes
}

func (w *world) Sync(ctx context.Context) error        { return ctx.Err() }
func (w *world) UserHas(file string, text []byte) bool { return w.user[file] == string(text) }
func (w *world) Read(file string) ([]byte, error)      { return []byte(w.mirror[file]), nil }
func (w *world) Formatter(string) string               { return "" }

func (w *world) Stage(_ context.Context, texts map[string][]byte) error {
	w.mirror = maps.Clone(w.user)
	for file, text := range texts {
		w.mirror[file] = string(text)
	}
	return nil
}

func (w *world) Lint(_ context.Context, files []string) (linters.Result, error) {
	result := linters.Result{}
	for _, file := range files {
		result[file] = lint(file, w.mirror[file])
	}
	return result, nil
}

func (w *world) Fix(_ context.Context, files []linters.File) error {
	for _, file := range files {
		lines := strings.Split(w.mirror[file.Path], "\n")
		for _, f := range file.Wanted {
			lines[f.Line-1] = strings.Join(strings.Fields(lines[f.Line-1])[2:], " ")
		}
		w.mirror[file.Path] = strings.Join(lines, "\n")
	}
	return nil
}

func (w *world) Format(context.Context, []string) error { return nil }

func (w *world) Settle(context.Context) (map[string]bool, error) { return nil, nil }

func (w *world) Reset(context.Context) (bool, error) {
	w.checkRuns++
	return w.reset != nil && w.reset(), nil
}

func (w *world) Run(context.Context, linters.Result) (*checks.Failure, error) {
	w.checkRuns++
	return w.check(w.mirror), nil
}

func (w *world) RunCommands(ctx context.Context) (*checks.Failure, error) { return w.Run(ctx, nil) }

// Probe reaches no site.
func (w *world) Probe(_ context.Context, files []*probe.File) (*checks.Failure, error) {
	w.probedRuns++
	texts := maps.Clone(w.user)
	for _, f := range files {
		texts[f.Path] = string(f.Text)
	}
	return w.check(texts), nil
}

func (w *world) Try(ctx context.Context, _ []string) (*checks.Failure, error) { return w.Run(ctx, nil) }

// Compile takes a check that names its errors for the compiler.
func (w *world) Compile(_ context.Context, only []string) (*checks.Failure, error) {
	if only == nil {
		w.checkRuns++
	} else {
		w.focusedRuns++
	}
	failure := w.check(w.mirror)
	if failure != nil {
		failure.Errors = lists.Filter(failure.Errors, func(e findings.Finding) bool { return only == nil || slices.Contains(only, e.File) })
	}
	if failure == nil || failure.Errors == nil {
		return nil, nil
	}
	return failure, nil
}

func (w *world) publish(edits []source.Edit) (map[string]bool, error) {
	published := map[string]bool{}
	for _, e := range edits {
		if w.UserHas(e.Path, e.Old) {
			w.user[e.Path], published[e.Path] = string(e.New), true
		}
	}
	w.published = append(w.published, slices.Sorted(maps.Keys(published)))
	return published, nil
}
