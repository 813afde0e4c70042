package prove

import (
	"fmt"
	"slices"

	"lintburn/supervisor/syntax"
)

// function compares two functions, for any values of the variables around them that are equal where paired.
func (p *prover) function(a, b *node) []Difference {
	key, outer := [2]*node{a, b}, p.compared
	if differences, done := outer[key]; done {
		return differences
	}
	differences := p.directives(a, b)
	if !p.unchanged(a, b) {
		p.compared = map[[2]*node][]Difference{}
		differences = slices.Concat(p.pairVariables(a, b), differences, p.floatingValues(a), p.body(a, b))
		p.unpairVariables(a, b)
		p.compared = outer
	}
	if reason := p.outside(a, b); reason != "" {
		differences = append(differences, Difference{Before: head(a), After: head(b), Reason: reason})
	}
	outer[key] = finalize(differences)
	return outer[key]
}

func head(fn *node) syntax.Span { return syntax.Span{Start: fn.Start, End: fn.Body().Outer.Start} }

func (p *prover) body(a, b *node) []Difference {
	differences, alike := p.pairwise(p.old.usedParams(a), p.now.usedParams(b))
	if !alike {
		differences = []Difference{{Before: head(a), After: head(b), Reason: "the parameters are not the same"}}
	}
	sameParams := !open(differences)
	differences = append(differences, p.list(a.Body(), b.Body())...)
	if open(differences) && !sameParams {
		if inner, reason := p.calls(a, b); reason == "" {
			return inner
		}
	}
	return differences
}

// usedParams returns the parameters without the plain ones at the end that nothing uses.
func (v *version) usedParams(fn *node) []*node {
	params := fn.ValueParams()
	for len(params) > 0 {
		last := params[len(params)-1]
		if !isPlainParam(last) {
			break
		}
		if u := v.usage(last.Name().Binding); len(u.reads) > 0 || u.reassigned || u.changesUnderClosure {
			break
		}
		params = params[:len(params)-1]
	}
	return params
}

func isPlainParam(param *node) bool {
	return param.Name().Is(syntax.Identifier) && param.Init() == nil && !param.Has(propertyModifiers) && !decorated(param)
}

// directives compares "use strict" by its effect, and any other directive, such as "use server", as it is.
func (p *prover) directives(a, b *node) []Difference {
	others := func(owner *node) []string {
		return slices.DeleteFunc(directivesOf(owner), func(text string) bool { return text == "use strict" })
	}
	if p.old.strict(a) == p.now.strict(b) && slices.Equal(others(a), others(b)) {
		return nil
	}
	opening := func(owner *node) syntax.Span {
		body := owner
		if owner.IsFunction() {
			body = owner.Body()
		}
		if count := len(directivesOf(owner)); count > 0 {
			return syntax.Span{Start: body.Children[0].Start, End: body.Children[count-1].End}
		}
		return syntax.Span{Start: body.Start, End: body.Start}
	}
	if a.IsFunction() && directivesOf(a) == nil && directivesOf(b) == nil && p.old.strict(p.old.Root) != p.now.strict(p.now.Root) {
		return nil // reported once, for the file
	}
	return []Difference{{Before: opening(a), After: opening(b), Reason: `a directive such as "use strict" was added or lost`, final: true}}
}

// outside says how two functions differ to code that holds them, or returns "".
func (p *prover) outside(a, b *node) string {
	if (a.Flags^b.Flags)&(syntax.Async|syntax.Generator) != 0 {
		return "the function became, or is no longer, async or a generator"
	}
	if a.Kind != b.Kind {
		old, now := p.old.usesOwn(a), p.now.usesOwn(b)
		if (a.Kind == syntax.Arrow || b.Kind == syntax.Arrow) && (old != implicit{} || now != implicit{}) || old.super || now.super {
			return "this, arguments or super means something else in the new kind of function"
		}
	}
	oldName, newName := nameOf(a), nameOf(b)
	sameClass := constructible(a) == constructible(b) || p.old.neverConstructed(a) && p.now.neverConstructed(b)
	switch {
	case oldName == newName && arity(a) == arity(b) && sameClass, p.old.unobserved(a) && p.now.unobserved(b):
		return ""
	case oldName != newName:
		return fmt.Sprintf("the function's name was %q and is now %q", oldName, newName)
	case !sameClass:
		return "only one of the two functions can be called with new"
	}
	return fmt.Sprintf("the function's length was %d and is now %d", arity(a), arity(b))
}

func arity(fn *node) int {
	params := fn.ValueParams()
	if first := slices.IndexFunc(params, func(param *node) bool { return param.Init() != nil || param.Has(syntax.Rest) }); first >= 0 {
		return first
	}
	return len(params)
}

func constructible(fn *node) bool {
	return fn.Is(syntax.Function, syntax.FunctionDecl) && !fn.Has(syntax.Async|syntax.Generator)
}

// implicit is which of the values that a call provides a function uses.
type implicit struct{ this, arguments, super, newTarget, setsThis bool }

// usesOwn looks through the parameters and the body of fn, and the arrows in them.
func (v *version) usesOwn(fn *node) implicit {
	uses, done := v.implicits[fn]
	if done {
		return uses
	}
	var visit func(n *node) bool
	visit = func(n *node) bool {
		switch {
		case erased(n):
			return false
		case n.Kind == syntax.This:
			uses.this = true
			uses.setsThis = uses.setsThis || n.Wrapped().Parent.Has(syntax.Writes)
		case n.Kind == syntax.Super:
			uses.super = true
		case n.Kind == syntax.Meta && n.Text == "new.target":
			uses.newTarget = true
		case n.IsGlobal("arguments"):
			uses.arguments = true
		case isFrame(n) && n.Kind != syntax.Arrow:
			n.Key().Walk(visit)
			for _, decorator := range n.Decorators() {
				decorator.Walk(visit)
			}
			return false
		}
		return true
	}
	for _, param := range fn.Params() {
		param.Walk(visit)
	}
	fn.Body().Walk(visit)
	v.implicits[fn] = uses
	return uses
}

// holders returns the bindings that are given fn where it is written: its own name, and the variable that it starts.
func holders(fn *node) []*syntax.Binding {
	var all []*syntax.Binding
	if name := fn.Name(); name != nil {
		all = append(all, name.Binding)
	}
	if holder := fn.Wrapped().Parent; holder.Kind == syntax.Declarator && holder.Name().Is(syntax.Identifier) {
		all = append(all, holder.Name().Binding)
	}
	return all
}

// unobserved reports whether fn is only ever called, so that its name, its length and its kind cannot be seen.
func (v *version) unobserved(fn *node) bool {
	if !isFunctionValue(fn) || fn.Has(syntax.Exported) || v.usesOwn(fn).arguments {
		return false
	}
	holder := fn.Wrapped().Parent
	held := fn.Kind == syntax.FunctionDecl || holder.Kind == syntax.Declarator && holder.Name().Is(syntax.Identifier)
	return (held || isCallee(fn) || isPlainCallback(fn)) && !slices.ContainsFunc(holders(fn), func(b *syntax.Binding) bool {
		u := v.usage(b)
		return u.exposed || u.exported || slices.ContainsFunc(u.reads, func(read *node) bool { return !isCallee(read) && !isPlainCallback(read) })
	})
}

// isPlainCallback reports whether n is what a standard method of arrays or promises, or a timer, is given to call.
func isPlainCallback(n *node) bool {
	n = n.Wrapped()
	if n.Role != syntax.AsArg || n.Parent.Kind != syntax.Call || n.Parent.Args()[0] != n {
		return false
	}
	callee := n.Parent.Callee()
	if callee.Is(syntax.Member) {
		return slices.Contains([]string{"map", "flatMap", "filter", "forEach", "find", "findIndex", "findLast", "findLastIndex", "some", "every",
			"reduce", "reduceRight", "sort", "toSorted", "then", "catch", "finally"}, callee.Key().Text)
	}
	return slices.ContainsFunc([]string{"setTimeout", "setInterval", "setImmediate", "queueMicrotask"}, callee.IsGlobal)
}
