package syntax

import "slices"

// SplitFinely is SplitFiles with smaller changes, for a proof to choose from. The head of a function, each type in it and
// its body are apart, as are those of a loop, and a moved declaration and its uses.
// Some choices may not compile or load.
func SplitFinely(older, newer *File) *Edit {
	s := &splitter{before: older.Text, after: newer.Text, older: older, newer: newer, twins: map[*Node]*Node{}, fine: true}
	s.program()
	s.linkBindings()
	return s.edit()
}

// Unmove returns the new text with each declaration that has moved within its list back in its old place.
func Unmove(older, newer *File) []byte {
	s := &splitter{before: older.Text, after: newer.Text, older: older, newer: newer, twins: map[*Node]*Node{}, fine: true}
	s.program()
	added, texts := map[place]*atom{}, map[*atom]string{}
	for _, a := range s.atoms {
		if texts[a] = a.to.of(s.after); a.from.empty() && a.to.isDefinition() {
			added[place{a.to.key, a.within}] = a
		}
	}
	for _, a := range s.atoms {
		if arrival := added[place{a.from.key, a.within}]; arrival != nil && a.to.empty() && a.from.isDefinition() {
			texts[a], texts[arrival] = texts[arrival], ""
		}
	}
	var text []byte
	at := 0
	for _, a := range s.atoms {
		text, at = append(append(text, s.before[at:a.from.Start]...), texts[a]...), a.from.End
	}
	return append(text, s.before[at:]...)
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

// blockIn returns the body of a loop, of an if with no else, or of the callback in a statement such as xs.forEach(…).
func blockIn(n *Node) *Node {
	switch {
	case n.IsLoop():
		return n.Body()
	case n.Is(If) && n.Else() == nil:
		return n.Then()
	case n.IsStatement() && n.Value().Is(Call) && len(n.Value().Args()) == 1:
		return n.Value().Args()[0].Body()
	}
	return nil
}

// innerPairs returns, in order, the types and bodies of two nodes that can change apart from what is around them.
func (s *splitter) innerPairs(from, to *Node) (pairs [][2]*Node) {
	oldBody, newBody := blockIn(from), blockIn(to)
	if a, b := functionIn(from), functionIn(to); a != nil && b != nil && len(a.Params()) == len(b.Params()) {
		s.twins[b] = a
		newTyped := slices.Concat(b.Params(), []*Node{b})
		for i, typed := range slices.Concat(a.Params(), []*Node{a}) {
			if old, now := typed.Type(), newTyped[i].Type(); old != nil && now != nil {
				pairs = append(pairs, [2]*Node{old, now})
			}
		}
		if slices.EqualFunc(a.Params(), b.Params(), func(x, y *Node) bool { return x.Name().of(s.before) == y.Name().of(s.after) }) {
			oldBody, newBody = a.Body(), b.Body()
		}
	}
	if oldBody.Is(Block) && newBody.Is(Block) {
		pairs = append(pairs, [2]*Node{oldBody, newBody})
	}
	return pairs
}

// open adds the atoms for two units whose heads may differ. It reports false, and adds none, if they have no inner pairs.
func (s *splitter) open(from, to *unit) bool {
	if !s.fine || from.node == nil || to.node == nil || from.key != to.key {
		return false
	}
	pairs := s.innerPairs(from.node, to.node)
	if len(pairs) == 0 {
		return false
	}
	s.addText(Span{from.Start, from.code.Start}, Span{to.Start, to.code.Start})

	// All that lies between the pairs is one change.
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
	for _, pair := range pairs {
		old, now := pair[0], pair[1]
		if frameUpTo(old.Outer, now.Outer); !old.Is(Block) || !s.descend(old, now) {
			s.addText(old.Outer, now.Outer)
		}
	}
	frameUpTo(Span{from.End, from.End}, Span{to.End, to.End})
	return true
}

// alignFinely is align, but where declarations have changed places it takes the small ones to have moved, and it pairs none
// that has moved with another.
func alignFinely(from, to []*unit) (all []match) {
	oldKeys, newKeys := keysOf(from), keysOf(to)
	i, j := 0, 0
	for _, anchor := range anchors(from, oldKeys, newKeys) {
		all = append(append(all, align(from[i:anchor[0]], to[j:anchor[1]])...), match{from[anchor[0]], to[anchor[1]]})
		i, j = anchor[0]+1, anchor[1]+1
	}
	var parted []match
	for _, m := range append(all, align(from[i:], to[j:])...) {
		if m.from != nil && m.to != nil && m.from.key != m.to.key && (newKeys[m.from.key] != nil || oldKeys[m.to.key] != nil) {
			parted = append(parted, match{from: m.from}, match{to: m.to})
		} else {
			parted = append(parted, m)
		}
	}
	return parted
}

// anchors returns the old and the new index of declarations that keep their order, chosen from the largest down.
func anchors(from []*unit, oldKeys, newKeys map[string][]int) (chosen [][2]int) {
	for _, u := range slices.SortedStableFunc(slices.Values(from), func(a, b *unit) int { return (b.End - b.Start) - (a.End - a.Start) }) {
		if len(oldKeys[u.key]) == 0 || len(oldKeys[u.key]) != len(newKeys[u.key]) {
			continue
		}
		// Of overloads, the last has the body.
		pair := [2]int{slices.Max(oldKeys[u.key]), slices.Max(newKeys[u.key])}
		at, known := slices.BinarySearchFunc(chosen, pair, func(a, b [2]int) int { return a[0] - b[0] })
		if !known && (at == 0 || chosen[at-1][1] < pair[1]) && (at == len(chosen) || pair[1] < chosen[at][1]) {
			chosen = slices.Insert(chosen, at, pair)
		}
	}
	return chosen
}

// keysOf returns the indices of the units that have each key.
func keysOf(units []*unit) map[string][]int {
	keys := map[string][]int{}
	for i, u := range units {
		if u.key != "" {
			keys[u.key] = append(keys[u.key], i)
		}
	}
	return keys
}
