package linters

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/findings"
)

// oxlintBuiltins are the rules of one install.
type oxlintBuiltins struct {
	rules   []oxlintRule
	catalog map[string]oxlintFix // what each can fix
}

// oxlintInstalls holds the built-in rules of each install, which many workspaces may share.
var oxlintInstalls sync.Map // install → *lazy[oxlintBuiltins]

func (o *oxlint) builtins(ctx context.Context) (oxlintBuiltins, error) {
	program, err := o.program()
	if err != nil {
		return oxlintBuiltins{}, err
	}
	install, _ := filepath.EvalSymlinks(program[0]) // empty for Yarn, which is found on the PATH
	if o.startsPackage() {
		install = o.packageDir() // pnpm gives each workspace a script of its own for one package
	}
	entry, _ := oxlintInstalls.LoadOrStore(install, &lazy[oxlintBuiltins]{})
	return entry.(*lazy[oxlintBuiltins]).get(func() (oxlintBuiltins, error) {
		rules, err := o.listRules(ctx)
		return oxlintBuiltins{rules, catalogOf(rules)}, err
	})
}

// catalog returns what each built-in rule can fix.
func (o *oxlint) catalog(ctx context.Context) (map[string]oxlintFix, error) {
	all, err := o.builtins(ctx)
	return all.catalog, err
}

func catalogOf(rules []oxlintRule) map[string]oxlintFix {
	catalog := make(map[string]oxlintFix, len(rules))
	for _, rule := range rules {
		catalog[oxlintRuleName(strings.ReplaceAll(rule.Scope, "_", "-"), rule.Value)] = oxlintFix(rule.Fix)
	}
	// These are rated as always fixing, and on real code they do not.
	for _, rule := range []string{"jsdoc/require-param-description", "unicorn/throw-new-error", "unicorn/prefer-bigint-literals"} {
		if catalog[rule].rating() == findings.SafeFix {
			catalog[rule] = oxlintMayFix
		}
	}
	return catalog
}

type oxlintRule struct {
	Scope, Value, Fix string
	TypeAware         bool `json:"type_aware"`
}

// oxlintRow matches a rule's name, its plugin and its last column in the table of rules.
var oxlintRow = regexp.MustCompile(`(?m)^\| ([a-z][\w/-]*) +\| (\w+) .*\|([^|\n]*)\|$`)

// listRules asks for the built-in rules. Old versions say only in their table, with signs, which can fix.
func (o *oxlint) listRules(ctx context.Context) (rules []oxlintRule, err error) {
	if err := o.printed(ctx, &rules, "[\n", "--rules", "--format=json"); err != nil || len(rules) == 0 || rules[0].Fix != "" {
		return rules, err
	}
	out, err := o.capture(ctx, []string{"--rules", "--format=default"}, nil)
	rules = nil
	for _, row := range oxlintRow.FindAllStringSubmatch(string(out.Stdout), -1) {
		rule := oxlintRule{Scope: row[2], Value: row[1]}
		if strings.Contains(row[3], "🛠") {
			rule.Fix = oxlintMayFix
		} else if strings.Contains(row[3], "💡") {
			rule.Fix = "conditional_suggestion"
		}
		rules = append(rules, rule)
	}
	if err == nil && len(rules) == 0 {
		err = o.failure(out)
	}
	return rules, err
}

// oxlintFix is Oxlint's word for a rule's boldest fix: a "dangerous" rule may have safe ones too.
type oxlintFix string

const oxlintMayFix = "conditional_fix"

func (kind oxlintFix) rating() findings.Fix {
	switch {
	case kind == "fixable_fix":
		return findings.SafeFix
	case strings.Contains(string(kind), "_fix"):
		return findings.MaybeFix
	case kind.suggests():
		return findings.UnsafeFix
	}
	return findings.NoFix
}

// suggests reports whether the rule has fixes that a plain --fix leaves out.
func (kind oxlintFix) suggests() bool {
	return strings.Contains(string(kind), "suggestion") || strings.Contains(string(kind), "dangerous")
}

// rate says of each finding what its rule can fix.
func (o *oxlint) rate(ctx context.Context, list []*findings.Finding) error {
	catalog, err := o.catalog(ctx)
	if err != nil {
		return err
	}
	first := map[string]*findings.Finding{} // of each rule
	for _, f := range list {
		if rated := first[f.Rule]; rated != nil {
			f.Fix, f.Suggested = rated.Fix, rated.Suggested
			continue
		}
		fix, builtin := catalog[catalogName(f.Rule)]
		if !builtin && !strings.HasPrefix(f.Rule, "typescript/") {
			fix = oxlintMayFix // a JavaScript plugin does not say
		}
		f.Fix, f.Suggested, first[f.Rule] = fix.rating(), fix.suggests(), f
	}
	return nil
}

// catalogName undoes the two cases in which a report and the list of rules name a plugin differently.
var catalogName = strings.NewReplacer("react-hooks/", "react/", "next/", "nextjs/").Replace

func (o *oxlint) knows(ctx context.Context, name string, _ []string) (bool, []string, error) {
	catalog, err := o.catalog(ctx)
	if err != nil {
		return false, nil, err
	}
	settings, err := o.readSettings(ctx) // for the rules of JavaScript plugins
	if err != nil {
		return false, nil, err
	}
	return among(name, slices.Concat(slices.Sorted(maps.Keys(catalog)), settings.configured))
}

func (o *oxlint) rulesOn(ctx context.Context, files []string) (on []string, err error) {
	type rules map[string]json.RawMessage
	typeAware := o.crossFile(ctx)
	for owner := range o.onePerConfig(files) {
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
			add(override.Rules)
			if len(override.Plugins) > 0 {
				return nil, errUnsure
			}
		}
		// The printed configuration leaves out the rules of JavaScript plugins, and the compiler's errors are no rules.
		on = append(on, namedRules(owner.configText())...)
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
