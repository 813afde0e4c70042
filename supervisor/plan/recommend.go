package plan

import (
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
)

// Strategy is a way to adopt the configuration.
type Strategy string

// The strategies.
const (
	Block  Strategy = "block"    // fix all, and fail on any finding
	Accept Strategy = "baseline" // accept the debt, and fail on new findings
	Staged Strategy = "staged"   // a baseline, and then one rule at a time
	Repair Strategy = "repair"   // no strategy can start until the set-up works
)

// Recommendation is what to do.
type Recommendation struct {
	Strategy Strategy      `json:"strategy"`
	Why      string        `json:"why"`
	Steps    []record.Step `json:"steps"`
}

// What autofix leaves decides the strategy. Up to oneReview findings in up to oneRun files can be
// fixed and reviewed at once. Past migration, a review is easier when it is about one rule.
const (
	oneReview = 50
	oneRun    = 50
	migration = 1000
)

// fewRules is how many rules a command names one by one.
const fewRules = 3

func (p *planner) recommend() Recommendation {
	plan := p.plan
	var r Recommendation
	if len(plan.Setup) > 0 {
		r.Steps = append(r.Steps, record.Step{Command: "lintburn doctor", Why: "how to repair the set-up"})
	}
	avoid, possible := p.avoidBroken()
	if !possible {
		r.Strategy, r.Why = Repair, "repair the set-up first; until then the numbers are incomplete"
		return r
	}
	add := func(why string, words ...string) {
		flags := p.Flags
		if slices.Contains(words, "--rule") { // a second one would add to it
			flags = lists.Without(flags, func(flag string) bool { return strings.HasPrefix(flag, "--rule=") })
		}
		line := slices.Concat([]string{"lintburn"}, words, flags, avoid, p.Paths, p.LinterArgs)
		r.Steps = append(r.Steps, record.Step{Command: output.Command(line...), Why: why})
	}
	effort, hard := plan.Effort, plan.Summary.Found-plan.Effort.Autofix
	autofix, agent, other := []string{"fix"}, []string{"fix", "--claude"}, "; or --codex"
	if p.Options.Agent != "" || p.Options.AgentCmd != "" {
		autofix, agent, other = []string{"fix", "--no-agent"}, []string{"fix"}, ""
	}
	fixAll := func() {
		if effort.Autofix+effort.Maybe+effort.Rewrite > 0 {
			add("autofix and format; it spends nothing", autofix...)
		}
	}
	fixAndGuard := func() {
		if plan.Baseline == nil { // autofix clears more before there is one, since it may then trade findings
			fixAll()
			guard(plan, add)
		} else {
			guard(plan, add)
			fixAll()
		}
	}
	// No step pays an agent for a rule that has a convention, until the configuration allows that.
	payable := lists.Without(plan.Rules, func(r Rule) bool { return r.Effort.Convention > 0 || r.Effort.forAgent() == 0 })
	forAgent, broadly := len(payable) > 0, slices.Concat(agent, p.avoidConventions())

	accept, staged := "a baseline, which stops new debt while you pay this down", "a staged migration: autofix, a baseline, then one rule at a time"
	if plan.Baseline != nil {
		accept, staged = "keep your baseline, and pay the debt down", "keep your baseline, and pay the debt down one rule at a time"
	}

	switch {
	case plan.Summary.Found == 0:
		r.Strategy, r.Why = Block, "block every finding, since there is none"
		add("in CI", "check")
	case plan.Baseline == nil && effort.Person+effort.Risky+effort.Convention+effort.Declined == 0 && hard <= oneReview && (hard == 0 || plan.Summary.Files <= oneRun):
		r.Strategy, r.Why = Block, "fix all and then block, since one review can cover it"
		fixAll()
		if forAgent {
			add("the rest"+other, agent...)
		}
		add("in CI: fail on any finding", "check")
	case hard-effort.Convention <= migration:
		r.Strategy, r.Why = Accept, accept
		fixAndGuard()
		if forAgent {
			add("50 files a run"+other, broadly...)
		}
	default:
		r.Strategy, r.Why = Staged, staged
		fixAndGuard()
		if forAgent {
			top := payable[max(slices.IndexFunc(payable, func(r Rule) bool { return r.Effort.Agent > 0 }), 0)]
			add("50 files"+other, append(agent, "--rule", top.Rule)...)
		}
	}
	return r
}

// avoidConventions returns the flags that keep an agent away from the rules that have a convention.
func (p *planner) avoidConventions() (flags []string) {
	var rules []string
	for _, c := range p.plan.Conventions {
		rules = append(rules, c.Rule)
	}
	if rules == nil {
		return nil
	}
	// The flag replaces the list in lintburn.toml.
	if !slices.ContainsFunc(p.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--exclude-rule=") }) {
		rules = slices.Concat(p.Options.ExcludeRules, rules)
	}
	return []string{"--exclude-rule", strings.Join(slices.Compact(rules), ",")}
}

// guard adds the steps that keep new debt out.
func guard(plan *Plan, add func(why string, words ...string)) {
	var brought []string // rules that only the change of configuration makes report
	for _, rule := range plan.Rules {
		if rule.Origin.Configuration == rule.Found {
			brought = append(brought, rule.Rule)
		}
	}
	switch b := plan.Baseline; {
	case b == nil:
		add("accept today's debt; commit the file", "baseline")
	case b.New > 0 && len(brought) > 0 && len(brought) <= fewRules:
		add("accept the new rules' debt", "baseline", "--accept", "--rule", strings.Join(brought, ","))
	case b.New > 0 && plan.Origin.Configuration > 0:
		add("accept all that is beyond it", "baseline", "--accept")
	case b.New > 0:
		add("see what is beyond the baseline", "check")
		return
	}
	add("in CI: fail on new findings", "check")
}

var globSign = regexp.MustCompile(`[\\*?\[\]{}!]`)

// avoidBroken returns the flags that keep a command out of the workspaces that cannot be linted. That
// is not possible if one of them holds a workspace that can.
func (p *planner) avoidBroken() (flags []string, possible bool) {
	for _, broken := range p.plan.Workspaces {
		if broken.Linted {
			continue
		}
		if slices.ContainsFunc(p.plan.Workspaces, func(w Workspace) bool { return w.Linted && project.Within(w.Dir, broken.Dir) }) {
			return nil, false
		}
		flags = append(flags, "--exclude=/"+globSign.ReplaceAllString(broken.Dir, `\$0`))
	}
	// The flag replaces the list in lintburn.toml.
	if flags != nil && !slices.ContainsFunc(p.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--exclude=") }) {
		for _, glob := range slices.Backward(p.Options.Exclude) {
			flags = slices.Insert(flags, 0, "--exclude="+glob)
		}
	}
	return slices.Compact(flags), p.plan.Summary.FilesLinted > 0
}
