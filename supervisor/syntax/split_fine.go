package syntax

import (
	"slices"
	"strings"
)

// SplitFinely is SplitFiles with smaller changes, for a proof to choose from. Each type, each block and the comments
// around a statement are apart from the rest of it, and so is a moved declaration from its uses.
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
		texts[a] = a.to.of(s.after)
		if a.from.empty() && a.to.isDefinition() {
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

// callbackIn returns the function in a statement such as xs.forEach(…), or nil.
func callbackIn(n *Node) *Node {
	if n.IsStatement() && n.Value().Is(Call) && len(n.Value().Args()) == 1 && n.Value().Args()[0].IsFunction() {
		return n.Value().Args()[0]
	}
	return nil
}

// innerPairs adds, in order, the types and blocks of two nodes that can change apart from what is around them.
func (s *splitter) innerPairs(pairs [][2]*Node, from, to *Node) [][2]*Node {
	isType := from.Has(InType) && from.Role == to.Role && slices.Contains([]Role{AsType, AsTypeArg, AsTypeParam}, from.Role)
	switch a, b := functionIn(from), functionIn(to); {
	case from.of(s.before) == to.of(s.after):
		return pairs
	case isType, from.Is(Block) && to.Is(Block):
		// Children that share a span, or a wrong match, must not make two atoms overlap.
		if last := len(pairs) - 1; last >= 0 && (from.Outer.Start < pairs[last][0].Outer.End || to.Outer.Start < pairs[last][1].Outer.End) {
			return pairs
		}
		return append(pairs, [2]*Node{from, to})
	case from.Kind != to.Kind && a != nil && b != nil:
		from, to = a, b
	case to.IsLoop() && callbackIn(from) != nil:
		from = callbackIn(from)
	case from.Kind != to.Kind && (from.Unwrap() != from || to.Unwrap() != to):
		return s.innerPairs(pairs, from.Unwrap(), to.Unwrap())
	}
	if from.IsFunction() && to.IsFunction() {
		s.twins[to] = from
	}
	var counts [AsImplement + 1]int
	for _, child := range from.Children {
		if others := to.List(child.Role); counts[child.Role] < len(others) && others[counts[child.Role]].Role == child.Role {
			pairs = s.innerPairs(pairs, child, others[counts[child.Role]])
		}
		counts[child.Role]++
	}
	return pairs
}

// open adds the atoms for two units: their comments, their inner pairs and all the rest. It reports false, and adds none, if
// that would not take them apart.
func (s *splitter) open(from, to *unit) bool {
	if !s.fine || from.node == nil || to.node == nil || from.key != to.key {
		return false
	}
	oldLead, newLead := Span{from.Start, from.code.Start}, Span{to.Start, to.code.Start}
	oldTail, newTail := Span{from.code.End, from.End}, Span{to.code.End, to.End}
	pairs := s.innerPairs(nil, from.node, to.node)
	sameComments := strings.TrimSpace(oldLead.of(s.before)) == strings.TrimSpace(newLead.of(s.after)) &&
		strings.TrimSpace(oldTail.of(s.before)) == strings.TrimSpace(newTail.of(s.after))
	if len(pairs) == 0 && sameComments {
		return false
	}

	// The comments are one change, and all that lies between the pairs is another.
	var comments, frame *atom
	extend := func(change **atom, old, now Span) {
		mark := len(s.atoms)
		s.addText(old, now)
		if len(s.atoms) > mark {
			join(*change, s.atoms[mark])
			*change = s.atoms[mark]
		}
	}
	extend(&comments, oldLead, newLead)
	oldAt, newAt := from.code.Start, to.code.Start
	for _, pair := range pairs {
		old, now := pair[0], pair[1]
		extend(&frame, Span{oldAt, old.Outer.Start}, Span{newAt, now.Outer.Start})
		if !old.Is(Block) || !s.descend(old, now) {
			s.addText(old.Outer, now.Outer)
		}
		oldAt, newAt = old.Outer.End, now.Outer.End
	}
	extend(&frame, Span{oldAt, from.code.End}, Span{newAt, to.code.End})
	extend(&comments, oldTail, newTail)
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
