package refute

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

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
	other = other.Unwrap()
	switch {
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
