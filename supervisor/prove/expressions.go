package prove

import (
	"math/big"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

func (m *machine) truthy(n *node) bool { return m.is(m.eval(n), isTruthy) }

func (m *machine) eval(n *node) *term {
	m.step()
	n = n.Unwrap()
	if twin := m.twins[n]; twin != nil && !n.IsFunction() {
		return m.opaque(n, twin).result
	}
	switch n.Kind {
	case syntax.Identifier:
		return m.read(n)
	case syntax.Member, syntax.Index, syntax.Call:
		return m.link(n).value
	case syntax.New:
		return m.construct(n, m.eval(n.Callee()), m.arguments(n.Args()))
	case syntax.Function, syntax.Arrow:
		return m.closure(n)
	case syntax.Array:
		return m.array(n)
	case syntax.Object:
		return m.object(n)
	case syntax.Template:
		return m.template(n)
	case syntax.JSXElement:
		return m.element(n)
	case syntax.Class, syntax.TaggedTemplate:
		return m.opaque(n, m.shapeOf(m.in, n)).result
	case syntax.Await:
		return m.effect(n, "await", anything, m.eval(n.Value()))
	case syntax.Yield:
		return m.yield(n)
	case syntax.Unary, syntax.Update, syntax.Binary, syntax.Logical, syntax.Assign, syntax.Sequence, syntax.Conditional:
		return m.operation(n)
	default:
		return m.atom(n)
	}
}

func (m *machine) atom(n *node) *term {
	switch n.Kind {
	case syntax.String:
		return m.text(n.Text)
	case syntax.Number:
		return m.number(n.Text)
	case syntax.BigInt:
		return m.bigInt(strings.TrimSuffix(n.Text, "n"), n)
	case syntax.Boolean:
		return m.boolean(n.Text == "true")
	case syntax.Null:
		return m.literal("null", isNull)
	case syntax.Regex:
		return m.regex(n)
	case syntax.This:
		return m.this(n)
	case syntax.Meta:
		return m.term(form{op: n.Text}, anything)
	default:
		m.cannotRun(n)
		return nil
	}
}

func (m *machine) bigInt(digits string, at *node) *term {
	value, ok := big.NewInt(0).SetString(digits, 0)
	switch {
	case !ok:
		m.cannotRun(at)
	case value.Sign() == 0:
		return m.literal("0", isZeroBigInt)
	}
	return m.literal(value.String(), isTruthyBigInt)
}

// this throws in a derived class's constructor until super() has returned.
func (m *machine) this(n *node) *term {
	owner := ownerOfThis(n)
	t := m.term(form{op: "this"}, anything)
	if owner.Kind == syntax.Constructor && owner.Parent.Extends() != nil && !m.in.afterSuper(n, owner) {
		m.mayThrow(m.record(n, "check this", anything))
	}
	t.declared = m.old.declaredThis(m.pieces[oldSide].place)
	return t
}

// afterSuper reports whether n stands below a super() that the constructor always calls, and not in a function that floats.
func (v *version) afterSuper(n, constructor *node) bool {
	return v.holderOf(n, constructor) == nil && slices.ContainsFunc(constructor.Body().Items(), func(statement *node) bool {
		return statement.Kind == syntax.ExprStmt && statement.Value().Callee().Is(syntax.Super) && statement.End <= n.Start
	})
}

func (m *machine) yield(n *node) *term {
	// A generator can be told to return where it waits, which runs finally blocks and no catch block.
	if m.throws {
		m.cannotRun(n)
	}
	value := m.undefined()
	if n.Value() != nil {
		value = m.eval(n.Value())
	}
	return m.effect(n, "yield", anything, value, m.boolean(n.Has(syntax.Generator)))
}

// arguments evaluates the arguments of a call or the elements of an array.
func (m *machine) arguments(list []*node) []*term {
	values := make([]*term, len(list))
	for i, n := range list {
		switch n.Kind {
		case syntax.Spread:
			values[i] = m.spread(n, m.eval(n.Value()))
		case syntax.Hole:
			values[i] = m.tuple("hole")
		default:
			values[i] = m.eval(n)
		}
	}
	return values
}

func (m *machine) spread(at *node, list *term) *term {
	return m.term(form{op: "spread", left: m.effect(at, "spread", anything, list)}, anything)
}

func (m *machine) array(n *node) *term {
	elements := m.arguments(n.Children)
	array := m.allocate(isArray, m.tuple("array", elements...))
	for i, element := range n.Children {
		if element.Is(syntax.Spread, syntax.Hole) {
			break
		}
		m.fresh[[2]*term{array, m.index(i)}] = elements[i]
	}
	return array
}

func (m *machine) object(n *node) *term {
	var members []*term
	known := map[*term]*term{} // the properties that no later member can have replaced
	for _, member := range n.Children {
		switch {
		case member.Kind == syntax.Spread:
			members = append(members, m.tuple("copied", m.effect(member, "copy properties", anything, m.eval(member.Value()))))
		case setsPrototype(member):
			members = append(members, m.tuple("prototype", m.eval(member.Value())))
		case member.Kind == syntax.Property:
			key, value := m.key(member.Key()), m.eval(member.Value())
			members = append(members, m.tuple(syntax.Method.String(), key, value))
			if key.op == "literal" {
				known[key] = value
				continue
			}
		default:
			members = append(members, m.tuple(member.Kind.String(), m.key(member.Key()), m.closure(member)))
		}
		clear(known)
	}
	object := m.allocate(isOtherObject, m.tuple("object", members...))
	for key, value := range known {
		m.fresh[[2]*term{object, key}] = value
	}
	return object
}
