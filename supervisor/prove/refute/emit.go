package refute

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// An emitter writes a file as one plain JavaScript function, without types, JSX, imports or exports.
// The function takes the hooks of runtime/hooks.js as __r.
type emitter struct {
	strings.Builder
	file *syntax.File
	// functions holds each function and class at the number that is written into its text, where the
	// runtime finds it through toString.
	functions []*syntax.Node
	probes    map[*syntax.Node]uint32 // the licence that a run gains by reaching a statement or a function
	before    string                  // the old version, if this is the new one
	watched   func(*syntax.Node) bool // comparisons that may know more about a value than the old code showed
}

// emitFile returns the function's text. isGlobal says which free names get a value.
func (e *emitter) emitFile(isGlobal func(name string) bool) string {
	statements := e.file.Statements()
	e.put("(async function (__r) {")
	if e.file.Module || slices.ContainsFunc(statements, isStrictDirective) {
		e.put(`"use strict";`)
	}
	for _, name := range slices.Sorted(maps.Keys(e.file.Globals)) {
		isValue := slices.ContainsFunc(e.file.Globals[name], func(use *syntax.Node) bool { return !use.Has(syntax.InType) })
		if isValue && name != "arguments" && name != "eval" && !slices.Contains(builtIn, name) && isGlobal(name) {
			e.put("var ", name, " = __r.global(", quote(name), ");")
		}
	}
	for _, s := range statements {
		e.imports(s)
	}
	e.put("__r.expose((__name) => { switch (__name) {")
	for _, b := range topBindings(e.file) {
		e.put("case ", quote(b.Name), ": return ", b.Name, ";")
	}
	e.put("} __r.stop(); });\n")
	e.statements(statements)
	e.put("})")
	return e.String()
}

func isStrictDirective(n *syntax.Node) bool { return n.Is(syntax.Directive) && n.Text == "use strict" }

// topBindings lists the names at the top level that have a value when the file runs.
func topBindings(file *syntax.File) (list []*syntax.Binding) {
	for _, b := range file.Scope.Bindings {
		if b.Meaning&syntax.MeansValue != 0 && !isErased(b.Declaration()) {
			list = append(list, b)
		}
	}
	return list
}

// isErased reports whether a declaration leaves nothing behind in JavaScript.
func isErased(n *syntax.Node) bool {
	return n.Is(syntax.Interface, syntax.TypeAlias, syntax.Signature, syntax.ExportAsNamespace) ||
		n.Has(syntax.TypeOnly) || n.Is(syntax.ImportSpecifier) && n.Parent.Has(syntax.TypeOnly) ||
		n.Has(syntax.Abstract) && !n.Is(syntax.ClassDecl)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// put writes strings as they are, and nodes as expressions. A missing node writes nothing.
func (e *emitter) put(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Node:
			if part != nil {
				e.expression(part)
			}
		default:
			fmt.Fprint(e, part)
		}
	}
}

func (e *emitter) list(nodes []*syntax.Node) {
	for i, n := range nodes {
		e.put(n)
		if i < len(nodes)-1 || n.Is(syntax.Hole) {
			e.put(",")
		}
	}
}

func (e *emitter) imports(s *syntax.Node) {
	if !s.Is(syntax.Import, syntax.ImportEquals) || isErased(s) {
		return
	}
	if s.Is(syntax.ImportEquals) {
		if s.Source() != nil {
			e.put("const ", s.Name(), " = __r.require(", s.Source(), ");")
		}
		return
	}
	for _, item := range s.Items() {
		if isErased(item) {
			continue
		}
		e.put("const ", item.Name(), " = __r.require(", s.Source(), ")")
		if name := importedName(item); name != "" {
			e.put("[", quote(name), "]")
		}
		e.put(";")
	}
}

// importedName is the export that a specifier takes, or "" for the module as a whole. A default import
// counts as the whole, as it is for a CommonJS module.
func importedName(specifier *syntax.Node) string {
	if specifier.Text != "" || specifier.Key().Text == "default" {
		return ""
	}
	return specifier.Key().Text
}

func (e *emitter) statements(list []*syntax.Node) {
	for _, s := range list {
		if !s.IsFunction() {
			e.probe(s)
		}
		e.statement(s)
		e.put("\n")
	}
}

func (e *emitter) probe(n *syntax.Node) {
	if licence := e.probes[n]; licence != 0 {
		e.put("__r.reach(", licence, ");")
	}
}

// block writes a statement in braces, after some code of ours.
func (e *emitter) block(first string, s *syntax.Node) {
	e.put("{", first)
	if s.Is(syntax.Block) {
		e.statements(s.Items())
	} else {
		e.statements([]*syntax.Node{s})
	}
	e.put("}")
}

const tick = "__r.tick();"

func (e *emitter) statement(s *syntax.Node) {
	switch {
	case isErased(s):
	case s.Has(syntax.Declare):
		e.ambient(s)
	case s.IsLoop():
		e.loop(s)
	case s.Is(syntax.If):
		e.put("if (", s.Test(), ")")
		e.block("", s.Then())
		if s.Else() != nil {
			e.put("else")
			e.block("", s.Else())
		}
	case s.Is(syntax.Try):
		e.try(s)
	case s.Is(syntax.Switch):
		e.put("switch (", s.Value(), ") {")
		for _, c := range s.Items() {
			if c.Test() == nil {
				e.put("default:")
			} else {
				e.put("case ", c.Test(), ":")
			}
			e.statements(c.Items())
		}
		e.put("}")
	case s.Is(syntax.FunctionDecl, syntax.ClassDecl, syntax.Enum, syntax.Namespace, syntax.VarDecl):
		e.declaration(s)
	default:
		e.simpleStatement(s)
	}
}

func (e *emitter) simpleStatement(s *syntax.Node) {
	switch s.Kind {
	case syntax.Block:
		e.block("", s)
	case syntax.ExprStmt:
		e.put("(", s.Value(), ");")
	case syntax.Continue:
		e.put("continue ", s.Text, ";")
	case syntax.Break:
		e.put("break ", s.Text, ";")
	case syntax.Return:
		e.put("return ", s.Value(), ";")
	case syntax.Throw:
		e.put("throw __r.thrown(", s.Value(), ");")
	case syntax.Labeled:
		e.put(s.Text, ":")
		e.statement(s.Body())
	case syntax.With:
		e.put("__r.stop();")
	case syntax.ExportDefault, syntax.ExportEquals:
		e.put("__r.exportDefault(", s.Value(), ");")
	case syntax.ImportEquals:
		if s.Source() == nil {
			e.put("var ", s.Name(), " = ", s.Value(), ";")
		}
	default:
		e.put(";")
	}
}

// ambient gives a stand-in to what `declare` says is defined elsewhere.
func (e *emitter) ambient(s *syntax.Node) {
	names := []*syntax.Node{s.Name()}
	for _, declarator := range s.Items() {
		if declarator.Is(syntax.Declarator) {
			names = append(names, declarator.Name())
		}
	}
	for _, name := range names {
		if name.Is(syntax.Identifier) && name.Binding != nil && name.Binding.Decl() == name && !slices.Contains(builtIn, name.Text) {
			e.put("var ", name, " = __r.global(", quote(name.Text), ");")
		}
	}
}

func (e *emitter) loop(s *syntax.Node) {
	switch s.Kind {
	case syntax.For:
		e.put("for (", s.Init(), ";", s.Test(), ";", s.Step(), ")")
	case syntax.ForIn:
		e.put("for (", s.Left(), " in ", s.Right(), ")")
	case syntax.ForOf:
		e.put("for ", when(s.Has(syntax.Async), "await"), "(", s.Left(), " of ", s.Right(), ")")
	case syntax.While:
		e.put("while (", s.Test(), ")")
	default:
		e.put("do")
		defer e.put("while (", s.Test(), ");")
	}
	e.block(tick, s.Body())
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (e *emitter) try(s *syntax.Node) {
	e.put("try")
	e.block("", s.Body())
	if handler := s.Handler(); handler != nil {
		e.put("catch (__error) { __r.caught(__error);")
		if handler.Name() != nil {
			e.put("let ", handler.Name(), " = __error;")
		}
		e.block("", handler.Body())
		e.put("}")
	}
	if s.Finally() != nil {
		e.put("finally")
		e.block("", s.Finally())
	}
}
