package linters

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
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

// oxlintSettings is what matters to us in a workspace's resolved configuration.
type oxlintSettings struct {
	configured []string // every rule that it names
	overridden []string // those that an override turns on
	ignored    project.Patterns
}

func (o *oxlint) readSettings(ctx context.Context) (oxlintSettings, error) {
	return o.settings.get(func() (s oxlintSettings, err error) {
		type rules map[string]json.RawMessage
		var printed struct {
			Rules          rules
			Overrides      []struct{ Rules rules }
			IgnorePatterns []string
		}
		if err := o.printed(ctx, &printed, "{\n", o.naming(o.args("--print-config"))...); err != nil {
			return s, err
		}
		s.configured = slices.Collect(maps.Keys(printed.Rules))
		for _, override := range printed.Overrides {
			for rule, setting := range override.Rules {
				s.configured = append(s.configured, rule)
				if string(setting) != `"allow"` {
					s.overridden = append(s.overridden, rule)
				}
			}
		}
		ignoreFile, _ := os.ReadFile(o.abs(".eslintignore"))
		s.ignored = project.IgnoreFile(".", append([]byte(strings.Join(printed.IgnorePatterns, "\n")+"\n"), ignoreFile...))
		return s, nil
	})
}

func (o *oxlint) fix(ctx context.Context, files []File) (err error) {
	catalog, err := o.catalog(ctx)
	if err != nil {
		return err
	}
	args := []string{"--fix", "--format=json"}
	if o.isBold(files[0]) {
		args[0] = "--fix-dangerously"
	}
	args = o.args(args...)
	wanted := map[string]bool{}
	for rule := range wantedRules(files) {
		wanted[catalogName(rule)] = true
	}
	// Turning the other rules off one by one keeps the options of those that stay. Those with no fix would only cost time.
	for _, rule := range slices.Sorted(maps.Keys(catalog)) {
		if !wanted[rule] {
			args = append(args, "--allow="+qualified(rule))
		}
	}
	for _, file := range files {
		var stubborn []string
		if stubborn, err = o.stubborn(ctx, file, catalog, wanted); err != nil {
			return err
		}
		if len(stubborn) > 0 {
			var undo func() error
			if undo, err = muffle(o.abs(file.Path), stubborn); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, undo()) }()
		}
	}
	// The findings that it prints are stale, but only this format shows a write that failed.
	var unwritten error
	_, err = o.stream(ctx, args, paths(files), func(output io.Reader) error {
		var failure struct{ Message string }
		if rest, none := skipTo(output, `{"message": "Failed to write file `); none == nil {
			_ = json.NewDecoder(rest).Decode(&failure) // it is a failure even without its words
			unwritten = o.couldNotWrite(strings.ReplaceAll(strings.TrimPrefix(failure.Message, "Failed to write file "), `"`, ""))
		}
		return nil
	})
	return cmp.Or(err, unwritten)
}

// isBold reports whether a file gets the fixes that a plain --fix leaves out.
func (o *oxlint) isBold(file File) bool { return o.set.options.Unsafe || file.Suggestions }

func qualified(rule string) string {
	if strings.Contains(rule, "/") {
		return rule
	}
	return "eslint/" + rule
}

// stubborn returns the rules whose fixes are not wanted in a file, and that --allow does not turn
// off there: it reaches neither overrides nor JavaScript plugins, and knows no single file.
func (o *oxlint) stubborn(ctx context.Context, file File, catalog map[string]oxlintFix, wanted map[string]bool) ([]string, error) {
	own := findings.ByRule(file.Wanted)
	unwanted := findings.ByRule(lists.Filter(file.Others, func(f findings.Finding) bool {
		return f.Fix != findings.NoFix && (f.Fix != findings.UnsafeFix || o.isBold(file)) && own[f.Rule] == 0
	}))
	if len(unwanted) == 0 {
		return nil, nil
	}
	var settings oxlintSettings
	if owner, _ := o.owner(file.Path); owner.mayUse("overrides") {
		var err error
		if settings, err = owner.readSettings(ctx); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(unwanted)), func(rule string) bool {
		_, builtin := catalog[catalogName(rule)]
		overridden := slices.ContainsFunc(settings.overridden, func(name string) bool { return findings.Base(name) == findings.Base(rule) })
		return builtin && !overridden && !wanted[catalogName(rule)]
	}), nil
}

var (
	scriptStart    = regexp.MustCompile(`\A\x{feff}?(?:#!.*\n)?`)
	componentStart = regexp.MustCompile(`<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>|\A\x{feff}?---\r?\n`)
)

// muffle turns rules off in one file, with a comment that stays for as long as the fixer runs.
func muffle(path string, rules []string) (undo func() error, err error) {
	comment := []byte("/* oxlint-disable " + strings.Join(rules, ", ") + " -- while lintburn fixes other rules */")
	change := func(edit func([]byte) []byte) error {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return source.Overwrite(path, edit(text))
	}
	start := scriptStart
	if slices.Contains(components, filepath.Ext(path)) {
		start = componentStart
	}
	undo = func() error {
		return change(func(text []byte) []byte { return bytes.ReplaceAll(text, comment, nil) })
	}
	return undo, change(func(text []byte) []byte {
		return start.ReplaceAllFunc(text, func(lead []byte) []byte { return slices.Concat(lead, comment) })
	})
}
