package refute

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// usage is what the code does with one value, wherever the value flows within the file.
type usage struct {
	*shapes
	seen map[*syntax.Node]bool

	needs     []kinds // each use works on any one of these
	suggested kinds   // by uses that work on anything, such as a template
	testedFor kinds   // by typeof, instanceof or Array.isArray

	equals []alternative // what it is compared with
	// The nodes that hold its parts: its properties, its elements, and what calling or awaiting it gives.
	keys                       []string
	props                      map[string][]*syntax.Node
	slots                      [][]*syntax.Node
	elements, results, awaited []*syntax.Node
	elementsSuggested          kinds

	truthTested, maybeNull, maybeUndefined bool
	signed, fraction                       bool   // it may be negative; it is rounded
	whole                                  bool   // it is an index or a mask
	parsed                                 string // how a string is read: its whole or its prefix as a number, or as json
	keyed                                  bool   // its keys are not fixed
}

const maxUses = 2000

func (u *usage) need(k kinds) { u.needs = append(u.needs, k) }

func (u *usage) prop(key string, holder *syntax.Node) {
	if u.props[key] == nil {
		u.keys = append(u.keys, key)
	}
	u.props[key] = append(u.props[key], holder)
}

// flow follows the value into n: a variable, a pattern or an expression.
func (u *usage) flow(n *syntax.Node) {
	if n == nil || u.seen[n] || len(u.seen) > maxUses {
		return
	}
	u.seen[n] = true
	switch {
	case n.Is(syntax.Param, syntax.PatternElement):
		if n.Init() != nil {
			u.maybeUndefined = true
			u.suggested |= kindOf(n.Init())
		}
		u.flow(n.Name())
	case n.Is(syntax.ObjectPattern):
		u.need(anObject)
		for _, item := range n.Items() {
			if item.Key().Is(syntax.Word, syntax.String) {
				u.prop(item.Key().Text, item)
			}
		}
	case n.Is(syntax.ArrayPattern):
		u.need(anArray)
		for i, item := range n.Items() {
			if i == len(u.slots) {
				u.slots = append(u.slots, nil)
			}
			if !item.Has(syntax.Rest) {
				u.slots[i] = append(u.slots[i], item)
			}
		}
	case n.Is(syntax.VarDecl):
		u.flow(n.Items()[0].Name())
	case n.Is(syntax.Identifier) && n.Binding != nil && !n.Has(syntax.Reads):
		for _, ref := range n.Binding.Refs {
			if ref.Has(syntax.Reads) && !ref.Has(syntax.InType) {
				u.flow(ref)
			}
		}
	case !n.Is(syntax.Hole):
		u.use(n, n.Parent)
	}
}

// use notes what the parent does with the expression n.
func (u *usage) use(n, parent *syntax.Node) {
	switch {
	case n.Role == syntax.AsTest && !parent.Is(syntax.Case), parent.Is(syntax.Unary) && parent.Text == "!":
		u.truthTested = true
	case n.Role == syntax.AsObject:
		u.accessed(parent)
	case n.Role == syntax.AsCallee:
		u.maybeUndefined = u.maybeUndefined || parent.Has(syntax.Optional)
		u.need(aFunction)
		u.results = append(u.results, parent)
	case n.Role == syntax.AsArg && parent.Is(syntax.Call, syntax.New):
		u.passed(n, parent)
	case n.Role == syntax.AsInit:
		u.flow(parent.Name())
	case n.Role == syntax.AsKey:
		u.keyOf(parent.Object())
	case parent.Is(syntax.Binary, syntax.Assign, syntax.Logical):
		u.operand(n, parent)
	case parent.Is(syntax.Unary, syntax.Update):
		u.unary(parent)
	case parent.Is(syntax.Return), parent.Is(syntax.Arrow):
		u.returned(n.Enclosing((*syntax.Node).IsFunction))
	default:
		u.otherUse(parent)
	}
}

func (u *usage) otherUse(parent *syntax.Node) {
	switch parent.Kind {
	case syntax.As, syntax.NonNull, syntax.Satisfies, syntax.Conditional:
		u.flow(parent)
	case syntax.Await:
		if u.awaitsNothing {
			u.flow(parent)
			return
		}
		u.need(aPromise)
		u.awaited = append(u.awaited, parent)
	case syntax.Template, syntax.Computed:
		u.suggested |= aString
	case syntax.ForOf:
		u.need(anArray | aString | aSet | aMap)
		u.elements = append(u.elements, parent.Left())
	case syntax.ForIn:
		u.need(anObject)
		u.keyed = true
	case syntax.Spread:
		if parent.Parent.Is(syntax.Object, syntax.JSXElement) {
			u.need(anObject)
			u.keyed = true
		} else {
			u.need(anArray | aString | aSet)
		}
		if parent.Parent.Is(syntax.Object, syntax.Array) {
			u.flow(parent.Parent)
		}
	case syntax.Switch:
		for _, c := range parent.Items() {
			u.comparedWith(c.Test(), true)
		}
	default:
	}
}

func (u *usage) keyOf(object *syntax.Node) {
	u.suggested |= aString
	if object.Is(syntax.Identifier) && object.Binding != nil && slices.ContainsFunc(object.Binding.Refs, func(ref *syntax.Node) bool {
		return ref.Parent.Is(syntax.Member) && ref.Parent.Key().Text == "length"
	}) {
		u.suggested, u.whole = aNumber, true
	}
}

// kindOf is what an expression plainly is, or 0.
func kindOf(n *syntax.Node) kinds {
	n = n.Unwrap()
	switch {
	case n.Is(syntax.String, syntax.Template):
		return aString
	case n.Is(syntax.Number, syntax.Update), n.Is(syntax.Unary) && n.Text == "-", n.Is(syntax.Member) && n.Key().Text == "length":
		return aNumber
	case n.Is(syntax.Boolean):
		return aBoolean
	case n.Is(syntax.Array):
		return anArray
	case n.Is(syntax.Object):
		return anObject
	case n.IsFunction():
		return aFunction
	case n.Is(syntax.Binary) && n.Text == "+":
		return (kindOf(n.Left()) | kindOf(n.Right())) & aString
	case n.Is(syntax.Identifier) && n.Binding != nil && n.Binding.Decl().Parent.Is(syntax.Declarator):
		if init := n.Binding.Decl().Parent.Init(); init.Is(syntax.String, syntax.Template, syntax.Number) {
			return kindOf(init)
		}
	}
	return 0
}
