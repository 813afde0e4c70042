package changes

import (
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/prove/sametree"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

const uncalled = "no finding calls for it: leave that code as it was"

// dropUncalled finds the findings that call for each change, and drops the changes that have none.
func (a *agentEdit) dropUncalled() {
	for _, f := range a.Findings {
		for _, i := range a.calledBy(f) {
			a.causes[i], a.direct[i] = append(a.causes[i], f), true
		}
	}
	a.group()
	for _, group := range a.groups {
		if all := a.causesOf(group); len(all) > 0 {
			for _, i := range group {
				if !a.direct[i] {
					a.causes[i] = all
				}
			}
		}
	}
	a.adoptFollowers()
	called := a.where(func(i int) bool { return len(a.causes[i]) > 0 || a.needsNoCause(i) })
	for _, i := range called {
		for need, isNeeded := range a.edit.With(i) {
			if isNeeded && len(a.causes[need]) == 0 {
				a.causes[need] = a.causes[i]
			}
		}
	}
	needed := a.edit.With(called...)
	for i, change := range a.edit.Changes {
		switch {
		case needed[i]:
		case change.Purpose == syntax.Leftover && !slices.ContainsFunc(change.Needs, func(need int) bool { return !needed[need] }):
			a.causes[i] = a.causesOf(change.Needs)
		default:
			a.drop([]int{i}, uncalled)
		}
	}
}

func union(list, more []findings.Finding) []findings.Finding {
	has := findings.Sites(list)
	for _, f := range more {
		if !has[f.Site()] {
			list = append(list, f)
		}
	}
	return list
}

func (a *agentEdit) withPart(test func(syntax.Part) bool) []int {
	return a.where(func(i int) bool { return slices.ContainsFunc(a.edit.Changes[i].Parts, test) })
}

func (a *agentEdit) onLines(first, last int) []int {
	return a.withPart(func(p syntax.Part) bool { return p.OldLines.First <= last && first <= p.OldLines.Last })
}

// calledBy returns the changes that a finding points at: those on its line, or if there are none, those
// where its fix can be.
func (a *agentEdit) calledBy(f findings.Finding) []int {
	rule := rules.Of(f)
	if f.Line == 0 {
		return a.open()
	}
	changes := slices.Concat(a.onLines(f.Line, f.Line), a.onLines(f.OtherLine, f.OtherLine))
	switch {
	case rule.Shape == rules.Layout && !rule.Licence.Has(rules.Reorder): // a formatter may report only its first difference
		changes = append(changes, a.layoutChanges()...)
	case a.edit.Old != nil && rule.Shape != rules.Layout:
		changes = append(changes, a.calledInTree(f, rule, len(changes) == 0)...)
	case len(changes) == 0 || rule.Licence.Has(rules.Reorder):
		changes = append(changes, a.onLines(f.Line-margin, max(f.Line, f.EndLine)+margin)...)
		changes = append(changes, a.changingUsesOf(wordAt(a.edit.Before, f))...)
	}
	slices.Sort(changes)
	return slices.Compact(changes)
}

// margin is how many lines from a finding its fix may lie, where there is no tree to say.
const margin = 2

func (a *agentEdit) calledInTree(f findings.Finding, rule rules.Rule, isElsewhere bool) (changes []int) {
	n := refute.Reported(a.before, f)
	if name := n.Text; n.Is(syntax.Identifier) {
		// The name may be declared, or hidden, far from where it is reported.
		changes = a.withPart(func(p syntax.Part) bool {
			return (isElsewhere || rule.Is("no-use-before-define", "no-shadow", "no-redeclare")) && (declares(p.OldNodes, name) || declares(p.NewNodes, name))
		})
	}
	region, function := a.surroundings(n)
	switch {
	case rule.Shape == rules.Untangle && function != nil && !rule.Is("no-nested-ternary"):
		return append(changes, a.withPart(func(p syntax.Part) bool { return function.Contains(p.Old) })...)
	case !isElsewhere && !rule.Licence.Has(rules.Reorder):
		return changes
	case region.Is(syntax.Program): // it is about a comment, or the file as a whole
		return append(changes, a.withPart(func(p syntax.Part) bool {
			return p.OldLines.First <= max(f.Line, f.EndLine)+margin && f.Line-margin <= p.OldLines.Last
		})...)
	}
	first, last := a.before.Line(region.Start), max(a.before.Line(region.End), f.EndLine)
	return append(changes, a.withPart(func(p syntax.Part) bool {
		isInside := p.OldLines.First <= last && first <= p.OldLines.Last
		isBeside := p.Old.Start == p.Old.End && p.OldLines.First <= last+margin && first-margin <= p.OldLines.First
		owner := a.functionOf(p)
		return (isInside || isBeside) && (owner == function || owner == functionAt(region) || rule.Licence.Has(rules.Assertions|rules.Correct))
	})...)
}

// surroundings returns the statement or function that holds a reported node, and the function that the finding is about.
func (a *agentEdit) surroundings(n *syntax.Node) (region, function *syntax.Node) {
	region = n
	for region.Parent != nil && !region.IsFunction() && (!region.IsStatement() || region.Is(syntax.Block)) && !region.Is(syntax.Field) {
		region = region.Parent
	}
	function = functionAt(region)
	for _, value := range []*syntax.Node{n.Parent.Init(), n.Parent.Value(), region.Child(syntax.AsItem).Init()} {
		if value.IsFunction() && a.before.Line(value.Start) == a.before.Line(n.Start) { // it is reported at its name
			function = value
		}
	}
	return region, function
}

func declares(nodes []*syntax.Node, name string) (found bool) {
	for _, node := range nodes {
		node.Walk(func(n *syntax.Node) bool {
			found = found || n.Has(syntax.Declares) && n.Text == name
			return !n.Is(syntax.Block)
		})
	}
	return found
}

// functionAt returns the innermost function that is n or holds it, or nil.
func functionAt(n *syntax.Node) *syntax.Node {
	if n.IsFunction() {
		return n
	}
	return n.Enclosing((*syntax.Node).IsFunction)
}

func (a *agentEdit) functionOf(p syntax.Part) *syntax.Node {
	if len(p.OldNodes) == 1 && p.OldNodes[0].IsFunction() {
		return p.OldNodes[0]
	}
	n := a.before.NodeAt(p.Old)
	for n.Parent != nil && (n.Start >= p.Old.Start || n.End <= p.Old.End) {
		n = n.Parent
	}
	return functionAt(n)
}

// group puts together the changes that lie in one function. A callback that is run on the spot belongs to
// the function around it.
func (a *agentEdit) group() {
	byFunction := map[*syntax.Node]int{}
	for i, change := range a.edit.Changes {
		var function *syntax.Node
		if a.edit.Old != nil && change.Purpose == syntax.Own {
			function = a.functionOf(change.Parts[0])
		}
		for function != nil && function.Role == syntax.AsArg && refute.CallsBack(function.Parent) && functionAt(function.Parent) != nil {
			function = functionAt(function.Parent)
		}
		at, known := byFunction[function]
		if !known || function == nil {
			at, a.groups = len(a.groups), append(a.groups, nil)
			byFunction[function] = at
		}
		a.groups[at] = append(a.groups[at], i)
	}
}

// dropUnneeded drops the unproved changes that only stand near a called one: where that is proved without
// them, or where all that they do is to give a literal another value.
func (a *agentEdit) dropUnneeded() {
	for _, group := range a.undecided() {
		direct := lists.Filter(group, func(i int) bool { return a.direct[i] })
		standsAlone := len(direct) > 0 && len(a.unproved(direct)) == 0 && rules.LicenceOf(a.causesOf(direct)) == 0
		needed := a.edit.With(a.where(func(i int) bool { return a.direct[i] && a.dropped[i] == "" })...)
		for _, i := range a.unproved(group) {
			if !needed[i] && a.edit.Changes[i].Purpose == syntax.Own && !a.needsNoCause(i) && (standsAlone || a.onlyChangesLiterals(i)) {
				a.drop([]int{i}, uncalled)
			}
		}
	}
}

// texts returns what a change replaces, and by what.
func (a *agentEdit) texts(i int) (old, now string) {
	for _, p := range a.edit.Changes[i].Parts {
		old, now = old+a.edit.Before[p.Old.Start:p.Old.End]+"\n", now+a.edit.After[p.New.Start:p.New.End]+"\n"
	}
	return old, now
}

var literal = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b(?:\d[\w.]*|true|false)\b`)

func (a *agentEdit) onlyChangesLiterals(i int) bool {
	old, now := a.texts(i)
	return literal.ReplaceAllString(old, "0") == literal.ReplaceAllString(now, "0")
}

// keepsWords reports whether a change keeps its names and numbers, in their order.
func (a *agentEdit) keepsWords(i int) bool {
	old, now := a.texts(i)
	return slices.Equal(sametree.Words(old), sametree.Words(now))
}

var suppression = regexp.MustCompile(`(?://|#|/\*|<!--)\s*(?:(?:es|ox|ts|style)lint[-:](?:dis|en)able|biome-ignore|@ts-(?:ignore|expect-error|nocheck)|noqa|nolint|type: ignore|pylint:|lint:ignore)(?:.*?\*/|.*)`)

func (a *agentEdit) needsNoCause(i int) bool {
	return a.onlyDropsSuppressions(i) || a.MayReformat && a.keepsWords(i)
}

func (a *agentEdit) onlyDropsSuppressions(i int) bool {
	old, now := a.texts(i)
	code := func(text string) []string { return strings.Fields(suppression.ReplaceAllString(text, "")) }
	return len(suppression.FindAllString(old, -1)) > len(suppression.FindAllString(now, -1)) && slices.Equal(code(old), code(now))
}

// wordAt returns the name at which a finding starts, or "".
func wordAt(text string, f findings.Finding) string {
	for line := range strings.Lines(text) {
		f.Line--
		if f.Line == 0 {
			runes := []rune(line)
			return identifier.FindString(string(runes[min(max(f.Column-1, 0), len(runes)):]))
		}
	}
	return ""
}

// changingUsesOf lists the changes that bring in a word or take it away, such as the import of a name that was undefined.
func (a *agentEdit) changingUsesOf(word string) []int {
	return a.where(func(i int) bool {
		old, now := a.texts(i)
		return slices.Contains(identifier.FindAllString(old, -1), word) != slices.Contains(identifier.FindAllString(now, -1), word)
	})
}
