package rewrite

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// movable reports whether a statement only declares, so that it does the same wherever it stands.
func (p *pass) movable(statement *node) bool {
	switch statement.Kind {
	case syntax.FunctionDecl, syntax.Empty:
		return true
	case syntax.Export:
		return statement.Source() == nil
	case syntax.ClassDecl:
		return statement.Has(syntax.Declare) || inert(statement)
	case syntax.VarDecl:
		return statement.Has(syntax.Declare) || slices.Contains([]string{"const", "let", "var"}, statement.Text) &&
			!slices.ContainsFunc(statement.Items(), func(each *node) bool { return !each.Name().Is(syntax.Identifier) || !inert(each.Init()) })
	default:
		return statement.HoldsOnlyTypes() || statement.Has(syntax.Declare)
	}
}

func inert(n *node) bool {
	n = n.Unwrap()
	if n == nil {
		return false
	}
	all := func(list []*node) bool {
		return !slices.ContainsFunc(list, func(each *node) bool { return !inert(each) })
	}
	switch n.Kind {
	case syntax.Function, syntax.Arrow, syntax.Regex, syntax.String, syntax.Number, syntax.BigInt, syntax.Boolean, syntax.Null, syntax.Signature:
		return true
	case syntax.Array, syntax.Object, syntax.Unary, syntax.Binary:
		return all(n.Children)
	case syntax.Template:
		return len(n.Children) == 1
	case syntax.Class, syntax.ClassDecl:
		return len(n.Decorators()) == 0 && (n.Extends() == nil || n.Extends().IsGlobal("Error")) && all(n.Items())
	case syntax.Property:
		return !n.Key().Is(syntax.Computed) && inert(n.Value())
	case syntax.Field, syntax.Method, syntax.Getter, syntax.Setter, syntax.Constructor:
		return !n.Key().Is(syntax.Computed) && len(n.Decorators()) == 0 && (!n.Has(syntax.Static) || n.Init() == nil || inert(n.Init()))
	case syntax.New, syntax.Call:
		return slices.ContainsFunc([]string{"Map", "Set", "WeakMap", "WeakSet", "Symbol"}, n.Callee().IsGlobal) && all(n.Args())
	default:
		return n.IsGlobal("undefined")
	}
}
