package linters

import (
	"bytes"
	"context"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
)

// rate tells the safe fixes from the unsafe ones.
func (b *biome) rate(ctx context.Context, list []*findings.Finding) error {
	byRule := map[string][]*findings.Finding{}
	for _, f := range list {
		if f.Fix == findings.MaybeFix {
			byRule[f.Rule] = append(byRule[f.Rule], f)
		}
	}
	var rules errgroup.Group
	rules.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for rule, list := range byRule {
		rules.Go(func() error {
			fix, err := b.fixOf(ctx, rule)
			for _, f := range list {
				f.Fix, f.Suggested = fix, fix == findings.UnsafeFix
			}
			return err
		})
	}
	return rules.Wait()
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
		if args = append(args, "--only="+rule); b.set.options.Unsafe || files[0].Suggestions {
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
	out, err := b.wrote(b.capture(ctx, append(args, "--reporter=json"), files))
	if err == nil && out.Code > 1 {
		return b.failure(out)
	}
	return err
}
