package prove

// kinds is a set of the kinds of value that a test can tell apart.
type kinds uint16

const (
	isUndefined kinds = 1 << iota
	isNull
	isFalse
	isTrue
	isFalsyNumber // 0, -0 and NaN
	isTruthyNumber
	isEmptyString
	isTruthyString
	isZeroBigInt
	isTruthyBigInt
	isSymbol
	isArray
	isOtherObject
	isFunction

	anything  = isFunction<<1 - 1
	isNullish = isUndefined | isNull
	isBoolean = isFalse | isTrue
	isNumber  = isFalsyNumber | isTruthyNumber
	isString  = isEmptyString | isTruthyString
	isBigInt  = isZeroBigInt | isTruthyBigInt
	isObject  = isArray | isOtherObject
	isFalsy   = isNullish | isFalse | isFalsyNumber | isEmptyString | isZeroBigInt
	isTruthy  = anything &^ isFalsy
	// isPlain values become numbers and strings with no code run and nothing thrown.
	isPlain = isNullish | isBoolean | isNumber | isString
)

func (k kinds) only(allowed kinds) bool { return k&^allowed == 0 }

// typeofKinds has the values for each result of typeof.
var typeofKinds = map[string]kinds{
	"undefined": isUndefined, "boolean": isBoolean, "number": isNumber, "string": isString, "bigint": isBigInt,
	"symbol": isSymbol, "function": isFunction, "object": isObject | isNull,
}

// form is what makes a term the one that it is.
type form struct {
	op          string
	text        string
	number      int
	left, right *term
	variable    *variable
}

// term is a value on one path. Terms of the same form are one term, so a pointer comparison shows two values equal.
type term struct {
	form
	serial int

	sure     kinds    // what it can be on any path
	may      kinds    // what it can be, given the answers on this path
	known    [2]kinds // the same, given only the questions that each side has asked
	declared declared // what the old version's types say of it
	equals   *term    // the literal that it was found to be

	hash uint64
	next *term // in its bucket of the termTable
}

// term returns the one term that has a form.
func (p *path) term(f form, sure kinds) *term {
	t, isNew := p.terms.intern(f)
	if isNew {
		t.sure, t.may, t.known, t.declared = sure, sure, [2]kinds{sure, sure}, undeclared
	}
	return t
}

func (p *path) literal(text string, kind kinds) *term {
	return p.term(form{op: "literal", text: text, number: int(kind)}, kind)
}

func (p *path) undefined() *term { return p.literal("undefined", isUndefined) }

func (p *path) boolean(value bool) *term {
	if value {
		return p.literal("true", isTrue)
	}
	return p.literal("false", isFalse)
}

func (p *path) text(value string) *term {
	if value == "" {
		return p.literal("", isEmptyString)
	}
	return p.literal(value, isTruthyString)
}

func (p *path) number(value string) *term {
	if value == "0" || value == "NaN" {
		return p.literal(value, isFalsyNumber)
	}
	return p.literal(value, isTruthyNumber)
}

// tuple makes one term of several.
func (p *path) tuple(op string, parts ...*term) *term {
	t := p.term(form{op: "tuple", text: op}, anything)
	for _, part := range parts {
		t = p.term(form{op: "and", left: t, right: part}, anything)
	}
	return t
}

// test returns the boolean that says whether t is of the kinds. It asks no question until it is branched on.
func (p *path) test(t *term, wanted kinds) *term {
	wanted &= t.sure
	switch {
	case wanted == 0 || wanted == t.sure:
		return p.boolean(wanted != 0)
	case wanted == isTrue && t.sure == isBoolean:
		return t
	case t.op == "test": // and wanted is isFalse
		return p.test(t.left, ^kinds(t.number))
	}
	return p.term(form{op: "test", left: t, number: int(wanted)}, isBoolean)
}

func (p *path) not(t *term) *term { return p.test(t, isFalsy) }

// is answers whether t is of the kinds. If the path has not settled that, it does so now.
func (m *machine) is(t *term, wanted kinds) bool {
	if t.op == "test" && (wanted&isTrue != 0) != (wanted&isFalse != 0) {
		return m.is(t.left, kinds(t.number)) == (wanted&isTrue != 0)
	}
	// x === "a" and x === "b" are not both true. Not so for 0, which -0 equals.
	comparesLiteral := t.op == "===" && t.right.op == "literal" && t.right.sure.only(isTruthy)
	if comparesLiteral && t.left.equals != nil && t.left.equals != t.right && t.may == isBoolean {
		t.may = isFalse
	}
	answer := t.may&wanted != 0
	if answer && !t.may.only(wanted) {
		answer = m.choose()
	}
	if !answer {
		wanted = ^wanted
	}
	t.may &= wanted
	t.known[m.side] &= wanted
	if comparesLiteral && t.may == isTrue {
		t.left.equals = t.right
	}
	return answer
}

// kindsOf returns what t can be, by the questions that this side has asked and the declared types. A type decides how an
// operator converts its operands. It never decides a branch, so a check against bad input is not dead code.
func (m *machine) kindsOf(t *term) kinds {
	if both := t.known[m.side] & t.declared.kinds; both != 0 {
		return both
	}
	return t.known[m.side]
}

// equal reports whether two terms have the same value on this path.
func (m *machine) equal(a, b *term) bool {
	switch {
	case a == b:
		return true
	case a.may.only(isBoolean) && b.may.only(isBoolean):
		return m.is(a, isTrue) == m.is(b, isTrue)
	case a.may == b.may && (a.may == isUndefined || a.may == isNull || a.may == isEmptyString):
		return true
	}
	return a.equals == b || b.equals == a
}
