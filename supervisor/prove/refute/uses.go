package refute

import (
	"slices"
	"strings"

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
	elements, results, settled []*syntax.Node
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
		u.settled = append(u.settled, parent)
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

func (u *usage) unary(n *syntax.Node) {
	switch n.Text {
	case "typeof":
		test := n.Parent
		for _, other := range append([]*syntax.Node{test.Left(), test.Right()}, test.Items()...) {
			if other.Is(syntax.Case) {
				other = other.Test()
			}
			if other.Is(syntax.String) {
				u.testedFor |= typeNames[other.Text]
				u.maybeUndefined = u.maybeUndefined || other.Text == "undefined"
			}
		}
	case "+":
		u.suggested |= aString
		u.parsed = "whole"
	case "-", "~", "++", "--":
		u.need(aNumber)
		if n.Text == "~" && n.Parent.Text == "~" {
			u.signed, u.fraction = true, true
		}
	}
}

func (u *usage) operand(n, parent *syntax.Node) {
	other := parent.Left()
	if other == n {
		other = parent.Right()
	}
	switch op := parent.Text; {
	case op == "=" && other.Is(syntax.Member) && other.Object().Is(syntax.This):
		for _, this := range thisNodes(other) {
			if this.Parent.Is(syntax.Member) && this.Parent.Key().Text == other.Key().Text {
				u.flow(this.Parent)
			}
		}
	case op == "=" && n.Role == syntax.AsRight:
		u.flow(other)
	case op == "=":
		u.suggested |= kindOf(other)
	case slices.Contains(equalities, op):
		u.comparedWith(other, len(op) == len("==="))
	case strings.Trim(op, "=") == "??", strings.Trim(op, "=") == "||", strings.Trim(op, "=") == "&&":
		if n.Role == syntax.AsLeft {
			u.truthTested, u.maybeUndefined = u.truthTested || op[0] != '?', u.maybeUndefined || op[0] == '?'
			if op[0] == '&' {
				return
			}
			u.suggested |= kindOf(other)
		}
		u.flow(parent)
	case op == "instanceof" && n.Role == syntax.AsLeft:
		u.testedFor |= classes()[other.Text] & ^aFunction
	case op == "in" && n.Role == syntax.AsRight:
		u.need(anObject)
		u.keyed = true
	case op == "in":
		u.suggested |= aString
	case op != "instanceof":
		u.arithmetic(strings.TrimSuffix(op, "="), other)
	}
}

func (u *usage) arithmetic(op string, other *syntax.Node) {
	isZero := other.Is(syntax.Number) && other.Text == "0"
	switch {
	case kindOf(other) == aString:
		u.suggested |= aString
	case op == "+" && kindOf(other) != aNumber:
		u.suggested |= aNumber
	default:
		u.need(aNumber)
		u.signed = u.signed || isZero && (op == "<" || op == ">" || op == "|") || other.Is(syntax.Unary) && other.Text == "-"
		u.fraction = u.fraction || isZero && op == "|" || other.Is(syntax.Number) && strings.Contains(other.Text, ".")
		u.whole = u.whole || !isZero && slices.Contains([]string{"&", "|", "^", "<<", ">>", ">>>"}, op)
	}
}

func (u *usage) comparedWith(other *syntax.Node, strictly bool) {
	switch other = other.Unwrap(); {
	case other == nil:
	case other.Is(syntax.Null):
		u.maybeNull, u.maybeUndefined = true, u.maybeUndefined || !strictly
	case other.IsGlobal("undefined"), other.Is(syntax.Unary) && other.Text == "void":
		u.maybeUndefined, u.maybeNull = true, u.maybeNull || !strictly
	case other.Is(syntax.String, syntax.Number, syntax.Boolean):
		u.equals = append(u.equals, literal(other))
		u.suggested |= kindOf(other)
	case u.constantPath(other) != nil:
		u.equals = append(u.equals, alternative{Kind: "constant", Path: u.constantPath(other)})
	case kindOf(other) != 0:
		u.suggested |= kindOf(other)
	default:
		u.suggested |= aNumber
	}
}

// constantPath spells LIMIT or Kind.Text as its names, if it starts at a top-level name that never changes.
func (s *shapes) constantPath(n *syntax.Node) []string {
	if n.Is(syntax.Member) {
		if path := s.constantPath(n.Object()); path != nil {
			return append(path, n.Key().Text)
		}
	}
	if n.Is(syntax.Identifier) && n.Binding != nil && n.Binding.Scope == s.file.Scope && !n.Binding.Reassigned() && n.Text == strings.ToUpper(n.Text[:1])+n.Text[1:] {
		return []string{n.Text}
	}
	return nil
}

func literal(n *syntax.Node) alternative {
	switch n.Kind {
	case syntax.String:
		return alternative{Kind: "literal", JSON: quote(n.Text)}
	case syntax.Null:
		return alternative{Kind: "literal", JSON: "null"}
	default: // JSON spells a number too great for a float as 1e999
		return alternative{Kind: "literal", JSON: strings.Replace(n.Text, "Infinity", "1e999", 1)}
	}
}

// kindOf is what an expression plainly is, or 0.
func kindOf(n *syntax.Node) kinds {
	switch n = n.Unwrap(); {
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
