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

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

func (o *oxlint) fix(ctx context.Context, files []File) (err error) {
	catalog, err := o.catalog(ctx)
	if err != nil {
		return err
	}
	args := []string{"--fix", "--format=json"}
	if o.wantsUnsafeFixes(files[0]) {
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
		var rules []string
		if rules, err = o.stillOn(ctx, file, catalog, wanted); err != nil {
			return err
		}
		if len(rules) > 0 {
			var undo func() error
			if undo, err = disableRules(o.abs(file.Path), rules); err != nil {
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

// wantsUnsafeFixes reports whether a file gets the fixes that a plain --fix leaves out.
func (o *oxlint) wantsUnsafeFixes(file File) bool { return o.set.options.Unsafe || file.Suggestions }

func qualified(rule string) string {
	if strings.Contains(rule, "/") {
		return rule
	}
	return "eslint/" + rule
}

// stillOn returns the rules whose fixes are not wanted in a file, and that --allow does not turn
// off there: it reaches neither overrides nor JavaScript plugins, and knows no single file.
func (o *oxlint) stillOn(ctx context.Context, file File, catalog map[string]oxlintFix, wanted map[string]bool) ([]string, error) {
	own := findings.ByRule(file.Wanted)
	unwanted := findings.ByRule(lists.Filter(file.Others, func(f findings.Finding) bool {
		return f.Fix != findings.NoFix && (f.Fix != findings.UnsafeFix || o.wantsUnsafeFixes(file)) && own[f.Rule] == 0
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

// disableRules turns rules off in one file, with a comment that stays for as long as the fixer runs.
func disableRules(path string, rules []string) (undo func() error, err error) {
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
