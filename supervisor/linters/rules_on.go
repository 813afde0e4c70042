package linters

import (
	"context"
	"encoding/json"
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

func isAmong(name string, rules []string) bool {
	return slices.ContainsFunc(rules, func(rule string) bool { return findings.Means(name, rule) })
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
		return mentioned(b.configText()) // which saves a start of the linter before the first attempt
	}
	on, err := b.listRulesOn(ctx)
	if err != nil {
		return mentioned(b.configText())
	}
	return on
}

func (b Batch) listRulesOn(ctx context.Context) ([]string, error) {
	switch linter := b.linter.(type) {
	case *oxlint:
		return linter.rulesOn(ctx, b.present())
	case *biome:
		return linter.rulesOn(ctx)
	case ruff:
		return linter.rulesOn(ctx, b.present())
	case stylelint:
		return linter.rulesOn(ctx, b.present())
	case golangci:
		return linter.rulesOn(ctx)
	}
	if b.Tool != &eslintTool || hasFlag(b.set.options.LinterArgs, "-c") || hasFlag(b.set.options.LinterArgs, "--config") {
		return nil, errNoList
	}
	return b.askESLint(ctx, "rules", b.present())
}

// onePer keeps one file for each configuration that the linter may apply, and each kind of file.
func (w *Workspace) onePer(files []string) map[*Workspace][]string {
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

func (o *oxlint) rulesOn(ctx context.Context, files []string) (on []string, err error) {
	type rules map[string]json.RawMessage
	typeAware := o.crossFile(ctx)
	for owner := range o.onePer(files) {
		var printed struct {
			Options   struct{ TypeAware, TypeCheck bool }
			Rules     rules
			Overrides []struct {
				Rules   rules
				Plugins []string
			}
		}
		if err := owner.printed(ctx, &printed, "{\n", owner.linter.(*oxlint).args("--print-config")...); err != nil {
			return nil, err
		}
		add := func(list rules) {
			for rule, setting := range list {
				if !isOff.Match(setting) {
					on = append(on, rule)
				}
			}
		}
		add(printed.Rules)
		for _, override := range printed.Overrides {
			if add(override.Rules); len(override.Plugins) > 0 {
				return nil, errUnsure
			}
		}
		// The printed configuration leaves out the rules of JavaScript plugins, and the compiler's errors are no rules.
		on = append(on, mentioned(owner.configText())...)
		if printed.Options.TypeCheck || slices.Contains(o.args(), "--type-check") {
			return nil, errUnsure
		}
		typeAware = typeAware || printed.Options.TypeAware
	}
	if typeAware {
		return on, nil
	}
	all, err := o.builtins(ctx)
	if err != nil {
		return nil, err
	}
	// These are set up, and do not run.
	for _, rule := range all.rules {
		on = slices.DeleteFunc(on, func(name string) bool { return rule.TypeAware && name == "typescript/"+rule.Value })
	}
	return on, nil
}

var (
	errNoList = errors.New("the linter has no list of the rules that are on")
	errUnsure = errors.New("the linter does not say which rules are on")
	isOff     = regexp.MustCompile(`^[\s\[]*(?:["'](?:allow|off)["']|0\b|null\b|\{\s*"level"\s*:\s*"off")`)
	quotedKey = regexp.MustCompile(`["']([\w@/-]+)["']\s*:`)
)

// mentioned returns the keys of a configuration whose value does not turn them off.
func mentioned(text []byte) (names []string) {
	for _, at := range quotedKey.FindAllSubmatchIndex(text, -1) {
		if !isOff.Match(text[at[1]:]) {
			names = append(names, string(text[at[2]:at[3]]))
		}
	}
	return names
}

var (
	biomeEnabled = regexp.MustCompile(`(?m)^\s+(\w+/\w+)\s*$`)
	// Biome's list leaves out what these turn on.
	biomeUnlisted = regexp.MustCompile(`"domains"|"overrides"[\s\S]*"(?:recommended|all|preset|a11y|complexity|correctness|nursery|performance|security|style|suspicious)"\s*:\s*(?:true|")`)
)

func (b *biome) rulesOn(ctx context.Context) ([]string, error) {
	text := b.configText()
	for range b.nested.Range { // the list is that of the outermost configuration
		return nil, errUnsure
	}
	if len(b.arguments()) > 0 || biomeUnlisted.Match(text) {
		return nil, errUnsure
	}
	out, err := b.capture(ctx, []string{"rage", "--linter"}, nil)
	_, list, found := strings.Cut(string(out.Stdout), "Enabled rules:")
	if err != nil || !found {
		return nil, errUnsure
	}
	on := mentioned(text)
	for _, match := range biomeEnabled.FindAllStringSubmatch(list, -1) {
		on = append(on, match[1])
	}
	return on, nil
}

var (
	ruffEnabled = regexp.MustCompile(`(?s)linter\.rules\.enabled = \[(.*?)\]`)
	ruffName    = regexp.MustCompile(`[\w-]+`)
)

func (r ruff) rulesOn(ctx context.Context, files []string) (on []string, err error) {
	for _, files := range r.onePer(files) {
		out, err := r.capture(ctx, append([]string{"check", "--no-cache", "--show-settings"}, r.arguments()...), files[:1])
		list := ruffEnabled.FindSubmatch(out.Stdout)
		if err != nil || list == nil {
			return nil, errUnsure
		}
		on = append(on, ruffName.FindAllString(string(list[1]), -1)...)
	}
	return on, nil
}

func (s stylelint) rulesOn(ctx context.Context, files []string) (on []string, err error) {
	for owner, files := range s.onePer(files) {
		on = append(on, mentioned(owner.configText())...) // an override may be for other files than these
		for _, file := range files {
			var printed struct{ Rules map[string]json.RawMessage }
			if err := s.printed(ctx, &printed, "{\n", append(s.Invocation.Arguments(), "--print-config", "./"+file)...); err != nil {
				return nil, err
			}
			for rule, setting := range printed.Rules {
				if !strings.HasPrefix(strings.TrimLeft(string(setting), "[ \n"), "null") {
					on = append(on, rule)
				}
			}
		}
	}
	return on, nil
}

var golangciName = regexp.MustCompile(`(?m)^(\w+)[ :]`)

func (g golangci) rulesOn(ctx context.Context) ([]string, error) {
	out, err := g.capture(ctx, []string{"linters"}, nil)
	enabled, _, found := strings.Cut(string(out.Stdout), "Disabled by")
	if err != nil || !found || len(g.arguments()) > 0 {
		return nil, errUnsure
	}
	on := slices.DeleteFunc(slices.Clone(goFormatters), func(name string) bool { return !strings.Contains(string(g.configText()), name) })
	for _, match := range golangciName.FindAllStringSubmatch(enabled, -1) {
		on = append(on, match[1])
	}
	return on, nil
}
