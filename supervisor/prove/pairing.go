package prove

import (
	"fmt"
	"slices"
	"strconv"

	"lintburn/supervisor/syntax"
)

// variable is a pair of bindings, one of each version, or a binding that only one has.
type variable struct {
	old, now *usage // one may be nil; both are for an import
	imported bool

	// floats says that its declaration is left out of the statements, and compared by itself.
	floats bool
	// startsAnywhere says the same of a shared variable at the top level, which is given a constant before any use.
	startsAnywhere bool
	// moves says the same of a constant that has changed places at the top level (moves.go). Its uses may still be checked.
	moves bool
	// shared says that any event may change it, so that it is read anew each time and a write is an event.
	shared bool
	// lasting says that its last value counts however a fragment ends: it is exported, or a floating function reads it.
	lasting bool
	// checked says that a use may come before its declaration and throw, so that the first use is an event.
	checked bool

	holds kinds // see inferred; 0 until it is asked for
}

func (v *variable) paired() bool { return v.imported || v.old != nil && v.now != nil }

// standsApart reports whether the declaration is left out of the statements.
func (v *variable) standsApart() bool { return v.floats || v.startsAnywhere || v.moves }

func (v *variable) usages() []*usage {
	return slices.DeleteFunc([]*usage{v.old, v.now}, func(u *usage) bool { return u == nil })
}

func newVariable(old, now *usage) *variable {
	v := &variable{old: old, now: now, floats: true}
	for _, u := range v.usages() {
		// A function that one side has, and passes on, is made where it stands, so that it can match one written in place.
		v.floats = v.floats && u.mayFloat() && (v.paired() || u.onlyCalled() || u.frame.Kind == syntax.Program)
		v.shared = v.shared || u.changesUnderClosure
		v.checked = v.checked || u.early && !u.hoisted()
		v.lasting = v.lasting || u.seenByFloating || u.exported || u.exposed
	}
	v.startsAnywhere = v.paired() && v.shared && old.startsAnywhere() && now.startsAnywhere()
	return v
}

// variable returns what an Identifier of a version stands for, or nil for a global.
func (p *prover) variable(in *version, name *node) *variable {
	b := name.Binding
	if b == nil {
		return nil
	}
	v := p.variables[b]
	if v == nil && len(valueDecls(b)) > 0 {
		v = newVariable(in.usage(b), nil)
		if in == p.now {
			v.old, v.now = nil, v.old
		}
		p.variables[b] = v
	}
	return v
}

func (p *prover) sameVariable(a, b *node) bool {
	old, now := p.variable(p.old, a), p.variable(p.now, b)
	return old == now && (old != nil || a.Text == b.Text)
}

// pairVariables pairs the bindings of two functions, or of the two Programs. Those that agree in the most go first.
func (p *prover) pairVariables(a, b *node) []Difference {
	p.unpairVariables(a, b)
	old := p.old.usagesIn(a)
	now, copies := p.mergeCopies(a, b, old, p.now.usagesIn(b))
	for _, key := range []func(*usage) string{
		parameterPlace,
		func(u *usage) string { return u.binding.Name + " " + declarationSketch(u) },
		func(u *usage) string { return u.binding.Name + " " + u.decl.Kind.String() },
		func(u *usage) string { return u.binding.Name },
		declarationSketch,
	} {
		if len(old) == 0 || len(now) == 0 {
			break
		}
		old, now = p.pairBy(key, old, now)
	}
	for param, local := range copies {
		if v := p.variables[param]; v != nil {
			p.variables[local] = v
		}
	}
	var differences []Difference
	for _, u := range old {
		if u.exposed {
			differences = append(differences, p.removed(u.decl.Span, fmt.Sprintf("other code may use %s as it was declared", u.binding.Name)))
		}
	}
	for _, u := range now {
		if u.exposed {
			differences = append(differences, p.added(u.decl.Span, fmt.Sprintf("other code may see the new declaration of %s", u.binding.Name)))
		}
	}
	return differences
}

func (p *prover) unpairVariables(a, b *node) {
	for _, binding := range p.old.owned[a] {
		delete(p.variables, binding)
	}
	for _, binding := range p.now.owned[b] {
		delete(p.variables, binding)
	}
}

func (v *version) usagesIn(owner *node) []*usage {
	all := make([]*usage, len(v.owned[owner]))
	for i, b := range v.owned[owner] {
		all[i] = v.usage(b)
	}
	return all
}

// pairBy pairs the bindings that have the same key, in order, and returns the rest.
func (p *prover) pairBy(key func(*usage) string, old, now []*usage) (oldRest, newRest []*usage) {
	waiting := map[string][]*usage{}
	for _, u := range now {
		k := key(u)
		waiting[k] = append(waiting[k], u)
	}
	for _, u := range old {
		k := key(u)
		if k == "" || len(waiting[k]) == 0 || !p.mayPair(u, waiting[k][0]) {
			oldRest = append(oldRest, u)
			continue
		}
		v := newVariable(u, waiting[k][0])
		p.variables[u.binding], p.variables[v.now.binding] = v, v
		waiting[k] = waiting[k][1:]
	}
	return oldRest, slices.DeleteFunc(now, func(u *usage) bool { return p.variables[u.binding] != nil })
}

func parameterPlace(u *usage) string {
	if u.decl.Kind != syntax.Param || !u.decl.Name().Is(syntax.Identifier) {
		return ""
	}
	// One that a closure changes may have been copied to a variable, with which it is then better paired.
	return strconv.Itoa(slices.Index(u.decl.Parent.ValueParams(), u.decl)) + strconv.FormatBool(u.changesUnderClosure)
}

// declarationSketch is alike for declarations that differ only in their names.
func declarationSketch(u *usage) string {
	n := u.decl
	switch {
	case u.function() != nil:
		return "function " + strconv.FormatUint(sketchAll(statementsOf(u.function().Body())), 36)
	case n.Kind == syntax.Catch:
		return "catch " + strconv.FormatUint(sketchAll(statementsOf(n.Parent.Body())), 36)
	case n.Parent.Role == syntax.AsLeft:
		n = n.Parent.Parent
	}
	return strconv.FormatUint(sketch(n), 36)
}

// mayPair reports whether two bindings behave alike in the ways that running a fragment does not show.
func (p *prover) mayPair(a, b *usage) bool {
	v := newVariable(a, b)
	onlyOne := func(kind syntax.Kind) bool { return a.decl.Is(kind) != b.decl.Is(kind) }
	switch {
	// These have their value from the start, with no statement to compare.
	case onlyOne(syntax.Function), onlyOne(syntax.Class), onlyOne(syntax.FunctionDecl) && !v.floats:
		return false
	case (a.frame.Kind == syntax.StaticBlock) != (b.frame.Kind == syntax.StaticBlock):
		return false
	// The compiler drops an import a = require("m") that is not used.
	case a.decl.Kind == syntax.ImportEquals && (len(a.reads) == 0) != (len(b.reads) == 0):
		return false
	case a.exposed || b.exposed:
		return p.exposedAlike(a, b)
	// Assigning to a const throws, and a declaration that is repeated is hoisted or merged.
	case (a.unusual() || b.unusual()) && (a.binding.Keyword != b.binding.Keyword || !sameDeclarations(a, b)):
		return false
	// var x → let x is wrong if x is read first.
	case v.checked && a.hoisted() != b.hoisted():
		return false
	// for (var i …) → for (let i …) is wrong if a closure keeps i.
	case v.shared || v.floats || v.lasting || v.checked:
		return lifetime(a) == lifetime(b)
	}
	return true
}

// exposedAlike reports whether code that is not in the tree finds two bindings the same.
func (p *prover) exposedAlike(a, b *usage) bool {
	// let x → const x is wrong if the markup assigns to x.
	constant := p.old.Page && a.binding.Keyword == "let" && b.binding.Keyword == "const" &&
		!a.exported && !a.reassigned && !b.reassigned && !p.old.MarkupMentions(a.binding.Name)
	return a.exposed == b.exposed && a.exported == b.exported && a.binding.Name == b.binding.Name &&
		(a.binding.Keyword == b.binding.Keyword || constant) && sameDeclarations(a, b) && lifetime(a) == lifetime(b)
}

func sameDeclarations(a, b *usage) bool {
	return slices.EqualFunc(valueDecls(a.binding), valueDecls(b.binding), func(x, y *node) bool {
		return x.Declaration().Kind == y.Declaration().Kind
	})
}

// unusual reports whether a binding is one that the interpreter does not model.
func (u *usage) unusual() bool {
	switch u.binding.Keyword {
	case "let", "catch":
		return len(valueDecls(u.binding)) > 1
	case "var", "param":
		return slices.ContainsFunc(valueDecls(u.binding), func(name *node) bool { return name.Declaration().Kind != u.decl.Kind })
	case "enum", "namespace", "member", "import":
		return true
	}
	return u.reassigned
}

// lifetime says how often a binding is made anew in one call of its function: twice the number of loops around its
// scope, and one more if it is in the head of a loop.
func lifetime(u *usage) int {
	count := 0
	scope := u.binding.Scope.Node
	if scope.IsLoop() {
		count++
	}
	for n := scope; n != u.frame; n = n.Parent {
		if n.Parent.IsLoop() {
			count += 2
		}
	}
	return count
}

// floatingValues compares the declarations in a function that are left out of its statements.
func (p *prover) floatingValues(owner *node) []Difference {
	var differences []Difference
	for _, b := range p.old.owned[owner] {
		if v := p.variables[b]; v != nil && v.standsApart() && v.paired() {
			differences = append(differences, p.compare(v.old.value(), v.now.value())...)
		}
	}
	return finalize(differences)
}

// floating reports whether a statement is the declaration of a variable that floats.
func (p *prover) floating(in *version, statement *node) bool {
	if !statement.Is(syntax.Declarator, syntax.FunctionDecl, syntax.ClassDecl) || !statement.Name().Is(syntax.Identifier) {
		return false
	}
	v := p.variable(in, statement.Name())
	return v != nil && v.standsApart()
}
