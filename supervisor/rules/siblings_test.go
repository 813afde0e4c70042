package rules

import (
	"slices"
	"testing"

	"lintburn/supervisor/findings"
)

func TestSiblingsAreThoseThatAreOn(t *testing.T) {
	on := func() []string {
		return []string{"style/noNegationElse", "unicorn/prefer-ternary", "no-eval", "no-lonely-if"}
	}
	got := Siblings([]findings.Finding{{Rule: "style/noNestedTernary"}, {Rule: "no-lonely-if"}}, on)
	if want := []string{"noNegationElse", "prefer-ternary"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	Siblings([]findings.Finding{{Rule: "no-eval"}}, func() []string {
		t.Error("the linter was asked for nothing")
		return nil
	})
}

func TestSiblingsAreInTheTable(t *testing.T) {
	for rule, others := range siblings() {
		for _, name := range append([]string{rule}, others...) {
			if !Named(name).Known() {
				t.Errorf("%s is not", name)
			}
		}
	}
}
