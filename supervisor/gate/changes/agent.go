package changes

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove/loads"
	"lintburn/supervisor/prove/python"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/prove/sametree"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// FromAgent keeps each change of an agent's candidate that nothing speaks against, and proves what it can.
func FromAgent(c Candidate) Result {
	a := newAgentEdit(c)
	if a.before != nil && a.edit.New == nil {
		_, objections := a.parse(c.After)
		a.drop(a.open(), objections[0].Reason)
		return a.result()
	}
	a.dropUncalled()
	a.dropWhere(a.brought)
	a.prove()
	a.dropUnneeded()
	if !c.MayLose {
		a.dropWhere(a.lost)
	}
	a.refute()
	if c.isStrict() {
		for _, i := range a.unvouched() {
			a.drop([]int{i}, "its evidence is weaker than required ("+a.reasons[i]+")")
		}
	}
	a.admitRest()
	r := a.result()
	a.proveParts(r)
	return r
}

// agentEdit is a candidate from an agent.
type agentEdit struct {
	*toolEdit
	// direct marks the changes that a finding points at. Others have the causes of a change that may need them.
	direct  []bool
	groups  [][]int  // the changes of one function, which are judged together
	dropped []string // by change: why

	lines         diff.LineMap
	layoutChanges func() []int
	newHeads      func() map[head]bool
	statements    [2][]statement // of a Python or Go file, before and after
}

func newAgentEdit(c Candidate) *agentEdit {
	return agentEditOf(c, syntax.Split(c.Path, c.Before, c.After))
}

func agentEditOf(c Candidate, edit *syntax.Edit) *agentEdit {
	t := &toolEdit{Candidate: c, selection: newSelection(edit)}
	t.before = t.edit.Old
	if t.before == nil && syntax.Supports(c.Path) {
		t.before, _ = syntax.Parse(c.Path, c.Before)
	}
	n := len(t.edit.Changes)
	t.causes = make([][]findings.Finding, n)
	a := &agentEdit{toolEdit: t, direct: make([]bool, n), dropped: make([]string, n), lines: diff.MapLines(c.Before, c.After)}
	a.layoutChanges = sync.OnceValue(func() []int { return a.where(a.keepsWords) })
	a.newHeads = sync.OnceValue(func() map[head]bool { return headsOf(a.edit.New) })
	return a
}

func (a *agentEdit) drop(changes []int, reason string) {
	for _, i := range changes {
		if a.dropped[i] == "" {
			a.dropped[i], a.evidence[i] = reason, ""
		}
	}
}

func (a *agentEdit) barred() []int { return a.where(func(i int) bool { return a.dropped[i] != "" }) }

// undecided lists the groups that have a change which is neither proved nor gone, each without those that are gone.
func (a *agentEdit) undecided() (groups [][]int) {
	possible := a.edit.Without(a.barred()...)
	for _, group := range a.groups {
		group = lists.Filter(group, func(i int) bool { return possible[i] })
		if len(a.unproved(group)) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

func (a *agentEdit) unproved(group []int) []int {
	return lists.Filter(group, func(i int) bool { return a.evidence[i] == "" })
}

// dropWhere drops what is not proved of each group that a test has a reason against.
func (a *agentEdit) dropWhere(test func(group []int) string) {
	for _, group := range a.undecided() {
		reason := test(group)
		if reason == "" {
			continue
		}
		// If the fault lies with changes that no finding points at, the others need not go with them.
		direct := lists.Filter(group, func(i int) bool { return a.direct[i] })
		if needed := a.edit.With(direct...); len(direct) > 0 && len(direct) < len(group) && test(direct) == "" {
			group = slices.DeleteFunc(group, func(i int) bool { return needed[i] })
		}
		a.drop(a.unproved(group), reason)
	}
}

func (a *agentEdit) causesOf(group []int) (all []findings.Finding) {
	for _, i := range group {
		all = union(all, a.causes[i])
	}
	return all
}

// licensing returns the causes that give a group its licence. A finding that is fixed where it stands,
// and stands as it was, has been left alone.
func (a *agentEdit) licensing(group []int) []findings.Finding {
	const inPlace = rules.Replace | rules.DropLogging | rules.DropStatement | rules.Reorder | rules.Rename
	all := a.causesOf(group)
	isTouched := func(f findings.Finding) bool {
		for line := f.Line; line <= max(f.Line, f.EndLine); line++ {
			if !a.lines.Keeps(line) {
				return true
			}
		}
		first, _ := a.lines.Follow(f.Line)
		_, last := a.lines.Follow(max(f.Line, f.EndLine))
		return f.Line == 0 || last-first != max(f.EndLine-f.Line, 0) // lines were put in
	}
	if !slices.ContainsFunc(all, isTouched) {
		return all
	}
	return lists.Filter(all, func(f findings.Finding) bool {
		return isTouched(f) || !rules.Of(f).Known() || rules.Of(f).Licence&^inPlace != 0
	})
}

func (a *agentEdit) prove() {
	test := func(text []byte) []Objection {
		if sametree.Compare(a.Path, a.Before, text) != nil {
			return []Objection{{Reason: notProved}}
		}
		return nil
	}
	if a.before != nil {
		test = a.proves
	}
	a.admit(a.open(), a.barred(), record.Proved, test)
}

// The searches of one candidate share maxRuns, so that it takes a few seconds at most. Each gets minRuns at least.
const (
	maxRuns     = 3000
	minRuns     = 30
	maxSearches = 150
)

// refute drops the groups for which an input shows a difference. A group may be half of an edit that
// spans functions, so the difference has to show with all the other changes made too.
func (a *agentEdit) refute() {
	if a.before == nil {
		return
	}
	type suspect struct {
		group []int
		found *refute.Counterexample
	}
	var suspects []suspect
	groups := a.undecided()
	runs := min(max(maxRuns/max(len(groups), 1), minRuns), refute.MaxRuns)
	for _, group := range groups[:min(len(groups), maxSearches)] {
		if after, _ := a.parse(a.edit.Apply(a.edit.With(group...))); after != nil {
			if found := refute.Search(a.before, after, refute.Options{Findings: a.licensing(group), Runs: runs}); found != nil {
				suspects = append(suspects, suspect{group, found})
			}
		}
	}
	for left := -1; len(suspects) != left && len(suspects) > 0; {
		left = len(suspects)
		whole, _ := a.parse(a.edit.Apply(a.edit.Without(a.barred()...)))
		suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
			holds := whole == nil || s.found.HoldsFor(whole)
			if holds {
				a.drop(a.unproved(s.group), differs(s.found))
			}
			return holds
		})
	}
}

func differs(found *refute.Counterexample) string {
	if found.Function == "" {
		return "it changes behaviour: " + found.String()
	}
	return "it changes what " + found.Function + " does: " + found.String()
}

// admitRest lets all else stay as `review`, as far as the file then loads.
func (a *agentEdit) admitRest() {
	whyUnproved := slices.Clone(a.reasons)
	possible := a.edit.Without(a.barred()...)
	a.admit(a.open(), a.barred(), record.Review, a.agentLoads)
	for _, i := range a.open() {
		switch {
		case possible[i] && a.reasons[i] != whyUnproved[i]:
			a.drop([]int{i}, a.reasons[i])
		case a.edit.Changes[i].Purpose == syntax.Helper:
			a.drop([]int{i}, "only changes that are dropped use it")
		default:
			a.drop([]int{i}, "it depends on a change that is dropped")
		}
	}
	for i, reason := range a.dropped {
		a.reasons[i] = reason
		if a.evidence[i] == record.Review {
			a.reasons[i] = whyUnproved[i]
		}
	}
}

// agentLoads objects to a text that does not parse or load. Whether an export may go is for the guards to say.
func (a *agentEdit) agentLoads(text []byte) []Objection {
	if a.before == nil {
		if err := sametree.Compare(a.Path, a.Before, text); errors.Is(err, sametree.ErrMalformed) {
			return objectionTo(err)
		}
		return objectionTo(a.lostImport(text))
	}
	after, objections := a.parse(text)
	if after == nil {
		return objections
	}
	mayDropExports := rules.LicenceOf(a.Findings).Has(rules.DropExport | rules.Rename | rules.DropUnused)
	for _, fault := range loads.Faults(a.before, after, a.resolves) {
		name, isUndeclared := strings.CutSuffix(fault.Reason, " is no longer declared")
		if (!isUndeclared || !isStandardGlobal(name)) && (fault.Span != syntax.Span{} || !mayDropExports) {
			objections = append(objections, Objection{New: &fault.Span, Reason: fault.Reason})
		}
	}
	return objections
}

// lostImport objects to Python that still uses a name whose import is gone.
func (a *agentEdit) lostImport(text []byte) error {
	if !a.isPython() {
		return nil
	}
	gone := lists.Surplus(importedNames(a.Before), importedNames(text), func(name string) string { return name })
	gone = slices.DeleteFunc(gone, func(name string) bool { return slices.Contains(importedNames(text), name) })
	lines, _ := python.Lines(text)
	uses, bound := map[string]bool{}, map[string]bool{}
	for _, line := range lines {
		tokens := slices.Concat([]string{""}, line.Tokens, []string{""})
		for i := 1; i < len(tokens)-1 && line.Imports() == nil; i++ {
			switch before, after := tokens[i-1], tokens[i+1]; {
			case before == ".":
			case (after == "." || after == "(") && before != "def" && before != "class":
				uses[tokens[i]] = true
			default: // it may be a parameter or a variable of that name
				bound[tokens[i]] = true
			}
		}
	}
	for _, name := range gone {
		if uses[name] && !bound[name] {
			return fmt.Errorf("it drops the import of `%s`, which is still used", name)
		}
	}
	return nil
}

func (a *agentEdit) result() Result {
	for i, reason := range a.dropped {
		if reason != "" {
			a.reasons[i] = reason
		}
	}
	r := a.toolEdit.result()
	for i := range r.Dropped {
		r.Dropped[i].Suggestion = nil
	}
	return r
}
