package syntax

import (
	"slices"
	"strings"
)

var (
	jumps    = strings.Fields("return break continue throw")
	keywords = strings.Fields("const let var function func def class type interface import export from as if else for of in this self new await async return")
)

// joinNeighbours joins changed units that stand side by side, if code went from one to another.
func joinNeighbours(steps []step) {
	var previous *atom
	lost, gained := map[string][]*atom{}, map[string][]*atom{}
	flush := func() {
		for word, losers := range lost {
			if len(gained[word]) > 0 && !slices.Contains(keywords, word) {
				for _, a := range slices.Concat(losers, gained[word]) {
					join(a, losers[0])
				}
			}
		}
		if previous != nil {
			previous, lost, gained = nil, map[string][]*atom{}, map[string][]*atom{}
		}
	}
	for _, step := range steps {
		a := step.atom
		switch {
		case a == nil, a.from.isDefinition() && a.to.isDefinition():
			flush()
			continue
		case a.from.empty() && a.to.tiedByName(), a.to.empty() && a.from.tiedByName():
			continue
		case previous != nil && (a.addsOrRemovesJump() || previous.addsOrRemovesJump()):
			join(a, previous)
		}
		for word := range a.from.surplus(a.to) {
			lost[word] = append(lost[word], a)
		}
		for word := range a.to.surplus(a.from) {
			gained[word] = append(gained[word], a)
		}
		previous = a
	}
	flush()
}

// addsOrRemovesJump reports whether an atom decides which of its neighbours run.
func (a *atom) addsOrRemovesJump() bool {
	return (a.from.empty() || a.to.empty()) && !a.from.declares && !a.to.declares &&
		slices.ContainsFunc(jumps, func(word string) bool { return a.from.words()[word]+a.to.words()[word] > 0 })
}

// isDefinition reports whether a unit declares something, and takes no part in the steps around it.
func (u *unit) isDefinition() bool {
	return u.declares && (!u.node.Is(VarDecl) || u.node.Child(AsItem).Init().IsFunction())
}

// tiedByName reports whether the uses of what a unit declares tell where it belongs.
func (u *unit) tiedByName() bool {
	if !u.node.Is(VarDecl) {
		return u.declares
	}
	name := u.node.Child(AsItem).Name()
	return name.Is(Identifier) && len(name.Binding.Refs) > 0
}

// joinSeams joins the steps that could meet badly if only some were taken: `a()` with no semicolon before `[b] = c`, or
// a statement after a comment with no line end. Units can meet if all between them are added or removed.
func joinSeams(steps []step) {
	start, unended, open := 0, false, false
	for i, step := range steps {
		if i > start && (unended || open && (step.from.continues() || step.to.continues())) {
			var first *atom
			for _, each := range steps[start : i+1] {
				join(first, each.atom)
				if each.atom != nil {
					first = each.atom
				}
			}
			if step.atom != nil {
				start = i
			}
		}
		if !step.from.code.empty() && !step.to.code.empty() {
			start, unended, open = i, false, false
		}
		for _, u := range []*unit{step.from, step.to} {
			unended = unended || !u.empty() && u.text[u.End-1] != '\n'
			open = open || u.node != nil && !u.closed()
		}
	}
}

func (u *unit) continues() bool {
	return u.node != nil && strings.IndexByte("([`+-*/<", u.text[u.code.Start]) >= 0
}

// closed reports whether no text that follows can become a part of the unit's statement.
func (u *unit) closed() bool {
	n := u.node
	for n.Is(If, Try, Catch, FunctionDecl, Method, Getter, Setter, Constructor, For, ForIn, ForOf, While) && len(n.Children) > 0 {
		n = n.Children[len(n.Children)-1]
	}
	return u.text[u.code.End-1] == ';' || n.Is(Block, ClassDecl, Interface, Switch)
}
