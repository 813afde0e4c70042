package linters

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"lintburn/supervisor/findings"
)

func (b *biome) knows(ctx context.Context, name string, _ []string) (bool, []string, error) {
	out, err := b.capture(ctx, []string{"explain", findings.Base(name)}, nil)
	if match := biomeCategory.FindSubmatch(out.Stdout); err != nil || match != nil {
		return err == nil && findings.Means(name, string(match[1])), nil, err
	}
	if bytes.HasPrefix(out.Stdout, []byte("# "+findings.Base(name))) || findings.Means(name, "source/organizeImports") { // as version 1 answers
		return true, nil, nil
	}
	var rules []string
	schema, _ := os.ReadFile(filepath.Join(b.packageDir(), "configuration_schema.json")) // only for the suggestion
	for _, match := range biomeRule.FindAllSubmatch(schema, -1) {
		rules = append(rules, string(match[1]))
	}
	return false, rules, nil
}

var (
	biomeCategory  = regexp.MustCompile(`Diagnostic category: (?:lint|assist)/(\S+)`)
	biomeRule      = regexp.MustCompile(`"((?:no|use)[A-Z]\w+)":`)
	biomeCrossFile = regexp.MustCompile(`"(?:project|types)"\s*:\s*"(?:all|recommended)"|type-aware|noFloatingPromises|noMisusedPromises` +
		`|noUnresolvedImports|noUnnecessaryConditions|useExhaustiveSwitchCases|useAwaitThenable|noPrivateImports|noDeprecatedImports`)
)

func (b *biome) crossFile(context.Context) bool { return biomeCrossFile.Match(b.configText()) }

var (
	biomeEnabled = regexp.MustCompile(`(?m)^\s+(\w+/\w+)\s*$`)
	// Biome's list leaves out what these turn on.
	biomeUnlisted = regexp.MustCompile(`"domains"|"overrides"[\s\S]*"(?:recommended|all|preset|a11y|complexity|correctness|nursery|performance|security|style|suspicious)"\s*:\s*(?:true|")`)
)

func (b *biome) rulesOn(ctx context.Context, _ []string) ([]string, error) {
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
	on := namedRules(text)
	for _, match := range biomeEnabled.FindAllStringSubmatch(list, -1) {
		on = append(on, match[1])
	}
	return on, nil
}
