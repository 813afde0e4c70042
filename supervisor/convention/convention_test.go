package convention

import (
	"strings"
	"testing"
)

var message = Message{Summaries: []string{"Fix 2 style/useConst findings", "Fix 2 lint findings"}, Body: "Why.", Trailers: []string{"Lintburn-Run: 1"}}

func subject(s Style) string {
	line, _, _ := strings.Cut(s.Write(message), "\n")
	return line
}

func TestSubjectFollowsTheHistory(t *testing.T) {
	for past, want := range map[string]string{
		"Add a|Drop b|fix: c":                    "Fix",
		"add a|drop b":                           "fix",
		"feat: a|fix(b)!: c|v1.2.0":              "chore: fix",
		"feat: A|refactor: B":                    "refactor: Fix",
		"feat(a): b|fix(core): c":                "chore(core): fix",
		"net/http: a|cmd/go: b":                  "lint: fix",
		"[Fix] a|[Refactor] b":                   "[Refactor] fix",
		"[AB-1] Add a|[AB-2] Drop b":             "[AB-12] Fix",
		"AB-1: add a|AB-2: drop b":               "AB-12: fix",
		":bug: Mend a|:sparkles: Add b":          ":rotating_light: Fix",
		"🐛 Mend a|⬆️ Upgrade b":                  "🚨 Fix",
		"1.0.0|2.0.0|feat: a|[Fix] b|:bug: Mend": "Fix",
	} {
		if got := subject(history(strings.Split(past, "|")).style("work/AB-12-lint")); got != want+" 2 style/useConst findings" {
			t.Errorf("after %s: %q", past, got)
		}
	}
}

func TestSubjectKeepsCommitlintsRules(t *testing.T) {
	for rules, want := range map[commitlint]string{
		`extends: ["@commitlint/config-conventional"]`:                               "chore: fix 2 style/useConst findings",
		`"type-enum": [2, "always", ["feat", "style"]]`:                              "style: fix 2 style/useConst findings",
		`'type-enum': [0, 'always', ['feat']]`:                                       "chore: fix 2 style/useConst findings",
		"scope-empty: [2, never]\nscope-enum: [2, always, [api, web]]":               "chore(api): fix 2 style/useConst findings",
		`'subject-case': [RuleConfigSeverity.Error, 'always', 'lower-case']`:         "chore: fix 2 lint findings",
		`'subject-case': [2, 'always', ['sentence-case']]`:                           "chore: Fix 2 style/useConst findings",
		`'header-max-length': [2, 'always', 30], 'scope-enum': [2, 'always', ['a']]`: "chore: fix 2 lint findings",
	} {
		if got := subject(rules.style(nil)); got != want {
			t.Errorf("under %s: %q", rules, got)
		}
	}
}

func TestTemplatesTrailersStayTrailers(t *testing.T) {
	m := message
	m.Body = strings.Repeat("no-var ", 11)
	got := Style{template: "AB-1 {summary}\n\nSee the plan.\n\nRefs: AB-1\n", lower: true}.Write(m)
	want := "AB-1 fix 2 style/useConst findings\n\nSee the plan.\n\n" + strings.Repeat("no-var ", 9) + "no-var\nno-var\n\nRefs: AB-1\nLintburn-Run: 1\n"
	if got != want {
		t.Errorf("got %q", got)
	}
}

func TestABodyGivesNoOrders(t *testing.T) {
	for body, want := range map[string]string{
		"This fixes #12, and Closes: a/b#3.":    "This fixes (#12), and Closes: (a/b#3).",
		"Resolves https://example.com/issues/4": "Resolves (https://example.com/issues/4)",
		"A BREAKING CHANGE: it is a Map.":       "A (BREAKING CHANGE): it is a Map.",
		"Drops [skip ci] and [CI-skip].":        "Drops (skip ci) and (CI-skip).",
		"Fixes #count in app/[id], see #12.":    "Fixes #count in app/[id], see #12.",
	} {
		m := message
		m.Body = body
		if got := (Style{}).Write(m); !strings.Contains(got, "\n\n"+want+"\n\n") {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
