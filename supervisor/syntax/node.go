// Package syntax parses JavaScript and TypeScript, with JSX and the script blocks of Vue, Svelte and Astro pages, into
// one small tree with scopes. It alone knows the parser behind it.
//
// Every node has the same type. Its Kind says what it is, its Role what it is to its parent, and kind.go lists the
// children of each kind. Accessors are safe on nil, so call.Callee().Object().Is(Identifier) needs no checks between.
// What is only spelling has no node: parentheses show in Node.Outer, and the shorthand {a} is the tree of {a: a}.
//
// A File is never changed after Parse, so goroutines may share it.
package syntax

import (
	"iter"
	"slices"
)

// Span is a range of bytes in a file's text as it was given, counting a BOM and each CR.
type Span struct{ Start, End int }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Overlaps reports whether the spans share a byte.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// Node is a statement, an expression, a type or a part of one.
type Node struct {
	Kind  Kind
	Role  Role
	Flags Flags
	// Span runs from the first token to the last, with modifiers, decorators and a closing semicolon.
	Span
	// Outer is Span with the parentheses around it.
	Outer Span
	// Text is a name, an operator, a keyword, or a literal's value with its escapes resolved. See Kind.
	Text     string
	Parent   *Node
	Children []*Node // in source order
	// Binding is what an Identifier declares or refers to. It is nil for a global.
	Binding *Binding

	scope *Scope
}

// Flags are a node's modifiers and other marks.
type Flags uint32

// The modifiers, then the marks.
const (
	Exported Flags = 1 << iota
	Default
	Declare
	Async // also the await of `for await`
	Static
	Abstract
	Override
	Readonly
	Public
	Protected
	Private
	Accessor
	Const // const enum, <const T>
	In
	Out

	Generator // function*, yield*
	Optional  // a?.b, f?.(), x?: T
	Chained   // a link that an earlier ?. may skip, or the ?. itself: both of a?.b.c, but only the first of (a?.b).c
	Definite  // let x!: T
	Rest      // ...x in parameters, patterns and JSX children
	Shorthand // {a}, import {a}, export {a}: the key and the value have one span
	Prefix    // ++x
	TypeOnly  // import type, export type, {type A}
	InType    // a part of a type, an interface or a type alias

	Declares // an Identifier that declares its binding
	Reads    // an Identifier whose value or type is used
	Writes   // an Identifier, Member or Index that is assigned to; x++ both reads and writes
)

// Is reports whether n is of one of the kinds.
func (n *Node) Is(kinds ...Kind) bool {
	return n != nil && slices.Contains(kinds, n.Kind)
}

// Has reports whether n has any of the flags.
func (n *Node) Has(flags Flags) bool { return n != nil && n.Flags&flags != 0 }

// Parenthesized reports whether n stands in parentheses of its own.
func (n *Node) Parenthesized() bool { return n != nil && n.Outer != n.Span }

// IsFunction reports whether n has parameters and a body: a function, an arrow, a method, an accessor or a constructor.
// The body is missing in an overload and in an abstract or ambient declaration.
func (n *Node) IsFunction() bool {
	return n != nil && (n.Kind == FunctionDecl || n.Kind == Function || n.Kind == Arrow || Method <= n.Kind && n.Kind <= Constructor)
}

// IsLoop reports whether n is one of the five loops.
func (n *Node) IsLoop() bool { return n.Is(For, ForIn, ForOf, While, DoWhile) }

// IsStatement reports whether n is a statement or a declaration.
func (n *Node) IsStatement() bool { return n != nil && n.Kind >= Block && n.Kind <= ExportAsNamespace }

// IsGlobal reports whether n is an Identifier with this name that the file does not declare.
func (n *Node) IsGlobal(name string) bool {
	return n.Is(Identifier) && n.Binding == nil && n.Text == name
}

// IsGlobalObject reports whether n is globalThis, under any of its names.
func (n *Node) IsGlobalObject() bool {
	return slices.ContainsFunc([]string{"globalThis", "global", "window", "self"}, n.IsGlobal)
}

// Unwrap returns the expression inside any `as T`, `<T>`, `satisfies T`, `!` and type arguments.
func (n *Node) Unwrap() *Node {
	for n.Is(As, Satisfies, NonNull, Instantiation) {
		n = n.Value()
	}
	return n
}

// Wrapped is the reverse of Unwrap: it returns an expression with the casts around it.
func (n *Node) Wrapped() *Node {
	for n.Role == AsValue && n.Parent.Is(As, Satisfies, NonNull, Instantiation) {
		n = n.Parent
	}
	return n
}

// ValueParams returns a function's parameters without `this`, which is only a type.
func (n *Node) ValueParams() []*Node {
	params := n.Params()
	if len(params) > 0 && params[0].Name().Is(This) {
		return params[1:]
	}
	return params
}

// Child returns the first child in a role, or nil.
func (n *Node) Child(role Role) *Node {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if child.Role == role {
			return child
		}
	}
	return nil
}

// List returns the children in a role. The caller must not change the slice.
func (n *Node) List(role Role) []*Node {
	if n == nil {
		return nil
	}
	from, to := 0, len(n.Children)
	for from < to && n.Children[from].Role != role {
		from++
	}
	for to > from && n.Children[to-1].Role != role {
		to--
	}
	return n.Children[from:to:to]
}

// Walk calls visit on n and the nodes below it, in source order. Where visit returns false it skips the children.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}

// All yields n and every node below it, in source order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n != nil {
			n.yieldAll(yield)
		}
	}
}

func (n *Node) yieldAll(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.yieldAll(yield) {
			return false
		}
	}
	return true
}

// Enclosing returns the nearest node above n for which match is true, or nil: n.Enclosing((*Node).IsFunction).
func (n *Node) Enclosing(match func(*Node) bool) *Node {
	for n != nil {
		n = n.Parent
		if n != nil && match(n) {
			return n
		}
	}
	return nil
}
