package prove

import (
	"strings"
	"unicode/utf8"

	"lintburn/supervisor/syntax"
)

func (m *machine) operation(n *node) *term {
	switch n.Kind {
	case syntax.Unary:
		return m.unary(n)
	case syntax.Update:
		return m.update(n)
	case syntax.Assign:
		return m.assign(n)
	case syntax.Sequence:
		m.eval(n.Left())
		return m.eval(n.Right())
	case syntax.Conditional:
		if m.truthy(n.Test()) {
			return m.eval(n.Then())
		}
		return m.eval(n.Else())
	case syntax.Logical:
		if left := m.eval(n.Left()); m.is(left, stopsAt(n.Text)) {
			return left
		}
		return m.eval(n.Right())
	default:
		if n.Left().Kind == syntax.Word {
			return m.effect(n, "in", isBoolean, m.privateName(n.Left()), m.eval(n.Right()))
		}
		return m.binary(n, n.Text, m.eval(n.Left()), m.eval(n.Right()))
	}
}

// stopsAt returns the values for which a logical operator skips its right side, or 0 for any other operator.
func stopsAt(operator string) kinds {
	switch operator {
	case "&&":
		return isFalsy
	case "||":
		return isTruthy
	case "??":
		return anything &^ isNullish
	}
	return 0
}

// x = x || y  →  x ||= y    wrong for a property, whose setter the first always calls
func (m *machine) assign(n *node) *term {
	target, operator := m.target(n.Left()), strings.TrimSuffix(n.Text, "=")
	var value *term
	switch {
	case operator == "":
		value = m.eval(n.Right())
	case stopsAt(operator) == 0:
		value = m.binary(n, operator, target.get(), m.eval(n.Right()))
	default:
		value = target.get()
		if m.is(value, stopsAt(operator)) {
			return value
		}
		value = m.eval(n.Right())
	}
	target.set(value)
	return value
}

// n++  →  n += 1    wrong for "1", which gives 2 and "11", and for 1n, where the second throws
func (m *machine) update(n *node) *term {
	target := m.target(n.Value())
	old := target.get()
	var now *term
	if can := m.kindsOf(old); can.only(isNumber | isNullish | isBoolean) {
		now = m.binary(n, n.Text[:1], old, m.number("1"))
		if !can.only(isNumber) {
			old = m.term(form{op: "unary +", left: old}, isNumber)
		}
	} else {
		old = m.effect(n, "to numeric", isNumber|isBigInt, old)
		now = m.term(form{op: n.Text, left: old}, isNumber|isBigInt)
	}
	target.set(now)
	if n.Has(syntax.Prefix) {
		return now
	}
	return old
}

func (m *machine) unary(n *node) *term {
	operand := n.Value().Unwrap()
	switch {
	case n.Text == "delete" && operand.Is(syntax.Member, syntax.Index) && !operand.Has(syntax.Chained):
		return m.effect(n, "delete", isBoolean, m.eval(operand.Object()), m.accessKey(operand))
	case n.Text == "delete":
		m.cannotRun(n)
	// typeof x === "undefined"  →  x === undefined    wrong for a global that may not exist
	case n.Text == "typeof" && operand.Kind == syntax.Identifier && m.variable(m.in, operand) == nil:
		return m.term(form{op: "typeof", left: m.effect(n, "look for global "+operand.Text, anything)}, isTruthyString)
	}
	value := m.eval(operand)
	switch {
	case n.Text == "!":
		return m.not(value)
	case n.Text == "void":
		return m.undefined()
	case n.Text == "typeof":
		return m.term(form{op: "typeof", left: value}, isTruthyString)
	case n.Text == "-" && value.op == "literal" && value.sure.only(isTruthyNumber|isBigInt):
		return m.negated(value)
	case n.Text == "+" && m.kindsOf(value).only(isNumber):
		return value
	case m.kindsOf(value).only(isPlain):
		return m.term(form{op: "unary " + n.Text, left: value}, isNumber)
	}
	return m.effect(n, "unary "+n.Text, isNumber|isBigInt, value)
}

func (m *machine) negated(literal *term) *term {
	digits, negative := strings.CutPrefix(literal.text, "-")
	if !negative && literal.sure != isZeroBigInt {
		digits = "-" + digits
	}
	return m.literal(digits, literal.sure)
}

func (m *machine) binary(at *node, operator string, a, b *term) *term {
	if test := m.comparePosition(operator, a, b); test != nil {
		return test
	}
	left, right := m.kindsOf(a), m.kindsOf(b)
	switch operator {
	case "===":
		return m.strictEqual(a, b)
	case "==":
		return m.looseEqual(at, a, b)
	case "!==", "!=":
		return m.not(m.binary(at, "="+operator[1:], a, b))
	case "in", "instanceof":
		return m.effect(at, operator, isBoolean, a, b)
	case ">", ">=":
		// a > b  →  b < a    wrong if both are objects, since the left one is converted first
		// !(a < b) is never a >= b, which NaN tells apart.
		if left.only(isPlain) || right.only(isPlain) {
			return m.convertBoth(at, "<"+operator[1:], isBoolean, b, a)
		}
		return m.convertBoth(at, operator, isBoolean, a, b)
	case "<", "<=":
		return m.convertBoth(at, operator, isBoolean, a, b)
	case "+":
		if left.only(isString) || right.only(isString) {
			return m.concat(m.toText(at, toPrimitive, a), m.toText(at, toPrimitive, b))
		}
	}
	result := m.convertBoth(at, operator, arithmeticKinds(operator, a.sure, b.sure), a, b)
	if m.side == oldSide && result.op == "result" || result.op != "result" && result.serial == len(m.terms.all)-1 {
		result.declared.kinds = arithmeticKinds(operator, a.sure&a.declared.kinds, b.sure&b.declared.kinds)
	}
	return result
}

// arithmeticKinds returns what an arithmetic operator can give.
func arithmeticKinds(operator string, left, right kinds) kinds {
	const numeric = isNumber | isNullish | isBoolean
	switch {
	case left == 0 || right == 0:
		return anything
	case operator == "+" && (left.only(isString) || right.only(isString)):
		return isString
	case operator == "+" && !(left | right).only(numeric):
		return isNumber | isBigInt | isString
	case left.only(isPlain) || right.only(isPlain):
		return isNumber
	}
	return isNumber | isBigInt
}

// convertBoth applies an operator that converts its operands. For an object that runs its valueOf.
func (m *machine) convertBoth(at *node, operator string, result kinds, a, b *term) *term {
	if (m.kindsOf(a) | m.kindsOf(b)).only(isPlain) {
		return m.term(form{op: operator, left: a, right: b}, result)
	}
	return m.effect(at, operator, result, a, b)
}

// inOrder puts the operands of a symmetric operator in a fixed order, with a literal last.
func inOrder(a, b *term) (*term, *term) {
	if (a.op == "literal") == (b.op == "literal") && a.serial > b.serial || a.op == "literal" && b.op != "literal" {
		return b, a
	}
	return a, b
}

func (m *machine) strictEqual(a, b *term) *term {
	a, b = inOrder(a, b)
	switch {
	case b.op != "literal":
	case a.op == "literal":
		return m.boolean(a == b && a != m.number("NaN"))
	case b.sure.only(isNullish | isBoolean | isEmptyString):
		return m.test(a, b.sure)
	case a.op == "typeof" && b.sure == isTruthyString:
		return m.test(a.left, typeofKinds[b.text])
	}
	return m.term(form{op: "===", left: a, right: b}, isBoolean)
}

// a == b  →  a === b    wrong for 1 and "1", and for null and undefined
func (m *machine) looseEqual(at *node, a, b *term) *term {
	a, b = inOrder(a, b)
	left, right := m.kindsOf(a), m.kindsOf(b)
	switch {
	case b.sure.only(isNullish):
		return m.test(a, isNullish)
	case a.sure.only(isNullish):
		return m.test(b, isNullish)
	case left&isNull != 0 && right&isUndefined != 0, left&isUndefined != 0 && right&isNull != 0:
	default:
		for _, family := range []kinds{isString, isNumber, isBoolean, isBigInt, isSymbol, isObject | isFunction} {
			if (left | right).only(family | isNullish) {
				return m.strictEqual(a, b)
			}
		}
	}
	return m.convertBoth(at, "==", isBoolean, a, b)
}

func (m *machine) template(n *node) *term {
	text := m.text("")
	for _, part := range n.Children {
		if part.Kind == syntax.TemplateText {
			text = m.concat(text, m.text(part.Text))
		} else {
			text = m.concat(text, m.toText(part, toString, m.eval(part)))
		}
	}
	return text
}

// The two ways in which an object becomes text, as the op of an event.
const (
	toPrimitive = "to primitive"
	toString    = "to string"
)

// "a" + x  →  `a${x}`    wrong for an object, since + asks for its valueOf and a template for its toString
func (m *machine) toText(at *node, conversion string, value *term) *term {
	switch {
	case value.op == "literal":
		return m.text(value.text)
	case m.kindsOf(value).only(isString):
		return value
	case m.kindsOf(value).only(isPlain | isBigInt):
		return m.term(form{op: "as text", left: value}, isString)
	}
	return m.effect(at, conversion, isString, value)
}

// concat joins two strings. The result leans left and has no two literals side by side, so grouping does not count.
func (m *machine) concat(a, b *term) *term {
	m.step()
	switch {
	case a.sure == isEmptyString:
		return b
	case b.sure == isEmptyString:
		return a
	case b.op == "concat":
		return m.concat(m.concat(a, b.left), b.right)
	case b.op == "literal" && !utf8.ValidString(b.text): // two halves of a character would have to become one
	case b.op == "literal" && a.op == "literal":
		return m.text(a.text + b.text)
	case b.op == "literal" && a.op == "concat" && a.right.op == "literal":
		return m.concat(a.left, m.text(a.right.text+b.text))
	}
	return m.term(form{op: "concat", left: a, right: b}, isString)
}
