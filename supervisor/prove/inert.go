package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// inertDeclaration reports whether n gives one name a value, and does and reads nothing else.
func inertDeclaration(n *node) bool {
	if !n.Name().Is(syntax.Identifier) {
		return false
	}
	if n.Kind == syntax.Declarator {
		return !disposes(n.Parent) && n.Parent.Role == syntax.AsItem && inert(n.Init())
	}
	return n.Kind == syntax.FunctionDecl || n.Kind == syntax.ClassDecl && inert(n)
}

// inert reports whether evaluating n has no effect, cannot throw, and gives the same whenever it is done.
func inert(n *node) bool { return inertBut(n, func(*node) bool { return false }) }

// inertBut is inert, but asks also about each part that is not written out: a name, a call, a computed key or a base class.
func inertBut(n *node, also func(*node) bool) bool {
	n = n.Unwrap()
	if n == nil {
		return false
	}
	acts := func(each *node) bool { return !erased(each) && !inertBut(each, also) }
	fixedKey := !n.Key().Is(syntax.Computed) || also(n.Key())
	switch n.Kind {
	case syntax.Function, syntax.Arrow, syntax.Regex, syntax.Hole:
		return true
	case syntax.Array, syntax.Object:
		return !slices.ContainsFunc(n.Children, acts)
	case syntax.Class, syntax.ClassDecl:
		base := n.Extends().Unwrap()
		return len(n.Decorators()) == 0 && (base == nil || base.IsGlobal("Error") || also(base)) && !slices.ContainsFunc(n.Items(), acts)
	case syntax.Property:
		return fixedKey && inertBut(n.Value(), also)
	case syntax.Field, syntax.Method, syntax.Getter, syntax.Setter, syntax.Constructor:
		return fixedKey && !decorated(n) && (!n.Has(syntax.Static) || n.Init() == nil || inertBut(n.Init(), also))
	case syntax.New, syntax.Call:
		return inertCall(n) || also(n)
	default:
		return isConstant(n) || also(n)
	}
}

// inertCall knows new Map(), new Set([…]), Symbol("a") and Object.freeze({…}).
func inertCall(n *node) bool {
	callee, args := n.Callee(), n.Args()
	if len(args) == 0 {
		return n.Kind == syntax.New && slices.ContainsFunc([]string{"Map", "Set", "WeakMap", "WeakSet"}, callee.IsGlobal) ||
			n.Kind == syntax.Call && callee.IsGlobal("Symbol")
	}
	switch first := args[0].Unwrap(); {
	case len(args) > 1:
		return false
	case n.Kind == syntax.New:
		return callee.IsGlobal("Set") && first.Kind == syntax.Array && inert(first)
	case callee.IsGlobal("Symbol"):
		return isConstant(first)
	default:
		return callee.Is(syntax.Member) && callee.Object().IsGlobal("Object") && callee.Key().Text == "freeze" && inert(first)
	}
}

func decorated(member *node) bool {
	return len(member.Decorators()) > 0 || slices.ContainsFunc(member.Params(), decorated)
}

// isConstant reports whether n is a primitive that is written out, as -1 or 60 * 1000.
func isConstant(n *node) bool {
	n = n.Unwrap()
	plain := func(operand *node) bool { return isConstant(operand) && !operand.Unwrap().Is(syntax.BigInt) }
	switch {
	case n.Is(syntax.Unary):
		return n.Text != "delete" && plain(n.Value())
	case n.Is(syntax.Binary):
		return n.Text != "in" && n.Text != "instanceof" && plain(n.Left()) && plain(n.Right())
	case n.Is(syntax.Template):
		return len(n.Children) == 1
	}
	return n.Is(syntax.String, syntax.Number, syntax.BigInt, syntax.Boolean, syntax.Null) || n.IsGlobal("undefined")
}
