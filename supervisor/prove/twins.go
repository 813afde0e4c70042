package prove

import (
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// A twin is a branching statement, a branching expression or a function that both sides of a fragment have, but for the
// names of variables. It is not run: it is an unknown function of the variables that it uses.

// shape is a piece of code with its variables numbered.
type shape struct {
	text    string
	free    []*node // the first use of each variable from outside it
	writes  map[*syntax.Binding]bool
	exits   []completion // the returns, breaks and continues that leave it
	numbers map[*syntax.Binding]int
	// waits says that it has a yield, at which the generator can be told to return.
	waits bool
	// placeBound says that it has a #name or a tagged template, whose meaning depends on where it is written.
	placeBound bool
}

func (p *prover) shapeOf(in *version, root *node) *shape {
	if s := in.shapes[root]; s != nil {
		return s
	}
	s := &shape{writes: map[*syntax.Binding]bool{}, numbers: map[*syntax.Binding]int{}}
	var text strings.Builder
	word := func(w string) { text.WriteString(strconv.Itoa(len(w)) + ":" + w) }
	var write func(n *node)
	write = func(n *node) {
		p.steps--
		role := n.Role
		n = n.Unwrap()
		for n != root && n.Kind == syntax.Block && (n.Parent.IsLoop() || n.Parent.Kind == syntax.If) && len(n.Children) == 1 &&
			!n.Children[0].Is(syntax.VarDecl, syntax.FunctionDecl, syntax.ClassDecl) && !erased(n.Children[0]) {
			n = n.Children[0] // braces are only spelling
		}
		l, children := in.label(n), parts(n)
		if n == root {
			role = syntax.NoRole
			for outer := n.Parent; outer.Kind == syntax.Labeled; outer = outer.Parent {
				word(outer.Text)
			}
		}
		text.WriteString("(" + strconv.Itoa(int(role)) + " " + strconv.Itoa(int(l.kind)) + " " + strconv.Itoa(int(l.flags)) + " ")
		word(l.text)
		s.placeBound = s.placeBound || n.Kind == syntax.TaggedTemplate || n.Kind == syntax.Word && strings.HasPrefix(n.Text, "#")
		switch {
		case n.Kind == syntax.Identifier:
			word(s.name(n, root))
		case n.IsFunction():
			word(nameOf(n))
			if n == root { // its key is evaluated with the object around it
				children = lists.Filter(children, func(child *node) bool { return child.Role != syntax.AsKey })
			}
		case n.Kind == syntax.VarDecl:
			word(n.Text)
		case n.Is(syntax.Return, syntax.Break, syntax.Continue, syntax.Yield):
			s.noteExit(n, root)
		}
		for _, child := range children {
			write(child)
		}
		text.WriteByte(')')
	}
	write(root)
	s.text = text.String()
	in.shapes[root] = s
	return s
}

// name returns what stands for an Identifier in the shape's text.
func (s *shape) name(n, root *node) string {
	b := n.Binding
	if b == nil || len(valueDecls(b)) == 0 {
		return "global " + n.Text
	}
	inside := within(b.Scope.Node, root)
	if _, seen := s.numbers[b]; !seen {
		s.numbers[b] = len(s.numbers)
		if !inside {
			s.free = append(s.free, n)
		}
	}
	if !inside {
		s.writes[b] = s.writes[b] || n.Has(syntax.Writes|syntax.Declares) && n.Parent != root
		return "outer " + strconv.Itoa(s.numbers[b])
	}
	if b.Exported || b.Keyword == "member" || b.Keyword == "enum" {
		return "named " + n.Text
	}
	return strconv.Itoa(s.numbers[b])
}

func (s *shape) noteExit(jump, root *node) {
	for n := jump; n != root; {
		n = n.Parent
		switch {
		case isFrame(n):
			return
		case jump.Is(syntax.Return, syntax.Yield):
		case isTargetOf(jump, n):
			return
		}
	}
	exit := completion{kind: returns}
	switch jump.Kind {
	case syntax.Yield:
		s.waits = true
		return
	case syntax.Break:
		exit = completion{kind: breaks, label: jump.Text}
	case syntax.Continue:
		exit = completion{kind: continues, label: jump.Text}
	default:
	}
	if !slices.Contains(s.exits, exit) {
		s.exits = append(s.exits, exit)
	}
}

// findTwins returns the code that is as often on one side as on the other, with the helpers that each side calls.
func (f *fragment) findTwins() map[*node]*shape {
	found := map[string]*[2][]*node{}
	var helpers []*node
	for side, piece := range f.pieces {
		var visit func(n *node) bool
		visit = func(n *node) bool {
			if erased(n) || f.steps < 0 || f.floating(piece.in, n) {
				return false
			}
			if helper := f.helperFor(piece.in, n); helper != nil && !slices.Contains(helpers, helper) {
				helpers = append(helpers, helper)
				helper.Body().Walk(visit)
			}
			if callback := piece.in.forEachCallback(n); f.walks && callback != nil {
				callback.Body().Walk(visit)
			}
			if mayBeTwin(n) && f.selfContained(piece.in, n) {
				text := f.shapeOf(piece.in, n).text
				if found[text] == nil {
					found[text] = &[2][]*node{}
				}
				found[text][side] = append(found[text][side], n)
			}
			return !n.IsFunction()
		}
		for _, n := range piece.code {
			n.Walk(visit)
		}
	}
	twins := map[*node]*shape{}
	for _, both := range found {
		for side, all := range both {
			for _, n := range all {
				if len(both[oldSide]) == len(both[newSide]) {
					twins[n] = f.shapeOf(f.pieces[side].in, n)
				}
			}
		}
	}
	return twins
}

func mayBeTwin(n *node) bool {
	// A test is better run, so that its parts can be matched with the same tests in another order of branches.
	if n.Is(syntax.Conditional, syntax.Logical) {
		return useOf(n) != tested
	}
	return n.IsLoop() || n.Is(syntax.If, syntax.Switch, syntax.Try) || n.IsFunction() && n.Kind != syntax.FunctionDecl
}

// selfContained reports whether all the variables that code uses from outside can be given to it as inputs.
func (p *prover) selfContained(in *version, code *node) bool {
	return !slices.ContainsFunc(p.shapeOf(in, code).free, func(name *node) bool {
		v := p.variable(in, name)
		return !v.paired() && (v.shared || v.checked || v.floats)
	})
}

// inputs returns what a shape's code depends on: the value of each variable that it uses, or the variable itself if
// that may change or be seen meanwhile.
func (m *machine) inputs(s *shape) []*term {
	if len(m.inlined) > 0 && s.placeBound {
		m.unsupported("a private name or a tagged template stands in a function that only one version has")
	}
	var inputs []*term
	for _, name := range s.free {
		m.step()
		v := m.variable(m.in, name)
		switch {
		case name.Has(syntax.Declares) && name.Parent.Kind == syntax.ClassDecl:
		case v.imported || v.shared || v.checked || v.floats || m.usageOf(v).exposed || m.usageOf(v).unusual():
			m.requirePair(v, name)
			inputs = append(inputs, m.identity(v))
		case s.writes[name.Binding] && m.watched(v):
			inputs = append(inputs, m.tuple("watched", m.identity(v), m.current(v)))
		default:
			inputs = append(inputs, m.current(v))
		}
	}
	return inputs
}

// opaque runs code as one event, after which the variables that it assigns have unknown values.
func (m *machine) opaque(n *node, s *shape) *event {
	if s.waits && m.throws {
		m.cannotRun(n)
	}
	e := m.record(n, s.text, anything, m.inputs(s)...)
	if s.placeBound && m.side == newSide {
		m.matchPlaces(e.at, n)
	}
	m.forgetSharedState()
	for i, name := range s.free {
		if v := m.variable(m.in, name); s.writes[name.Binding] && !v.shared && !v.imported {
			if m.side == oldSide {
				m.outcome(e, "assigned", i, m.inferred(v)).declared = m.old.declaredBinding(name.Binding, 0)
			}
			m.set(v, m.outcome(e, "assigned", i, anything))
		}
	}
	m.mayThrow(e)
	return e
}

// matchPlaces requires two places to go with each other alone. A tag gets the same array each time from one place.
func (m *machine) matchPlaces(old, now *node) {
	if m.places[old] == nil && m.places[now] == nil {
		m.places[old], m.places[now] = now, old
	}
	if m.places[old] != now {
		m.unsupported("a tagged template was copied or merged")
	}
}

func (m *machine) opaqueStatement(n *node, s *shape) completion {
	e := m.opaque(n, s)
	for i, exit := range s.exits {
		if i == len(s.exits)-1 && alwaysJumps(n) || m.is(m.outcome(e, "exits", i, isBoolean), isTrue) {
			if exit.kind == returns {
				exit.value = e.result
			}
			return exit
		}
	}
	return completion{}
}

// alwaysJumps reports whether it is plain that the statement after n is never reached from it.
func alwaysJumps(n *node) bool {
	switch {
	case n.Is(syntax.If):
		return alwaysJumps(n.Then()) && alwaysJumps(n.Else())
	case n.Is(syntax.Block):
		return slices.ContainsFunc(n.Children, alwaysJumps)
	case n.Is(syntax.Try):
		return alwaysJumps(n.Body()) && (n.Handler() == nil || alwaysJumps(n.Handler().Body()))
	}
	return n.Is(syntax.Return, syntax.Throw, syntax.Break, syntax.Continue)
}
