package syntax

import (
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

// program adds the atoms for two parsed files.
func (s *splitter) program() {
	from, to := s.older.Root, s.newer.Root
	s.twins[to] = from
	switch {
	case !s.older.Page:
		oldHead, newHead := Span{0, s.older.preamble()}, Span{0, s.newer.preamble()}
		s.addText(oldHead, newHead)
		s.statements(from, to, Span{oldHead.End, from.End}, Span{newHead.End, to.End})
	case slices.EqualFunc(from.Children, to.Children, func(a, b *Node) bool { return a.Text == b.Text }):
		oldMarkup, newMarkup := s.older.Markup(), s.newer.Markup()
		for i, script := range from.Children {
			s.lines(oldMarkup[i], newMarkup[i])
			if !s.descend(script, to.Children[i]) {
				s.addNodes(script, to.Children[i])
			}
		}
		s.lines(oldMarkup[len(from.Children)], newMarkup[len(from.Children)])
	default: // A block's tag says how to read its code.
		s.addNodes(from, to)
	}
}

// preamble returns the end of the BOM and the #! line, which must stay first.
func (f *File) preamble() int {
	at := len(f.Text) - len(strings.TrimPrefix(f.Text, bom))
	if end := strings.IndexByte(f.Text, '\n'); end >= 0 && strings.HasPrefix(f.Text[at:], "#!") {
		return end + 1
	}
	return at
}

func (s *splitter) addNodes(from, to *Node) {
	if a, b := s.older.unit(from, from.Span), s.newer.unit(to, to.Span); !s.open(a, b) {
		s.add(a, b, from.Parent)
	}
}

// descend adds the atoms inside two nodes. It reports false, and adds none, unless they are otherwise the same.
func (s *splitter) descend(from, to *Node) bool {
	if from.of(s.before) == to.of(s.after) {
		return true
	}
	if from.Kind != to.Kind {
		return false
	}
	s.twins[to] = from
	switch from.Kind {
	case Script, Block, Class, ClassDecl, Interface, Switch, Case:
		return s.body(from, to)
	case Import:
		return s.specifiers(from, to)
	default:
		mark := len(s.atoms)
		alike := s.children(from, to)
		if !alike {
			s.atoms = s.atoms[:mark]
		}
		return alike
	}
}

func (s *splitter) children(from, to *Node) bool {
	if len(from.Children) != len(to.Children) {
		return false
	}
	holdsFunctions := from.Kind == Object && slices.ContainsFunc(from.Children, func(n *Node) bool { return n.IsFunction() || n.Value().IsFunction() })
	oldAt, newAt := from.Start, to.Start
	for i, a := range from.Children {
		b := to.Children[i]
		if a.Start < oldAt || b.Start < newAt || s.before[oldAt:a.Start] != s.after[newAt:b.Start] ||
			from.IsFunction() && a.Role != AsBody && a.of(s.before) != b.of(s.after) {
			return false
		}
		if !s.descend(a, b) {
			switch {
			case a.Is(Function, Arrow) && b.Is(Function, Arrow) && !from.Is(Declarator, Field, Property, Arrow),
				a.Role == AsElse && a.Is(If) && b.Is(If),
				holdsFunctions && a.Key() != nil && s.older.Source(a.Key()) == s.newer.Source(b.Key()):
				s.addNodes(a, b)
			default:
				return false
			}
		}
		oldAt, newAt = a.End, b.End
	}
	return s.before[oldAt:from.End] == s.after[newAt:to.End]
}

// body descends into the items of two nodes that open and close alike.
func (s *splitter) body(from, to *Node) bool {
	if len(from.Items()) == 0 || len(to.Items()) == 0 {
		return false
	}
	oldInside, newInside := s.older.inside(from), s.newer.inside(to)
	if s.before[from.Start:oldInside.Start] != s.after[to.Start:newInside.Start] || s.before[oldInside.End:from.End] != s.after[newInside.End:to.End] {
		return false
	}
	s.statements(from, to, oldInside, newInside)
	return true
}

func (s *splitter) statements(from, to *Node, oldInside, newInside Span) {
	oldUnits, oldRest := s.older.units(from.Items(), oldInside)
	newUnits, newRest := s.newer.units(to.Items(), newInside)
	if len(oldUnits) == 0 || len(newUnits) == 0 {
		if oldInside.of(s.before) != newInside.of(s.after) {
			s.add(s.older.unit(from, oldInside), s.newer.unit(to, newInside), nil)
		}
		return
	}
	steps := s.list(oldUnits, newUnits, from)
	if oldRest.of(s.before) != newRest.of(s.after) {
		rest := match{&unit{Span: oldRest, text: s.before}, &unit{Span: newRest, text: s.after}}
		a := s.add(rest.from, rest.to, from)
		if rest.from.blank() && rest.to.blank() {
			join(a, steps[len(steps)-1].atom)
		}
		steps = append(steps, step{rest, a})
	}
	joinSeams(steps)
}

// inside returns the stretch that holds a node's items: from the line after its { or its colon, to the line of its }.
func (f *File) inside(n *Node) Span {
	items := n.Items()
	inside, opener := n.Span, byte('{')
	if before := len(n.Children) - len(items); before > 0 {
		inside.Start = n.Children[before-1].Outer.End
	}
	if n.Kind == Case {
		opener = ':'
	} else if n.Kind != Script {
		inside.End--
	}
	if n.Kind != Script {
		for f.Text[inside.Start] != opener {
			inside.Start = max(inside.Start+1, f.commentEnd(inside.Start))
		}
		inside.Start++
	}
	inside.Start = f.restOfLine(inside.Start, items[0].Start)
	inside.End = len(strings.TrimRight(f.Text[:inside.End], " \t"))
	return inside
}

// commentEnd returns the end of the comment that starts at an offset, or else the offset.
func (f *File) commentEnd(at int) int {
	if f.Text[at] == '/' {
		if found := f.CommentsIn(Span{at, at + 1}); len(found) > 0 {
			return found[0].End
		}
	}
	return at
}

// restOfLine returns the start of the next line if only comments lie before it, and otherwise from.
func (f *File) restOfLine(from, limit int) int {
	for at := from; at < limit; {
		switch c := f.Text[at]; {
		case c == '\n':
			return at + 1
		case c == ' ' || c == '\t' || c == '\r':
			at++
		case f.commentEnd(at) > at:
			at = f.commentEnd(at)
		default:
			return from
		}
	}
	return from
}

// units divides a stretch among its items. Comments that a blank line parts from the next item are a unit of their own.
// A doc comment is not, unless it opens the file.
func (f *File) units(items []*Node, inside Span) (units []*unit, rest Span) {
	at := inside.Start
	for _, item := range items {
		comments := f.CommentsIn(Span{at, item.Start})
		if last := len(comments) - 1; last >= 0 && strings.HasPrefix(comments[last].Text, "/**") && comments[last].Start > f.preamble() {
			comments = comments[:last]
		}
		for _, comment := range slices.Backward(comments) {
			end := f.restOfLine(comment.End, item.Start)
			if next := strings.TrimLeft(f.Text[end:item.Start], " \t\r"); end > comment.End && strings.HasPrefix(next, "\n") {
				units, at = append(units, &unit{Span: Span{at, end}, text: f.Text}), end
				break
			}
		}
		end := f.restOfLine(item.End, inside.End)
		units, at = append(units, f.unit(item, Span{at, end})), end
	}
	return units, Span{at, inside.End}
}

func (f *File) unit(n *Node, span Span) *unit {
	u := &unit{Span: span, text: f.Text, code: n.Span, node: n, declares: true}
	switch n.Kind {
	case Import:
		u.key, u.declares = "from "+strings.TrimPrefix(n.Source().Text, "node:"), len(n.Items()) > 0
	case VarDecl:
		u.key = f.Source(n.Child(AsItem).Name())
	case FunctionDecl, ClassDecl, Interface, TypeAlias, Enum, Namespace, ImportEquals, ImportSpecifier:
		u.key = f.Source(n.Name())
	case Field, Method, Getter, Setter:
		u.key = f.Source(n.Key())
	case Constructor:
		u.key, u.declares = "constructor", false
	case Case:
		u.key, u.declares = "case "+f.Source(n.Test()), false
	default:
		u.declares = false
	}
	return u
}

// specifiers descends into the braces of an import. One name that stays anchors the commas: a name before it owns the
// comma that follows, and a name after it the one that precedes.
func (s *splitter) specifiers(from, to *Node) bool {
	named := func(n *Node) []*Node {
		return lists.Filter(n.Items(), func(item *Node) bool { return item.Text == "" })
	}
	a, b := named(from), named(to)
	stays := map[string]int{}
	for j, item := range b {
		stays[item.of(s.after)] = j + 1
	}
	i := slices.IndexFunc(a, func(item *Node) bool { return stays[item.of(s.before)] > 0 })
	if i < 0 || s.before[from.Start:a[0].Start] != s.after[to.Start:b[0].Start] ||
		s.before[a[len(a)-1].End:from.End] != s.after[b[len(b)-1].End:to.End] {
		return false
	}
	j := stays[a[i].of(s.before)] - 1
	oldUnits, newUnits := s.older.around(a, i), s.newer.around(b, j)
	s.list(oldUnits[:i+1], newUnits[:j+1], from)
	s.list(oldUnits[i:], newUnits[j:], from)
	return true
}

func (f *File) around(items []*Node, anchor int) (units []*unit) {
	for i, item := range items {
		span := item.Span
		if i < anchor {
			span.End = items[i+1].Start
		} else if i > anchor {
			span.Start = items[i-1].End
		}
		units = append(units, f.unit(item, span))
	}
	return units
}
