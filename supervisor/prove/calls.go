package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

func (m *machine) call(n *node, callee reference, args []*term) *term {
	if result := m.builtinCall(n, callee, args); result != nil {
		return result
	}
	if result := m.standardCall(n, callee, args); result != nil {
		return result
	}
	if callee.value.op == "builtin" && callee.this.op == "builtin" && !usesReceiver(callee.value.text) {
		callee.this = m.undefined()
	}
	args = m.argumentsSeen(callee.value, args)
	gives := anything
	if callee.value.op == "builtin" {
		gives = builtinResult(callee.value.text)
	}
	result := m.effect(n, "call", gives, slices.Concat([]*term{callee.value, callee.this}, args, m.spelling(n))...)
	if m.side == oldSide {
		result.declared = m.old.declaredResult(callee.value.declared)
	}
	return result
}

// argumentsSeen leaves out the arguments that a function of this file cannot see.
//
//	f(a, undefined)  →  f(a)    wrong if f has a rest parameter or uses arguments
func (m *machine) argumentsSeen(callee *term, args []*term) []*term {
	v := callee.variable
	if callee.op != "at the start" || v.imported || !v.paired() || slices.ContainsFunc(args, isSpread) {
		return args
	}
	seen := 0
	for _, u := range v.usages() {
		fn := u.function()
		if fn == nil || u.early || m.versionOf(u).usesOwn(fn).arguments || slices.ContainsFunc(fn.Params(), isRest) {
			return args
		}
		seen = max(seen, len(m.versionOf(u).usedParams(fn)))
	}
	args = args[:min(seen, len(args))]
	for len(args) > 0 && args[len(args)-1] == m.undefined() {
		args = args[:len(args)-1]
	}
	return args
}

func (p *prover) versionOf(u *usage) *version {
	if p.old.usages[u.binding] == u {
		return p.old
	}
	return p.now
}

func isSpread(t *term) bool { return t.op == "spread" }
func isRest(n *node) bool   { return n.Has(syntax.Rest) }

// helper returns the function that n calls, if it is to be run in place.
func (m *machine) helper(n *node) *node {
	if n.Kind != syntax.Call {
		return nil
	}
	return m.helperFor(m.in, n.Callee().Unwrap())
}

// helperFor returns the function that a callee stands for, if only this side has it or it is written on the spot.
func (p *prover) helperFor(in *version, callee *node) *node {
	if callee.Is(syntax.Function, syntax.Arrow) && isCallee(callee) && in.inlinable(callee) && !in.keepsLocals(callee) {
		return callee
	}
	if !callee.Is(syntax.Identifier) {
		return nil
	}
	if v := p.variable(in, callee); v != nil && v.floats && !v.paired() {
		return v.usages()[0].function()
	}
	return nil
}

// keepsLocals reports whether a function has variables that need a counterpart to be run.
func (v *version) keepsLocals(fn *node) bool {
	return slices.ContainsFunc(v.usagesIn(fn), func(u *usage) bool { return u.changesUnderClosure || u.early })
}

// inlinable reports whether a call of fn does just what its body would in its place. An async one takes more turns. An arrow
// may use the this of the code around it.
func (v *version) inlinable(fn *node) bool {
	namesItself := fn.Kind == syntax.Function && fn.Name() != nil && len(fn.Name().Binding.Refs) > 0
	uses := v.usesOwn(fn)
	if fn.Kind == syntax.Arrow {
		uses.this, uses.setsThis = false, false
	}
	return !namesItself && !fn.Has(syntax.Async|syntax.Generator) && uses == implicit{} && directivesOf(fn) == nil
}

func (m *machine) inline(call, fn *node) *term {
	if name := call.Callee().Unwrap(); name != fn {
		m.requireInReach(m.variable(m.in, name), name)
	}
	args := m.arguments(call.Args())
	recursive := slices.Contains(m.inlined, fn) || within(m.place, fn)
	otherThis := m.in.usesOwn(fn).this && ownerOfThis(fn) != m.ownerOfThis()
	if recursive || otherThis || !m.in.inlinable(fn) || m.in.strict(fn) != m.in.strict(m.place) || slices.ContainsFunc(args, isSpread) {
		m.unsupported("only one version has " + quote(m.in, call.Callee()) + ", and it cannot be run in place")
	}
	m.inlined = append(m.inlined, fn)
	defer func() { m.inlined = m.inlined[:len(m.inlined)-1] }()
	return m.invoke(fn, args)
}

// ownerOfThis returns the function whose this the fragment has.
func (m *machine) ownerOfThis() *node {
	if m.place.Kind == syntax.Program {
		return m.place
	}
	return ownerOfThis(m.place)
}

// invoke runs a function from its start.
func (m *machine) invoke(fn *node, args []*term) *term {
	for _, b := range m.in.owned[fn] {
		if v := m.variable(m.in, b.Decl()); b.Keyword == "var" && !v.shared {
			m.set(v, m.undefined())
		}
	}
	for i, param := range fn.ValueParams() {
		switch {
		case isRest(param):
			m.bind(param.Name(), m.allocate(isArray, m.tuple("array", args[min(i, len(args)):]...)))
		case i < len(args):
			m.bindElement(param, args[i])
		default:
			m.bindElement(param, m.undefined())
		}
	}
	if end := m.block(fn.Body()); end.kind == returns {
		return end.value
	} else if end.kind != normal {
		m.cannotRun(fn)
	}
	return m.undefined()
}

// closure is a function that a run has made, with the values that it keeps.
type closure struct {
	function *node
	kept     []held
}

// closure makes a function. Unless it is a twin, it stands for the one that the other side makes at the same turn, and
// the two are compared once the fragment is proved.
func (m *machine) closure(fn *node) *term {
	if twin := m.twins[fn]; twin != nil {
		return m.allocate(isFunction, m.tuple(twin.text, m.inputs(twin)...))
	}
	made := closure{function: fn}
	for _, b := range m.in.freeBindings(fn) {
		m.step()
		if v := m.variables[b]; v != nil && v.paired() && !v.imported && !v.shared && !v.checked {
			made.kept = append(made.kept, held{v, m.current(v)})
		}
	}
	m.made = append(m.made, made)
	// The number keeps the order of making, and the loops keep one function for all rounds apart from one for each.
	return m.allocate(isFunction, m.term(form{op: "closure", number: len(m.made)}, anything))
}

// freeBindings returns the bindings from outside fn that it names.
func (v *version) freeBindings(fn *node) []*syntax.Binding {
	free, done := v.free[fn]
	if !done {
		seen := map[*syntax.Binding]bool{}
		fn.Walk(func(n *node) bool {
			if b := n.Binding; b != nil && !seen[b] && !erased(n) {
				seen[b] = true
				if !within(b.Scope.Node, fn) {
					free = append(free, b)
				}
			}
			return !erased(n)
		})
		v.free[fn] = free
	}
	return free
}
