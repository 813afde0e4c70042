package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
)

// A version is one side of the atoms. Every link is found in the same way from either, and only its direction differs.
type version struct {
	*splitter
	isNew bool
}

func (v version) other() version { return version{v.splitter, !v.isNew} }

func (v version) unit(a *atom) *unit {
	if v.isNew {
		return a.to
	}
	return a.from
}

// uses records that, in this version, one atom uses what another declares and the other version does not.
func (v version) uses(user, declarer *atom) {
	if v.isNew {
		user.need(declarer)
	} else {
		declarer.need(user)
	}
}

// locate returns the atom that holds a node. If none does, it returns the same node of the other version.
func (v version) locate(n *Node) (*atom, *Node) {
	i := sort.Search(len(v.atoms), func(i int) bool { return v.unit(v.atoms[i]).End > n.Start })
	if i < len(v.atoms) && v.unit(v.atoms[i]).Start <= n.Start {
		return v.atoms[i], nil
	}
	shift, file := 0, v.newer
	if i > 0 {
		shift = v.other().unit(v.atoms[i-1]).End - v.unit(v.atoms[i-1]).End
	}
	if v.isNew {
		file = v.older
	}
	return nil, file.NodeAt(Span{n.Start + shift, n.End + shift})
}

// A place is a name in a scope, class or function of the old tree.
type place struct {
	name string
	in   *Node
}

// declared returns the bindings that an atom declares for the code around it.
func (v version) declared(a *atom) map[place]*Binding {
	var all map[place]*Binding
	u := v.unit(a)
	u.node.Walk(func(n *Node) bool {
		if n.Has(Declares) {
			if scope := n.Binding.Scope.Node; scope.Is(Program) || scope != u.node && scope.Contains(u.code) {
				if all == nil {
					all = map[place]*Binding{}
				}
				all[place{n.Text, cmp.Or(v.twins[scope], scope)}] = n.Binding
			}
		}
		return !n.Is(Block) || !n.Parent.IsFunction()
	})
	return all
}

// linkBindings links the atoms that declare a variable or a type with those that use it.
func (s *splitter) linkBindings() {
	declarers, linked := map[place]*atom{}, map[*Binding]bool{}
	for _, a := range s.atoms {
		older, newer := version{s, false}, version{s, true}
		was, is := older.declared(a), newer.declared(a)
		link := func(v version, own, others map[place]*Binding) {
			for at, b := range own {
				// The two ends of a move, overloads, and a var that is declared twice.
				join(a, declarers[at])
				declarers[at] = a
				if other := others[at]; !linked[b] {
					linked[b] = other == nil
					v.linkUses(a, b, other)
				}
			}
		}
		link(older, was, is)
		link(newer, is, was)
	}
}

// linkUses links an atom with the uses of a binding. other is the binding in the atom's other version, if it has one.
func (v version) linkUses(declarer *atom, b, other *Binding) {
	reshaped := other != nil && shapeOf(b) != shapeOf(other)
	if other != nil && !reshaped && b.Keyword == other.Keyword && b.Meaning == other.Meaning && onlyType(b) == onlyType(other) {
		return
	}
	manners := map[*atom][]string{}
	for _, ref := range b.Refs {
		user, same := v.locate(ref)
		switch {
		case other != nil:
			manners[user] = append(manners[user], mannerOf(ref))
			if ref.Has(Writes) && other.Keyword != "let" && other.Keyword != "var" || other.Meaning&meaningOf(ref) == 0 ||
				!ref.Has(InType) && onlyType(other) {
				v.uses(user, declarer)
			}
		case user != nil:
			v.uses(user, declarer)
		default:
			declarer.shared = true
			if same.Binding != nil {
				elsewhere, _ := v.other().locate(same.Binding.Decl())
				join(declarer, elsewhere)
			}
		}
	}
	if !reshaped {
		return
	}
	// An array that became a Set goes with each includes that became has, and new parameters with the new arguments.
	others := map[*atom][]string{}
	for _, ref := range other.Refs {
		user, _ := v.other().locate(ref)
		others[user] = append(others[user], mannerOf(ref))
	}
	for user, own := range manners {
		if !slices.Equal(own, others[user]) {
			v.uses(user, declarer)
		}
	}
}

func onlyType(b *Binding) bool {
	return b.Declaration().Has(TypeOnly) || b.Declaration().Parent.Has(TypeOnly)
}

// shapeOf describes what a binding holds, as far as that decides how it is used.
func shapeOf(b *Binding) string {
	n := b.Declaration()
	if n.Is(Declarator) {
		n = n.Init().Unwrap()
	}
	switch {
	case n == nil:
		return ""
	case n.IsFunction():
		shape := fmt.Sprint(n.Flags & (Async | Generator))
		for _, param := range n.Params() {
			shape += " " + param.Name().Kind.String()
		}
		return shape
	case n.Is(Call, New):
		return n.Kind.String() + cmp.Or(n.Callee().Key(), n.Callee()).Text
	case n.Is(ImportSpecifier):
		return n.Text
	}
	return n.Kind.String()
}

// mannerOf describes how a name is used: which of its members is taken, or with what it is called.
func mannerOf(ref *Node) string {
	switch n := ref.Parent; {
	case n.Is(Member):
		return "." + n.Key().Text
	case ref.Role == AsCallee:
		return fmt.Sprint(n.Kind, len(n.Args()), n.Parent.Is(Await, Member))
	default:
		return n.Kind.String()
	}
}

// offers returns what a unit declares that is known only by its word: members and exports.
func (u *unit) offers() []string {
	names := u.names
	u.node.Walk(func(n *Node) bool {
		switch {
		case n.Is(Field, Method, Getter, Setter) && !n.Parent.Is(Object) && n.Key().Is(Word), n.Is(EnumMember):
			names = append(names, n.Key().Text)
		case n.Is(Param) && n.Has(Public|Protected|Private|Readonly):
			names = append(names, n.Name().Text)
		case n.Has(Default), n.Is(ExportDefault):
			names = append(names, "export default")
		case n.Is(ExportSpecifier):
			names = append(names, "export "+n.Key().Text)
		case n.Has(Declares) && (declarationOf(n).Has(Exported) || declarationOf(n).Parent.Is(VarDecl) && declarationOf(n).Parent.Has(Exported)):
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
			for _, name := range v.other().unit(a).offers() {
				kept[name] = true
			}
			for _, name := range v.unit(a).offers() {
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
