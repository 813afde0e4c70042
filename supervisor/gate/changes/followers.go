package changes

import (
	"regexp"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// adoptFollowers gives causes to the changes that follow from a new type, name or signature. No scope
// links them to it, but they use a name whose declaration a finding has changed.
func (a *agentEdit) adoptFollowers() {
	const spreading = rules.Narrow | rules.Rename | rules.Signature | rules.AddAwait | rules.DropAwait | rules.DropExport | rules.DropUnused | rules.Correct | rules.Replace
	byName := map[string][]findings.Finding{}
	for i, change := range a.edit.Changes {
		causes := lists.Filter(a.causes[i], func(f findings.Finding) bool { return rules.Of(f).Licence.Has(spreading) || !rules.Of(f).Known() })
		for _, part := range change.Parts {
			for _, name := range a.reshaped(part) {
				byName[name] = union(byName[name], causes)
			}
		}
	}
	for _, group := range a.groups {
		if len(a.causesOf(group)) > 0 {
			continue
		}
		for _, i := range group {
			old, _ := a.texts(i)
			if a.edit.Old != nil && a.functionOf(a.edit.Changes[i].Parts[0]) != nil {
				old += a.before.Source(a.functionOf(a.edit.Changes[i].Parts[0]))
			}
			for _, word := range identifier.FindAllString(old, -1) {
				a.causes[i] = union(a.causes[i], byName[word])
			}
		}
	}
}

var (
	identifier = regexp.MustCompile(`[\p{L}_$][\p{L}\p{N}_$]*`)
	definition = regexp.MustCompile(`(?m)^\s*(?:(?:async )?def|class|func(?: \(.*?\))?|type) (\w+).*`)
)

// reshaped lists the names that a part declares with another head than before.
func (a *agentEdit) reshaped(p syntax.Part) (names []string) {
	now := a.edit.After[p.New.Start:p.New.End]
	if a.edit.Old == nil {
		for _, head := range definition.FindAllStringSubmatch(a.edit.Before[p.Old.Start:p.Old.End], -1) {
			if !strings.Contains(now, head[0]) {
				names = append(names, head[1])
			}
		}
	}
	for _, node := range p.OldNodes {
		node.Walk(func(n *syntax.Node) bool {
			name, head := n.Name(), n.Span
			if n.Is(syntax.Field, syntax.Method, syntax.Getter) {
				name = n.Key()
			}
			for _, body := range []*syntax.Node{n.Body(), n.Init().Body(), n.Init()} {
				if body != nil && head == n.Span {
					head.End = body.Start
				}
			}
			// From the start of its line, so that a modifier in front counts too.
			head.Start = max(a.before.LineSpan(a.before.Line(head.Start)).Start, p.Old.Start)
			if name.Is(syntax.Identifier, syntax.Word) && !n.Is(syntax.Param, syntax.TypeReference) && !strings.Contains(now, a.edit.Before[head.Start:head.End]) {
				names = append(names, name.Text)
				if n.Parent.Is(syntax.Interface) {
					names = append(names, n.Parent.Name().Text)
				}
			}
			return !n.Is(syntax.Block)
		})
	}
	return names
}
