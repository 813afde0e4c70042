package refute

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/syntax"
)

// edit is where two versions differ.
type edit struct {
	before, after *syntax.File
	old, new      []syntax.Span // pair by pair; one of a pair may be empty
}

func editOf(before, after *syntax.File) edit {
	e := edit{before: before, after: after}
	for _, h := range diff.Hunks(diff.Lines([]byte(before.Text)), diff.Lines([]byte(after.Text))) {
		e.old = append(e.old, syntax.Span{Start: before.LineSpan(h.Old + 1).Start, End: before.LineSpan(h.OldEnd + 1).Start})
		e.new = append(e.new, syntax.Span{Start: after.LineSpan(h.New + 1).Start, End: after.LineSpan(h.NewEnd + 1).Start})
	}
	return e
}

func touches(spans []syntax.Span, n *syntax.Node) bool {
	return slices.ContainsFunc(spans, func(s syntax.Span) bool { return s.Start < n.End && n.Start < s.End })
}

// probeFor returns the innermost statement or function around n before which the emitter can put a probe.
func probeFor(n *syntax.Node) *syntax.Node {
	for n != nil && (!n.IsFunction() || n.Body() == nil) &&
		(!n.IsStatement() || n.Is(syntax.Block) || n.Parent.IsLoop() && n.Role != syntax.AsBody || n.Parent.Is(syntax.Labeled)) {
		n = n.Parent
	}
	return n
}

// reachesEdit is the mark of a run that has come to a changed line. No licence has this bit.
const reachesEdit = 1 << 30

// addProbes marks the changed statements, so that a run that passes none need not be repeated. It
// reports whether every run has to be: the edit is outside all functions, or changes the head of one.
func (e edit) addProbes(probes map[*syntax.Node]uint32) (always bool) {
	for _, span := range e.old {
		first := span.End - len(strings.TrimLeft(e.before.Text[span.Start:span.End], " \t\r\n"))
		place := probeFor(e.before.NodeAt(syntax.Span{Start: first, End: min(first+1, span.End)}))
		for place != nil && first == span.End && place.Start == first { // an insertion comes before this statement, not in it
			place = probeFor(place.Parent)
		}
		if place == nil {
			return true
		}
		probes[place] |= reachesEdit
		e.before.Root.Walk(func(n *syntax.Node) bool {
			if span.Start <= n.Start && n.Start < span.End && probeFor(n) == n {
				probes[n] |= reachesEdit
				always = always || n.IsFunction() && n.Enclosing((*syntax.Node).IsFunction) == nil
			}
			return n.Overlaps(span)
		})
	}
	return always
}

// addsATest reports whether the new version has more of anything by which code narrows a value.
func (e edit) addsATest() bool {
	count := map[string]int{}
	tally := func(file *syntax.File, spans []syntax.Span, step int) {
		file.Root.Walk(func(n *syntax.Node) bool {
			if !touches(spans, n) {
				return false
			}
			if n.Is(syntax.If, syntax.Conditional, syntax.Logical, syntax.Case, syntax.Throw, syntax.Call, syntax.Binary, syntax.Unary, syntax.Template) || n.Has(syntax.Optional) && !n.Has(syntax.InType) {
				count[n.Kind.String()+n.Text+globalName(n.Callee())] += step
			}
			return true
		})
	}
	tally(e.before, e.old, -1)
	tally(e.after, e.new, 1)
	return slices.Max(append(slices.Collect(maps.Values(count)), 0)) > 0
}

// affected returns the code whose behaviour the edit may change: the old version's changed functions,
// and those that name a changed variable, function or member, or one that does.
func (e edit) affected(functions []*syntax.Node) (direct, all []*syntax.Node) {
	spans := slices.Clone(e.old)
	for _, f := range functions {
		if touches(spans, f) {
			direct = append(direct, f)
		}
	}
	for range 2 {
		var users []syntax.Span
		for _, b := range e.before.Scope.Bindings {
			if b.Keyword != "import" && touches(spans, b.Declaration()) {
				for _, ref := range b.Refs {
					users = append(users, ref.Span)
				}
			}
		}
		for _, f := range functions {
			if name := cmp.Or(f.Name(), f.Parent.Name()); name != nil && name.Binding != nil && name.Binding.Scope != e.before.Scope && touches(spans, f) {
				for _, ref := range name.Binding.Refs {
					users = append(users, ref.Span)
				}
			}
			for _, member := range f.Items() {
				if member.Key() != nil && touches(spans, member) {
					users = append(users, mentions(f, member.Key().Text)...)
				}
			}
		}
		spans = append(spans, users[:min(len(users), maxUsers)]...)
	}
	for _, f := range functions {
		// Any method can show what a field or the constructor has become.
		if f.Is(syntax.Class, syntax.ClassDecl) && !slices.ContainsFunc(f.Items(), func(member *syntax.Node) bool {
			return member.Is(syntax.Field, syntax.Constructor) && touches(spans, member)
		}) {
			continue
		}
		if touches(spans, f) || f.Parent.Is(syntax.Class, syntax.ClassDecl) && slices.ContainsFunc(f.Parent.Items(), func(member *syntax.Node) bool {
			return member.Is(syntax.Field, syntax.Constructor) && touches(e.old, member)
		}) {
			all = append(all, f)
		}
	}
	return direct, all
}

const maxUsers = 20

func mentions(within *syntax.Node, member string) (spans []syntax.Span) {
	for n := range within.All() {
		if n.Is(syntax.Member) && n.Key().Text == member {
			spans = append(spans, n.Span)
		}
	}
	return spans
}

// nameOf is what callers call a function by, or "".
func nameOf(function *syntax.Node) string {
	for _, name := range []*syntax.Node{function.Parent.Name(), function.Parent.Key(), function.Parent.Left().Key(), function.Name(), function.Key()} {
		isOwn := name != nil && (name.Parent == function || !function.Parent.Is(syntax.Class, syntax.ClassDecl) && !function.Parent.IsFunction())
		if isOwn && name.Is(syntax.Identifier, syntax.Word) {
			return name.Text
		}
	}
	return ""
}

// contractMoved reports whether the function's callers may have changed along with it, so that only
// they can be compared. That is so if it takes or gives something else, and either a rule allows that
// or no other file can call it.
func (e edit) contractMoved(function *syntax.Node, licensed bool) bool {
	name := nameOf(function)
	if name == "" {
		return false
	}
	if !licensed && !e.isInternal(function, name) {
		return false
	}
	if !touches(e.old, function) {
		return false
	}
	for n := range e.after.Root.All() {
		if n.IsFunction() && n.Body() != nil && touches(e.new, n) && nameOf(n) == name && contract(n) == contract(function) {
			return !licensed && !slices.Equal(callSites(e.before, name), callSites(e.after, name))
		}
	}
	return true
}

func (e edit) isInternal(function *syntax.Node, name string) bool {
	if function.Has(syntax.Private) {
		return true
	}
	b := e.before.Scope.Lookup(name, syntax.MeansValue)
	return b != nil && !b.Exported && b.Declaration().Contains(function.Span) &&
		!slices.ContainsFunc(b.Refs, func(ref *syntax.Node) bool { return ref.Role != syntax.AsCallee })
}

// contract spells what a caller has to know about a function's head.
func contract(function *syntax.Node) string {
	parts := []string{when(function.Has(syntax.Async), "async")}
	for _, p := range function.ValueParams() {
		parts = append(parts, when(p.Has(syntax.Rest), "...")+p.Name().Kind.String()+when(p.Init() != nil, "="))
	}
	return strings.Join(parts, " ")
}

// callSites lists the expressions around each call of a name, without their white space.
func callSites(file *syntax.File, name string) (sites []string) {
	for n := range file.Root.All() {
		if callee := n.Callee(); callee != nil && (callee.Text == name || callee.Is(syntax.Member) && callee.Key().Text == name) {
			if !n.Parent.IsStatement() && !n.Parent.IsFunction() {
				n = n.Parent
			}
			sites = append(sites, strings.Join(strings.Fields(file.Source(n)), ""))
		}
	}
	return sites
}
