package prove

import (
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/syntax"
)

// The standard globals are taken to be as the language defines them, unless the file shows a sign of changing one (patches.go).
var (
	// namespaces are those whose properties are constants too. Not Error or RegExp, which have some that change.
	namespaces = []string{"Array", "JSON", "Math", "Number", "Object", "Promise", "Reflect", "String", "Symbol"}
	errorTypes = []string{"AggregateError", "Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"}
	functions  = []string{"BigInt", "Boolean", "Date", "Map", "RegExp", "Set", "WeakMap", "WeakSet", "isFinite", "isNaN", "parseFloat", "parseInt"}
)

func (m *machine) builtin(name string) *term {
	return m.term(form{op: "builtin", text: name}, anything)
}

// global reads a name that the file does not declare. Any but a standard one may be missing, or be a getter.
func (m *machine) global(n *node) *term {
	switch name := n.Text; {
	case m.isPatched(name):
	case name == "undefined":
		return m.undefined()
	case name == "arguments" && ownerOfThis(n).IsFunction():
		return m.term(form{op: name}, isOtherObject)
	case name == "NaN" || name == "Infinity":
		return m.number(name)
	case name == "require" && isCallee(n), slices.Contains(namespaces, name), slices.Contains(errorTypes, name), slices.Contains(functions, name):
		return m.builtin(name)
	}
	return m.effect(n, "get global "+n.Text, anything)
}

// parseInt  →  Number.parseInt    wrong for isNaN and isFinite, which convert their argument where Number's do not
func (m *machine) builtinMember(object, key *term) *term {
	if object.op != "builtin" || key.op != "literal" {
		return nil
	}
	switch name := object.text + "." + key.text; name {
	case "Number.parseInt", "Number.parseFloat":
		return m.builtin(key.text)
	case "Number.NaN":
		return m.number("NaN")
	case "Number.POSITIVE_INFINITY":
		return m.number("Infinity")
	case "Number.NEGATIVE_INFINITY":
		return m.number("-Infinity")
	case "Object.prototype.hasOwnProperty", "Object.prototype.hasOwnProperty.call":
		return m.builtin(name)
	default:
		// These throw when they are read from a function.
		if slices.Contains(namespaces, object.text) && key.text != "caller" && key.text != "arguments" {
			return m.builtin(name)
		}
		return nil
	}
}

// usesReceiver reports whether a standard function looks at its this, as Promise.all and Array.from do.
func usesReceiver(name string) bool { return name != "parseInt" && name != "parseFloat" }

func builtinResult(name string) kinds {
	switch name {
	case "String":
		return isString
	case "Number", "parseInt", "parseFloat", "Math.abs", "Math.ceil", "Math.floor", "Math.max", "Math.min", "Math.pow", "Math.random",
		"Math.round", "Math.sign", "Math.sqrt", "Math.trunc", "Math.log", "Math.log2", "Math.log10", "Number.parseInt", "Number.parseFloat", "Date.now":
		return isNumber
	case "JSON.stringify":
		return isString | isUndefined
	case "Object.keys", "Object.values", "Object.entries", "Object.getOwnPropertyNames", "Object.getOwnPropertySymbols", "Reflect.ownKeys", "Array.from", "Array.of":
		return isArray
	case "Array.isArray", "Number.isNaN", "Number.isFinite", "Number.isInteger", "Object.is", "isNaN", "isFinite":
		return isBoolean
	}
	return anything
}

// builtinCall gives a standard function's call the same events as the other ways of writing it, or returns nil.
func (m *machine) builtinCall(n *node, callee reference, args []*term) *term {
	if callee.value.op != "builtin" || slices.ContainsFunc(args, isSpread) {
		return nil
	}
	name := callee.value.text
	switch {
	// Error("a")  →  new Error("a")    wrong for Date, String and a function that only looks like a class
	case slices.Contains(errorTypes, name), name == "Array":
		return m.construct(n, callee.value, args)
	case len(args) == 1:
		return m.conversion(n, name, args[0])
	case name == "Reflect.apply" && len(args) == 3:
		return m.reflectApply(n, args[0], args[1], args[2])
	case len(args) != 2:
	case name == "Object.hasOwn", name == "Object.prototype.hasOwnProperty.call" && callee.this.op == "builtin":
		return m.effect(n, "has own", isBoolean, args...)
	// Math.pow(a, b)  →  a ** b    wrong for two bigints, on which only the first throws
	case name == "Math.pow" && (m.kindsOf(args[0]).only(isPlain) || m.kindsOf(args[1]).only(isPlain)):
		return m.binary(n, "**", args[0], args[1])
	}
	return nil
}

func (m *machine) conversion(n *node, name string, value *term) *term {
	can := m.kindsOf(value)
	switch {
	case name == "Boolean":
		return m.test(value, isTruthy)
	// `${x}`  →  String(x)    wrong for a symbol, on which only the first throws
	case name == "String" && can&isSymbol == 0:
		return m.toText(n.Args()[0], toString, value)
	// +x  →  Number(x)    wrong for a bigint, on which only the first throws
	case name == "Number" && can.only(isNumber):
		return value
	case name == "Number" && can.only(isPlain):
		return m.term(form{op: "unary +", left: value}, isNumber)
	// BigInt(1)  →  1n    wrong for 9007199254740993, which is rounded before it is converted
	case name == "BigInt" && value.op == "literal" && isExactInteger(value):
		return m.bigInt(value.text, n)
	// Array.from(xs)  →  [...xs]    wrong for { length: 2 }, which cannot be iterated
	case name == "Array.from" && (can.only(isArray|isString|isNullish) || value.declared.iterable):
		return m.allocate(isArray, m.tuple("array", m.spread(n, value)))
	// Bundlers read the name without running anything, so it has to stand there.
	case name == "require" && value.op == "literal" && n.Args()[0].Is(syntax.String, syntax.Template):
		module := m.text(moduleName(value.text))
		if m.facts.inert(module.text) {
			return m.term(form{op: "module", left: module}, anything)
		}
		return m.effect(n, "require", anything, module)
	}
	return nil
}

func isExactInteger(literal *term) bool {
	digits := strings.TrimPrefix(literal.text, "-")
	if digits == "" || strings.Trim(digits, "0123456789") != "" || len(digits) > 1 && digits[0] == '0' {
		return false
	}
	value, err := strconv.ParseUint(digits, 10, 64)
	return literal.sure.only(isString) || literal.sure.only(isNumber) && err == nil && value <= 1<<53
}

// new Array(1, 2)  →  [1, 2]    wrong for new Array(2), which is a length
func (m *machine) construct(n *node, class *term, args []*term) *term {
	if class == m.builtin("Array") && len(args) != 1 && !slices.ContainsFunc(args, isSpread) {
		return m.allocate(isArray, m.tuple("array", args...))
	}
	if class == m.builtin("RegExp") && m.in.writtenOut(n) {
		return m.regex(n)
	}
	if class == m.builtin("Object") && len(args) == 0 {
		return m.allocate(isOtherObject, m.tuple("object"))
	}
	object := m.effect(n, "new", isObject|isFunction, slices.Concat([]*term{class}, args, m.spelling(n))...)
	if m.side == oldSide && n.Kind == syntax.New {
		object.declared = m.old.declaredNew(n)
	}
	return object
}
