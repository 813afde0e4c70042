package findings_test

import (
	"testing"

	"lintburn/supervisor/findings"
)

func TestMeans(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"no-explicit-any", "typescript/no-explicit-any"}:                    true,
		{"@typescript-eslint/no-explicit-any", "typescript/no-explicit-any"}: true,
		{"typescript/no-explicit-any", "@typescript-eslint/no-explicit-any"}: true,
		{"eslint(curly)", "curly"}:                                           true,
		{"lint/style/useConst", "style/useConst"}:                            true,
		{"jsx_a11y/alt-text", "jsx-a11y/alt-text"}:                           true,
		{"unicorn/no-lonely-if", "no-lonely-if"}:                             false,
		{"no-empty", "no-empty-function"}:                                    false,
	} {
		if got := findings.Means(pair[0], pair[1]); got != want {
			t.Errorf("Means%q = %v", pair, got)
		}
	}
}

func TestSelection(t *testing.T) {
	info := findings.Finding{Rule: "style/x", Severity: findings.Info}
	if (findings.Selection{}).Has(info) || !(findings.Selection{Rules: []string{"x"}}).Has(info) {
		t.Error("an info counts only when its rule is named")
	}
	if !(findings.Selection{Rules: []string{"x"}, Except: []string{findings.ParseError}}).Has(findings.Finding{Rule: findings.ParseError}) {
		t.Error("a parse error was left out")
	}
}
