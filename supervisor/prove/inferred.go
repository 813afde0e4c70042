package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// inferred returns what a variable can hold by all that is ever assigned to it. It needs no types.
//
//	for (let i = 0; …; i++)  →  i += 1
func (p *prover) inferred(v *variable) kinds {
	if v.imported {
		return anything
	}
	if v.holds == 0 {
		for _, u := range v.usages() {
			v.holds |= p.versionOf(u).assignedKinds(u, 0)
		}
	}
	return v.holds
}

func (v *version) assignedKinds(u *usage, depth int) kinds {
	if u.exposed || u.decl.Kind != syntax.Declarator || u.decl.Init() == nil || u.early && u.hoisted() || depth > 2 {
		return anything
	}
	if u.assigned[depth] != 0 {
		return u.assigned[depth]
	}
	first := v.assignedValue(u.decl.Init(), nil, depth+1)
	self := map[*syntax.Binding]kinds{u.binding: first}
	for _, write := range u.writes {
		source := write.Parent
		if source.Kind == syntax.Declarator {
			source = source.Init()
		}
		if !write.Parent.Is(syntax.Declarator, syntax.Assign, syntax.Update) || source == nil || !v.assignedValue(source, self, depth+1).only(first) {
			first = anything
			break
		}
	}
	u.assigned[depth] = first
	return first
}

// assignedValue returns what an expression can give, going by its operators, its literals and what its variables hold.
func (v *version) assignedValue(n *node, assumed map[*syntax.Binding]kinds, depth int) kinds {
	n = n.Unwrap()
	if k, is := assumed[n.Binding]; is {
		return k
	}
	if b := n.Binding; b != nil && len(valueDecls(b)) > 0 {
		return v.assignedKinds(v.usage(b), depth)
	}
	return evidentKinds(n, func(operand *node) kinds { return v.assignedValue(operand, assumed, depth) })
}

// evidentKinds returns what a literal or an operator can give, when of tells that for its operands.
func evidentKinds(n *node, of func(*node) kinds) kinds {
	switch n.Kind {
	case syntax.Number:
		return isNumber
	case syntax.String, syntax.Template:
		return isString
	case syntax.Boolean:
		return isBoolean
	case syntax.Array:
		return isArray
	case syntax.Conditional:
		return of(n.Then()) | of(n.Else())
	case syntax.Update, syntax.Unary:
		if n.Text == "!" {
			return isBoolean
		}
		if strings.ContainsAny(n.Text, "+-~") {
			return arithmeticKinds("-", of(n.Value()), isBigInt)
		}
	case syntax.Binary, syntax.Assign:
		operator := n.Text
		if n.Kind == syntax.Assign {
			operator = strings.TrimSuffix(operator, "=")
		}
		if operator == "" {
			return of(n.Right())
		}
		if slices.Contains([]string{"+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>", ">>>"}, operator) {
			return arithmeticKinds(operator, of(n.Left()), of(n.Right()))
		}
	default:
	}
	return anything
}
