package plan

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/rewrite"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/source"
)

// rated is a selected finding, with where it came from and what clears it.
type rated struct {
	*findings.Finding
	workspace *linters.Workspace
	origin    Origin
	effort    Effort
	reason    string // for which it is declined
}

// rate returns the selected findings, by path.
func (p *planner) rate() []rated {
	configs := p.tools.Configs(p.survey.Files)
	files := slices.Sorted(maps.Keys(p.survey.Result))
	byFile := lists.MapParallel(files, func(file string) []rated { return p.rateFile(file, configs) })
	for i, file := range files {
		if len(byFile[i]) > 0 && file != "" {
			p.plan.Summary.Files++
		}
	}
	return slices.Concat(byFile...)
}

func (p *planner) rateFile(file string, configs *linters.Configs) []rated {
	list, selection := p.survey.Result[file], p.Options.Selection()
	if len(list) == 0 {
		return nil
	}
	text, err := configs.Open(file, list)
	_, skipped := errors.AsType[source.Untouchable](err)
	if slices.ContainsFunc(list, func(f findings.Finding) bool { return !selection.Has(f) }) { // or else it needs no copy
		list = selection.Of(list)
	}
	policy, owners := p.Options.Policy(), p.ownersOf(file)
	origins, reasons := p.past.origins(file, list), p.reasons(file, findings.Version{Text: text, Findings: list})
	all := make([]rated, len(list))
	for i := range list {
		x := rated{Finding: &list[i], origin: origins[i], effort: effortOf(list[i], policy), reason: reasons[i]}
		if skipped {
			x.effort = Effort{Person: 1}
		} else if x.reason != "" && x.effort.Autofix+x.effort.Person == 0 {
			x.effort = Effort{Declined: 1}
		}
		if at := slices.IndexFunc(owners, func(w *linters.Workspace) bool { return w.Name == x.Linter }); at >= 0 {
			x.workspace = owners[at]
		}
		all[i] = x
	}
	return all
}

// count shares out the findings by rule, workspace, origin and effort.
func (p *planner) count(list []rated) {
	plan := p.plan
	var all Tally
	byRule, rows, workspaces := map[string]*Tally{}, map[string]rules.Rule{}, map[*linters.Workspace]*Tally{}
	for _, b := range p.batches {
		workspaces[b.Workspace] = &Tally{}
	}
	for _, x := range list {
		one := Tally{1, x.origin, x.effort}
		if byRule[x.Rule] == nil {
			byRule[x.Rule], rows[x.Rule] = &Tally{}, rules.Of(*x.Finding)
		}
		all.add(one)
		byRule[x.Rule].add(one)
		if x.workspace != nil {
			workspaces[x.workspace].add(one)
		}
	}

	plan.Origin, plan.Effort, plan.Rules = all.Origin, all.Effort, []Rule{}
	plan.Summary.Found, plan.Summary.FilesLinted, plan.Summary.Unlinted = all.Found, len(p.survey.Result.Files()), len(p.failed)
	for name, tally := range byRule {
		rule := Rule{Rule: name, Tally: *tally}
		rule.Worth = worthOf(rule, rows[name])
		plan.Rules = append(plan.Rules, rule)
	}
	rank(plan.Rules)
	for _, b := range p.batches {
		plan.Workspaces = append(plan.Workspaces, Workspace{b.Dir, b.Name, b.Config, p.failed[b.Workspace] == nil, *workspaces[b.Workspace]})
	}
	slices.SortStableFunc(plan.Workspaces, func(a, b Workspace) int { return cmp.Or(b.Found-a.Found, cmp.Compare(a.Dir, b.Dir)) })
}

// ownersOf returns the workspaces whose findings a file can have.
func (p *planner) ownersOf(file string) (owners []*linters.Workspace) {
	for _, b := range p.batches {
		if _, has := slices.BinarySearch(b.Files, file); has || file == "" {
			owners = append(owners, b.Workspace)
		}
	}
	return owners
}

func effortOf(f findings.Finding, policy rules.Policy) Effort {
	switch remedy := policy.Remedy(f); {
	case remedy == rules.Person:
		return Effort{Person: 1}
	case remedy == rules.Risky:
		return Effort{Risky: 1}
	case remedy == rules.Autofix:
		return Effort{Autofix: 1}
	case rewrite.Serves(f), policy.MaySuggest(f):
		return Effort{Rewrite: 1}
	case remedy == rules.Agent:
		return Effort{Agent: 1}
	}
	return Effort{Maybe: 1}
}

func (t *Tally) add(more Tally) {
	o, e := &t.Origin, &t.Effort
	t.Found += more.Found
	o.Edited += more.Origin.Edited
	o.Configuration += more.Origin.Configuration
	o.Existing += more.Origin.Existing
	e.Autofix += more.Effort.Autofix
	e.Maybe += more.Effort.Maybe
	e.Rewrite += more.Effort.Rewrite
	e.Agent += more.Effort.Agent
	e.Convention += more.Effort.Convention
	e.Declined += more.Effort.Declined
	e.Risky += more.Effort.Risky
	e.Person += more.Effort.Person
}
