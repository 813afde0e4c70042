package plan

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"lintburn/supervisor/config"
	"lintburn/supervisor/doctor"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
)

func TestTheFullestPlanFitsOneScreen(t *testing.T) {
	long := strings.Repeat("long/", 30) + "\x1b[2J"
	p := &Plan{Summary: Summary{Found: 558650, Files: 9820, FilesLinted: 10000, Unlinted: 2}, Since: &Since{Ref: long, Configuration: []string{long}},
		Effort: Effort{Autofix: 1000, Maybe: 1000, Rewrite: 1000, Agent: 500000, Risky: 1000, Person: 1000}, Estimate: &Estimate{Agent: "claude", Runs: 60, Seconds: 1e6, Tokens: 1e10, Cost: 12345}}
	for range 40 {
		p.Rules = append(p.Rules, Rule{long, Provable, Tally{Found: 9000, Effort: Effort{Rewrite: 9000}}})
		p.Workspaces = append(p.Workspaces, Workspace{Dir: long, Linted: true, Tally: Tally{Found: 9000}})
		p.Setup = append(p.Setup, doctor.Item{Subject: long, Fact: long})
	}
	p.Recommendation = (&planner{plan: p}).recommend()
	p.Recommendation.Steps[4].Command = "lintburn fix --claude --rule no-shadow"
	var out strings.Builder
	if err := p.WriteText(&out); err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(out.String()))
	if len(lines) > screenHeight || strings.Contains(out.String(), "\x1b") || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > screenWidth }) {
		t.Fatalf("%d lines:\n%s", len(lines), &out)
	}
}

func TestRecommends(t *testing.T) {
	ranked := []Rule{{"curly", Free, Tally{Found: 9, Effort: Effort{Autofix: 9}}}, {"no-shadow", Provable, Tally{Found: 5, Effort: Effort{Agent: 5}}}}
	for name, c := range map[string]struct {
		effort   Effort
		baseline *Baseline
		options  config.Options
		strategy Strategy
		steps    string
	}{
		"clean":            {strategy: Block, steps: "check"},
		"all autofix":      {effort: Effort{Autofix: 9000}, strategy: Block, steps: "fix; check"},
		"a few":            {effort: Effort{Agent: 5}, strategy: Block, steps: "fix --claude; check"},
		"needs a person":   {effort: Effort{Person: 1}, strategy: Accept, steps: "baseline; check"},
		"hundreds":         {effort: Effort{Autofix: 1, Agent: 500}, options: config.Options{Agent: "codex"}, strategy: Accept, steps: "fix --no-agent; baseline; check; fix"},
		"thousands":        {effort: Effort{Autofix: 1, Agent: 5000}, strategy: Staged, steps: "fix; baseline; check; fix --claude --rule no-shadow"},
		"with a baseline":  {effort: Effort{Agent: 5}, baseline: &Baseline{Accepted: 5}, strategy: Accept, steps: "check; fix --claude"},
		"staged, with one": {effort: Effort{Agent: 5000}, baseline: &Baseline{Accepted: 5000}, strategy: Staged, steps: "check; fix --claude --rule no-shadow"},
	} {
		found := c.effort.Autofix + c.effort.Agent + c.effort.Person
		p := planner{Request: Request{Options: c.options},
			plan: &Plan{Summary: Summary{Found: found, Files: found, FilesLinted: 1}, Effort: c.effort, Rules: ranked[:1+min(c.effort.Agent, 1)], Baseline: c.baseline}}
		got := p.recommend()
		var steps []string
		for _, step := range got.Steps {
			steps = append(steps, strings.TrimPrefix(step.Command, "lintburn "))
		}
		if got.Strategy != c.strategy || strings.Join(steps, "; ") != c.steps {
			t.Errorf("%s: %s, %q", name, got.Strategy, steps)
		}
		if strings.HasPrefix(got.Why, "keep your baseline") != (c.baseline != nil) {
			t.Errorf("%s: it recommends %q", name, got.Why)
		}
	}
}

func TestRanksByWorth(t *testing.T) {
	var list []Rule
	for name, effort := range map[string]Effort{
		"no-dupe-keys": {Agent: 2}, "curly": {Autofix: 50}, "func-style": {Rewrite: 70, Agent: 10}, "no-nested-ternary": {Agent: 100},
		"no-shadow": {Agent: 90, Convention: 60}, "no-explicit-any": {Maybe: 4000}, "own/rule": {Agent: 5}, "sort-keys": {Risky: 5000},
		"no-undef": {Convention: 900, Agent: 1},
	} {
		rule := Rule{Rule: name, Tally: Tally{Found: effort.Autofix + effort.forAgent() + effort.Convention + effort.Risky, Effort: effort}}
		rule.Worth = worthOf(rule, rules.Named(name))
		list = append(list, rule)
	}
	names := func(list []Rule) (text string) {
		for _, rule := range list {
			text += rule.Rule + ":" + string(rule.Worth) + " "
		}
		return text
	}
	rank(list)
	want := "no-dupe-keys:mistake func-style:free curly:free no-nested-ternary:provable no-shadow:provable " +
		"no-explicit-any:reading own/rule:reading sort-keys:parked no-undef:parked "
	if got := names(list); got != want {
		t.Errorf("ranked: %s", got)
	}
	if got := names(leading(list, 4)); got != "no-dupe-keys:mistake func-style:free no-nested-ternary:provable no-explicit-any:reading " {
		t.Errorf("leading: %s", got)
	}
}

func TestEstimatesFromTheLastAgentsRuns(t *testing.T) {
	run := func(agent string, fixed int) *record.Head {
		return &record.Head{Run: record.Run{Agent: agent, Seconds: 30,
			Summary: record.Summary{Fixed: fixed, Attempts: 1, Spend: record.Spend{InputTokens: 100, Cost: 1}}}}
	}
	effort := Effort{Autofix: 1000, Maybe: 20, Rewrite: 10, Agent: 70, Convention: 500, Declined: 50}
	if got := estimate([]*record.Head{{}, run("claude", 0)}, effort); got != nil {
		t.Errorf("with nothing fixed: %+v", got)
	}
	got := estimate([]*record.Head{run("codex", 1), run("claude", 10), run("claude", 0), {}}, effort)
	if want := (&Estimate{Agent: "claude", Runs: 2, Fixed: 10, Findings: 100, Seconds: 600, Tokens: 2000, Cost: 20}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
