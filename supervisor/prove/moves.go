package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// This file lets a top-level constant or class change places with other statements, where it cannot float: it names other
// constants, or is made by a builder, or code that runs on loading might use it.

// Movable returns a test for the top-level declarations of a file that a proof lets move up, so long as they stay below
// the constants and classes that they read, and pass no use but those in other movable declarations. It takes a statement or a Declarator.
func Movable(file *syntax.File, facts Facts) func(declaration *syntax.Node) bool {
	v := newVersion(file, facts).survey()
	return func(declaration *syntax.Node) bool {
		return !slices.ContainsFunc(statementsOf(declaration), func(n *node) bool { return !v.movable(n) })
	}
}

// movable reports whether a top-level declaration has no effect, cannot throw, and gives the same whenever it is run.
func (v *version) movable(decl *node) bool {
	name := decl.Name()
	if !name.Is(syntax.Identifier) || name.Binding == nil || name.Binding.Scope.Node.Kind != syntax.Program || v.script || v.Page || v.looseScopes {
		return false
	}
	if _, done := v.movables[decl]; !done {
		value := constantValue(name.Binding)
		v.movables[decl] = value != nil && (value.Kind == syntax.FunctionDecl || inertBut(value, v.actsAsLiteral))
	}
	return v.movables[decl]
}

// actsAsLiteral reports whether n, which is not written out, is as good as if it were: a constant that is ready, or a builder's result.
func (v *version) actsAsLiteral(n *node) bool {
	switch {
	case n.Kind == syntax.Computed: // Making a key of an object would run its code.
		key := v.readyValue(n.Value().Unwrap())
		return isConstant(key) || key.Is(syntax.Call) && (key.Callee().IsGlobal("Symbol") || isSymbolFor(key)) || isWellKnownSymbol(n.Value())
	case n.Wrapped().Role == syntax.AsExtends:
		return v.readyValue(n).Is(syntax.ClassDecl, syntax.Class)
	case n.Kind == syntax.Call:
		acts := func(arg *node) bool { return !inertBut(arg, v.actsAsLiteral) }
		return isSymbolFor(n) || !n.Has(syntax.Chained) && !slices.ContainsFunc(n.Args(), acts) && v.builds(n)
	}
	return v.readyValue(n) != nil
}

func isSymbolFor(call *node) bool {
	callee := call.Callee()
	return callee.Is(syntax.Member) && callee.Object().IsGlobal("Symbol") && callee.Key().Text == "for" && len(call.Args()) == 1 && call.Args()[0].Is(syntax.String)
}

func isWellKnownSymbol(n *node) bool { return n.Is(syntax.Member) && n.Object().IsGlobal("Symbol") }

// readyValue returns what a name at the top level stands for, if that is a constant of another module or one that stands above it.
func (v *version) readyValue(name *node) *node {
	if !name.Is(syntax.Identifier, syntax.Member) {
		return nil
	}
	b := v.origin(name)
	value := constantValue(b)
	if value == nil {
		return nil
	}
	// In CommonJS an import, too, runs where it stands.
	if decl := rootOf(name).Binding.Declaration(); decl.Kind != syntax.FunctionDecl && decl.End > name.Start {
		return nil
	}
	return value
}

// builds reports whether a call only makes closures and objects. It runs the function, which must come to its end on one path
// and with no event.
//
//	const map = curry(2, (xs, f) => …)
func (v *version) builds(call *node) bool {
	fn := v.readyValue(call.Callee().Unwrap())
	if !fn.IsFunction() {
		return false
	}
	home := v.versionAround(fn)
	if home.looseScopes || !home.inlinable(fn) || home.usesOwn(fn).this {
		return false
	}
	p := &prover{facts: home.facts, old: home, now: home, variables: map[*syntax.Binding]*variable{}, steps: builderSteps}
	run := func(m *machine) completion {
		var args []*term
		for i, arg := range call.Args() {
			arg = arg.Unwrap()
			switch {
			case isConstant(arg):
				args = append(args, m.eval(arg))
			case arg.IsFunction(), v.readyValue(arg).IsFunction():
				args = append(args, m.term(form{op: "argument", number: i}, isFunction))
			default:
				args = append(args, m.term(form{op: "argument", number: i}, anything))
			}
		}
		return completion{kind: returns, value: m.invoke(fn, args)}
	}
	alone := &path{fragment: &fragment{prover: p, pieces: [2]piece{newSide: {in: home, place: fn.Body(), run: run}}}}
	var end completion
	// With no old side to match, any event is a failure.
	failed := attempt(func() { end = newMachine(alone, newSide).finish() })
	return failed == nil && end.kind == returns && alone.asked == 0 && !readsOuterState(alone)
}

const builderSteps = 2000

// readsOuterState reports whether a run has read what may change: a length, or a variable that it did not set and that is no constant.
func readsOuterState(p *path) bool {
	for _, f := range p.terms.all {
		if f.op == "property" || f.variable != nil && (f.variable.imported || constantValue(f.variable.usages()[0].binding) == nil) {
			return true
		}
	}
	return false
}

// versionAround returns the version that holds a node, which may be that of another file. Nothing is claimed about such a one.
func (v *version) versionAround(n *node) *version {
	file := v.fileOf(n)
	if file == v.File {
		return v
	}
	if v.neighbours[file] == nil {
		v.neighbours[file] = newVersion(file, Facts{}).survey()
	}
	return v.neighbours[file]
}

// findMoves marks the movable constants that have changed places with another statement. The variables must have been paired.
func (p *prover) findMoves() {
	if p.old.Page {
		return
	}
	old, now := p.wholeRun(p.old, p.old.Root).all, p.wholeRun(p.now, p.now.Root).all
	newPlaces := map[place]int{}
	for i, key := range p.placesOf(p.now, now) {
		newPlaces[key] = i
	}
	var common []*node
	var order []int
	for i, key := range p.placesOf(p.old, old) {
		if at, kept := newPlaces[key]; kept {
			common, order = append(common, old[i]), append(order, at)
		}
	}
	sorted, highest := slices.Sorted(slices.Values(order)), -1
	for i, n := range common {
		inPlace := order[i] == sorted[i] && highest < order[i]
		highest = max(highest, order[i])
		if inPlace || !p.old.movable(n) || !p.now.movable(now[order[i]]) || n.Kind == syntax.FunctionDecl {
			continue
		}
		if v := p.variable(p.old, n.Name()); v.paired() && !v.shared && !v.old.exposed {
			v.moves = true
		}
	}
}

// usedAbove reports whether code of this file that runs above a top-level declaration may lead to a use of it. Code in a
// movable declaration does not run until its name is used.
func (v *version) usedAbove(decl *node) bool {
	visited := map[*node]bool{}
	var reached func(holder *node) bool
	reached = func(holder *node) bool {
		visited[holder] = true
		v.steps -= len(holder.Name().Binding.Refs)
		return v.steps < 0 || slices.ContainsFunc(holder.Name().Binding.Refs, func(ref *node) bool {
			top := ref.Enclosing(func(n *node) bool {
				return n.Parent == v.Root || n.Kind == syntax.Declarator && n.Parent.Parent == v.Root
			})
			switch {
			case !isRuntimeUse(ref) || visited[top]:
				return false
			case top.Kind != syntax.FunctionDecl && top.Start > decl.Start:
				return false
			}
			return !v.movable(top) || reached(top)
		})
	}
	return reached(decl)
}

// place is what a top-level statement is known by in both versions.
type place struct {
	declares *variable
	sketch   uint64
	repeat   int
}

func (p *prover) placesOf(in *version, statements []*node) []place {
	places, seen := make([]place, len(statements)), map[place]int{}
	for i, n := range statements {
		if name := n.Name(); name.Is(syntax.Identifier) {
			places[i].declares = p.variable(in, name)
		} else {
			places[i].sketch = sketch(n)
		}
		seen[places[i]]++
		places[i].repeat = seen[places[i]]
	}
	return places
}

// movedOverUse reports the constants that have moved past code which might use them.
//
// One may move up if only another module could have used it in between, since no import is read before its module has run. It
// has moved up if at some point at which the versions are in step, the new one has declared it and the old one has not.
//
//	const b = f(); export const a = 1  →  export const a = 1; const b = f()    wrong the other way, if f leads to a use of a
func (p *prover) movedOverUse(segments []segment) []Difference {
	if len(segments) == 0 {
		return nil
	}
	above := func(statements []*node, decl *node) int {
		count, _ := slices.BinarySearchFunc(statements, decl.Start, func(n *node, start int) int { return n.Start - start })
		return count
	}
	var differences []Difference
	for _, b := range p.old.owned[p.old.Root] {
		v := p.variables[b]
		if v == nil || !v.moves || !v.checked {
			continue
		}
		old, now := above(segments[0].old.all, v.old.decl), above(segments[0].now.all, v.now.decl)
		stays := old == 0 && now == 0 || slices.ContainsFunc(segments, func(s segment) bool { return s.old.to == old && s.now.to == now })
		rises := now == 0 || slices.ContainsFunc(segments, func(s segment) bool { return s.old.to <= old && now <= s.now.to })
		if !stays && (!rises || p.old.usedAbove(v.old.decl)) {
			differences = append(differences, Difference{Before: withKeyword(v.old.decl), After: withKeyword(v.now.decl), final: true,
				Reason: b.Name + " has moved past code that may use it"})
		}
	}
	return differences
}
