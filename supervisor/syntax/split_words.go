package syntax

import (
	"maps"
	"slices"
	"strings"
)

// offers returns what an atom declares that is known only by its word: members and exports. The members of a type that
// comes or goes as a whole are tied by that type's name.
func (v version) offers(a *atom) []string {
	u := v.unit(a)
	names, stays := u.names, !v.other().unit(a).empty()
	isMember := func(n *Node) bool {
		return (stays || n == u.node) && (isClass(n.Parent) || n.Parent.Is(Enum) || n.Parent.Is(ObjectType) && n.Parent.Parent.Is(TypeAlias))
	}
	u.node.Walk(func(n *Node) bool {
		switch {
		case n.Is(Field, Method, Getter, Setter, EnumMember) && n.Key().Is(Word) && isMember(n):
			names = append(names, n.Key().Text)
		case n.Is(Param) && n.Has(Public|Protected|Private|Readonly) && isMember(n.Parent):
			names = append(names, n.Name().Text)
		case n.Has(Default), n.Is(ExportDefault):
			names = append(names, "export default")
		case n.Is(ExportSpecifier):
			names = append(names, "export "+n.Key().Text)
		case n.Has(Declares) && (n.Declaration().Has(Exported) || n.Declaration().Parent.Is(VarDecl) && n.Declaration().Parent.Has(Exported)):
			names = append(names, "export "+n.Text)
		}
		return !n.Is(Block) || !n.Parent.IsFunction()
	})
	return names
}

func (a *atom) enclosing(match func(*Node) bool) *Node {
	if a.within == nil || match(a.within) {
		return a.within
	}
	return a.within.Enclosing(match)
}

func isClass(n *Node) bool { return n.Is(Class, ClassDecl, Interface) }

// linkNames links the atoms that add or remove a name that no scope tracks with those that add or remove the word.
func (s *splitter) linkNames() {
	movers := map[place]*atom{}
	for _, v := range []version{{s, false}, {s, true}} {
		declarers, inClass := map[string][]*atom{}, map[place]*atom{}
		for _, a := range s.atoms {
			kept := map[string]bool{}
			for _, name := range v.other().offers(a) {
				kept[name] = true
			}
			for _, name := range v.offers(a) {
				if !kept[name] {
					at := place{name, a.enclosing(isClass)}
					join(a, movers[at])
					movers[at], inClass[at] = a, a
					declarers[at.name] = append(declarers[at.name], a)
				}
			}
		}
		if len(declarers) > 0 {
			v.linkWords(declarers, inClass)
		}
		if s.older != nil && s.older.Page {
			v.linkMarkup()
		}
	}
}

func (v version) linkWords(declarers map[string][]*atom, inClass map[place]*atom) {
	for _, a := range v.atoms {
		own, other, class := v.unit(a), v.other().unit(a), a.enclosing(isClass)
		for word := range own.surplus(other) {
			if declarer := inClass[place{word, class}]; declarer != nil {
				v.uses(a, declarer)
			} else if len(declarers[word]) == 1 {
				v.uses(a, declarers[word][0])
			}
		}
		if class == nil {
			continue
		}
		for word := range other.surplus(own) { // `this.x = 1` that became a field
			join(a, inClass[place{word, class}])
		}
		for n := range own.node.All() {
			if n.Is(Word) && strings.HasPrefix(n.Text, "#") {
				v.uses(a, inClass[place{n.Text, class}])
			}
		}
	}
}

// linkOverloads joins an overload of a member that comes or goes with the changes to its other overloads.
//
//	on(a: A): R; on(b: B): S  →  on: { (a: A): R; (b: B): S }
func (s *splitter) linkOverloads() {
	overloads := map[place][]*atom{}
	for _, a := range s.atoms {
		u := a.from
		if u.empty() {
			u = a.to
		}
		if u.node.Is(Method, Field, Constructor, Signature) {
			at := place{u.key, a.within}
			overloads[at] = append(overloads[at], a)
		}
	}
	for atoms := range maps.Values(overloads) {
		if slices.ContainsFunc(atoms, func(a *atom) bool { return a.from.empty() || a.to.empty() }) {
			for _, a := range atoms {
				join(a, atoms[0])
			}
		}
	}
}

// linkMarkup links the names that a page's script gains or loses with the changed markup that mentions them.
func (v version) linkMarkup() {
	declarers := map[string]*atom{}
	for _, a := range v.atoms {
		kept := v.other().declared(a)
		for at := range v.declared(a) {
			if at.in.Is(Program) && kept[at] == nil {
				join(a, declarers[foldName(at.name)])
				declarers[foldName(at.name)] = a
			}
		}
	}
	for _, a := range v.atoms {
		if u := v.unit(a); u.node == nil {
			text := u.of(u.text)
			for word := range wordsOf(strings.ToLower(text) + " " + foldName(text)) {
				v.uses(a, declarers[strings.TrimLeft(word, "$#")]) // Svelte reads a store as $name
				v.uses(a, declarers[word])
			}
		}
	}
}

// linkMoves joins the removal of a unit with the addition of its words elsewhere. Only a declaration leaves its function.
func (s *splitter) linkMoves() {
	ends := map[place][2][]*atom{}
	for _, a := range s.atoms {
		if a.from.empty() == a.to.empty() {
			continue
		}
		u, side := a.from, 0
		if u.empty() {
			u, side = a.to, 1
		}
		span := u.code
		if span.empty() {
			span = u.Span
		}
		at := place{name: strings.Join(slices.Collect(wordsOf(span.of(u.text))), " ")}
		if !u.declares || u.node.Is(VarDecl) {
			at.in = a.enclosing((*Node).IsFunction)
		}
		if both := ends[at]; at.name != "" {
			both[side] = append(both[side], a)
			ends[at] = both
		}
	}
	for both := range maps.Values(ends) {
		if len(both[0]) > 0 && len(both[1]) > 0 {
			for _, a := range slices.Concat(both[0], both[1]) {
				join(a, both[0][0])
			}
		}
	}
}
