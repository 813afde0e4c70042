package changes

import (
	"cmp"
	"slices"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/syntax"
)

// Some of the linters' fixes keep behaviour and yet fail the type check, where finding them takes several runs of the
// compiler. The commonest show in the tree.

// newTypeErrors objects to what the compiler would reject in after, and before does not have.
func newTypeErrors(before, after *syntax.File, facts prove.Facts) []Objection {
	found := typeErrors(after, facts)
	if found == nil {
		return nil
	}
	return lists.Surplus(found, typeErrors(before, facts), func(o Objection) string { return o.Reason })
}

func typeErrors(file *syntax.File, facts prove.Facts) (found []Objection) {
	if !file.TypeScript {
		return nil
	}
	for n := range file.Root.All() {
		var reason string
		switch n.Kind {
		case syntax.Call:
			reason = cmp.Or(missingArgument(file, n), uncheckedAt(file, n, facts))
		case syntax.TypeReference:
			reason = cmp.Or(hiddenGeneric(n), circularRecord(n))
		default:
		}
		if reason != "" {
			found = append(found, Objection{New: &n.Span, Reason: "it may not compile: " + reason})
		}
	}
	return found
}

// f(undefined)  →  f()    an error unless the parameter is optional or void
func missingArgument(file *syntax.File, call *syntax.Node) string {
	params := refute.LocalFunction(call.Callee()).ValueParams()
	isRequired := func(param *syntax.Node) bool {
		return param.Init() == nil && !param.Has(syntax.Optional|syntax.Rest) && !hasKeywordType(param.Type(), "void")
	}
	isSpread := func(arg *syntax.Node) bool { return arg.Is(syntax.Spread) }
	if args := call.Args(); len(args) >= len(params) || slices.ContainsFunc(args, isSpread) || !slices.ContainsFunc(params[len(args):], isRequired) {
		return ""
	}
	return "`" + brief(file.Source(call.Callee())) + "` needs another argument"
}

// hasKeywordType reports whether a type is one of some keywords, or a union with one.
func hasKeywordType(n *syntax.Node, keywords ...string) bool {
	if n.Is(syntax.UnionType) {
		return slices.ContainsFunc(n.Items(), func(item *syntax.Node) bool { return hasKeywordType(item, keywords...) })
	}
	return n.Is(syntax.KeywordType) && slices.Contains(keywords, n.Text)
}

// xs[xs.length - 1].id  →  xs.at(-1).id    an error, since only the second is typed as maybe undefined
func uncheckedAt(file *syntax.File, call *syntax.Node, facts prove.Facts) string {
	callee := call.Callee()
	if !facts.StrictNullChecks || facts.NoUncheckedIndexedAccess || !callee.Is(syntax.Member) || callee.Key().Text != "at" {
		return ""
	}
	uses := []*syntax.Node{call}
	if holder := call.Parent; holder.Is(syntax.Declarator) && holder.Type() == nil && holder.Name().Is(syntax.Identifier) {
		uses = holder.Name().Binding.Refs
	}
	if !slices.ContainsFunc(uses, needsValue) || slices.ContainsFunc(uses, mayNarrow) {
		return ""
	}
	return "`" + brief(file.Source(callee)) + "` may give undefined"
}

// elementMethods take a value of their receiver's own element type.
var elementMethods = []string{"add", "endsWith", "has", "includes", "indexOf", "push", "startsWith"}

// needsValue reports whether the compiler rejects undefined in the place of an expression.
func needsValue(n *syntax.Node) bool {
	rejects := func(annotation *syntax.Node) bool {
		return annotation != nil && !hasKeywordType(annotation, "undefined", "void", "any", "unknown")
	}
	switch parent := n.Parent; {
	case n.Role == syntax.AsObject, n.Role == syntax.AsCallee:
		return !parent.Has(syntax.Optional)
	case n.Role == syntax.AsArg:
		return parent.Callee().Is(syntax.Member) && slices.Contains(elementMethods, parent.Callee().Key().Text)
	case parent.Is(syntax.Declarator):
		return !parent.Name().Is(syntax.Identifier) || rejects(parent.Type())
	case parent.Is(syntax.Return, syntax.Arrow):
		function := n.Enclosing((*syntax.Node).IsFunction)
		return !function.Has(syntax.Async|syntax.Generator) && rejects(function.Type())
	}
	return false
}

// mayNarrow reports whether an expression is tested, asserted or assigned to, so that its other uses may have a narrower type.
func mayNarrow(n *syntax.Node) bool {
	return n.Role == syntax.AsTest || n.Has(syntax.Writes) || n.Parent.Is(syntax.Unary, syntax.Logical, syntax.Binary) ||
		n.Role == syntax.AsObject && n.Parent.Has(syntax.Optional) || n.Role == syntax.AsArg && !needsValue(n)
}

// { [key: string]: T }  →  Record<string, T>    an error where the file has a Record of its own
func hiddenGeneric(n *syntax.Node) string {
	b := n.Name().Binding
	takesFewer := func(name *syntax.Node) bool {
		return name.Parent.Is(syntax.Interface, syntax.TypeAlias, syntax.ClassDecl, syntax.TypeParam) && len(name.Parent.TypeParams()) < len(n.TypeArgs())
	}
	if b == nil || !slices.ContainsFunc(b.Decls, takesFewer) {
		return ""
	}
	return "`" + b.Name + "` is the file's own type here"
}

// type Tree = { [name: string]: Tree }  →  type Tree = Record<string, Tree>    an error, since only the first is resolved lazily
func circularRecord(n *syntax.Node) string {
	if !n.Name().IsGlobal("Record") {
		return ""
	}
	alias := n.Enclosing(func(outer *syntax.Node) bool { return outer.IsStatement() || isLazyType(outer) })
	if !alias.Is(syntax.TypeAlias) {
		return ""
	}
	named := map[*syntax.Node]bool{} // the aliases that resolving n leads to
	var visit func(*syntax.Node) bool
	visit = func(each *syntax.Node) bool {
		if b := each.Binding; b != nil && b.Declaration().Is(syntax.TypeAlias) && !named[b.Declaration()] {
			named[b.Declaration()] = true
			b.Declaration().Type().Walk(visit)
		}
		return !isLazyType(each)
	}
	n.Walk(visit)
	if !named[alias] {
		return ""
	}
	return "`" + alias.Name().Text + "` names itself in a Record"
}

func isLazyType(n *syntax.Node) bool {
	return n.Is(syntax.ObjectType, syntax.FunctionType, syntax.ArrayType, syntax.TupleType)
}
