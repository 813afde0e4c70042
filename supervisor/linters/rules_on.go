package linters

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
)

// checkRulesOn fails for a selected rule that is off for every file. It would find nothing, and so read as clean.
func (s *Set) checkRulesOn(ctx context.Context, survey *Survey) error {
	if len(s.options.Rules) == 0 {
		return nil
	}
	reported := survey.Result.rules()
	batches := Batches(survey.unnarrowed, s.LintersOf)
	for _, name := range s.options.Rules {
		if isAmong(name, reported) || slices.ContainsFunc(batches, func(b Batch) bool { return b.mayReport(ctx, name) }) {
			continue
		}
		hint := ""
		if batches[0].is("oxlint") {
			hint = ", and pass --type-aware if it needs types"
		}
		return fmt.Errorf("the rule %q is off for every file here, so it would find nothing; turn it on in %s%s", name, batches[0].Config, hint)
	}
	return ctx.Err()
}

// mayReport is false only if the linter shows that a rule is off for all the batch's files, or has no such rule.
func (b Batch) mayReport(ctx context.Context, name string) bool {
	if name == unusedDirective || strings.Contains(strings.Join(b.arguments(), " "), findings.Base(name)) {
		return true
	}
	on, err := b.listRulesOn(ctx)
	if errors.Is(err, errNoList) {
		known, _, err := b.linter.knows(ctx, name, b.present())
		return known || err != nil
	}
	// Linters spell a plugin's name one way in a report and another in their settings.
	return err != nil || isAmong(findings.Base(name), on)
}

// RulesOn returns the rules that are likely to be on for the batch's files, among other names. Where the
// linter cannot say, they are those that its configuration names.
func (b Batch) RulesOn(ctx context.Context) []string {
	if o, ok := b.linter.(*oxlint); ok && !o.mayUse("extends") && !o.mayUse("categories") {
		return namedRules(b.configText()) // which saves a start of the linter before the first attempt
	}
	on, err := b.listRulesOn(ctx)
	if err != nil {
		return namedRules(b.configText())
	}
	return on
}

// ruleLister is a linter that can say which rules are on.
type ruleLister interface {
	// rulesOn returns those that are on for any of the files, among other names.
	rulesOn(ctx context.Context, files []string) ([]string, error)
}

func (b Batch) listRulesOn(ctx context.Context) ([]string, error) {
	linter, canList := b.linter.(ruleLister)
	if !canList {
		return nil, errNoList
	}
	return linter.rulesOn(ctx, b.present())
}

// onePerConfig keeps one file for each configuration that the linter may apply, and each kind of file.
func (w *Workspace) onePerConfig(files []string) map[*Workspace][]string {
	type key struct {
		owner *Workspace
		kind  string
	}
	seen, kept := map[key]bool{}, map[*Workspace][]string{}
	for _, file := range files {
		k := key{w.set.configuring(path.Join(w.Dir, file), w.Tool), path.Ext(file)}
		if !seen[k] {
			seen[k], kept[k.owner] = true, append(kept[k.owner], file)
		}
	}
	return kept
}

var (
	errNoList = errors.New("the linter has no list of the rules that are on")
	errUnsure = errors.New("the linter does not say which rules are on")
	isOff     = regexp.MustCompile(`^[\s\[]*(?:["'](?:allow|off)["']|0\b|null\b|\{\s*"level"\s*:\s*"off")`)
	quotedKey = regexp.MustCompile(`["']([\w@/-]+)["']\s*:`)
)

// namedRules returns the keys of a configuration whose value does not turn them off.
func namedRules(text []byte) (names []string) {
	for _, at := range quotedKey.FindAllSubmatchIndex(text, -1) {
		if !isOff.Match(text[at[1]:]) {
			names = append(names, string(text[at[2]:at[3]]))
		}
	}
	return names
}
