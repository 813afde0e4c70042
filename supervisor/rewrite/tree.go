package rewrite

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// soleReturn returns the statement of a block that only returns a value, or nil.
func soleReturn(block *node) *node {
	if items := block.Items(); block.Is(syntax.Block) && len(items) == 1 && items[0].Is(syntax.Return) && items[0].Value() != nil {
		return items[0]
	}
	return nil
}

// inList reports whether other statements can be put beside this one.
func inList(statement *node) bool { return statement != nil && statement.Role == syntax.AsItem }

// frameOf returns the function, or the field or static block, in which n runs. It is nil at the top level.
func frameOf(n *node) *node {
	return n.Enclosing(func(outer *node) bool { return outer.IsFunction() || outer.Is(syntax.Field, syntax.StaticBlock) })
}

// usesReceiver reports whether fn uses this, arguments, super or new.target, which an arrow takes from around it.
func usesReceiver(fn *node) (uses bool) {
	fn.Walk(func(n *node) bool {
		if n != fn && (n.IsFunction() && !n.Is(syntax.Arrow) || n.Is(syntax.StaticBlock) || n.Is(syntax.Field) && !n.Has(syntax.InType)) {
			uses = uses || n.Key().Is(syntax.Computed) && usesReceiver(n.Key())
			return false
		}
		uses = uses || n.Is(syntax.This, syntax.Super) && (!n.Has(syntax.InType) || n.Parent.Parent == fn) ||
			n.IsGlobal("arguments") || n.Is(syntax.Meta) && n.Text == "new.target"
		return !uses
	})
	return uses
}

// contains reports whether n, or a node below it, is of one of the kinds.
func contains(n *node, kinds ...syntax.Kind) (found bool) {
	n.Walk(func(each *node) bool {
		found = found || each.Is(kinds...)
		return !found
	})
	return found
}

// isCallee reports whether n is what a call calls.
func isCallee(n *node) bool { return n.Role == syntax.AsCallee && n.Parent.Is(syntax.Call) }

// methodOf returns the name of the method that a call calls, or "".
func methodOf(call *node) string {
	if call.Is(syntax.Call) && call.Callee().Is(syntax.Member) {
		return call.Callee().Key().Text
	}
	return ""
}

// declaredBy returns the bindings that a statement declares in the scope around it.
func declaredBy(statement *node) (bindings []*syntax.Binding) {
	for _, name := range statement.DeclaredNames() {
		if name.Has(syntax.Declares) {
			bindings = append(bindings, name.Binding)
		}
	}
	return bindings
}

// isOperand reports whether n binds so tightly that a prefix such as ! applies to all of it.
func isOperand(n *node) bool {
	return n.Parenthesized() || !n.Is(syntax.Binary, syntax.Logical, syntax.Conditional, syntax.Assign, syntax.Sequence,
		syntax.Arrow, syntax.Yield, syntax.As, syntax.Satisfies)
}

// indexIn returns the place of n among the children of its parent that have its role.
func indexIn(n *node) int {
	i, _ := slices.BinarySearchFunc(n.Parent.List(n.Role), n.Start, func(each *node, start int) int { return each.Start - start })
	return i
}
