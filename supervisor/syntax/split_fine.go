package syntax

import "slices"

// SplitFinely is SplitFiles with smaller changes, for a proof to choose from. The head of a function, each type in it and
// its body are apart, and so are a declaration that moves and its uses. Some choices may not compile or load.
func SplitFinely(older, newer *File) *Edit {
	s := &splitter{before: older.Text, after: newer.Text, older: older, newer: newer, twins: map[*Node]*Node{}, fine: true}
	s.program()
	s.linkBindings()
	return s.edit()
}

// functionIn returns the function that a declaration or a member is or holds, or nil.
func functionIn(n *Node) *Node {
	if n.Is(VarDecl) && len(n.Items()) == 1 {
		n = n.Items()[0]
	}
	for _, each := range []*Node{n, n.Init(), n.Value()} {
		if each.IsFunction() && each.Body() != nil {
			return each
		}
	}
	return nil
}

// open adds the atoms for two functions whose heads may differ. It reports false, and adds none, for other units.
func (s *splitter) open(from, to *unit) bool {
	if !s.fine || from.node == nil || to.node == nil || from.key != to.key {
		return false
	}
	a, b := functionIn(from.node), functionIn(to.node)
	if a == nil || b == nil || len(a.Params()) != len(b.Params()) {
		return false
	}
	s.twins[b] = a
	s.addText(Span{from.Start, from.code.Start}, Span{to.Start, to.code.Start})

	// What lies between the types and the body is one change.
	var frame *atom
	oldAt, newAt := from.code.Start, to.code.Start
	frameUpTo := func(old, now Span) {
		mark := len(s.atoms)
		if s.addText(Span{oldAt, old.Start}, Span{newAt, now.Start}); len(s.atoms) > mark {
			join(frame, s.atoms[mark])
			frame = s.atoms[mark]
		}
		oldAt, newAt = old.End, now.End
	}
	newTyped := slices.Concat(b.Params(), []*Node{b})
	for i, typed := range slices.Concat(a.Params(), []*Node{a}) {
		if old, now := typed.Type(), newTyped[i].Type(); old != nil && now != nil {
			frameUpTo(old.Outer, now.Outer)
			s.addText(old.Outer, now.Outer)
		}
	}
	sameName := func(x, y *Node) bool { return x.Name().of(s.before) == y.Name().of(s.after) }
	if old, now := a.Body(), b.Body(); old.Is(Block) && now.Is(Block) && slices.EqualFunc(a.Params(), b.Params(), sameName) {
		if frameUpTo(old.Span, now.Span); !s.descend(old, now) {
			s.addText(old.Span, now.Span)
		}
	}
	frameUpTo(Span{from.End, from.End}, Span{to.End, to.End})
	return true
}

// alignFinely is align, but it keeps in place a declaration that is most of its list, and pairs none that has moved.
func alignFinely(from, to []*unit) (all []match) {
	for i, u := range from {
		if u.key == "" || 2*(u.End-u.Start) <= from[len(from)-1].End-from[0].Start {
			continue
		}
		if j := slices.IndexFunc(to, func(other *unit) bool { return other.key == u.key && 2*(other.End-other.Start) > u.End-u.Start }); j >= 0 {
			all = slices.Concat(align(from[:i], to[:j]), []match{{u, to[j]}}, align(from[i+1:], to[j+1:]))
		}
	}
	if all == nil {
		all = align(from, to)
	}
	oldKeys, newKeys := keysOf(from), keysOf(to)
	var parted []match
	for _, m := range all {
		if m.from != nil && m.to != nil && m.from.key != m.to.key && (newKeys[m.from.key] || oldKeys[m.to.key]) {
			parted = append(parted, match{from: m.from}, match{to: m.to})
		} else {
			parted = append(parted, m)
		}
	}
	return parted
}

func keysOf(units []*unit) map[string]bool {
	keys := map[string]bool{}
	for _, u := range units {
		keys[u.key] = u.key != ""
	}
	return keys
}
