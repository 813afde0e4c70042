package linters

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// rate tells the safe fixes from the unsafe ones.
func (b *biome) rate(ctx context.Context, list []*findings.Finding) error {
	unrated := lists.Filter(list, func(f *findings.Finding) bool { return f.Fix == findings.MaybeFix })
	byRule := lists.GroupBy(unrated, func(f *findings.Finding) string { return f.Rule })
	return cmp.Or(lists.MapParallel(byRule, func(list []*findings.Finding) error {
		fix, err := b.fixOf(ctx, list[0].Rule)
		for _, f := range list {
			f.Fix, f.Suggested = fix, fix == findings.UnsafeFix
		}
		return err
	})...)
}

var biomeFixSetting = regexp.MustCompile(`"fix"\s*:\s*"(?:un)?safe"`)

// fixOf says whether a rule's fix is safe, which no report does.
func (b *biome) fixOf(ctx context.Context, rule string) (findings.Fix, error) {
	if fix, ok := b.fixes.Load(rule); ok {
		return fix.(findings.Fix), nil
	}
	out, err := b.capture(ctx, []string{"explain", findings.Base(rule)}, nil)
	if err != nil {
		return findings.NoFix, err
	}
	fix := findings.MaybeFix
	switch config := b.configText(); {
	case biomeFixSetting.Match(config) && bytes.Contains(config, []byte(findings.Base(rule))): // the project may have rated it anew
	case bytes.Contains(out.Stdout, []byte("No fix available")):
		fix = findings.NoFix
	case bytes.Contains(out.Stdout, []byte("Fix: safe")) && b.has(biomeRdjson): // or else this finding may have none
		fix = findings.SafeFix
	case bytes.Contains(out.Stdout, []byte("Fix: unsafe")):
		fix = findings.UnsafeFix
	}
	b.fixes.Store(rule, fix)
	return fix, nil
}

// fix goes rule by rule, since --only turns a rule on even in the files where the project has it off.
func (b *biome) fix(ctx context.Context, files []File) error {
	for _, file := range files {
		if err := b.applyAssist(file); err != nil {
			return err
		}
	}
	byRule := wantedRules(files)
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		if isAssist(rule) && !b.has(biomeFixesOneAssist) {
			continue
		}
		args := slices.DeleteFunc(b.args(isAssist(rule), "--write"), func(arg string) bool { return strings.HasPrefix(arg, "--only=") })
		args = append(args, "--only="+rule)
		if b.set.options.Unsafe || files[0].Suggestions {
			args = append(args, "--unsafe")
		}
		if err := b.change(ctx, args, byRule[rule]); err != nil {
			return err
		}
	}
	return nil
}

// change runs a command that rewrites files. Exit code 1 only means that something is left.
func (b *biome) change(ctx context.Context, args, files []string) error {
	out, err := b.checkWrites(b.capture(ctx, append(args, "--reporter=json"), files))
	if err == nil && out.Code > 1 {
		return b.failure(out)
	}
	return err
}
