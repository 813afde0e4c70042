package prove

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lintburn/supervisor/syntax"
)

// This file says when a function may be taken for no constructor, as docs/proof.md assumes.

// neverConstructed reports whether a function is a lower-case one, a component or a callback, and its file shows no sign of using it as a class.
//
//	{ run: function () {} }  →  { run() {} }    wrong for `new o.run()`
func (v *version) neverConstructed(fn *node) bool {
	name := nameOf(fn)
	uses := v.usesOwn(fn)
	if name == "" {
		return uses == implicit{} && !v.constructsAnything && onlyActs(fn)
	}
	member := fn.Kind == syntax.Method || fn.Wrapped().Parent.Kind == syntax.Property
	placed := member || fn.Kind == syntax.FunctionDecl || fn.Wrapped().Parent.Kind == syntax.Declarator
	if !placed || !startsLower(name) && !returnsJSX(fn) || member && v.constructsAnything || slices.Contains(classNames, name) || v.constructed[name] ||
		uses.newTarget || uses.setsThis || uses.this && !member {
		return false
	}
	// Under another name in this file it could be constructed unseen.
	suspect := func(read *node) bool {
		n := read.Wrapped()
		return UsedAsClass(read) || v.constructsAnything && !isCallee(read) || n.Role == syntax.AsArg && takesClass(n.Parent) ||
			n.Role == syntax.AsInit || n.Parent.Kind == syntax.Assign && !n.Parent.Left().Is(syntax.Member)
	}
	return !slices.ContainsFunc(holders(fn), func(b *syntax.Binding) bool { return slices.ContainsFunc(v.usage(b).reads, suspect) })
}

// returnsJSX reports whether a function is plainly a component.
func returnsJSX(fn *node) bool {
	return slices.ContainsFunc(statementsOf(fn.Body()), func(statement *node) bool {
		value, returns := returned(statement)
		return returns && value.Is(syntax.JSXElement)
	})
}

// classNames are the lower-case names that stand for classes. AngularJS constructs a controller.
var classNames = []string{"constructor", "controller", "default"}

// onlyActs reports whether fn is an argument that does something and returns nothing, so that constructing it would make nothing.
//
//	app.get("/", function (q, r) { r.send() })  →  (q, r) => {…}    wrong for vi.fn(function () { … }), which stands in for a class
func onlyActs(fn *node) bool {
	n := fn.Wrapped()
	return n.Role == syntax.AsArg && n.Parent.Kind == syntax.Call && !takesClass(n.Parent) && !givesValue(fn) && len(statementsOf(fn.Body())) > 0
}

// classTakers are the functions that are known to construct what they are given, or to use its prototype: those of mocks, of
// AngularJS and of inheritance.
var classTakers = strings.Fields(`callsFake construct controller createSpy callFake extend fake fn implement inherits method mixin provider replace service
	setPrototypeOf spy stub stubGlobal`)

func takesClass(call *node) bool {
	name := calleeName(call)
	return slices.Contains(classTakers, name) || strings.Contains(strings.ToLower(name), "mock") || call.Kind == syntax.New && name == "Proxy"
}

// calleeName returns the f of f() and of a.f(), or "".
func calleeName(call *node) string {
	switch callee := call.Callee().Unwrap(); {
	case callee.Is(syntax.Member):
		return callee.Key().Text
	case callee.Is(syntax.Identifier):
		return callee.Text
	}
	return ""
}

func startsLower(name string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(name, "_$"))
	return unicode.IsLower(first)
}

// UsedAsClass reports whether an expression is constructed, extended, tested for, or has its prototype taken.
func UsedAsClass(n *syntax.Node) bool {
	n = n.Wrapped()
	parent := n.Parent
	return n.Role == syntax.AsCallee && parent.Kind == syntax.New || n.Role == syntax.AsExtends ||
		n.Role == syntax.AsRight && parent.Text == "instanceof" || n.Role == syntax.AsObject && parent.Key().Text == "prototype" ||
		n.Role == syntax.AsArg && parent.Callee().Is(syntax.Member) && parent.Callee().Key().Text == "construct"
}

// noteClass records a use as a class, by which a function of this file could be meant.
func (v *version) noteClass(n *node) {
	switch {
	case n.Kind == syntax.New:
		v.constructsAnything = v.constructsAnything || !namesClass(n.Callee().Unwrap())
	case n.Kind == syntax.Identifier:
		v.constructsAnything = v.constructsAnything || n.Binding != nil && n.Binding.Keyword == "param" && UsedAsClass(n)
	case n.Kind == syntax.Member && UsedAsClass(n),
		n.Kind == syntax.PatternElement && n.Key() != nil && n.Name().Binding != nil && slices.ContainsFunc(n.Name().Binding.Refs, UsedAsClass):
		v.constructed[n.Key().Text] = true
	}
}

// namesClass tells the callees of new A() and new a.B() from those of new kind() and new xs[0]().
func namesClass(callee *node) bool {
	variable := callee.Binding != nil && callee.Binding.Keyword != "import" && startsLower(callee.Text)
	return callee.Is(syntax.Identifier, syntax.Member) && !variable
}
