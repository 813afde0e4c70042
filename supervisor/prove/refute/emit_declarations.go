package refute

import (
	"slices"

	"lintburn/supervisor/syntax"
)

func (e *emitter) declaration(s *syntax.Node) {
	switch {
	case s.Is(syntax.FunctionDecl) && s.Body() == nil:
		return
	case s.Is(syntax.VarDecl):
		e.put(s, ";")
	case s.Name() == nil:
		e.put("__r.exportDefault(", s, ");")
	case s.Is(syntax.FunctionDecl):
		e.function(s)
	case s.Is(syntax.ClassDecl):
		e.class(s)
	default:
		e.container(s)
	}
	if owner := s.Parent.Parent; s.Has(syntax.Exported) && owner.Is(syntax.Namespace) {
		for _, b := range s.Parent.Scope().Bindings {
			if s.Contains(b.Decl().Span) && b.Meaning&syntax.MeansValue != 0 {
				e.put("__space.", b.Name, " = ", b.Name, ";")
			}
		}
	}
}

// container writes an enum or a namespace as the object that it becomes.
func (e *emitter) container(s *syntax.Node) {
	name := s.Name()
	if !name.Is(syntax.Identifier) || name.Binding == nil || name.Binding.Meaning&syntax.MeansValue == 0 {
		return
	}
	if name.Binding.Keyword == "enum" || name.Binding.Keyword == "namespace" {
		e.put("var ", name, " = ", name, " || {};")
	}
	e.put("((__space) => {")
	if s.Is(syntax.Namespace) {
		e.statements(s.Body().Items())
	}
	e.put("let __last = -1;")
	for _, member := range s.Items() {
		e.put("__last = ")
		if member.Init() != nil {
			e.put(member.Init(), ";")
		} else {
			e.put("__last + 1;")
		}
		key := quote(member.Key().Text)
		e.put("__space[", key, "] = __last; if (typeof __last === 'number') __space[__last] = ", key, ";")
		if b := member.Scope().Lookup(member.Key().Text, syntax.MeansValue); b != nil && b.Keyword == "member" && len(b.Refs) > 0 {
			e.put("const ", b.Name, " = __last;")
		}
	}
	e.put("})(", name, ");")
}

func (e *emitter) mark(n *syntax.Node) {
	e.put("/*@", len(e.functions), "*/")
	e.functions = append(e.functions, n)
}

// function writes anything that has parameters and a body.
func (e *emitter) function(f *syntax.Node) {
	// The interpreter has no async generators, so a run that calls one shows nothing.
	supported := !f.Has(syntax.Async) || !f.Has(syntax.Generator)
	star := when(f.Has(syntax.Generator) && supported, "*")
	e.put(when(f.Has(syntax.Async), "async "))
	switch f.Kind {
	case syntax.Arrow:
	case syntax.FunctionDecl, syntax.Function:
		e.put("function", star, " ", f.Name())
	case syntax.Constructor:
		e.put("constructor")
	default:
		e.put(when(f.Is(syntax.Getter), "get "), when(f.Is(syntax.Setter), "set "), star, f.Key())
	}
	e.put("(")
	e.mark(f)
	e.list(f.ValueParams())
	e.put(")", when(f.Is(syntax.Arrow), "=>"), "{", when(slices.ContainsFunc(f.Body().Items(), isStrictDirective), `"use strict";`), tick)
	e.probe(f)
	switch {
	case !supported:
		e.put("__r.stop();")
	case f.Is(syntax.Constructor):
		e.constructorBody(f)
	case f.Body().Is(syntax.Block):
		e.statements(f.Body().Items())
	default:
		e.put("return ", f.Body(), ";")
	}
	e.put("}")
}

// constructorBody assigns the parameter properties, after the call of super if there is one.
func (e *emitter) constructorBody(f *syntax.Node) {
	body := f.Body().Items()
	first := 1 + slices.IndexFunc(body, func(s *syntax.Node) bool { return s.Value().Callee().Is(syntax.Super) })
	e.statements(body[:first])
	for _, p := range f.Params() {
		if p.Has(syntax.Public | syntax.Protected | syntax.Private | syntax.Readonly) {
			e.put("this.", p.Name(), " = ", p.Name(), ";")
		}
	}
	e.statements(body[first:])
}

func (e *emitter) class(c *syntax.Node) {
	e.put("class ")
	e.mark(c)
	e.put(c.Name())
	if c.Extends() != nil {
		e.put(" extends __r.base(", c.Extends(), ",", quote(nameOf(c)), ")")
	}
	e.put("{")
	for _, member := range c.Items() {
		if !isEmitted(e.file, member) {
			continue
		}
		e.put(when(member.Has(syntax.Static) || member.Is(syntax.StaticBlock), "static "))
		switch {
		case member.IsFunction():
			e.function(member)
		case member.Is(syntax.StaticBlock):
			e.block("", member.Body())
		default:
			e.put(member.Key(), when(member.Init() != nil, " = "), member.Init(), ";")
		}
	}
	e.put("}")
}

func isEmitted(file *syntax.File, member *syntax.Node) bool {
	if !member.Is(syntax.Field) {
		return member.Body() != nil
	}
	onlyAType := file.TypeScript && member.Init() == nil && !isPrivateName(member.Key())
	return !onlyAType && !isErased(member) && !member.Has(syntax.Declare)
}

func isPrivateName(key *syntax.Node) bool { return key.Is(syntax.Word) && key.Text[0] == '#' }
