package review

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"unicode/utf8"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/guards"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/source"
)

// counts reports whether a finding is worth the agent's attention at this moment, if it is new.
func (r *review) counts(f findings.Finding) bool {
	return r.options.Selection().Has(f) && f.Rule != findings.NotLinted && (r.event.Moment == hooks.Stop || !unusedSoFar(f))
}

var (
	unusedRule = regexp.MustCompile(`(?i)^(?:(?:no-?)?unused-?(?:vars|variables|imports?|functionparameters|private-?class-?members|prop-types|state|props)?` +
		`|no-useless-assignment|no-dead-store|no-unassigned-vars|noUnassignedVariables|ineffassign|F401|F841|RUF059|ARG00\d|TS613[38]|TS619[2689])$`)
	unusedMessage = regexp.MustCompile(`is declared but (?:its value is )?never (?:read|used)|^All (?:imports|variables|destructured elements) .*unused`)
)

// unusedSoFar reports whether the agent's next edit may well use what the finding calls unused.
func unusedSoFar(f findings.Finding) bool {
	return unusedRule.MatchString(findings.Base(f.Rule)) || unusedMessage.MatchString(f.Message)
}

// sift works out which of each file's findings are new.
func (r *review) sift(ctx context.Context, files []*file) {
	indebted := where(files, func(f *file) bool { return slices.ContainsFunc(f.Findings, r.counts) })
	r.note(r.lintEarlier(ctx, where(indebted, func(f *file) bool { return f.earlier != nil && !f.judged })))
	for _, f := range files {
		f.fresh = r.introduced(f)
	}
	if indebted = where(indebted, func(f *file) bool { return len(f.fresh) > 0 }); len(indebted) > 0 {
		accepted, err := baseline.LoadConflicted(r.project.Root)
		r.note(err)
		for _, f := range indebted {
			beyond := accepted.Beyond(ctx, f.path, f.Text, findings.Filter(f.Findings, r.counts))
			f.fresh = without(f.fresh, without(f.fresh, beyond))
		}
	}
	for _, f := range files {
		f.fresh = append(f.fresh, suppressions(f)...)
		findings.Sort(f.fresh)
	}
}

// introduced returns the findings that the file's earlier text did not have.
func (r *review) introduced(f *file) []findings.Finding {
	list := findings.Filter(f.Findings, r.counts)
	if f.earlier == nil || len(list) == 0 {
		return list
	}
	if !f.blind {
		old := findings.Version{Text: f.earlier.Text, Findings: findings.Filter(f.earlier.Findings, r.counts)}
		list = findings.Compare(old, findings.Version{Text: f.Text, Findings: list}).Introduced
	}
	// Where the linter cannot tell, an untouched line is taken to be old. No import cycle leads back into the mirror.
	back := diff.MapLines(source.Plain(f.Text), source.Plain(f.earlier.Text))
	return findings.Filter(list, func(x findings.Finding) bool {
		unknowable := f.blind && !x.IsLintFailure() || rules.SpansFiles(x) && rules.NeedsPerson(x) != ""
		return !unknowable || !back.Keeps(x.Line)
	})
}

// without returns the findings of a text that a second list of them lacks.
func without(list, others []findings.Finding) []findings.Finding {
	type identity struct {
		rule, message string
		line, column  int
	}
	listed := map[identity]int{}
	for _, f := range others {
		listed[identity{f.Rule, f.Message, f.Line, f.Column}]++
	}
	return findings.Filter(list, func(f findings.Finding) bool {
		id := identity{f.Rule, f.Message, f.Line, f.Column}
		listed[id]--
		return listed[id] < 0
	})
}

// newSuppression is our name for a comment that silences a tool, and was not there before.
const newSuppression = "new-suppression"

func suppressions(f *file) (list []findings.Finding) {
	var before []byte
	if f.earlier != nil {
		before = source.Plain(f.earlier.Text)
	}
	text := source.Plain(f.Text)
	added := guards.NewSuppressions(f.path, before, text)
	if len(added) == 0 {
		return nil
	}
	lines := diff.Lines(text)
	for _, s := range added {
		line := lineAt(lines, s.Line)
		list = append(list, findings.Finding{File: f.path, Line: s.Line, Column: utf8.RuneCountInString(line[:min(s.Column-1, len(line))]) + 1,
			Rule: newSuppression, Severity: findings.Error, Message: "This suppression is new: " + s.Text,
			Help: "Take the comment out, and fix what it hides."})
	}
	return list
}

func lineAt(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return lines[number-1]
}

// lintEarlier finds out what the earlier texts held. Most edits are to a file that has been edited
// before, so the result is kept for as long as the configuration stays the same.
func (r *review) lintEarlier(ctx context.Context, files []*file) error {
	if len(files) == 0 {
		return nil
	}
	var setup []string
	for _, name := range r.configs.Files() {
		text, _ := os.ReadFile(r.project.Abs(name)) // it was readable a moment ago
		setup = append(setup, name, string(text))
	}
	configured := digest(setup...)
	key := func(f *file) string { return digest(configured, f.path, string(f.earlier.Text)) }

	texts := map[string][]byte{}
	for _, f := range files {
		if f.judged = true; bytes.Equal(f.Text, f.earlier.Text) {
			f.earlier.Findings = f.Findings
		} else if !r.memory.recall(oldFindings, key(f), &f.earlier.Findings) {
			texts[f.path] = f.earlier.Text
		}
	}
	var result linters.Result
	var err error
	if len(texts) > 0 {
		result, err = r.lintTexts(ctx, texts)
	}
	for _, f := range files {
		if _, asked := texts[f.path]; asked {
			list, linted := result[f.path]
			if f.earlier.Findings, f.blind = list, !linted; linted {
				r.note(r.memory.keep(oldFindings, key(f), list))
			}
		}
		f.blind = f.blind || slices.ContainsFunc(f.earlier.Findings, findings.Finding.IsLintFailure)
	}
	if err != nil {
		return fmt.Errorf("cannot lint the committed text, so only findings on changed lines count: %w", err)
	}
	return nil
}
