package review

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/guards"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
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

// findNew works out which of each file's findings are new: those that no earlier version had, and
// that the baseline does not accept. A clean file needs no earlier version.
func (r *review) findNew(ctx context.Context, files []*file) error {
	suppressing := map[*file]bool{}
	for _, f := range files {
		f.newFindings, suppressing[f] = lists.Filter(f.Findings, r.counts), len(suppressions(f, nil)) > 0
	}
	hasNew := func(f *file) bool { return len(f.newFindings) > 0 }
	if err := r.findEarlier(ctx, lists.Filter(files, func(f *file) bool { return hasNew(f) || f.needsFormat || suppressing[f] })); err != nil {
		return err
	}
	for n := 0; ; n++ {
		open := lists.Filter(files, func(f *file) bool { return hasNew(f) && n < len(f.earlier) })
		if len(open) == 0 {
			break
		}
		r.note(r.lintEarlier(ctx, open, n))
		for _, f := range open {
			f.newFindings = both(f.newFindings, r.introduced(f, f.earlier[n]))
		}
	}
	if withNew := lists.Filter(files, hasNew); len(withNew) > 0 {
		accepted, err := baseline.Parse(r.project.Root, r.setting(baseline.Name))
		r.note(err)
		for _, f := range withNew {
			f.newFindings = both(f.newFindings, accepted.Beyond(ctx, f.path, f.Text, lists.Filter(f.Findings, r.counts)))
		}
	}
	for _, f := range lists.Filter(files, func(f *file) bool { return suppressing[f] }) {
		added := suppressions(f, nil)
		for _, v := range f.earlier {
			added = both(added, suppressions(f, v.Text))
		}
		f.newFindings = append(f.newFindings, added...)
		findings.Sort(f.newFindings)
	}
	return nil
}

// introduced returns the findings that an earlier version of the file did not have.
func (r *review) introduced(f *file, earlier *earlierVersion) []findings.Finding {
	list := lists.Filter(f.Findings, r.counts)
	if !earlier.lintFailed {
		old := findings.Version{Text: earlier.Text, Findings: lists.Filter(earlier.Findings, r.counts)}
		list = findings.Compare(old, findings.Version{Text: f.Text, Findings: list}).Introduced
	}
	// Where the linter cannot tell, an untouched line is taken to be old. No import cycle leads back into the mirror.
	back := diff.MapLines(source.Plain(f.Text), source.Plain(earlier.Text))
	return lists.Filter(list, func(x findings.Finding) bool {
		unknowable := earlier.lintFailed && !x.IsLintFailure() || rules.SpansFiles(x) && rules.NeedsPerson(x) != ""
		return !unknowable || !back.Keeps(x.Line)
	})
}

// both returns the findings of a text that are in two lists of them.
func both(list, others []findings.Finding) []findings.Finding {
	type identity struct {
		rule, message string
		line, column  int
	}
	listed := map[identity]int{}
	for _, f := range others {
		listed[identity{f.Rule, f.Message, f.Line, f.Column}]++
	}
	return lists.Filter(list, func(f findings.Finding) bool {
		id := identity{f.Rule, f.Message, f.Line, f.Column}
		listed[id]--
		return listed[id] >= 0
	})
}

// newSuppression is our name for a comment that silences a tool, and was not there before.
const newSuppression = "new-suppression"

func suppressions(f *file, before []byte) (list []findings.Finding) {
	text := source.Plain(f.Text)
	added := guards.NewSuppressions(f.path, source.Plain(before), text)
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

// setupDigest changes with the configuration. What is known of an earlier text is kept under it,
// since most edits are to a file that has been edited before.
func (r *review) setupDigest() string {
	var setup []string
	for _, name := range slices.Concat(r.configs.Files(), sortedKeys(r.settings)) {
		setup = append(setup, name, string(r.setting(name)))
	}
	return digest(setup...)
}

// lintEarlier finds out what each file's nth earlier version held.
func (r *review) lintEarlier(ctx context.Context, files []*file, n int) error {
	setup := r.setupDigest()
	key := func(f *file) string { return digest(setup, f.path, string(f.earlier[n].Text)) }

	texts := map[string][]byte{}
	for _, f := range files {
		switch v := f.earlier[n]; {
		case v.linted:
		case bytes.Equal(f.Text, v.Text):
			v.Findings = f.Findings
		case !r.memory.recall(oldFindings, key(f), &v.Findings):
			texts[f.path] = v.Text
		}
	}
	var result linters.Result
	var err error
	if len(texts) > 0 {
		result, err = r.lintTexts(ctx, texts)
	}
	for _, f := range files {
		v := f.earlier[n]
		if _, asked := texts[f.path]; asked {
			list, linted := result[f.path]
			v.Findings, v.lintFailed = list, !linted
			if linted {
				r.note(r.memory.keep(oldFindings, key(f), list))
			}
		}
		v.linted, v.lintFailed = true, v.lintFailed || slices.ContainsFunc(v.Findings, findings.Finding.IsLintFailure)
	}
	if err != nil {
		return fmt.Errorf("cannot lint the earlier text, so only findings on changed lines count: %w", err)
	}
	return nil
}
