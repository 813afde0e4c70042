package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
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
	older, newer := version{s, false}, version{s, true}
	allOld, allNew := map[place]*Binding{}, map[place]*Binding{}
	for _, a := range s.atoms {
		if s.fine {
			maps.Copy(allOld, older.declared(a))
			maps.Copy(allNew, newer.declared(a))
		}
	}
	for _, a := range s.atoms {
		was, is := older.declared(a), newer.declared(a)
		link := func(v version, own, others, moved map[place]*Binding) {
			for at, b := range own {
				// The two ends of a move, overloads, and a var that is declared twice.
				join(a, declarers[at])
				declarers[at] = a
				if other := cmp.Or(others[at], moved[at]); !linked[b] {
					linked[b] = other == nil
					v.linkUses(a, b, other)
				}
			}
		}
		link(older, was, is, allNew)
		link(newer, is, was, allOld)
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
		var params []Kind
		for _, param := range n.Params() {
			params = append(params, param.Name().Kind)
		}
		return fmt.Sprintf("%d %d", n.Flags&(Async|Generator), params)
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
